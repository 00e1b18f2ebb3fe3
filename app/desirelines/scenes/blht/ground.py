"""Where the maze lies in the picture: at the bottom, under a sky for the tree."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from desirelines.maps import Cell, Map
from desirelines.picture import span


class Ground:
    """The learner lives in `plan`, which has the picture's grid and is solid outside the maze.

    So its cells are the picture's, and a gesture outside the maze falls on a wall.
    """

    def __init__(self, maze: Map) -> None:
        rows = max(maze.rows + max(2, math.ceil(0.4 * maze.rows)), round(maze.columns / 1.5))
        left, self.horizon = max(0, round((1.5 * rows - maze.columns) / 2)), rows - maze.rows
        columns = maze.columns + 2 * left
        self.grid, self.span = (columns, rows), span(columns, rows)
        self.sides = left, left + maze.columns
        self.inside = np.zeros((rows, columns), np.bool_)
        self.inside[self.horizon :, left : left + maze.columns] = True

        def moved(cell: Cell) -> Cell:
            return cell[0] + left, cell[1] + self.horizon

        floor = set(product(range(maze.columns), range(maze.rows))) - maze.walls
        self.plan = replace(
            maze, columns=columns, rows=rows, goal=moved(maze.goal),
            starts=tuple(map(moved, maze.starts)),
            walls=frozenset(product(range(columns), range(rows))) - set(map(moved, floor)),
        )  # fmt: skip

        # The sky's wind rises from the tree's foot and fans out; beside the maze it rises too.
        y, x = np.mgrid[:rows, :columns] + 0.5
        across, up = (x - columns / 2) / (columns / 2), (self.horizon - y) / self.horizon
        wind = np.dstack([1.9 * across * (up > 0), -0.3 - 0.55 * np.maximum(0, up)])
        near = np.exp(-1.3 * across**2) * (up > 0)
        self.wind = wind * ((0.25 + 0.3 * near) / np.hypot(*wind.transpose(2, 0, 1)))[..., None]
        self.sky = 0.4 + 0.35 * near
