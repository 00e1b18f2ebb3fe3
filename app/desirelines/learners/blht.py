"""BLHT's main loop (Suematsu and Hayashi, 1998, Fig. 3b) in that paper's slippery maze.

The tree is given percepts, actions and rewards, and never a cell.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desirelines.learners.blht_tree import (
    ACTIONS,
    DEEPEST,
    NODE,
    PERCEPTS,
    Nodes,
    descend,
    extended,
    learn,
)
from desirelines.learners.compiled import kernel
from desirelines.learners.luck import draw
from desirelines.learners.maze import Maze, age, random_start

MOVED, REACHED_GOAL, BUMPED, RETURNED = range(4)
"""A step that slips to nowhere has MOVED. RETURNED is the step from the goal to a start."""
GOAL_REWARD = 10.0
BUMP_COST = 1.0
MOST_NODES = 30_000
MET = 24
"""How many of its last visits to a cell the picture is drawn from."""
_EXPLORE, _SLIP = range(2)
"""Purposes of luck."""

WALKER = np.dtype([(name, "i8") for name in ("seed", "cell", "history", "steps", "trials")])
"""A trial is a trip from a start to the goal."""
STEP = np.dtype(
    [(name, "i4") for name in ("cell", "action", "entered", "outcome", "leaf")]
    + [(name, "f4") for name in ("reward", "extra", "chance")]
)
"""One move, chosen at `leaf`. `extra` is the part of its reward that visitors left, and `chance` is
how likely the leaf thought the percept that followed."""


class Rule(NamedTuple):
    depth: int
    alpha: float
    slip: float
    """The chance that a move fails: half the time it stays, and else it goes to either side."""
    settling: float
    """ε = exp(−settling × age), once it has found the goal. Until then every move is random."""
    steps: int
    trials: int


class Mind(NamedTuple):
    nodes: Nodes
    """Room for the `tree`. Beyond it lies rubbish."""
    size: NDArray[np.int64]
    """(1,): how many nodes are in use."""
    met: NDArray[np.int32]
    """(cells, MET): a ring of the deepest nodes last met in each cell. No choice reads it."""
    visits: NDArray[np.int64]
    """(cells,)"""

    @property
    def tree(self) -> Nodes:
        return self.nodes[: self.size[0]]

    def copy(self) -> "Mind":
        nodes = np.empty(len(self.nodes), NODE)
        # As bytes: numpy copies records field by field, which is far slower.
        nodes[: self.size[0]].view(np.uint8)[:] = self.tree.view(np.uint8)
        return Mind(nodes, self.size.copy(), self.met.copy(), self.visits.copy())


def blank_mind(maze: Maze) -> Mind:
    # `descend` clears each node as it is needed: all 14 MB at once would take several ticks.
    cells, nodes = len(maze.solid), np.empty(MOST_NODES, NODE)
    nodes[0] = 0
    return Mind(
        nodes, np.ones(1, np.int64),
        np.zeros((cells, MET), np.int32), np.zeros(cells, np.int64),
    )  # fmt: skip


def new_walker(maze: Maze, seed: int) -> NDArray[np.void]:
    """One WALKER at a start. It remembers having always stood there."""
    cell = random_start(maze.starts, seed, 0)
    felt = feel(maze.solid, maze.columns, cell)
    history = sum(felt << 4 * level for level in range(0, DEEPEST, 2))
    return np.array([(seed, cell, history, 0, 0)], WALKER)


@kernel
def feel(solid: NDArray[np.bool_], columns: int, cell: int) -> int:
    """The percept: a bit for each action that a wall or the border blocks."""
    column, last = cell % columns, len(solid) - 1
    up = (cell < columns) | solid[max(0, cell - columns)]
    right = (column == columns - 1) | solid[min(last, cell + 1)]
    down = (cell + columns > last) | solid[min(last, cell + columns)]
    left = (column == 0) | solid[max(0, cell - 1)]
    return int(up + 2 * right + 4 * down + 8 * left)


@kernel
def live(
    mind: Mind, walkers: NDArray[np.void], maze: Maze, rule: Rule, log: NDArray[np.void],
    last_trial: int, learning: bool,
) -> int:  # fmt: skip
    """Take a step for each STEP of `log`, or until trial `last_trial` ends. Returns how many.

    Without `learning`, it follows its policy, never explores, and leaves `mind` as it is.
    """
    walker, nodes, size = walkers[0], mind.nodes, mind.size[0]
    seed, taken = walker["seed"], 0
    solid, columns = maze.solid, maze.columns
    strides = (-columns, 1, columns, -1)
    while taken < len(log) and walker["trials"] < last_trial:
        cell, step = walker["cell"], walker["steps"]
        tip, size = descend(nodes, size, walker["history"], rule.depth, learning)
        leaf = nodes[nodes[tip]["leaf"]]

        action = 0
        for other in range(1, ACTIONS):
            if leaf["q"][other] + leaf["lesson"][other] > (
                leaf["q"][action] + leaf["lesson"][action]
            ):
                action = other
        if learning:
            lived = age(step, walker["trials"], rule.steps, rule.trials)
            exploring = math.exp(-rule.settling * lived) if walker["trials"] else 1.0
            luck = draw(seed, _EXPLORE, step) / exploring
            if luck < 1:
                action = int(luck * ACTIONS)

        reward = extra = 0.0
        if cell == maze.goal:
            outcome = RETURNED
            entered = random_start(maze.starts, seed, step + 1)
        else:
            outcome, walls, heading = MOVED, feel(solid, columns, cell), action
            if walls >> action & 1:
                outcome, reward = BUMPED, -BUMP_COST
            luck = draw(seed, _SLIP, step)
            if luck < rule.slip / 2:
                heading = (action + (1 if luck < rule.slip / 4 else 3)) & 3
            stays = rule.slip / 2 <= luck < rule.slip or walls >> heading & 1 == 1
            entered = cell if stays else cell + strides[heading]
            if entered == maze.goal:
                outcome, reward = REACHED_GOAL, reward + GOAL_REWARD
        percept = feel(solid, columns, entered)

        record = log[taken]
        record["chance"] = (leaf["seen"][action, percept] + rule.alpha) / (
            leaf["tried"][action] + PERCEPTS * rule.alpha
        )
        if learning:
            if entered != cell:
                extra = GOAL_REWARD * (maze.treat[entered] - maze.shock[entered])
                maze.treat[entered] = 0.0
            learn(nodes, tip, rule.depth, action, percept, reward + extra, rule.alpha)
            mind.met[cell, mind.visits[cell] % MET] = tip
            mind.visits[cell] += 1

        walker["cell"], walker["history"] = entered, extended(walker["history"], action, percept)
        walker["steps"] += 1
        walker["trials"] += outcome == REACHED_GOAL
        record["cell"], record["action"], record["entered"] = cell, action, entered
        record["outcome"], record["leaf"] = outcome, nodes[tip]["leaf"]
        record["reward"], record["extra"] = reward + extra, extra
        taken += 1
    mind.size[0] = size
    return taken
