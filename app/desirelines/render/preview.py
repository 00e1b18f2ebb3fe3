"""A small copy of the canvas, read back in two steps so that no frame waits for the card."""

import math
from typing import Any

from desirelines.render.device import Device, PixelPass, Target


class Shrinker:
    def __init__(self, device: Device, side: int) -> None:
        """`side` is the longest that a copy may have."""
        self._device = device
        self._side = side
        self._passes: dict[int, PixelPass] = {}
        self._buffer = device.gl.buffer(reserve=4 * side**2, dynamic=True)
        self._target = Target(device, (1, 1), 4, "f1")

    def begin(self, canvas: Target) -> tuple[int, int]:
        """Returns the copy's size."""
        ratio = max(1.0, max(canvas.size) / self._side)
        width, height = (max(1, round(side / ratio)) for side in canvas.size)
        if self._target.size != (width, height):
            self._target = Target(self._device, (width, height), 4, "f1")
        if (taps := math.ceil(ratio / 2)) not in self._passes:
            self._passes[taps] = PixelPass(self._device, "preview", TAPS=taps)
        self._passes[taps].run(self._target, canvas=canvas.texture)
        self._target.framebuffer.read_into(self._buffer, components=4)
        return width, height

    def finish(self, pixels: Any) -> None:
        """A frame later: fill `pixels` with RGBA, top row first."""
        self._buffer.read_into(pixels, 4 * math.prod(self._target.size))
