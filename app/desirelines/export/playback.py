"""A show on a virtual clock: untouched, or as a take says it went."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from desirelines.commands import Set
from desirelines.picture import Frame
from desirelines.scenes.contract import TICK, Event
from desirelines.settings.sections import Settings, declarations
from desirelines.show.lives import first_opening
from desirelines.show.show import Show
from desirelines.show.takes import Take, checksum

log = logging.getLogger(__name__)


def untouched(settings: Settings) -> Take:
    """The take of a show that no one visits, and that has no end."""
    return Take(first_opening(settings), {}, {}, 0)


def restaged(take: Take, venue: Settings, look: dict[str, Any]) -> Take:
    """The same lives in another venue, with some of the `look` fixed whatever the take did."""
    names = [name for name, declared in declarations().items() if declared.owner == "venue"]
    settings = take.opening.settings.with_values({name: venue.value(name) for name in names} | look)
    script = {
        tick: [each for each in arrived if not (isinstance(each, Set) and each.name in look)]
        for tick, arrived in take.commands.items()
    }
    return replace(take, opening=replace(take.opening, settings=settings), commands=script)


class Playback:
    def __init__(
        self,
        take: Take,
        heard: Callable[[Show, list[Event]], None] | None = None,
        quiet: bool = False,
    ) -> None:
        """`heard` is called after each tick. `quiet` is for a dry run, which logs nothing."""
        self.take = take
        self.show = Show(take.opening)
        self.diverged = False
        self._heard = heard
        self._quiet = quiet

    def advance_to(self, seconds: float) -> None:
        show = self.show
        while show.ticks < seconds / TICK - 1e-6:
            events = show.tick(self.take.commands.get(show.ticks, ()))
            if (check := self.take.checks.get(show.ticks)) and not self.diverged:
                self.diverged = check != (show.scene.number, checksum(show))
                if self.diverged and not self._quiet:
                    log.warning(
                        "This replay has diverged: life %d did not end as it did in the take. "
                        "The take may come from another version, or another kind of processor.",
                        check[0],
                    )
            if self._heard:
                self._heard(show, events)

    def frame_at(self, seconds: float) -> Frame:
        """Time only runs forward. Before 0, the opening picture stands and only flows."""
        self.advance_to(seconds)
        return self.show.frame(seconds - self.show.ticks * TICK)
