"""Live play: the show, driven by the wall clock, in a window or headless."""

import logging
import signal
from contextlib import ExitStack, closing
from threading import Event as Flag
from typing import TYPE_CHECKING

from desirelines import commands
from desirelines.errors import UserError
from desirelines.scenes.contract import Event
from desirelines.settings.layers import Layers
from desirelines.settings.sections import Settings
from desirelines.show.lives import first_opening, rehearse
from desirelines.show.show import Show
from desirelines.stage.clock import Clock
from desirelines.stage.remote import Remote
from desirelines.stage.scribe import Scribe
from desirelines.stage.snapshots import Snapshots

if TYPE_CHECKING:
    from desirelines.render.renderer import Renderer
    from desirelines.stage.display import Display

log = logging.getLogger(__name__)

_HEADLESS_RATE = 60


def play(
    layers: Layers, settings: Settings, headless: bool, monitor: bool, seconds: float | None
) -> None:
    """Until `seconds` have passed, the window closes, or SIGINT or SIGTERM comes."""
    stop = Flag()
    with ExitStack() as stack:
        stage = Stage(stack, layers, settings, headless, monitor)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        while not stop.is_set() and (seconds is None or stage.clock.elapsed < seconds):
            stage.frame()
            if stage.display and stage.display.closing:
                break
            stage.clock.hold_to(stage.display.rate if stage.display else _HEADLESS_RATE)


class Stage:
    """A show with all that surrounds it. `stack` closes those things."""

    def __init__(
        self, stack: ExitStack, layers: Layers, settings: Settings, headless: bool, monitor: bool
    ) -> None:
        self._remote = stack.enter_context(closing(Remote(layers, settings, monitor)))
        self._snapshots = stack.enter_context(closing(Snapshots(layers.data)))
        rehearse(settings)
        opening = first_opening(settings)
        self.show = Show(opening)
        self._scribe = stack.enter_context(closing(Scribe(layers.data, opening)))
        self.display = None if headless else _open_display(self.show)
        if self.display:
            stack.callback(self.display.close)
        self._offscreen: Renderer | None = None
        self.frames = 0
        self.clock = Clock()

    def frame(self) -> None:
        show = self.show
        for command in self._remote.commands():
            self.obey(command)
        if self.display:
            self.display.listen(self.obey)
        for _ in range(self.clock.due()):
            events = show.tick()
            self._scribe.tick(show, events)
            self._remote.tick(show, events)
            for event in events:
                _tell(event, show)
        self.frames += 1
        self._remote.report(show, self.frames)
        if self.display:
            self.display.draw(self.clock.since_tick)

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
                case commands.Snapshot():
                    self._snapshots.save(self.drawn().pixels, show.settings, show.scene.number)
                    return
                case commands.Set("particles.count", count) if self.display:
                    self.display.renderer.particles.check(count)
                case commands.MoveHand(hand, x, y, taps):
                    # A fifth of a pixel at 1080p is fine enough, and halves the size of a take.
                    command = commands.MoveHand(hand, round(x, 4), round(y, 4), taps)
            if isinstance(command, commands.ShowCommand):
                show.apply(command)
                self._scribe.command(command)
        except UserError as error:
            log.warning("%s", error)


def _open_display(show: Show) -> "Display | None":
    # Imported here, so that headless play loads no GL or window library.
    from desirelines.stage.display import Display
    from desirelines.stage.window import NoScreen, Window

    try:
        return Display(Window(show.settings.screen), show)
    except NoScreen as reason:
        log.warning("There is no screen (%s), so the piece plays headless.", reason)
        return None


def _tell(event: Event, show: Show) -> None:
    if event.kind == "birth":
        log.info("Life %d is born, in %s.", event.amount, show.scene_name)
    elif event.kind == "death":
        portrait = show.newest_portrait
        log.info("Life %d has ended: %s, %s.", portrait.number, portrait.character, portrait.deeds)
    elif event.kind in ("wall", "treat", "shock"):
        log.info("A %s at column %d, row %d.", event.kind, event.x, event.y)
