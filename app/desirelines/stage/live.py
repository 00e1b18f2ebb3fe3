"""Live play: the show, driven by the wall clock, in a window or headless."""

import logging
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from threading import Event as Flag
from typing import TYPE_CHECKING

from desirelines import commands
from desirelines.errors import UserError
from desirelines.picture import Frame
from desirelines.scenes.contract import Event
from desirelines.score import Cue, Score
from desirelines.settings.layers import Layers
from desirelines.settings.sections import Settings
from desirelines.show.lives import rehearse
from desirelines.show.show import Show
from desirelines.stage.clock import Clock
from desirelines.stage.keeper import Keeper
from desirelines.stage.preview import Preview
from desirelines.stage.recorder import Recorder
from desirelines.stage.remote import Remote
from desirelines.stage.scribe import Scribe
from desirelines.stage.snapshots import Snapshots
from desirelines.stage.speakers import Speakers

if TYPE_CHECKING:  # headless play loads no GL or window library
    from desirelines.render.renderer import Renderer
    from desirelines.stage.display import Display

log = logging.getLogger(__name__)

_HEADLESS_RATE = 60


@dataclass(frozen=True)
class Plan:
    """What the command line asks of live play."""

    layers: Layers
    settings: Settings
    """What `layers` give, with a seed."""
    headless: bool = False
    monitor: bool = False


@contextmanager
def stop_signals() -> Iterator[Flag]:
    """A flag that SIGINT and SIGTERM raise."""
    stop = Flag()
    before = {
        number: signal.signal(number, lambda *_: stop.set())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    yield stop
    for number, handler in before.items():
        signal.signal(number, handler)


def play(plan: Plan, seconds: float | None) -> None:
    """Until `seconds` have passed, the window closes, or SIGINT or SIGTERM comes."""
    with stop_signals() as stop, ExitStack() as stack:
        stage = Stage(stack, plan, keeps_take=True)
        if not plan.headless and (reason := stage.open_display()):
            log.warning("There is no screen (%s), so the piece plays headless.", reason)
        stage.clock = Clock()
        while not stop.is_set() and not stage.closing:
            if seconds is not None and stage.clock.elapsed >= seconds:
                break
            stage.frame()
            stage.clock.hold_to(stage.rate)


class Stage:
    """A show with all that surrounds it. `stack` closes those things."""

    def __init__(self, stack: ExitStack, plan: Plan, keeps_take: bool) -> None:
        data = plan.layers.data
        self._stack = stack
        self.remote = stack.enter_context(closing(Remote(plan.layers, plan.settings, plan.monitor)))
        self._preview = Preview(self.remote.console)
        self._snapshots = stack.enter_context(closing(Snapshots(data)))
        self._keeper = stack.enter_context(closing(Keeper(data)))
        self._recorder = stack.enter_context(closing(Recorder(data)))
        self.speakers = stack.enter_context(closing(Speakers(plan.settings)))
        self._asked: set[type[commands.Command]] = set()
        """What waits for the next `capture`."""
        self._score = Score()
        self._cues: list[Cue] = []
        rehearse(plan.settings)
        opening = self._keeper.opening(plan.settings)
        self.show = Show(opening)
        self._scribe = stack.enter_context(closing(Scribe(data, opening))) if keeps_take else None
        self.display: Display | None = None
        self._offscreen: Renderer | None = None
        self.frames = 0
        self.loudness = 1.0
        """0 outside a gallery's hours."""
        self.draw_seconds = 0.0
        """How long the last frame's picture took to make, if `show_frame` was asked to wait."""
        self.clock = Clock()

    def open_display(self, locks: bool = False, pool: int | None = None) -> str:
        """Returns why it could not, or nothing."""
        from desirelines.stage.display import Display
        from desirelines.stage.window import NoScreen, Window, monitor_named

        try:
            if self._offscreen:
                monitor_named(self.show.settings.screen.monitor)
                self._end_offscreen(self._offscreen)
            window = Window(self.show.settings.screen)
        except NoScreen as reason:
            return str(reason)
        self._stack.callback(window.close)
        self.display = Display(window, self.show, locks, pool)
        return ""

    def _end_offscreen(self, renderer: "Renderer") -> None:
        """X ends a program that opens a window while an EGL context is current."""
        self._preview.forget()
        self._offscreen = None
        renderer.device.gl.__exit__(None, None, None)
        renderer.device.gl.release()

    @property
    def closing(self) -> bool:
        return self.display is not None and self.display.closing

    @property
    def rate(self) -> float:
        """A little above the screen's, as a limit for drivers that do not wait for it."""
        return 1.1 * self.display.window.refresh_rate if self.display else _HEADLESS_RATE

    def frame(self) -> None:
        self.listen()
        self.advance(self.clock.due())
        self.show_frame(self.show.frame(self.clock.since_tick) if self.display else None)

    def listen(self) -> None:
        for command in self.remote.commands():
            self.obey(command)
        if self.display:
            self.display.listen(self.obey, self._recorder.recording)

    def advance(self, ticks: int) -> None:
        show = self.show
        self._cues = []
        if self._scribe:
            self._scribe.keep_time(self.clock)
        for _ in range(ticks):
            events = show.tick()
            if self._scribe:
                self._scribe.tick(show, events)
            self._cues += self._score.tick(show, events)
            self.remote.tick(show, events)
            for event in events:
                self._note(event)
        self.speakers.play(self._cues, show.time, show.settings, self.loudness)
        self.remote.notes(self._cues, self.clock.ticked_at - show.time)
        self.frames += 1
        self.remote.report(show, self.frames)
        sound, recorder = self.speakers.status, self._recorder
        self.remote.console.attend(show, self.frames, sound, recorder.status, recorder.recording)

    def show_frame(self, frame: Frame | None, timed: bool = False) -> None:
        """`frame` is for the display, if there is one."""
        if self.display and frame:
            began = time.perf_counter()
            frame = self._preview.inviting(frame, self.show, self.display.renderer)
            self.display.draw(frame, self.capture)
            if timed:
                self.display.window.gl.finish()
                self.draw_seconds = time.perf_counter() - began
        else:
            self.capture()
        self._preview.frame(self.show, self.drawn)
        if self.display:
            self.display.window.swap()

    def capture(self) -> None:
        """Snapshots and films are of the piece alone, without a QR code, help or other signs."""
        show, asked = self.show, self._asked
        self._asked = set()
        try:
            if commands.Snapshot in asked:
                self._snapshots.save(self.drawn().pixels, show.settings, show.scene.number)
                self._note_moment("snapshot")
            if self._recorder.recording:
                self._recorder.frame(self.drawn(), show.time, self._cues, show.settings)
            elif commands.StartRecording in asked:
                self._recorder.start(show, self.drawn())
                self._note_moment("recording")
        except UserError as error:
            log.warning("%s", error)

    def drawn(self) -> "Renderer":
        """A renderer that holds the present frame. Headless play draws one only when asked."""
        if self.display:
            return self.display.renderer
        frame, settings = self.show.frame(self.clock.since_tick), self.show.settings
        if not self._offscreen:
            from desirelines.render.device import offscreen_context
            from desirelines.render.renderer import Renderer

            self._offscreen = Renderer(offscreen_context(), settings, settings.screen.size, False)
        self._offscreen.catch_up(frame, settings)
        return self._offscreen

    def obey(self, command: commands.Command) -> None:
        show = self.show
        try:
            match command:
                case commands.Snapshot() | commands.StartRecording():
                    self._asked.add(type(command))
                case commands.StopRecording():
                    self._asked.discard(commands.StartRecording)
                    if self._recorder.recording:
                        self._recorder.stop()
                        self._note_moment("recorded")
                case commands.SaveSettings():
                    self.remote.order(command)
                case commands.Set("particles.count", count) if self.display:
                    self.display.renderer.particles.check(count)
                case commands.MoveHand(hand, x, y, taps):
                    # A fifth of a pixel at 1080p is fine enough, and halves the size of a take.
                    command = commands.MoveHand(hand, round(x, 4), round(y, 4), taps)
            if isinstance(command, commands.ShowCommand):
                show.apply(command)
                if self._scribe:
                    self._scribe.command(command)
        except UserError as error:
            log.warning("%s", error)

    def _note_moment(self, word: str) -> None:
        if self._scribe:
            self._scribe.note(word)

    def _note(self, event: Event) -> None:
        if event.kind == "birth":
            log.info("Life %d is born, in %s.", event.amount, self.show.scene_name)
        elif event.kind == "death":
            self._keeper.add(self.show.newest_portrait, self.show.settings.life.seed)
        elif event.kind in ("wall", "treat", "shock"):
            log.info("A %s at column %d, row %d.", event.kind, event.x, event.y)
