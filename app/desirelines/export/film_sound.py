"""A film's sound: the synth's or a file's, cut and faded with the picture."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Protocol

import av
import numpy as np
from numpy.typing import NDArray

from desirelines.errors import UserError
from desirelines.export.cut import Cut
from desirelines.export.movie import samples_before
from desirelines.export.playback import Playback
from desirelines.export.soundtrack import Soundtrack
from desirelines.picture import Floats
from desirelines.scenes.contract import TICK
from desirelines.show.takes import Take
from desirelines_sound.cues import RATE, Layout

_LAST_FADE = 0.01
"""Seconds. A film that stopped in the middle of a wave would end in a click."""


class Source(Protocol):
    begins: int
    """Its first sample's place on the show's clock."""
    channels: int

    def read(self, count: int) -> Floats:
        """The next (count, channels). It never runs out."""


class Synthesised:
    """The show's own sound, from a playback of its own. After `end` it only dies away."""

    def __init__(self, take: Take, end: Fraction, layout: Layout, quiet: bool) -> None:
        self.begins, self.channels = 0, layout.speakers
        self._playback = Playback(take, lambda _, events: self._track.feed(events), quiet)
        self._track: Soundtrack = Soundtrack(self._playback.show, layout)
        # The tick that ends on `end` may be the next life's first.
        self._last = float(end) - TICK
        self._read = 0

    def read(self, count: int) -> Floats:
        self._read += count
        self._playback.advance_to(min(self._read / RATE, self._last))
        return self._track.pull(count)


class Borrowed:
    """A file's sound as stereo, beginning `offset` seconds after the show does."""

    def __init__(self, path: Path, offset: float, cut: Cut) -> None:
        self.begins, self.channels = round(offset * RATE), 2
        self._pieces = _decoded(path)
        first = next(self._pieces, None)
        if first is None:
            raise UserError(f"{path} has no sound in it.")
        self._spare = first
        with av.open(f"file:{path}") as file:
            seconds = file.duration / av.time_base if file.duration else math.inf
        if offset >= cut.time(cut.frames) or offset + seconds <= cut.start:
            raise UserError(
                f"None of {path} falls in the film. --audio-offset is where it begins on the "
                f"show's clock, so give {float(cut.start):g} to begin it with the picture."
            )

    def read(self, count: int) -> Floats:
        pieces, have = [self._spare], len(self._spare)
        while have < count:
            pieces.append(next(self._pieces, np.zeros((count - have, 2), np.float32)))
            have += len(pieces[-1])
        joined = np.concatenate(pieces)
        self._spare = joined[count:]
        return joined[:count]


def _decoded(path: Path) -> Iterator[Floats]:
    try:
        with av.open(f"file:{path}") as file:
            for stream in file.streams.audio[:1]:
                # The resampler would turn one channel down as it spread it over two.
                channels = min(2, stream.channels)
                resampler = av.AudioResampler("flt", ("mono", "stereo")[channels - 1], RATE)
                for frame in chain(file.decode(stream), [None]):
                    for piece in resampler.resample(frame):
                        samples = np.nan_to_num(piece.to_ndarray().reshape(-1, channels))
                        yield np.repeat(samples, 2 // channels, axis=1).astype(np.float32)
    except av.FFmpegError as error:
        raise UserError(f"Cannot read sound from {path}: {error.strerror}.") from None


class FilmSound:
    """The samples under each frame are the same, whichever frame is asked for first."""

    def __init__(self, source: Source, cut: Cut, winding: Callable[[int, int], None]) -> None:
        """`winding` hears the seconds done and to do, while it passes over what comes before."""
        self._source = source
        self._cut = cut
        self._winding = winding
        self._zero = round(cut.time(0) * RATE)
        self._at = source.begins

    def under(self, frames: range) -> Floats:
        """(samples, channels). Frames must be asked for in order."""
        first, last = (self._place(frame) for frame in (frames.start, frames.stop))
        while self._at < first:
            self._at += len(self._source.read(min(RATE, first - self._at)))
            self._winding((self._at - self._source.begins) // RATE, self._seconds_to(first))
        samples = np.zeros((last - first, self._source.channels), np.float32)
        if self._at < last:
            samples[self._at - first :] = self._source.read(last - self._at)
            self._at = last
        cut, places = self._cut, np.arange(first, last)
        rising = _eased(places + 1 - round(cut.start * RATE), cut.fade_in)
        falling = _eased(self._place(cut.frames) - 1 - places, max(_LAST_FADE, cut.fade_out))
        samples *= (rising * falling)[:, None]
        return samples

    def pieces(self, frames: range, done: Callable[[int, int], None]) -> Iterator[Floats]:
        """All that is under `frames`, about a second at a time."""
        step = math.ceil(self._cut.rate)
        for at in range(0, len(frames), step):
            yield self.under(frames[at : at + step])
            done(min(at + step, len(frames)), len(frames))

    def _place(self, frame: int) -> int:
        return self._zero + samples_before(frame, self._cut.rate)

    def _seconds_to(self, place: int) -> int:
        return (place - self._source.begins) // RATE + 1


def _eased(samples: NDArray[np.int64], seconds: float) -> NDArray[np.float64]:
    """From 0 to 1 over the first `seconds` of `samples`."""
    return np.sin(np.pi / 2 * np.clip(samples / max(1.0, seconds * RATE), 0, 1)) ** 2
