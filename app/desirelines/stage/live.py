"""Live play: the show, driven by the wall clock, in a window or headless."""

import logging
import signal
from pathlib import Path
from threading import Event as Flag
from typing import TYPE_CHECKING

from desirelines.scenes.contract import Event
from desirelines.settings.sections import Settings
from desirelines.show.show import Show, first_opening
from desirelines.stage.clock import Clock

if TYPE_CHECKING:
    from desirelines.stage.display import Display

log = logging.getLogger(__name__)

_HEADLESS_RATE = 60


def play(settings: Settings, data: Path, headless: bool, seconds: float | None) -> None:
    """Until `seconds` have passed, the window closes, or SIGINT or SIGTERM comes."""
    stop = Flag()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    show = Show(first_opening(settings))
    display = None if headless else _open_display(show, data)
    clock = Clock()
    try:
        while not stop.is_set() and (seconds is None or clock.elapsed < seconds):
            if display:
                display.listen()
            for _ in range(clock.due()):
                for event in show.tick():
                    _tell(event, show)
            if display:
                display.draw(clock.since_tick)
                if display.closing:
                    break
            clock.hold_to(display.rate if display else _HEADLESS_RATE)
    finally:
        if display:
            display.close()


def _open_display(show: Show, data: Path) -> "Display | None":
    # Imported here, so that headless play loads no GL or window library.
    from desirelines.stage.display import Display
    from desirelines.stage.window import NoScreen, Window

    try:
        return Display(Window(show.settings.screen), show, data)
    except NoScreen as reason:
        log.warning("There is no screen (%s), so the piece plays headless.", reason)
        return None


def _tell(event: Event, show: Show) -> None:
    if event.kind == "birth":
        log.info("Life %d is born.", event.amount)
    elif event.kind == "death":
        portrait = show.newest_portrait
        log.info("Life %d has ended: %s, %s.", portrait.number, portrait.character, portrait.deeds)
    elif event.kind in ("wall", "treat", "shock"):
        log.info("A %s at column %d, row %d.", event.kind, event.x, event.y)
