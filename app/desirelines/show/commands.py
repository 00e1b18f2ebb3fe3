"""Everything that can be asked of a show. Places are 0..1 over the world, from the top left."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class MoveHand:
    """Put a hand down, or move one that is down."""

    hand: int
    x: float
    y: float


@dataclass(frozen=True)
class LiftHand:
    hand: int


@dataclass(frozen=True)
class Shock:
    """Leave a shock, with no need for a double tap."""

    x: float
    y: float


@dataclass(frozen=True)
class NextLife:
    """End this life now."""


@dataclass(frozen=True)
class Freeze:
    """Stop or start the learner and the particles."""

    on: bool


@dataclass(frozen=True)
class Set:
    """Change a setting, named `section.name`."""

    name: str
    value: Any


Command = MoveHand | LiftHand | Shock | NextLife | Freeze | Set
