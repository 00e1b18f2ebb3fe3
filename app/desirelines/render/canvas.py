"""From a frame's sums to its pixels: trails, glow, colour and tone.

There are two layers. Sparks are summed at full size. Dust is too in `fine`, but in `live` it is
summed at about 540 rows, where one grain a frame is enough to make a smooth mist.
"""

from typing import Any

from desirelines.render import colours
from desirelines.render.device import Device, PixelPass, Target, Texture
from desirelines.settings.sections import Look

_MIST_ROWS = 540
_GLOW_ROWS = 108
_EXPOSURE = 0.34
_GLOW = 0.3


class Passes:
    """The canvas's shaders, which outlive a change of size."""

    def __init__(self, device: Device) -> None:
        self.gather = PixelPass(device, "gather")
        self.blur = PixelPass(device, "blur")
        self.mist = PixelPass(device, "mist", outputs=2)
        self.finish = PixelPass(device, "finish", outputs=2)


class _Layer:
    """Sums, and two trails that take turns to be read and written beside `result`."""

    def __init__(self, device: Device, result: Texture) -> None:
        self._device = device
        size = result.size
        sums = device.texture(size, 1, "u4") if device.compute else device.texture(size, 2, "f4")
        self.sums = Target(device, sums)
        self._turns = [Target(device, result, device.texture(size, 2, "f2")) for _ in range(2)]

    @property
    def trail(self) -> Texture:
        return self._turns[0].textures[1]

    def resolve(self, shader: PixelPass, **uniforms: Any) -> None:
        """Run a pass that includes `lib/trail.glsl`, and leave the sums empty."""
        if self._device.compute:
            self._device.gl.memory_barrier()
            self.sums.textures[0].bind_to_image(2)
            shader.run(self._turns[1], trail=self.trail, **uniforms)
        else:
            shader.run(self._turns[1], trail=self.trail, sums=self.sums.textures[0], **uniforms)
            self.sums.framebuffer.clear()
        self._turns.reverse()


class Canvas:
    def __init__(self, device: Device, passes: Passes, size: tuple[int, int], fine: bool) -> None:
        self._passes = passes
        self.size = size

        def shrunk(rows: int) -> tuple[int, int]:
            scale = min(1.0, rows / min(size))
            return round(size[0] * scale), round(size[1] * scale)

        self.screen = Target(device, device.texture(size, 4, "f1"))
        self._mist = device.texture(size if fine else shrunk(_MIST_ROWS), 4, "f2")
        self._sparks = _Layer(device, self.screen.textures[0])
        self._dust = _Layer(device, self._mist)
        self._glow = [Target(device, device.texture(shrunk(_GLOW_ROWS), 4, "f2")) for _ in range(2)]
        self._ramp = device.texture((colours.RAMP_STEPS, 1), 4, "f4")
        self._palette = ""

    @property
    def sums(self) -> tuple[Target, Target]:
        return self._sparks.sums, self._dust.sums

    @property
    def halo(self) -> Texture:
        return self._glow[0].textures[0]

    def _colouring(self, look: Look) -> dict[str, Any]:
        if look.palette != self._palette:
            self._palette = look.palette
            self._ramp.write(colours.ramp(look.palette))
        return {"ramp": self._ramp, "exposure": _EXPOSURE * look.exposure}

    def glow(self, look: Look) -> None:
        """From the dust of the frame before, so that the mist can add it without another pass."""
        first, second = self._glow
        taps = max(1, round(self._mist.height / first.size[1] / 2))
        self._passes.gather.run(first, trail=self._dust.trail, taps=taps, **self._colouring(look))
        self._passes.blur.run(second, source=first.textures[0], axis=(1, 0))
        self._passes.blur.run(first, source=second.textures[0], axis=(0, 1))

    def mist(self, look: Look, fade: float) -> None:
        self._dust.resolve(
            self._passes.mist, halo=self.halo, glow=_GLOW * look.glow, fade=fade,
            **self._colouring(look),
        )  # fmt: skip

    def finish(self, look: Look, fade: float) -> None:
        self._sparks.resolve(
            self._passes.finish, mist=self._mist, fade=fade, **self._colouring(look)
        )
