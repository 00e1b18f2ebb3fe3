"""The process that plays. It waits for a device that will not open, and looks again and again.

PortAudio can hang when a device goes, so once one has played nothing is mended in place: whatever
goes wrong, the process says what and ends, and is started again.
"""

import gc
import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from desirelines.child import Link
from desirelines_sound.cues import RATE, Cue, Layout
from desirelines_sound.timing import Timing

if TYPE_CHECKING:
    from desirelines_sound.synth import Synth

FIRST_RETRY, SLOWEST_RETRY = 0.5, 8.0
_LONGEST_WAIT = 3600.0
"""Then a new process takes over, in case the system's libraries have leaked or kept stale lists."""
_FADE_IN = 1.0
_FADE_OUT = 0.1
_NICENESS = -10
_REPORT_FRAMES = RATE // 4


class Outlet(NamedTuple):
    """What the venue has chosen."""

    device: str
    layout: Layout
    buffer: float


class Batch(NamedTuple):
    """One picture frame's cues, and the show's time after them."""

    cues: list[Cue]
    now: float
    gain: float


class Report(NamedTuple):
    state: Literal["waiting", "compiling", "opening", "playing", "failed", "impossible"]
    detail: str = ""
    """The device while it plays, or else what is wrong."""
    underruns: int = 0
    """Since the last report."""


class Absent(Exception):
    """The device is not there."""


def serve(link: Link, outlet: Outlet) -> None:
    # ALSA and PortAudio write their own complaints, again at every attempt.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        import sounddevice
    except (ImportError, OSError):
        link.send(Report("impossible", "PortAudio is not installed"))
        return
    try:
        if opened := _wait_for_device(link, sounddevice, outlet):
            _play(link, *opened)
    except Exception as error:
        link.send(Report("failed", _reason(sounddevice, error)))


def _reason(sounddevice: Any, error: Exception) -> str:
    if isinstance(error, Absent):
        return str(error)
    reason = error.args[0] if isinstance(error, sounddevice.PortAudioError) else repr(error)
    return f"the device failed ({reason})"


def _wait_for_device(
    link: Link, sounddevice: Any, outlet: Outlet
) -> tuple[Any, "Synth", str] | None:
    """None if the link closes first."""
    pause, last = FIRST_RETRY, time.monotonic() + _LONGEST_WAIT
    while link.open:
        try:
            return _open(link, sounddevice, outlet)
        except (Absent, sounddevice.PortAudioError) as error:
            if time.monotonic() > last:
                raise
            link.send(Report("waiting", _reason(sounddevice, error)))
        link.receive(pause)
        pause = min(SLOWEST_RETRY, 2 * pause)
        # PortAudio lists the devices only as it starts, and this is the one way to start it again.
        sounddevice._terminate()
        sounddevice._initialize()
    return None


def choose(devices: list[dict[str, Any]], name: str, default: int) -> dict[str, Any]:
    """The output called `name`, or the first with that in its name, or with no name the default."""
    outputs = [device for device in devices if device["max_output_channels"]]
    if not outputs:
        raise Absent("there is no sound device")
    if not (wanted := name.strip().lower()):
        return min(outputs, key=lambda device: device["index"] != default)
    if matches := [device for device in outputs if wanted in device["name"].lower()]:
        return min(matches, key=lambda device: device["name"].lower() != wanted)
    names = ", ".join(repr(device["name"]) for device in outputs)
    raise Absent(f"no sound device is called {name!r} (there are {names})")


def _open(link: Link, sounddevice: Any, outlet: Outlet) -> tuple[Any, "Synth", str]:
    """The stream, a synth for its channels, and its name."""
    device = choose(list(sounddevice.query_devices()), outlet.device, sounddevice.default.device[1])
    speakers = min(outlet.layout.speakers, device["max_output_channels"])
    name = device["name"]
    if speakers < outlet.layout.speakers:
        name += f", which has only {speakers} of the {outlet.layout.speakers} channels"

    # Imported only now, so that looking for an absent device costs little.
    link.send(Report("compiling"))
    from desirelines_sound.synth import Synth

    synth = Synth(outlet.layout._replace(speakers=speakers))
    with suppress(OSError, AttributeError):
        os.nice(_NICENESS - os.nice(0))  # before PortAudio's threads, which inherit it

    link.send(Report("opening"))
    stream = sounddevice.OutputStream(
        RATE, device=device["index"], channels=speakers, dtype="float32", latency=outlet.buffer
    )
    return stream, synth, name


def _play(link: Link, stream: Any, synth: "Synth", name: str) -> None:
    import numpy as np

    from desirelines_sound.compiled import BLOCK

    gc.freeze()
    stream.start()
    timing = Timing()
    fade, wanted, underruns = 0.0, 0.0, 0
    while link.open or fade > 0:
        for batch in link.receive():
            cues = timing.admit(batch.cues, batch.now, synth.frame)
            synth.schedule(cues, timing.offset)
            wanted = batch.gain**0.5
        if synth.frame % _REPORT_FRAMES == 0:
            link.send(Report("playing", name, underruns))
            underruns = 0
        block = synth.render(BLOCK)
        was, gap = fade, wanted * link.open - fade
        fade += min(BLOCK / RATE / _FADE_IN, max(-BLOCK / RATE / _FADE_OUT, gap))
        if min(was, fade) < 1:
            block *= np.linspace(was, fade, BLOCK, endpoint=False, dtype=np.float32)[:, None] ** 2
        # A stream runs dry as it starts, while the fade still hides it.
        underruns += bool(stream.write(block)) and synth.frame > _REPORT_FRAMES
    stream.write(np.zeros((round(stream.latency * RATE) + BLOCK, stream.channels), np.float32))
    stream.close()
