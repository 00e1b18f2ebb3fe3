"""What is drawn over the finished flow, with sharp edges: walls and marks."""

from typing import Any

import numpy as np

from desirelines.picture import Floats, Mix, Picture
from desirelines.render import colours
from desirelines.render.device import Device, Texture, assign
from desirelines.render.layout import Rect

_SEEN_FROM = 4
"""Pixels a cell. A smaller wall would be all edge, and the gap in the flow shows it better."""
_CORED_FROM = 60
"""Pixels a cell. A smaller wall is not worth a second draw call."""


class Overlay:
    """Draws into the framebuffer in use."""

    def __init__(self, device: Device, deep: bool) -> None:
        gl = device.gl
        self._vertices = gl.buffer(reserve=64, dynamic=True)
        self._cores, self._edges = (
            gl.vertex_array(
                device.program("wall", CORE=core, DEEP=deep), [(self._vertices, "2f", "solid")]
            )
            for core in (True, False)
        )
        self._marks = gl.vertex_array(
            device.program("mark"),
            [(self._vertices, "1f 4f 3f 2f", "shape", "points", "sizes", "paint")],
        )
        self._screen = (1, 1)

    def begin(self, screen: tuple[int, int], palette: Mix) -> None:
        self._screen = screen
        for array in (self._cores, self._edges, self._marks):
            assign(array.program, screen=screen, rim=min(screen) / 1080, inks=colours.inks(palette))

    def walls(
        self, picture: Picture, rect: Rect, opacity: float, cells: Texture, lighting: dict[str, Any]
    ) -> None:
        grid = self._grid(rect, rect.width / picture.grid[0])
        if grid[2] < _SEEN_FROM or not opacity:
            return
        solid = np.argwhere(picture.solid.T > 0).astype("f4", order="C")
        cored = grid[2] > _CORED_FROM
        for array, quads in ((self._edges, 8), (self._cores, 4)) if cored else ((self._edges, 4),):
            assign(array.program, cells=cells, grid=grid, opacity=opacity, cored=cored, **lighting)
            self._draw(array, solid, quads)

    def marks(self, marks: Floats, rect: Rect, cell: float, opacity: float) -> None:
        """`cell` is a cell's size in pixels."""
        assign(self._marks.program, grid=self._grid(rect, cell), opacity=opacity)
        self._draw(self._marks, marks, 1)

    def _grid(self, rect: Rect, cell: float) -> tuple[float, ...]:
        return rect.x, self._screen[1] - rect.y, cell, -cell

    def _draw(self, array: Any, rows: Floats, quads_each: int) -> None:
        # Repeating the rows is faster on a software renderer than instancing.
        if len(rows):
            vertices = np.repeat(rows, 6 * quads_each, axis=0)
            self._vertices.orphan(vertices.nbytes)
            self._vertices.write(vertices)
            array.render(vertices=len(vertices))
