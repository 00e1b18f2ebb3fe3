"""BLHT's steps a second while it acts and counts, in CPU time. Planning is timed apart."""

import os
import subprocess
import sys
import time

import numpy as np

from desirelines.learners import blht, blht_tree
from desirelines.scenes.blht.life import Life
from desirelines.scenes.blht.settings import Blht

_ROUNDS = 5


def _aged(trials: int) -> Life:
    """A run of the study, `trials` old."""
    settings = Blht()
    life = Life(1, settings.map, settings, (10**9, settings.study_trials))
    life.live_out(trials)
    return life


def _seconds_a_step(life: Life, steps: int) -> float:
    """The median of a few rounds, each on a fresh copy of `life`."""
    log, times = np.zeros(steps, blht.STEP), []
    for _ in range(_ROUNDS):
        twin = life.fork()
        start = time.process_time()
        taken = blht.live(twin.mind, twin.walker, twin.maze, twin.rule, log, 2**62, True)
        times.append((time.process_time() - start) / taken)
    return float(np.median(times))


def rates() -> dict[str, float]:
    young, old = _aged(100), _aged(10_000)
    early, late = _seconds_a_step(young, 200_000), _seconds_a_step(old, 200_000)
    start = time.process_time()
    for _ in range(100):
        blht_tree.plan(old.mind.tree, old.rule.alpha, Blht().gamma, 0.0)
    plan = (time.process_time() - start) / 100
    plain = subprocess.run(
        [sys.executable, __file__, "--plain"], env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True, text=True, check=True,
    )  # fmt: skip
    return {
        "steps_per_second": 2 / (early + late),
        "python_steps_per_second": float(plain.stdout),
        "early_ns_per_step": early * 1e9,
        "late_ns_per_step": late * 1e9,
        "settled_plan_ms": plan * 1e3,
    }


if __name__ == "__main__":
    if "--plain" in sys.argv:
        with np.errstate(over="ignore"):  # the hashes wrap on purpose
            print(1 / _seconds_a_step(_aged(0), 2000))
    else:
        for name, rate in rates().items():
            print(f"{name:26}{rate:14,.2f}")
