"""The body that a visitor watches. In a time-lapse it walks a sample of the real trips."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from desirelines.learners import blht
from desirelines.maps import MOVES
from desirelines.picture import Force, Ink, Marks
from desirelines.scenes.blht.life import Life
from desirelines.scenes.body import Body
from desirelines.scenes.contract import Drive, ease
from desirelines.scenes.pace import Pace

WATCHABLE = 11.0
"""Steps a second."""
_STRETCH = 36
_SAVOUR = 0.25


class Creature(Body):
    """Its tail is a cell long for each earlier percept in use, with a bead for each."""

    tail_ticks = 100
    recalled = 0.0

    def _behind(self, distances: NDArray[np.float64]) -> NDArray[np.float64]:
        way = super().tail()[::-1]
        along = np.append(0, np.cumsum(np.hypot(*np.diff(way, axis=0).T)))
        return np.transpose([np.interp(distances, along, axis) for axis in way.T])

    def tail(self) -> NDArray[np.float64]:
        return self._behind(np.linspace(self.recalled + 0.3, 0, 24))

    def draw(self, marks: Marks) -> list[Force]:
        forces = super().draw(marks)
        back = np.arange(1.0, math.ceil(self.recalled) + 1)
        x, y = self._behind(back).T
        held = self._shown * np.minimum(1, self.recalled + 1 - back)
        marks.disc(x, y, 0.05 * self._size, Ink.SHADE, 0.8 * held, blur=0.12 * self._size)
        marks.disc(x, y, 0.024 * self._size, Ink.PAPER, held, blur=0.04 * self._size)
        return forces


class Witness:
    def __init__(self, life: Life, span: float) -> None:
        self._life = life
        self.body = Creature(*life.maze.centre(life.cell), span)
        self.cell, self.leaf = life.cell, 0
        self._pace = Pace(WATCHABLE)
        self._recent = np.empty(0, blht.STEP)
        self._queue: deque[np.void] = deque()

    def tick(self, log: NDArray[np.void], stride: float | None) -> np.void | None:
        """Returns the STEP that it sets off on, if any. A time-lapse has no `stride`."""
        step, hurried = None, stride is None
        if len(log):
            self._recent = log if len(log) > 2 * _STRETCH else self._joined(log)
        if stride is None:
            if self._pace.tick(WATCHABLE, Drive()):
                step = self._sample()
            stride = self._pace.stride
        elif len(log):
            self._queue.clear()
            step = log[-1]
        if step is not None:
            self._show(step, hurried)
        recalled = max(0, int(self._life.mind.nodes["depth"][self.leaf]) - 1) / 2
        self.body.recalled += (recalled - self.body.recalled) * ease(0.2)
        self.body.tick(stride)
        return step

    def _joined(self, log: NDArray[np.void]) -> NDArray[np.void]:
        joined = self._recent[-2 * _STRETCH :].tobytes() + log.tobytes()
        return np.frombuffer(joined, blht.STEP)

    def _sample(self) -> np.void | None:
        queue = self._queue
        if queue and self._life.maze.solid[queue[0]["entered"]]:
            queue.clear()
        if not queue:
            self._choose_stretch()
        return queue.popleft() if queue else None

    def _choose_stretch(self) -> None:
        """The last whole trip if it is short; else recent steps, if possible from here on."""
        recent = self._recent
        ends = np.flatnonzero(recent["outcome"] == blht.RETURNED) + 1
        here = np.flatnonzero(recent["cell"][: -_STRETCH // 3] == self.cell)
        if len(ends) > 1:
            self._queue.extend(recent[ends[-2] : ends[-1]])
        else:
            self._queue.extend(recent[here[0] if len(here) else -_STRETCH :][:_STRETCH])

    def _show(self, step: np.void, hurried: bool) -> None:
        cell, action, entered, outcome, self.leaf, *_ = step.item()
        maze = self._life.maze
        x, y = maze.centre(cell)
        if cell != self.cell:
            self.body.leap(x, y)
        if outcome == blht.RETURNED:
            if hurried and not self._queue:
                self._choose_stretch()
            self.body.step((x, y), (x, y), False)
            entered = int(self._queue[0]["cell"]) if self._queue else entered
            self.body.arrive(maze.centre(entered))
            self._pace.wait(_SAVOUR)
        elif entered == cell:
            dx, dy = MOVES[action]
            self.body.step((x, y), (x + dx, y + dy), True)
        else:
            self.body.step((x, y), maze.centre(entered), False)
        self.cell = entered
