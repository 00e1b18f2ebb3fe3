"""A GL context, its shaders, and the two ways to run a pass over pixels."""

import re
import sys
from typing import Any

import moderngl

from desirelines.errors import UserError
from desirelines.files import SHADERS

Texture = Any
Program = Any

_GROUP = 128
_ROWS_EACH = 16
_HOW_TO_GET_GL = {
    "linux": "Install the graphics driver, or on Debian: apt install libegl1 libgl1 libgl1-mesa-dri"
}.get(sys.platform, "Update the graphics driver.")


def offscreen_context() -> Any:
    options = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(standalone=True, require=330, **options)
    except Exception as error:  # glcontext raises nothing narrower
        raise UserError(f"OpenGL 3.3 is not to be had here ({error}). {_HOW_TO_GET_GL}") from None


class Device:
    """Everything that it makes is released with its last reference."""

    def __init__(self, gl: Any, path: str) -> None:
        """`path` is the setting `screen.gl`."""
        self.gl = gl
        self.name: str = gl.info["GL_RENDERER"]
        major, minor = map(int, re.findall(r"\d+", gl.info["GL_VERSION"])[:2])
        able = (major, minor) >= (4, 3)
        if path == "compute" and not able:
            raise UserError(
                f"screen.gl = compute needs OpenGL 4.3, and {self.name} has {major}.{minor}. "
                "Set it to auto or feedback."
            )
        self.compute = able and path != "feedback"
        gl.gc_mode = "context_gc"

    def source(self, *files: str, **defines: int) -> str:
        """Shader files joined, each `#include` filled in once, with `defines` before them."""
        included: set[str] = set()

        def text(name: str) -> str:
            if name in included:
                return ""
            included.add(name)
            code = (SHADERS / name).read_text(encoding="utf-8")
            return re.sub(r'^#include "(.+)"$', lambda m: text(m[1]), code, flags=re.MULTILINE)

        header = [f"#version {430 if self.compute else 330} core"]
        header += [
            f"#define {k} {int(v)}" for k, v in (defines | {"COMPUTE": self.compute}).items()
        ]
        return "\n".join([*header, *map(text, files)])

    def program(self, name: str, **defines: int) -> Program:
        return self.gl.program(
            vertex_shader=self.source(f"{name}.vert", **defines),
            fragment_shader=self.source(f"{name}.frag", **defines),
        )

    def texture(
        self, size: tuple[int, int], channels: int, dtype: str, data: Any = None
    ) -> Texture:
        """Zeroed unless there is `data`, clamped at its edges, and filtered unless integer."""
        if data is None:
            data = bytes(size[0] * size[1] * channels * int(dtype[1]))
        texture = self.gl.texture(size, channels, data, dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def blend(self, mode: str | None) -> None:
        """`add`, `over` (which keeps the target opaque) or None."""
        self.gl.enable_only(moderngl.BLEND if mode else moderngl.NOTHING)
        if mode == "add":
            self.gl.blend_func = moderngl.ONE, moderngl.ONE
        elif mode:
            self.gl.blend_func = (
                moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE
            )  # fmt: skip


def assign(program: Program, **uniforms: Any) -> None:
    """Set uniforms and bind textures. The compiler drops those that a variant does not use."""
    unit = 0
    for name, value in uniforms.items():
        if (uniform := program.get(name, None)) is not None:
            if isinstance(value, moderngl.Texture):
                value.use(unit)
                value, unit = unit, unit + 1
            uniform.value = value


class Target:
    """One or two textures of one size that a pass writes."""

    def __init__(self, device: Device, *textures: Texture) -> None:
        self.textures = textures
        self.size: tuple[int, int] = textures[0].size
        self.texel = (1 / self.size[0], 1 / self.size[1])
        self.framebuffer = device.gl.framebuffer(textures)


class PixelPass:
    """A shader file's `shade()`, run on each pixel of a target."""

    def __init__(self, device: Device, name: str, outputs: int = 1) -> None:
        self._device = device
        defines = {"OUTPUTS": outputs, "GROUP": _GROUP, "EACH": _ROWS_EACH}
        if device.compute:
            source = device.source(f"{name}.glsl", "pixels.comp", **defines)
            self._program = device.gl.compute_shader(source)
        else:
            self._program = device.gl.program(
                vertex_shader=device.source("pixels.vert"),
                fragment_shader=device.source(f"{name}.glsl", "pixels.frag", **defines),
            )
            self._triangle = device.gl.vertex_array(self._program, [])

    def run(self, target: Target, **uniforms: Any) -> None:
        assign(self._program, texel=target.texel, **uniforms)
        if self._device.compute:
            for unit, texture in enumerate(target.textures):
                texture.bind_to_image(unit, read=False)
            self._program.run(-(-target.size[0] // _GROUP), -(-target.size[1] // _ROWS_EACH))
            self._device.gl.memory_barrier()
        else:
            self._device.blend(None)
            target.framebuffer.use()
            self._triangle.render(vertices=3)
