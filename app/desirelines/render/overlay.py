"""What is drawn over the finished flow, with sharp edges: walls and marks."""

from typing import Any

import numpy as np

from desirelines.picture import Floats, Picture
from desirelines.render import colours
from desirelines.render.device import Device, Texture, assign
from desirelines.render.layout import Rect


class Overlay:
    """Draws into the framebuffer in use."""

    def __init__(self, device: Device) -> None:
        gl = device.gl
        self._wall, self._mark = device.program("wall"), device.program("mark")
        self._vertices = gl.buffer(reserve=64, dynamic=True)
        self._walls = gl.vertex_array(self._wall, [(self._vertices, "2f", "solid")])
        self._marks = gl.vertex_array(
            self._mark, [(self._vertices, "1f 4f 3f 2f", "shape", "points", "sizes", "paint")]
        )
        self._screen = (1, 1)

    def begin(self, screen: tuple[int, int], palette: str) -> None:
        self._screen = screen
        inks = colours.inks(palette)
        assign(self._wall, screen=screen, rim=min(screen) / 1080)
        assign(self._mark, screen=screen, inks=inks)

    def walls(
        self, picture: Picture, rect: Rect, opacity: float, cells: Texture, lighting: dict[str, Any]
    ) -> None:
        solid = np.argwhere(picture.solid.T > 0).astype("f4", order="C")
        grid = self._grid(rect, rect.width / picture.grid[0])
        assign(self._wall, cells=cells, grid=grid, opacity=opacity, **lighting)
        self._draw(self._walls, solid, 24)

    def marks(self, marks: Floats, rect: Rect, cell: float, opacity: float) -> None:
        """`cell` is a cell's size in pixels."""
        assign(self._mark, grid=self._grid(rect, cell), opacity=opacity)
        self._draw(self._marks, marks, 6)

    def _grid(self, rect: Rect, cell: float) -> tuple[float, ...]:
        return rect.x, self._screen[1] - rect.y, cell, -cell

    def _draw(self, array: Any, rows: Floats, vertices_each: int) -> None:
        # Repeating the rows is several times faster on a software renderer than instancing.
        if len(rows):
            vertices = np.repeat(rows, vertices_each, axis=0)
            self._vertices.orphan(vertices.nbytes)
            self._vertices.write(vertices)
            array.render(vertices=len(vertices))
