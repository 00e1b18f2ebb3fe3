"""What the frame loop and the console's process say to each other."""

from typing import NamedTuple

PICTURE_SIDE = 960
"""The longer side of a preview, at most."""
PICTURE_BYTES = 4 * PICTURE_SIDE**2


class Vitals(NamedTuple):
    """From the frame loop, a few times a second."""

    uptime: float
    frames: int
    restarts: int
    hours: str | None
    life: int
    steps: int
    age: float
    earned: tuple[float, float]
    """So far in this life, by the learner and by its twin."""
    sound: str
    recorder: str
    recording: bool


class Wanted(NamedTuple):
    """The console has done with the shared pixels, and would like new ones."""


class Shot(NamedTuple):
    """The shared pixels hold a preview: RGBA, top row first."""

    size: tuple[int, int]
    world: tuple[float, float, float, float]
    """Left, top, right and bottom, 0..1."""


class NoShot(NamedTuple):
    reason: str


class Invite(NamedTuple):
    """Where visitors' phones should go, or nowhere."""

    url: str
