"""The show: one life after another, as a pure function of its opening and its commands."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from desirelines.catalogue import scene_class
from desirelines.learners.luck import branch
from desirelines.picture import STRIP_LENGTH, Frame, Marks, Panel, Picture, Portrait
from desirelines.scenes.contract import TICK, Drive, Event, Scene
from desirelines.settings.sections import Settings
from desirelines.show import commands
from desirelines.show.hands import Hands
from desirelines.show.strip import Strip, between
from desirelines.show.views import with_views

_DAWN_SECONDS = 1.2
_VIEW_SECONDS = 0.4


@dataclass(frozen=True)
class Opening:
    """A show opens at a birth. Its seed is `settings.life.seed`."""

    settings: Settings
    number: int
    strip: tuple[Portrait, ...]
    """Oldest first."""


def born(settings: Settings, number: int) -> Scene:
    scene: Scene = scene_class(settings.life.scene)(
        branch(settings.life.seed, number), number, settings
    )
    return scene


def first_opening(settings: Settings) -> Opening:
    """With no past to show, live five lives at once to fill the strip."""
    earlier = [born(settings, number) for number in range(1, STRIP_LENGTH + 1)]
    for scene in earlier:
        scene.live_out()
    return Opening(settings, STRIP_LENGTH + 1, tuple(scene.portrait() for scene in earlier))


@dataclass
class _Death:
    last: Picture
    portrait: Portrait
    progress: float = 0.0


class Show:
    def __init__(self, opening: Opening) -> None:
        self.settings = opening.settings
        self.strip = Strip(opening.strip)
        self.scene = born(self.settings, opening.number)
        self.frozen = False
        self.blackout = False
        self.ticks = 0
        self._flowed = 0
        self._hands = Hands(self.scene.grid)
        self._death: _Death | None = None
        self._dawn = 1.0
        self._views = {view: float(self.settings.look.view == view) for view in ("field", "values")}
        self._events = [Event("birth", amount=opening.number)]

    @property
    def dying(self) -> bool:
        return self._death is not None

    def apply(self, command: commands.Command) -> None:
        """Carry out a command before the next tick."""
        match command:
            case commands.MoveHand(hand, x, y):
                self._hands.move(hand, x, y)
            case commands.LiftHand(hand):
                self._hands.lift(hand)
            case commands.Shock(x, y):
                self._hands.shock(x, y)
            case commands.NextLife():
                self.frozen = False
                self._die()
            case commands.Freeze(on):
                self.frozen = on
            case commands.Set(name, value):
                self.settings = self.settings.changed(name, value)
                self.scene.retune(self.settings)

    def tick(self, arrived: Iterable[commands.Command] = ()) -> list[Event]:
        """Carry out the commands that have `arrived`, then advance by one TICK."""
        for command in arrived:
            self.apply(command)
        self.ticks += 1
        gestures, hands = self._hands.tick(self.settings.hands.forget)
        for view, shown in self._views.items():
            change = TICK / _VIEW_SECONDS * (1 if self.settings.look.view == view else -1)
            self._views[view] = min(1.0, max(0.0, shown + change))
        if not self.frozen:
            self._flowed += 1
            self._dawn += TICK / _DAWN_SECONDS
            if self._death:
                self._mourn(self._death)
            else:
                self._events += self.scene.tick(gestures, hands, Drive(self.settings.life.tempo))
                if self.scene.age >= 1:
                    self._die()
        events, self._events = self._events, []
        return events

    def _die(self) -> None:
        if not self._death:
            self._death = _Death(self._world(), self.scene.portrait())
            self._events.append(Event("death", amount=self.scene.number))

    def _mourn(self, death: _Death) -> None:
        death.progress += TICK / self.settings.life.ceremony
        if death.progress >= 1:
            self.strip.hang(death.portrait)
            self.scene = born(self.settings, self.scene.number + 1)
            self._hands.regrid(self.scene.grid)
            self._death, self._dawn = None, 0.0
            self._events.append(Event("birth", amount=self.scene.number))

    @property
    def newest_portrait(self) -> Portrait:
        """That of the life that died last, even while its ceremony goes on."""
        return self._death.portrait if self._death else self.strip.portraits[0]

    def frame(self, since_tick: float = 0.0) -> Frame:
        """The present, `since_tick` seconds after the last tick. Asking changes nothing."""
        if death := self._death:
            world, *strip = self.strip.ceremony(death.last, death.portrait, death.progress)
        else:
            world = Panel(0, self.scene.number, self._world(), 0, 0, between(self._dawn, 0, 1))
            strip = self.strip.panels()
        marks = Marks()
        if not world.hung and (forces := self._hands.draw(marks)):
            stirred = replace(
                world.picture,
                forces=(*world.picture.forces, *forces),
                marks=np.concatenate([world.picture.marks, marks.array()]),
            )
            world = world._replace(picture=stirred)
        return Frame(self._flowed * TICK + (0 if self.frozen else since_tick), (world, *strip))

    def _world(self) -> Picture:
        picture = self.scene.picture()
        if any(self._views.values()):
            return with_views(picture, self.scene.values(), *self._views.values())
        return picture
