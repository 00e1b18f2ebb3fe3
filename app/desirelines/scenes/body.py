"""A learner's body on a grid: it glides, trails a tail, flinches, and rings the goal."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from desirelines.picture import Force, Ink, Marks
from desirelines.scenes.contract import TICK, ease

_GLIDE = ease(0.028)
_FLINCH = 0.45
_WAVE_SECONDS = 2.6
_WAVE_GAP = 1.0
"""Seconds. However fast goals come, the world must not flash."""
_WAVE_SPEED = 3.6


def mark_size(span: float) -> float:
    """The scale of marks on a grid: visible on a large map, but not much wider than a path."""
    return math.pow(span, 0.6)


class Body:
    """Places are in cells. `span` is that of the grid."""

    tail_ticks = 32

    def __init__(self, x: float, y: float, span: float) -> None:
        self._span = span
        self._size = mark_size(span)
        self._waves: list[list[float]] = []
        self._appear(x, y)

    def _appear(self, x: float, y: float) -> None:
        self.x, self.y = self._origin = self._target = x, y
        self._lead = complex(x, y)
        self._bumped = False
        self._reborn_at: tuple[float, float] | None = None
        self._tail = deque([(x, y)] * self.tail_ticks, self.tail_ticks)
        self._shown = 0.0

    def step(self, origin: tuple[float, float], target: tuple[float, float], bumped: bool) -> None:
        """Set off for `target`, or if `bumped` lunge at it and recoil."""
        if self._reborn_at:
            self._appear(*origin)
        self._origin, self._target, self._bumped = origin, target, bumped

    def leap(self, x: float, y: float) -> None:
        """Fade in somewhere else."""
        self._appear(x, y)

    def arrive(self, start: tuple[float, float]) -> None:
        """This step enters the goal: melt into it, and come back at `start`."""
        self._reborn_at = start

    def tick(self, stride: float) -> None:
        """`stride` is how much of the present step has passed; beyond 1 it is standing."""
        along = min(stride, 1.0)
        if self._bumped:
            along = _FLINCH * math.sin(math.pi * along**0.6)
        (x0, y0), (x1, y1) = self._origin, self._target
        # Two lags in a row round the corners even of a scurry.
        self._lead += (
            complex(x0 + (x1 - x0) * along, y0 + (y1 - y0) * along) - self._lead
        ) * _GLIDE
        self.x += (self._lead.real - self.x) * _GLIDE
        self.y += (self._lead.imag - self.y) * _GLIDE
        self._tail.append((self.x, self.y))
        if self._reborn_at and stride >= 1:
            if not self._waves or self._waves[-1][2] > _WAVE_GAP:
                self._waves.append([x1, y1, 0.0])
            self._shown -= TICK / 0.22
            if self._shown <= 0:
                self._appear(*self._reborn_at)
        else:
            self._shown = min(1.0, self._shown + TICK / 0.15)
        for wave in self._waves:
            wave[2] += TICK
        if self._waves and self._waves[0][2] > _WAVE_SECONDS:
            del self._waves[0]

    def tail(self) -> NDArray[np.float64]:
        """(n, 2) points, from the tip to the head."""
        return np.array(self._tail)

    def draw(self, marks: Marks) -> list[Force]:
        x, y, size, shown = self.x, self.y, self._size, self._shown
        tail = self.tail()
        near = np.linspace(0, 1, len(tail))
        night = min(1.0, math.dist((x, y), self._target) ** 2) if self._reborn_at else 1.0
        # White alone would be lost in a white river, so the body carries its own night with it.
        marks.disc(x, y, 0.1 * size, Ink.SHADE, 0.85 * shown * night, blur=0.34 * size)
        marks.path(tail, 0.012 * size, Ink.SHADE, 0.7 * shown * near[1:], blur=0.09 * size)
        marks.path(tail, 0.009 * size * near, Ink.PAPER, shown * near[1:], blur=0.014 * size)
        marks.disc(x, y, 0.03 * size, Ink.WARM, shown, blur=0.17 * size)
        marks.disc(x, y, 0.046 * size, Ink.PAPER, shown, blur=0.04 * size)
        marks.ring(x, y, 0.105 * size, 0.003 * size, Ink.PAPER, 0.7 * shown)
        forces = [Force(x, y, 0.3 * size, outward=0.8 * shown)]
        for wave_x, wave_y, seconds in self._waves:
            strength = min(1.0, seconds / 0.2) * (1 - seconds / _WAVE_SECONDS) ** 1.5
            forces.append(
                Force(
                    wave_x, wave_y, (0.22 + 0.12 * seconds) * self._span,
                    ring=_WAVE_SPEED * seconds * self._span,
                    outward=0.7 * strength, light=1.5 * strength,
                )
            )  # fmt: skip
        return forces
