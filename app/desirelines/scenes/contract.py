"""What a scene is given, and what it gives back."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from desirelines.picture import Floats, Picture, Portrait
from desirelines.settings.sections import Settings

TICKS_PER_SECOND = 120
TICK = 1 / TICKS_PER_SECOND


def ease(seconds: float) -> float:
    """The share of a gap that one tick closes, for a lag of `seconds`."""
    return 1 - math.exp(-TICK / seconds)


class Act(StrEnum):
    REST = "rest"
    """Comes every tick while a hand is still."""
    SWEEP = "sweep"
    """A short piece of a hand's way: its middle, and its extent as dx and dy."""
    TREAT = "treat"
    SHOCK = "shock"


class Gesture(NamedTuple):
    """In cells from the top left corner."""

    act: Act
    x: float
    y: float
    dx: float = 0.0
    dy: float = 0.0

    @property
    def cell(self) -> tuple[int, int]:
        return int(self.x), int(self.y)


class Event(NamedTuple):
    """Something that happened, at a place in cells."""

    kind: str
    x: float = 0.0
    y: float = 0.0
    amount: float = 0.0


class Scene(ABC):
    """One life of one learner, and of its twin.

    It depends on nothing but its arguments, and only settings owned by `life` reach the learner.
    """

    def __init__(self, seed: int, number: int, settings: Settings) -> None:
        self.seed = seed
        self.number = number
        self.settings = settings

    def retune(self, settings: Settings) -> None:
        """A live setting has changed."""
        self.settings = settings

    @property
    @abstractmethod
    def grid(self) -> tuple[int, int]:
        """The columns and rows of its picture, fixed for the life."""

    @property
    @abstractmethod
    def age(self) -> float:
        """0 at birth. The life ends at 1, which it reaches whatever visitors do."""

    @abstractmethod
    def tick(
        self, gestures: Sequence[Gesture], hands: Sequence[tuple[float, float]]
    ) -> list[Event]:
        """Live for one TICK. `hands` are the places of those that are down."""

    @abstractmethod
    def live_out(self) -> None:
        """Live the rest of the life at once, untouched, to the end that ticks would reach."""

    @abstractmethod
    def picture(self) -> Picture:
        """The present. Asking changes nothing."""

    @abstractmethod
    def values(self) -> Floats:
        """(rows, columns, 4): what it expects of going up, right, down and left.

        1 is high, and NaN stands where it never acts.
        """

    @abstractmethod
    def portrait(self) -> Portrait:
        """The personality so far. Its picture has the scene's grid."""
