"""The built-in synth as the frame loop sees it: cues go in, and nothing can wait or fail."""

import logging
import math
import time
from collections.abc import Iterable

from desirelines.child import Child
from desirelines.settings.sections import Settings
from desirelines.stage.speakers_child import (
    FIRST_RETRY,
    SLOWEST_RETRY,
    Batch,
    Outlet,
    Report,
    serve,
)
from desirelines_sound.cues import Cue, Mix

log = logging.getLogger(__name__)

_PATIENCE = {"starting": 30.0, "waiting": 30.0, "compiling": 300.0, "opening": 15.0, "playing": 3.0}
"""Seconds without a report, in each state, after which the child counts as hung."""
_STEADY = 1.0
"""A device has come back once it has played for this long."""
_FAREWELL = 1.5
"""Seconds in which a child may fade out and end."""


class Speakers:
    """Owns the process that plays, and starts it again if it fails or hangs."""

    def __init__(self, settings: Settings) -> None:
        self.status = "off"
        """`off`, `starting`, `playing on DEVICE`, or `silent: REASON`."""
        self.underruns = 0
        """How often the device has run dry."""
        self._outlet: Outlet | None = None
        self._child: Child | None = None
        self._leaving: list[tuple[Child, float]] = []
        self._mix: list[Mix] = []
        self._state = "starting"
        self._heard = self._entered = self._retry_at = 0.0
        self._retry = FIRST_RETRY
        self._complained = False
        self.play((), 0.0, settings)

    def play(self, cues: Iterable[Cue], now: float, settings: Settings, gain: float = 1.0) -> None:
        """Call it once a frame, with the cues of that frame's ticks and the show's time.

        The sound fades to `gain`, 0..1, which is the venue's and no part of the show.
        """
        clock = time.monotonic()
        self._follow(settings, clock)
        self._reap(clock)
        if self._outlet and not self._child and not self._leaving and clock >= self._retry_at:
            self._start(self._outlet, clock)
        was_playing = self._playing
        if self._child:
            self._listen(self._child, clock)
        # A new child has missed the faders' last move.
        cues = [*(() if was_playing else self._mix), *cues]
        self._mix = [cue for cue in cues if isinstance(cue, Mix)][-1:] or self._mix
        if self._child and self._playing:
            self._child.link.send(Batch(cues, now, gain))

    def close(self) -> None:
        """Fade out and end the child. This alone waits, for at most a second and a half."""
        self._dismiss(time.monotonic())
        for child, deadline in self._leaving:
            child.close(max(0.0, deadline - time.monotonic()))
        self._leaving, self._outlet, self.status = [], None, "off"
        if self.underruns:
            log.warning(
                "The sound ran dry %d times. A longer sound.buffer may help.", self.underruns
            )

    @property
    def _playing(self) -> bool:
        return self._child is not None and self._state == "playing"

    def _follow(self, settings: Settings, clock: float) -> None:
        sound = settings.sound
        outlet = Outlet(sound.device, sound.placed, sound.buffer) if sound.enabled else None
        if outlet != self._outlet:
            self._dismiss(clock)
            self._outlet, self.status = outlet, "starting" if outlet else "off"
            self._retry_at, self._retry, self._complained = clock, FIRST_RETRY, False

    def _start(self, outlet: Outlet, clock: float) -> None:
        self._state, self._heard = "starting", clock
        try:
            self._child = Child(serve, outlet)
        except OSError as error:
            self._fail(f"the synth cannot start ({error.strerror})", clock)

    def _listen(self, child: Child, clock: float) -> None:
        report: Report
        for report in child.link.receive():
            self.underruns += report.underruns
            if report.state in ("failed", "impossible"):
                self._fail(report.detail, clock, for_good=report.state == "impossible")
                return
            if report.state != self._state:
                self._entered = clock
            self._state, self._heard = report.state, clock
            if report.state == "waiting":
                self._complain(report.detail)
            elif report.state == "playing":
                self.status = f"playing on {report.detail}"
                if self._retry_at and clock - self._entered >= _STEADY:
                    log.info("The sound is %s.", self.status)
                    self._retry_at, self._retry, self._complained = 0.0, FIRST_RETRY, False
        if not child.link.open:
            self._fail("the synth has stopped", clock)
        elif clock - self._heard > _PATIENCE[self._state]:
            self._fail("the device does not answer", clock)

    def _fail(self, reason: str, clock: float, for_good: bool = False) -> None:
        self._dismiss(clock, gently=False)
        self._complain(reason, for_good)
        self._retry_at = math.inf if for_good else clock + self._retry
        self._retry = min(SLOWEST_RETRY, 2 * self._retry)

    def _complain(self, reason: str, for_good: bool = False) -> None:
        self.status = f"silent: {reason}"
        if not self._complained:
            until = "" if for_good else " until it can be heard"
            log.warning("The piece plays silently%s: %s.", until, reason)
        self._complained = True

    def _dismiss(self, clock: float, gently: bool = True) -> None:
        """A child that plays fades out when its link closes. Any other has nothing to finish."""
        if self._child:
            self._child.link.close()
            self._leaving.append((self._child, clock + _FAREWELL * (gently and self._playing)))
            self._child = None

    def _reap(self, clock: float) -> None:
        for child, deadline in list(self._leaving):
            if not child.process.is_alive():
                child.close(0)
                self._leaving.remove((child, deadline))
            elif clock >= deadline:
                child.process.kill()
