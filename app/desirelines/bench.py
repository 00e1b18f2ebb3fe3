"""Times finished frames: the show's ticks, its picture, and every pass until GL has done."""

import time
from collections import defaultdict
from typing import Any

import numpy as np
import psutil

from desirelines.export.playback import Playback, untouched
from desirelines.render.device import offscreen_context
from desirelines.render.renderer import Renderer
from desirelines.settings.sections import Settings

_RATE = 60
_UNTIMED = 20


def bench(settings: Settings, frames: int, at: float) -> dict[str, Any]:
    """`frames` frames, 1/60 s apart, from `at` seconds into the show."""
    playback = Playback(untouched(settings))
    gl = offscreen_context()
    renderer = Renderer(gl, settings, settings.screen.size, fine=False)
    renderer.warm_up(playback.frame_at(at), settings)
    times = (at + number / _RATE for number in range(1, _UNTIMED + 2 * frames + 1))
    laps: dict[str, list[float]] = defaultdict(list)
    last = time.perf_counter()

    def lap(name: str) -> None:
        nonlocal last
        gl.finish()
        now = time.perf_counter()
        laps[name].append((now - last) * 1e3)
        last = now

    for _ in range(_UNTIMED + frames):
        renderer.draw(playback.frame_at(next(times)), settings)
        lap("frame")
    whole = laps.pop("frame")[_UNTIMED:]
    # Waiting for each pass slows the frame, so the passes are timed in frames of their own.
    for seconds in times:
        frame = playback.frame_at(seconds)
        lap("show")
        renderer.draw(frame, settings, lap)
    return {
        "frame_ms": round(float(np.median(whole)), 2),
        "p99_ms": round(float(np.percentile(whole, 99)), 2),
        "renderer": renderer.device.name,
        "path": "compute" if renderer.device.compute else "feedback",
        "quality": "fine" if renderer.fine else "live",
        "particles": settings.particles.count,
        "size": str(settings.screen.size),
        "memory_mb": round(psutil.Process().memory_info().rss / 1e6),
        "passes": {name: round(float(np.median(each)), 2) for name, each in laps.items()},
    }
