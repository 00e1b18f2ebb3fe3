"""What visitors teach. A lesson given in one cell holds in every cell that feels the same."""

import math

import numpy as np

from desirelines.learners.blht import GOAL_REWARD
from desirelines.maps import MOVES
from desirelines.scenes.blht.life import Life
from desirelines.scenes.blht.reading import Reading
from desirelines.scenes.contract import Gesture

_PER_CELL = 5.0
_FADE_SECONDS = 25.0
_STRONGEST = 0.5 * GOAL_REWARD
_SCENT_MOVES = 2


class Teacher:
    """Lessons are kept by cell, and written anew into whatever leaves are met there."""

    def __init__(self, life: Life) -> None:
        self._life = life
        self._swept = np.zeros((len(life.maze.solid), 4))
        self._scents: dict[int, tuple[list[int], list[int]]] = {}
        self._written = np.zeros(0, np.int32)

    def sweep(self, sweep: Gesture, strength: float) -> bool:
        """Teach the open direction that is nearest the sweep's. Returns whether there was one."""
        maze, length = self._life.maze, math.hypot(sweep.dx, sweep.dy)
        along = [dx * sweep.dx + dy * sweep.dy for dx, dy in MOVES]
        choices = [action for action in maze.exits(sweep.cell) if along[action] > 0.35 * length]
        if not choices or not strength:
            return False
        lesson = self._swept[maze.number(sweep.cell)]
        taught = np.arange(4) == max(choices, key=along.__getitem__)
        lesson += (taught - lesson) * (1 - math.exp(-_PER_CELL * strength * length))
        return True

    def scent(self, column: int, row: int) -> None:
        """Note the moves that lead to a treat or a shock. They lure or repel while it lasts."""
        maze = self._life.maze
        distances = self._life.plan.distances((column, row), _SCENT_MOVES)
        cells, actions = self._scents[maze.number((column, row))] = [], []
        for cell, distance in distances.items():
            for action, there in maze.exits(cell).items():
                if distances.get(there, distance) < distance:
                    cells.append(maze.number(cell))
                    actions.append(action)

    def forget(self) -> None:
        self._swept[:] = 0

    def write(self, reading: Reading, seconds: float) -> None:
        """`seconds` have passed since the last call."""
        maze, lesson = self._life.maze, self._life.mind.nodes["lesson"]
        self._swept = np.maximum(0, self._swept - seconds / _FADE_SECONDS)
        wishes = self._swept.copy()
        for source, moves in list(self._scents.items()):
            if worth := maze.treat[source] - 0.5 * maze.shock[source]:
                wishes[moves] += worth
            else:
                del self._scents[source]
        lesson[self._written] = 0
        rows = np.flatnonzero(wishes[reading.cells].any(axis=1))
        self._written = reading.leaves[rows]
        told = reading.shares[rows, :, None] * wishes[reading.cells[rows], None]
        np.add.at(lesson, self._written, 3 * _STRONGEST * told)
        lesson[self._written] = np.clip(lesson[self._written], -_STRONGEST, _STRONGEST)
