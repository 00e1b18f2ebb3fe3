"""A picture's cells and forces on the GPU, and the flow that is baked from them."""

import math

import numpy as np

from desirelines.picture import Force, Picture, span
from desirelines.render.device import Device, PixelPass, Target

_SAMPLES_PER_SPAN = 20
_FEWEST_SAMPLES = 4
_MOST_FORCES = 256
_BREEZE_RATES = (0.21, -0.17, 0.37, -0.49)
"""Radians a second."""


class Field:
    """For pictures of one grid."""

    def __init__(self, device: Device, grid: tuple[int, int]) -> None:
        self.grid = grid
        self._samples = max(_FEWEST_SAMPLES, round(_SAMPLES_PER_SPAN / span(*grid)))
        self.cells = device.texture(grid, 4, "f4")
        self._forces = device.gl.buffer(reserve=_MOST_FORCES * 12 * 4, dynamic=True)
        self.flow = Target(device, (grid[0] * self._samples, grid[1] * self._samples), 4, "f2")
        self._baked: tuple[Picture, float] | None = None

    def bake(self, shader: PixelPass, picture: Picture, swirl: float) -> None:
        """Does nothing if it has this already, as it has a portrait's after the first frame."""
        if self._baked == (picture, swirl):
            return
        self._baked = picture, swirl
        self.cells.write(np.dstack([picture.flow, picture.solid, picture.light]).astype("f4"))
        forces = np.zeros((min(len(picture.forces), _MOST_FORCES), 12), "f4")
        if len(forces):
            forces[:, : len(Force._fields)] = picture.forces[: len(forces)]
            self._forces.write(forces)
        self._forces.bind_to_uniform_block(0)
        shader.run(
            self.flow,
            cells=self.cells,
            force_count=len(forces),
            samples=self._samples,
            span=span(*self.grid),
            swirl=swirl * picture.swirl,
            breeze=tuple(picture.breeze * rate % math.tau for rate in _BREEZE_RATES),
        )
