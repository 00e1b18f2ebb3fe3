"""The living picture of a BLHT life, with all its easing."""

import math

import numpy as np
from numpy.typing import NDArray

from desirelines.learners import blht
from desirelines.picture import Force, Ink, Marks, Picture
from desirelines.scenes.blht.crown import Crown, Stature
from desirelines.scenes.blht.ground import Ground
from desirelines.scenes.blht.life import Life
from desirelines.scenes.blht.reading import Reading
from desirelines.scenes.blht.witness import Witness
from desirelines.scenes.body import mark_size
from desirelines.scenes.contract import TICK, Mood, ease
from desirelines.scenes.landmarks import draw_landmarks
from desirelines.scenes.traces import Traces
from desirelines.settings.sections import Hands

SLOW_TICKS = 6
"""What changes slowly is eased every sixth tick."""
_ARRANGE_TICKS = 90
_BRANCHES = 160
_GHOSTS = 12
_FOOTFALL_STEPS = 1500
INERTIA = 0.55
"""Corridors are narrow, so the particles must turn sharply."""


class Painter:
    def __init__(self, ground: Ground, life: Life, traces: Traces) -> None:
        self._ground, self._life, self._traces = ground, life, traces
        self.witness = Witness(life, ground.span)
        self.reading = Reading(life)
        middle = ground.grid[0] / 2
        stature = Stature(middle, ground.horizon, 0.86 * ground.horizon, middle, ground.span)
        self._crown = Crown(stature, life.mind.nodes, life.rule.depth, _BRANCHES)
        self._flow = self.reading.flow()
        self._footfall, self._wear, self._ghosts = np.zeros((3, len(life.maze.solid)))
        self._visits = life.mind.visits.copy()
        self.ticks = self._arranged = 0
        self._known = self._age = self._startled = 0.0
        self._mood = np.zeros(4)

    def tick(self, log: NDArray[np.void], stride: float | None, lost: bool) -> np.void | None:
        """Returns the STEP that is shown from now, if a new one is."""
        life = self._life
        step = self.witness.tick(log, stride)
        if step is not None:
            self._crown.use(self.witness.leaf)
            self._startled = 1 - float(step["chance"])
        self.ticks += 1
        if self.ticks % _ARRANGE_TICKS == 1 and self._arranged != life.plans:
            self._arranged = life.plans
            self._crown.arrange(life.mind.tree)
        if self.ticks % SLOW_TICKS == 0:
            self._ease(lost)
        return step

    def _ease(self, lost: bool) -> None:
        life, witness = self._life, self.witness
        self.reading = Reading(life)
        self._crown.grow(SLOW_TICKS * TICK)
        self._flow += (self.reading.flow() - self._flow) * ease(0.4 / SLOW_TICKS)
        fresh, self._visits = life.mind.visits - self._visits, life.mind.visits.copy()
        self._footfall = self._footfall * math.exp(-fresh.sum() / _FOOTFALL_STEPS) + fresh
        wear = np.sqrt(self._footfall / max(1.0, self._footfall.max()))
        self._wear += (wear - self._wear) * ease(0.8 / SLOW_TICKS)
        belief = np.sqrt(self.reading.belief(witness.leaf, self._footfall))
        belief[[witness.cell, life.maze.goal]] = belief[life.maze.solid] = 0
        lag = np.where(belief > self._ghosts, ease(0.08 / SLOW_TICKS), ease(0.35 / SLOW_TICKS))
        self._ghosts += (belief - self._ghosts) * lag
        self._known += ((life.trials > 0) - self._known) * ease(0.8 / SLOW_TICKS)
        self._age += (life.age - self._age) * ease(1.2 / SLOW_TICKS)
        mood = (
            self.hope(),
            self._startled,
            (not lost) * (1 - math.exp(-life.rule.settling * life.age)),
            life.mind.nodes["depth"][witness.leaf] / life.rule.depth,
        )
        lags = [ease(seconds / SLOW_TICKS) for seconds in (0.15, 0.5, 3, 0.4)]
        self._mood += (mood - self._mood) * lags

    def hope(self) -> float:
        """What the leaf in use expects, as a share of the most that any does."""
        q = self._life.mind.tree["q"]
        best = q[self.reading.leaves].max(initial=blht.GOAL_REWARD)
        return min(1.0, max(0.0, float(q[self.witness.leaf].max() / best))) ** 2

    def mood(self) -> Mood:
        return Mood(*self._mood.tolist())

    def picture(self, rules: Hands) -> Picture:
        ground, maze, seconds = self._ground, self._life.maze, self.ticks * TICK
        marks = Marks()
        _draw_horizon(marks, ground)
        self._crown.draw(marks, seconds)
        forces = draw_landmarks(marks, maze, self._known, self._age)
        self._draw_ghosts(marks)
        forces += self._traces.draw(marks, rules)
        forces += self.witness.body.draw(marks)
        forces.append(Force(ground.grid[0] / 2, ground.horizon * 0.7, ground.span, light=0.6))
        glow = 0.9 + 0.45 * self._wear
        glow[maze.goal] *= 1 - 0.75 * self._known  # every river ends there
        return Picture(
            flow=np.where(ground.inside[..., None], self._flow, ground.wind).astype(np.float32),
            solid=self._traces.heights() * ground.inside,
            light=np.where(ground.inside, glow.reshape(maze.rows, -1), ground.sky).astype(
                np.float32
            ),
            forces=tuple(forces),
            marks=marks.array(),
            inertia=INERTIA,
            swirl=1 + 2.2 * (1 - self._age) ** 12,
            breeze=seconds,
        )

    def _draw_ghosts(self, marks: Marks) -> None:
        """A paler body in each cell that it might as well be in."""
        cells = np.argsort(-self._ghosts)[:_GHOSTS]
        cells = cells[self._ghosts[cells] > 0.04]
        bright = np.minimum(1, 2.2 * (self._ghosts[cells] - 0.04))
        (x, y), size = self._life.maze.centres(cells), mark_size(self._ground.span)
        marks.disc(x, y, 0.09 * size, Ink.SHADE, 0.85 * bright, blur=0.2 * size)
        marks.disc(x, y, 0.025 * size, Ink.COOL, bright, blur=0.13 * size)
        marks.disc(x, y, 0.022 * size, Ink.PAPER, 0.8 * bright)
        marks.ring(x, y, 0.105 * size, 0.003 * size, Ink.PAPER, 0.7 * bright)


def _draw_horizon(marks: Marks, ground: Ground) -> None:
    """The maze's border is a wall too: the ground on which the tree stands."""
    (left, right), y = ground.sides, ground.horizon
    middle = (left + right) / 2
    marks.line(middle, y, (left, right), y, 0.04, Ink.SHADE, 0.9, 0.0, blur=0.14)
    marks.line(middle, y, (left, right), y, 0.005 * ground.span, Ink.PAPER, 0.6, 0.001)
