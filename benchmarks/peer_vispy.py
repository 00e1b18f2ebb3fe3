"""VisPy's Line visual, drawing only: the segments are uploaded once and never move."""

import os

import numpy as np
from vispy import app, gloo, visuals

from peer import options, report

os.environ.setdefault("EGL_PLATFORM", "surfaceless")
args = options(__doc__)
rng = np.random.default_rng(0)
heads = rng.uniform(-1, 1, (args.particles, 2))
ends = np.stack([heads, heads + rng.normal(0, 0.1, heads.shape) / 60], axis=1).reshape(-1, 2)

canvas = app.Canvas(size=args.size, app="egl")
canvas.set_current()
target = gloo.FrameBuffer(color=gloo.RenderBuffer(args.size[::-1]))
colours = np.c_[rng.random((len(ends), 3)), np.full(len(ends), 0.3)]
lines = visuals.LineVisual(ends.astype("f4"), colours.astype("f4"), connect="segments")
lines.set_gl_state("additive")


def frame(_: int) -> None:
    with target:
        gloo.set_viewport(0, 0, *args.size)
        gloo.clear("black")
        lines.draw()
        gloo.finish()


def pixels() -> np.ndarray:
    with target:
        return target.read(alpha=False)


report(frame, args.frames, pixels)
