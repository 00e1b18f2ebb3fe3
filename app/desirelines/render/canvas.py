"""From trails to pixels: fading, glow and colour.

There are two layers of trails. The sparks' is at full size. The dust's is too in `fine`, but in
`live` it has about 360 rows, where one grain a frame is enough to make a smooth mist.
"""

from typing import Any

from desirelines.picture import Mix
from desirelines.render import colours
from desirelines.render.device import R32UI, Device, PixelPass, Target
from desirelines.render.particles import DUST_GAIN, Step
from desirelines.settings.sections import Look

_MIST_ROWS = 360
_GLOW_ROWS = 90
_GLOW = 0.6


class Passes:
    """The canvas's shaders, which outlive a change of size."""

    def __init__(self, device: Device, fine: bool, deep: bool) -> None:
        self.deep = deep
        self.packed = device.compute and device.software and not fine and not deep
        self.fade = None if device.compute else PixelPass(device, "fade")
        self.gather = PixelPass(device, "gather", DUST_GAIN=DUST_GAIN)
        self.blur = PixelPass(device, "blur")
        self.mist = PixelPass(device, "mist", DUST_GAIN=DUST_GAIN)
        self.develop = PixelPass(device, "develop")
        self.finish = PixelPass(device, "finish", self.packed, DEEP=deep)


class Canvas:
    def __init__(self, device: Device, passes: Passes, size: tuple[int, int], fine: bool) -> None:
        self._device = device
        self._passes = passes
        self.size = size

        def shrunk(rows: int) -> tuple[int, int]:
            scale = min(1.0, rows / min(size))
            return round(size[0] * scale), round(size[1] * scale)

        self.screen = Target(device, size, 4, "nu2" if passes.deep else "f1")
        self._mist = Target(device, size if fine else shrunk(_MIST_ROWS), 2, "f4")
        sums = (1, "u4") if device.compute else (2, "f4")
        self.trails = Target(device, size, *sums), Target(device, self._mist.size, *sums)
        """The sparks' and the dust's."""
        self._glow = [Target(device, shrunk(_GLOW_ROWS), 2, "f4") for _ in range(2)]
        self._ramp = device.texture((colours.TABLE[1], 1), 4, "f4")
        self._table = Target(device, colours.TABLE, 4, "f1" if passes.packed else "f4")
        self._palette: Mix = ()

    def _reading(self, trail: Target, step: Step) -> dict[str, Any]:
        """Bind a trail, and give the uniforms of `lib/trail.glsl`."""
        if not self._device.compute:
            return {"trail": trail.texture}
        trail.texture.bind_to_image(2)
        return {"keep": step.keep, "luck": step.clock * 0x9E3779B1 % 2**32 / 2**32}

    def lighting(self, look: Look) -> dict[str, Any]:
        """The uniforms with which a wall takes its colour from the flow beside it."""
        halo = self._glow[0].texture
        return {"halo": halo, "table": self._table.texture, "exposure": look.exposure}

    def glow(self, step: Step) -> None:
        if self._passes.fade:
            for trail in self.trails:
                self._passes.fade.run(trail, "multiply", keep=step.keep)
        first, second = self._glow
        block = tuple(a / b for a, b in zip(self._mist.size, first.size, strict=True))
        self._passes.gather.run(first, block=block, **self._reading(self.trails[1], step))
        self._passes.blur.run(second, source=first.texture, axis=(1, 0))
        self._passes.blur.run(first, source=second.texture, axis=(0, 1))

    def mist(self, look: Look, step: Step) -> None:
        reading = self._reading(self.trails[1], step)
        halo = self._glow[0].texture
        self._passes.mist.run(self._mist, halo=halo, glow=_GLOW * look.glow, **reading)

    def finish(self, look: Look, palette: Mix, step: Step) -> None:
        if palette != self._palette:
            self._palette = palette
            self._ramp.write(colours.ramp(palette))
            self._passes.develop.run(self._table, ramp=self._ramp)
        uniforms = self._reading(self.trails[0], step)
        if self._passes.packed:
            self._table.texture.bind_to_image(3, write=False, format=R32UI)
        else:
            uniforms["table"] = self._table.texture
        self._passes.finish.run(
            self.screen, mist=self._mist.texture, exposure=look.exposure, **uniforms
        )
