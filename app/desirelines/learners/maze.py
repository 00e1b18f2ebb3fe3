"""A map as arrays for the kernels, and the ways its walls can be laid out for one life."""

from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desirelines.learners.compiled import kernel
from desirelines.learners.luck import branch, draw
from desirelines.maps import MOVES, Cell, Map

_LAYOUT = 100
_SHIFT_REACH = 2
_SHIFT_TRIES = 6


class Maze(NamedTuple):
    """A cell is `row * columns + column`. Visitors change the last three arrays."""

    columns: int
    rows: int
    goal: int
    starts: NDArray[np.int64]
    solid: NDArray[np.bool_]
    treat: NDArray[np.float64]
    """Paid on entering, once, as a share of the goal's worth."""
    shock: NDArray[np.float64]
    """Charged on every entering, likewise."""

    def number(self, cell: Cell) -> int:
        return cell[1] * self.columns + cell[0]

    def place(self, number: int) -> Cell:
        return int(number % self.columns), int(number // self.columns)

    def centre(self, number: int) -> tuple[float, float]:
        column, row = self.place(number)
        return column + 0.5, row + 0.5

    def exits(self, cell: Cell) -> dict[int, Cell]:
        """Where each action that is not blocked leads. A wall and the goal have none."""
        here = self.number(cell)
        if self.solid[here] or here == self.goal:
            return {}
        ends = (neighbour(self, here, action) for action in range(4))
        return {action: self.place(end) for action, end in enumerate(ends) if end != here}


def build(plan: Map) -> Maze:
    cells = plan.columns * plan.rows
    goal, *starts = (y * plan.columns + x for x, y in (plan.goal, *plan.starts))
    maze = Maze(
        plan.columns, plan.rows, goal, np.array(starts, np.int64),
        np.zeros(cells, np.bool_), np.zeros(cells), np.zeros(cells),
    )  # fmt: skip
    maze.solid[[maze.number(wall) for wall in plan.walls]] = True
    return maze


@kernel
def neighbour(maze: Maze, cell: int, action: int) -> int:
    """Where a move leads. A blocked move stays put."""
    x = cell % maze.columns + MOVES[action][0]
    y = cell // maze.columns + MOVES[action][1]
    if 0 <= x < maze.columns and 0 <= y < maze.rows and not maze.solid[y * maze.columns + x]:
        return y * maze.columns + x
    return cell


def laid_out(plan: Map, walls: str, seed: int, life: int) -> Map:
    """The map for one life, with `walls` fixed, shifted or none."""
    if walls == "shifted":
        return _shifted(plan, branch(seed, _LAYOUT))
    if walls == "none":
        goal, *starts = (
            (plan.columns - 1 - x if life % 2 else x, y) for x, y in (plan.goal, *plan.starts)
        )
        return replace(plan, walls=frozenset(), starts=tuple(starts), goal=goal)
    return plan


def _shifted(plan: Map, seed: int) -> Map:
    """Slide each piece of wall to a free place nearby. A piece that would shut the way stays."""
    luck = (draw(seed, 0, n) for n in count())
    free = set(product(range(plan.columns), range(plan.rows))) - {plan.goal, *plan.starts}
    walls = set(plan.walls)
    way = _a_way(plan)
    for piece in _pieces(plan):
        walls -= piece
        for _ in range(_SHIFT_TRIES):
            dx, dy = (int(next(luck) * (2 * _SHIFT_REACH + 1)) - _SHIFT_REACH for _ in "xy")
            moved = {(x + dx, y + dy) for x, y in piece}
            if moved <= free and not moved & walls:
                # Only a piece that lands on the known way calls for a new search.
                other = (
                    _a_way(replace(plan, walls=frozenset(walls | moved))) if moved & way else way
                )
                if other:
                    piece, way = moved, other
                    break
        walls |= piece
    return replace(plan, walls=frozenset(walls))


def _a_way(plan: Map) -> set[Cell]:
    """Cells that join every start to the goal, or none if a start is shut off."""
    distance = plan.distances(plan.goal)
    way: set[Cell] = set()
    for cell in plan.starts:
        if cell not in distance:
            return set()
        while cell != plan.goal:
            way.add(cell)
            around = ((cell[0] + dx, cell[1] + dy) for dx, dy in MOVES)
            cell = min((near for near in around if near in distance), key=distance.__getitem__)
    return way


def _pieces(plan: Map) -> list[set[Cell]]:
    """The walls, grouped where they touch."""
    floor = frozenset(product(range(plan.columns), range(plan.rows))) - plan.walls
    negative = replace(plan, walls=floor)
    pieces: list[set[Cell]] = []
    placed: set[Cell] = set()
    for wall in sorted(plan.walls):
        if wall not in placed:
            pieces.append(set(negative.distances(wall)))
            placed |= pieces[-1]
    return pieces
