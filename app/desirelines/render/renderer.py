"""A frame, as a list of passes. All of it runs on the thread that owns the GL context."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desirelines.picture import Frame, Ink, Marks, Panel
from desirelines.render import captions
from desirelines.render.canvas import Canvas, Passes
from desirelines.render.device import Device
from desirelines.render.field import Field
from desirelines.render.layout import Layout, Rect, layout_for
from desirelines.render.lettering import Lettering
from desirelines.render.overlay import Overlay
from desirelines.render.particles import LONGEST_LIFE, Particles, Step
from desirelines.settings.sections import Settings

_FIRST_FRAME = 1 / 60
_WARM_UP_STEPS = 20
_WARM_UP_STEP = 0.12
_TRAIL_LAGS = 5
"""After this many times `look.trail`, under 1% of a stroke is left."""


def run_up_times(end: float, settings: Settings, rate: float) -> Iterator[tuple[float, bool]]:
    """The times of the frames that must come before one at `end`, and whether each leaves a trail.

    A renderer keeps only particles and trails, so after one life of the first and one of the
    second, nothing is left of where it began.
    """
    trail = round(_TRAIL_LAGS * settings.look.trail * rate) + 1
    for back in range(trail + round(LONGEST_LIFE * rate), 0, -1):
        yield end - back / rate, back <= trail


class Renderer:
    def __init__(self, gl: Any, settings: Settings, size: tuple[int, int], fine: bool) -> None:
        """`fine` is the quality where `look.quality` leaves the choice."""
        self.device = Device(gl, settings.screen.gl)
        self.fine = {"auto": fine, "live": False, "fine": True}[settings.look.quality]
        self.particles = Particles(self.device, settings, self.fine)
        self._passes = Passes(self.device, self.fine)
        self._overlay = Overlay(self.device)
        self._lettering = Lettering(self.device)
        self.canvas = Canvas(self.device, self._passes, size, self.fine)
        self._time: float | None = None

    def resize(self, size: tuple[int, int]) -> None:
        if size != self.canvas.size:
            self.canvas = Canvas(self.device, self._passes, size, self.fine)

    def layout(self, settings: Settings) -> Layout:
        return layout_for(self.canvas.size, settings.look.strip)

    def draw(
        self, frame: Frame, settings: Settings, done: Callable[[str], None] = lambda name: None
    ) -> None:
        """Draw into `canvas.screen`. `done` hears each pass's name as its calls have been made."""
        look = settings.look
        frame = frame._replace(palettes=frame.palettes or ((look.palette, 1.0),))
        step, shown = self._flow(frame, settings, done)
        self.canvas.glow(step)
        done("glow")
        self.canvas.mist(look, step)
        done("mist")
        self.canvas.finish(look, frame.palettes, step)
        done("finish")
        self._draw_over(frame, settings, shown, done)
        self.device.gl.gc()

    def skip(self, frame: Frame, settings: Settings) -> None:
        """Only move the particles on to this frame."""
        unseen = tuple(panel._replace(opacity=0.0) for panel in frame.panels)
        self._flow(frame._replace(panels=unseen), settings, lambda name: None)

    def warm_up(self, frame: Frame, settings: Settings) -> None:
        """Let the rivers form before the first `frame`, in a few long steps."""
        for time in frame.time - np.arange(_WARM_UP_STEPS, 0, -1) * _WARM_UP_STEP:
            self.skip(frame._replace(time=time), settings)

    def pixels(self) -> NDArray[np.uint8]:
        """(height, width, 3): the last frame, top row first."""
        width, height = self.canvas.size
        data = self.canvas.screen.texture.read()
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[::-1, :, :3]

    def _flow(
        self, frame: Frame, settings: Settings, done: Callable[[str], None]
    ) -> tuple[Step, list[tuple[Panel, Field, Rect]]]:
        before = frame.time - _FIRST_FRAME if self._time is None else self._time
        # Trails belong to the screen, so they would smear a picture that is on the move.
        moving = 0 < frame.panels[0].hung < 1 and settings.look.strip
        step = Step.between(before, frame.time, settings.look.trail * (0.3 if moving else 1))
        self._time = frame.time
        layout = self.layout(settings)
        self.particles.share_out(layout, settings)
        shown = [
            (panel, self.particles.bake(panel, settings), layout.rect(panel))
            for panel in (frame.panels if layout.places else frame.panels[:1])
        ]
        done("flow")
        if step.lapse:
            for panel, field, _ in shown:
                self.particles.move(panel, field, layout, step, settings, self.canvas.trails)
        if self.device.compute:
            self.device.gl.memory_barrier()
        done("particles")
        return step, shown

    def _draw_over(
        self, frame: Frame, settings: Settings, shown: list[tuple[Panel, Field, Rect]],
        done: Callable[[str], None],
    ) -> None:  # fmt: skip
        size, look, layout = self.canvas.size, settings.look, self.layout(settings)
        self.canvas.screen.framebuffer.use()
        self.device.blend("over")
        self._overlay.begin(size, frame.palettes)
        for panel, field, rect in shown:
            self._overlay.walls(
                panel.picture, rect, panel.opacity, field.cells, self.canvas.lighting(look)
            )
        done("walls")
        labels = []
        for panel, _, rect in shown:
            cell = rect.width / panel.picture.grid[0]
            self._overlay.marks(panel.picture.marks, rect, cell, panel.opacity)
            labels += captions.in_picture(panel, rect)
            if panel.swarm and look.captions:
                labels += captions.caption(panel, layout)
        done("marks")
        for label in labels:
            self._lettering.draw(label, size, frame.palettes)
        if frame.shown < 1:
            curtain = Marks()
            curtain.box(-1, -1, size[0] + 1, size[1] + 1, Ink.SHADE, 1 - frame.shown)
            self._overlay.marks(curtain.array(), Rect(0, 0, *size), 1, 1)
        if frame.notice:
            marks, labels = captions.card(frame.notice, layout.world)
            self._overlay.marks(marks, Rect(0, 0, *size), 1, 1)
            for label in labels:
                self._lettering.draw(label, size, frame.palettes)
        done("type")
