"""A finished BLHT life's portrait: the tree that it grew, over the ways that it walks."""

from collections import Counter
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from desirelines.learners import blht
from desirelines.learners.blht_tree import count_leaves
from desirelines.maps import Cell
from desirelines.picture import Marks, Picture, Portrait
from desirelines.scenes.blht.crown import Crown
from desirelines.scenes.blht.ground import Ground
from desirelines.scenes.blht.life import Life
from desirelines.scenes.blht.painter import INERTIA
from desirelines.scenes.blht.reading import Reading, under_sky
from desirelines.scenes.landmarks import draw_landmarks
from desirelines.scenes.portraits import counted, tint
from desirelines.scenes.routes import draw_desire_line, nearness

_EXAM_STEPS = 2000
_BRANCHES = 34
_LONGEST_ROUTE = 60


def character(life: Life, figures: dict[str, float], met: Counter[str]) -> str:
    """What visitors made of it or else how much it remembers, then how it walks."""
    if not life.trials:
        return "walled-in groper" if met["wall"] else "lost groper"
    upbringing, weight = max(
        ("hand-led", met["teach"] / 30),
        ("sweet-toothed", met["eaten"] / 2),
        ("skittish", met["shock"] / 2),
        ("bewildered", met["wall"] / 3),
        key=lambda candidate: candidate[1],
    )
    memories = ("forgetful", "frugal", "mindful", "brooding", "haunted")
    memory = memories[np.digitize(figures["leaves_a_cell"], (2.2, 2.6, 3.0, 3.4))]
    gaits = (
        ("wanderer", figures["reward"] <= 0),
        ("wall-tapper", figures["clumsiness"] > 0.005),
        ("left-hander", figures["leaning"] < -0.044),
        ("right-hander", figures["leaning"] > 0.044),
        ("navigator", True),
    )
    return f"{upbringing if weight >= 1 else memory} {next(g for g, fits in gaits if fits)}"


def habit(life: Life, exam: NDArray[np.void], start: int) -> list[Cell]:
    """Its commonest way from `start` to the goal, if it has a short one."""
    cells = exam["cell"].tolist()
    ends = (np.flatnonzero(exam["outcome"] == blht.RETURNED) + 1).tolist()
    trips = Counter(
        tuple(cell for cell, _ in groupby(cells[first:last]))
        for first, last in pairwise([0, *ends])
        if cells[first] == start and last - first <= _LONGEST_ROUTE
    )
    return [life.maze.place(cell) for trip, _ in trips.most_common(1) for cell in trip]


def portray(
    number: int, ground: Ground, life: Life, twin: Life | None, met: Counter[str], breeze: float
) -> Portrait:
    """A life that nobody touched has no `twin`. `met` counts events by kind."""
    maze, exam, leaves = life.maze, life.examine(_EXAM_STEPS), count_leaves(life.mind.tree)
    advice = Reading(life).flow()
    floor = len(maze.solid) - len(life.plan.walls)
    figures: dict[str, float] = {
        "steps": life.steps,
        "goals": life.trials,
        "twin_goals": (twin or life).trials,
        "leaves": leaves,
        "leaves_a_cell": leaves / floor,
        "reward": float(exam["reward"].mean()),
        "clumsiness": float((exam["outcome"] == blht.BUMPED).mean()),
        "leaning": float(advice[..., 0].sum() / floor),
    }
    marks = Marks()
    crown = Crown(ground, life.mind.nodes, life.rule.depth, _BRANCHES)
    crown.arrange(life.mind.tree)
    crown.finish()
    crown.draw(marks, seconds=7.0 * number, weight=3)
    forces = draw_landmarks(marks, maze, known=float(life.trials > 0), weight=3)
    route = habit(life, exam, int(maze.starts[number % len(maze.starts)]))
    if route:
        draw_desire_line(marks, route, maze)
    footfall = np.bincount(exam["cell"], minlength=len(maze.solid))
    worn = np.minimum(1, 5 * footfall / footfall.max())
    flow, light = under_sky(
        ground, 1.1 * advice, 0.28 + 0.1 * worn + 1.7 * nearness(route, maze), 1.2
    )
    # At this size, darkness shows the walls as well as slabs would, and costs nothing.
    light[maze.solid.reshape(light.shape) & ground.inside] = 0
    still_heat, fast_heat = tint(number)
    picture = Picture(
        flow=flow,
        solid=np.zeros_like(light),
        light=light,
        forces=tuple(forces),
        marks=marks.array(),
        still_heat=still_heat,
        fast_heat=fast_heat,
        inertia=0.6 * INERTIA,
        breeze=breeze,
    )
    deeds = counted(life.trials, "goal")
    foliage = "1 leaf" if leaves == 1 else f"{leaves:,} leaves"
    deeds += f", left alone {twin.trials:,}" if twin else f", {foliage}"
    return Portrait("blht", number, character(life, figures, met), deeds, figures, picture)
