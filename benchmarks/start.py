"""Seconds from the command to its help, and to the first frame in a window.

Needs a screen or `xvfb-run`. Exits with 1 if a goal is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from running import PROGRAM


def to_help() -> float:
    began = time.perf_counter()
    subprocess.run([*PROGRAM, "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def to_first_frame(caches: str) -> float:
    """Until the first birth is logged, which is just before the frame that shows it."""
    env = os.environ | {"NUMBA_CACHE_DIR": caches, "MESA_SHADER_CACHE_DIR": caches}
    with tempfile.TemporaryDirectory() as data:
        line = [*PROGRAM, "--data", data, "--seconds", "1"]
        began = time.perf_counter()
        with subprocess.Popen(line, env=env, stderr=subprocess.PIPE, text=True) as piece:
            told = {text: time.perf_counter() - began for text in piece.stderr or ()}
    if not any("Drawing with" in text for text in told):
        sys.exit("It opened no window:\n" + "".join(told))
    return next(seconds for text, seconds in told.items() if "is born" in text)


def main() -> None:
    with tempfile.TemporaryDirectory() as caches:
        rows = [
            ("`--help`", median(to_help() for _ in range(5)), 0.3),
            ("The very first frame, with empty caches", to_first_frame(caches), 20),
            ("The first frame after that", median(to_first_frame(caches) for _ in range(3)), 2),
        ]
    print("| | Seconds |\n|---|--:|")
    for name, seconds, _ in rows:
        print(f"| {name} | {seconds:.2f} |")
    if missed := [name for name, seconds, goal in rows if seconds >= goal]:
        sys.exit("Missed: " + ", ".join(missed))


if __name__ == "__main__":
    main()
