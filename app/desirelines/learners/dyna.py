"""Q-learning (Watkins, 1989) with Dyna's replay from a learnt model (Sutton, 1990).

A cell is `row * columns + column`. The actions are `maps.MOVES`.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desirelines.learners.compiled import kernel
from desirelines.learners.luck import draw
from desirelines.learners.maze import Maze, age, neighbour, random_start

MOVED, REACHED_GOAL, BUMPED = range(3)
_ACTION, _REPLAY = range(2)
"""Purposes of luck."""

LESSON_MARGIN = 0.1
"""How far a taught action stands above the cell's others, as a share of the goal's worth."""
_CIRCLING = 3
"""Visits more that a lesson loses when the learner is back within eight steps."""

STATE = np.dtype(
    [(name, "i8") for name in ("seed", "cell", "steps", "goals", "first_goal", "bumps")]
)
"""`first_goal` is the step that first entered the goal, or 0."""
STEP = np.dtype(
    [(name, "i4") for name in ("cell", "action", "entered", "outcome")]
    + [("extra", "f8"), ("hope", "f8"), ("error", "f8")]
)
"""One real move. `extra` is the part of its reward that visitors left, `hope` is its Q afterward,
and `error` is its temporal-difference error."""


class Rule(NamedTuple):
    """The settings of the same names."""

    alpha: float
    gamma: float
    reward: float
    hot: float
    cold: float
    replays: int
    steps: int
    goals: int


class Mind(NamedTuple):
    state: NDArray[np.void]
    """One STATE."""
    q: NDArray[np.float64]
    """(cells, 4)"""
    led_to: NDArray[np.int32]
    """(cells, 4): the model's next cell, the last that this move led to, or -1."""
    paid: NDArray[np.float64]
    """(cells, 4): the model's reward, likewise."""
    recent: NDArray[np.int32]
    """A ring of the last moves, as `cell * 4 + action`."""
    taught: NDArray[np.int64]
    lesson: NDArray[np.float64]
    heeded: NDArray[np.int64]
    """Each (cells,): the action taught there, for how many more visits, and the last one's step."""
    untaught: NDArray[np.float64]
    """(cells, 4): a taught cell's Q before its lesson."""
    replayed: NDArray[np.float64]
    """(cells, 4): how much replay has changed each Q. Only the picture reads it."""
    footfall: NDArray[np.int64]
    """(cells,): the step at which it last stood in each cell, or 0."""


def newborn(maze: Maze, seed: int, hope: float, memory: int) -> Mind:
    shape = (len(maze.solid), 4)
    return Mind(
        state=np.array([(seed, random_start(maze.starts, seed, 0), 0, 0, 0, 0)], STATE),
        q=np.full(shape, hope),
        led_to=np.full(shape, -1, np.int32),
        paid=np.zeros(shape),
        recent=np.zeros(memory, np.int32),
        taught=np.zeros(shape[0], np.int64),
        lesson=np.zeros(shape[0]),
        heeded=np.zeros(shape[0], np.int64),
        untaught=np.zeros(shape),
        replayed=np.zeros(shape),
        footfall=np.zeros(shape[0], np.int64),
    )


@kernel
def _best(q: NDArray[np.float64], cell: int) -> float:
    return float(max(max(q[cell, 0], q[cell, 1]), max(q[cell, 2], q[cell, 3])))


@kernel
def choose(q: NDArray[np.float64], cell: int, temperature: float, luck: float) -> int:
    """P(a) = exp(Q(a) / T) / Σ exp(Q(b) / T), drawn with `luck` in [0, 1)."""
    best = _best(q, cell)
    up = math.exp((q[cell, 0] - best) / temperature)
    right = up + math.exp((q[cell, 1] - best) / temperature)
    down = right + math.exp((q[cell, 2] - best) / temperature)
    point = luck * (down + math.exp((q[cell, 3] - best) / temperature))
    return int(point >= up) + int(point >= right) + int(point >= down)


@kernel
def _favour(q: NDArray[np.float64], cell: int, action: int, margin: float) -> None:
    for other in range(4):
        if other != action:
            q[cell, other] = min(q[cell, other], q[cell, action] - margin)


@kernel
def live(mind: Mind, maze: Maze, rule: Rule, log: NDArray[np.void], mortal: bool) -> int:
    """Take a step for each STEP of `log`, or until death if `mortal`. Returns how many."""
    state = mind.state[0]
    q, led_to, paid, recent, lesson = mind.q, mind.led_to, mind.paid, mind.recent, mind.lesson
    seed = state["seed"]
    for taken in range(len(log)):
        cell, step = state["cell"], state["steps"]
        lived = age(step, state["goals"], rule.steps, rule.goals)
        if mortal and lived >= 1:
            return taken
        temperature = rule.hot + (rule.cold - rule.hot) * lived
        action = choose(q, cell, temperature, draw(seed, _ACTION, step))

        entered = neighbour(maze, cell, action)
        outcome = BUMPED if entered == cell else REACHED_GOAL if entered == maze.goal else MOVED
        extra = 0.0
        if outcome != BUMPED:
            extra = maze.treat[entered] - maze.shock[entered]
            maze.treat[entered] = 0.0
        led_to[cell, action] = entered
        paid[cell, action] = rule.reward * (extra + (outcome == REACHED_GOAL))
        recent[step % len(recent)] = cell * 4 + action

        if lesson[cell] > 0:
            # A lesson wears off with use, faster if it leads in circles, and at once if it hurts.
            lesson[cell] = max(0.0, lesson[cell] - 1 - _CIRCLING * (step - mind.heeded[cell] < 8))
            mind.heeded[cell] = step
            if action == mind.taught[cell] and (outcome == BUMPED or extra < 0):
                lesson[cell] = 0.0

        # Turn 0 learns from the move just made, and the others from remembered ones:
        # ΔQ(s, a) = α (r + γ max Q(s', b) − Q(s, a)), with nothing to come after the goal.
        s, a = cell, action
        for turn in range(rule.replays + 1):
            if turn:
                luck = draw(seed, _REPLAY, step * 1024 + turn)
                move = recent[int(luck * min(step + 1, len(recent)))]
                s, a = move >> 2, move & 3
            to_come = 0.0 if led_to[s, a] == maze.goal else _best(q, led_to[s, a])
            error = paid[s, a] + rule.gamma * to_come - q[s, a]
            q[s, a] += rule.alpha * error
            if turn:
                mind.replayed[s, a] += rule.alpha * abs(error)
            else:
                log[taken]["error"] = error
            if lesson[s] > 0:
                _favour(q, s, mind.taught[s], LESSON_MARGIN * rule.reward)

        state["steps"] += 1
        state["goals"] += outcome == REACHED_GOAL
        state["bumps"] += outcome == BUMPED
        if state["goals"] and not state["first_goal"]:
            state["first_goal"] = state["steps"]
        mind.footfall[entered] = state["steps"]
        state["cell"] = entered
        if outcome == REACHED_GOAL:
            state["cell"] = random_start(maze.starts, seed, state["goals"])
        record = log[taken]
        record["cell"], record["action"], record["entered"] = cell, action, entered
        record["outcome"], record["extra"], record["hope"] = outcome, extra, q[cell, action]
    return len(log)


def teach(mind: Mind, rule: Rule, cell: int, action: int, pull: float, visits: float) -> None:
    """Move a cell's values `pull` (0..1) of the way to favouring `action`.

    Replay would undo that within a second. So for some `visits`, the cell's other actions are held
    below the taught one, whose own value goes on being learnt.
    """
    if not mind.lesson[cell]:
        mind.untaught[cell] = mind.q[cell]
    target = mind.q[cell : cell + 1].copy()
    target[0, action] = target.max()
    _favour(target, 0, action, LESSON_MARGIN * rule.reward)
    mind.q[cell] += pull * (target[0] - mind.q[cell])
    if mind.q[cell].argmax() == action:
        had = mind.lesson[cell] * (mind.taught[cell] == action)
        mind.taught[cell], mind.lesson[cell] = action, had + pull * max(0.0, visits - had)


def rebel(mind: Mind) -> None:
    """Drop all lessons, and take up again the hopes that they put down."""
    cells = mind.lesson > 0
    mind.q[cells] = np.maximum(mind.q[cells], mind.untaught[cells])
    mind.lesson[cells] = 0


@kernel
def _greedy(values: NDArray[np.float64]) -> int:
    """The first largest. Loading a kernel with numba's argmax imports SciPy, which is slow."""
    best = 0
    for index in range(1, len(values)):
        if values[index] > values[best]:
            best = index
    return best


@kernel
def knows_way(q: NDArray[np.float64], led_to: NDArray[np.int32], cell: int, goal: int) -> bool:
    """Whether, as far as its own model can tell, its best actions lead from `cell` to the goal."""
    for _ in range(len(q)):
        if cell == goal or cell < 0:
            break
        cell = led_to[cell, _greedy(q[cell])]
    return cell == goal


@kernel
def greedy_route(q: NDArray[np.float64], maze: Maze, start: int) -> NDArray[np.int32]:
    """The cells that the best actions lead through, up to the goal or to the first repeat."""
    route = np.empty(len(q), np.int32)
    seen = np.zeros(len(q), np.bool_)
    cell, length = start, 0
    while not seen[cell]:
        seen[cell] = True
        route[length] = cell
        length += 1
        if cell != maze.goal:
            cell = neighbour(maze, cell, _greedy(q[cell]))
    return route[:length]
