"""A map as arrays, and the rules that both learners in a maze share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from desirelines.learners.compiled import kernel
from desirelines.learners.luck import draw
from desirelines.maps import MOVES, Cell, Map

_START = 2
"""A purpose of luck. The learners number their own from 0."""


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

    def centres(self, numbers: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x and the y of many cells."""
        rows, columns = np.divmod(np.asarray(numbers, np.int64), self.columns)
        return columns + 0.5, rows + 0.5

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
    maze.solid[[y * plan.columns + x for x, y in plan.walls]] = True
    return maze


@kernel
def neighbour(maze: Maze, cell: int, action: int) -> int:
    """Where a move leads. A blocked move stays put."""
    x = cell % maze.columns + MOVES[action][0]
    y = cell // maze.columns + MOVES[action][1]
    if 0 <= x < maze.columns and 0 <= y < maze.rows and not maze.solid[y * maze.columns + x]:
        return y * maze.columns + x
    return cell


@kernel
def search(maze: Maze) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The fewest moves from each start to the goal, or -1, and (cells,) whether each is on the way.

    `Map.distances` is too slow to call in a show on a whole large map.
    """
    columns, solid = maze.columns, maze.solid
    moves = np.full(len(solid), -1)
    onward, queue = np.empty_like(moves), np.empty_like(moves)
    moves[maze.goal], queue[0] = 0, maze.goal
    done, found = 0, 1
    while done < found:
        cell = queue[done]
        done += 1
        for dx, dy in MOVES:
            near = cell + dy * columns + dx
            inside = 0 <= cell % columns + dx < columns and 0 <= near < len(solid)
            if inside and not solid[near] and moves[near] < 0:
                moves[near], onward[near], queue[found] = moves[cell] + 1, cell, near
                found += 1
    trips, on_way = np.empty_like(maze.starts), np.zeros_like(solid)
    for index, cell in enumerate(maze.starts):
        trips[index] = moves[cell]
        while moves[cell] > 0 and not on_way[cell]:
            on_way[cell] = True
            cell = onward[cell]
    return trips, on_way


@kernel
def random_start(starts: NDArray[np.int64], seed: int, count: int) -> int:
    return int(starts[int(draw(seed, _START, count) * len(starts))])


@kernel
def age(steps: int, goals: int, last_step: int, last_goal: int) -> float:
    """0 at birth and 1 at death, which comes with the last step or the last goal."""
    return min(1.0, max(steps / last_step, goals / last_goal))
