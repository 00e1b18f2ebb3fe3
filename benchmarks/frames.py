"""Times a finished frame beside the baseline and the peers, and prints a Markdown table.

Each contender runs in a process of its own. They take turns, so that a busy moment on the machine
falls on all alike, and each figure is the median of the rounds. Exits with 1 if a goal is missed.
Needs the `peers` extra.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
BASELINE = "Textbook baseline"
TAICHI = "Taichi kernel, particles only"
LIVE = "**Desire Lines, `live`**"
FEEDBACK = "Desire Lines, `live`, OpenGL 3.3 path"
LEAST_SPEED_UP = {300_000: 5, 1_000_000: 10}
MOST_FEEDBACK_TIME = 1.5
MOST_MEMORY_MB = 600


def contenders(data: str) -> dict[str, list[str]]:
    ours = ["-m", "desirelines", "bench", "--json", "--seed", "1", "--data", data]
    return {
        BASELINE: [str(HERE / "textbook.py")],
        "VisPy `Line`, drawing only": [str(HERE / "peer_vispy.py")],
        TAICHI: [str(HERE / "peer_taichi.py")],
        LIVE: ours,
        FEEDBACK: [*ours, "--set", "screen.gl=feedback", "--frames", "30"],
        "Desire Lines, `fine`": [*ours, "--set", "look.quality=fine", "--frames", "30"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--particles", type=int, nargs="+", default=list(LEAST_SPEED_UP))
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    results = defaultdict(list)
    with tempfile.TemporaryDirectory() as data:
        commands = contenders(data)
        for _ in range(args.rounds):
            for count in args.particles:
                for name, command in commands.items():
                    line = [
                        sys.executable,
                        *command,
                        "--particles",
                        str(count),
                        "--size",
                        args.size,
                    ]
                    printed = subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True)
                    results[name, count].append(json.loads(printed.stdout.splitlines()[-1]))
    ms = {key: median(run["frame_ms"] for run in runs) for key, runs in results.items()}

    first = results[LIVE, args.particles[0]]
    memory = max(run["memory_mb"] for run in first)
    print(f"{first[0]['renderer']}, {args.size}, {memory} MB at {args.particles[0]:,} particles\n")
    print("| |", " | ".join(f"{count:,}: ms | speed-up" for count in args.particles), "|")
    print("|---|" + "--:|--:|" * len(args.particles))
    for name in commands:
        cells = (
            f"{ms[name, n]:.1f} | {ms[BASELINE, n] / ms[name, n]:.1f}×" for n in args.particles
        )
        print("|", name, "|", " | ".join(cells), "|")
    print("\nPasses in ms:", first[-1]["passes"])
    moving = {
        (name, count): median(run["passes"]["particles"] for run in results[name, count])
        for count in args.particles
        for name in (LIVE, TAICHI)
    }
    for (name, count), each in moving.items():
        print(f"Moving and summing {count:,}: {each:.1f} ms, {name}")

    missed = ["memory"] * (memory >= MOST_MEMORY_MB)
    for count in args.particles:
        if ms[BASELINE, count] / ms[LIVE, count] < LEAST_SPEED_UP.get(count, 0):
            missed.append(f"speed at {count:,}")
        if moving[LIVE, count] > moving[TAICHI, count]:
            missed.append(f"moving and summing at {count:,}")
        if ms[FEEDBACK, count] > MOST_FEEDBACK_TIME * ms[BASELINE, count]:
            missed.append(f"the 3.3 path at {count:,}")
    if missed:
        sys.exit("Missed: " + ", ".join(missed))


if __name__ == "__main__":
    main()
