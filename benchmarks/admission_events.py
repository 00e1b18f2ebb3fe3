"""Call events a second, with the ON/OFF traffic simulated: compiled, and as plain Python."""

import os
import subprocess
import sys
import time

import numpy as np

from desirelines.scenes.admission.life import Life
from desirelines.scenes.admission.settings import Admission


def _rate(events: int, traffic: str = "exponential") -> float:
    """The median of three rounds, by CPU time."""
    life = Life(1, Admission(traffic=traffic))
    life.step(events // 10)
    rounds = []
    for _ in range(3):
        start = time.process_time()
        life.step(events)
        rounds.append(events / (time.process_time() - start))
    return float(np.median(rounds))


def rates() -> dict[str, float]:
    plain = subprocess.run(
        [sys.executable, __file__, "--plain"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        check=True,
    )
    return {
        "admission, exponential traffic": _rate(3_000_000),
        "admission, Pareto traffic": _rate(3_000_000, "pareto"),
        "admission, plain Python": float(plain.stdout),
    }


if __name__ == "__main__":
    if "--plain" in sys.argv:
        with np.errstate(over="ignore"):  # the hash wraps round on purpose
            print(_rate(10_000))
    else:
        for name, rate in rates().items():
            print(f"{name}: {rate:,.0f} events/s")
