"""Takes pictures for the console when it wants one, sparingly, and adds its QR code to a frame."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from desirelines.console.liaison import Liaison
from desirelines.console.talk import PICTURE_SIDE, NoShot, Shot
from desirelines.errors import UserError
from desirelines.picture import Frame
from desirelines.show.show import Show

if TYPE_CHECKING:  # headless play loads no GL until someone watches
    from desirelines.render.preview import Shrinker
    from desirelines.render.renderer import Renderer

_MOST_PER_SECOND = 15
_FRAMES_APART = 5
_RETRY_SECONDS = 60


class Preview:
    def __init__(self, console: Liaison) -> None:
        self._console = console
        self._shrinker: Shrinker | None = None
        self._begun: Shot | None = None
        self._not_before = 0.0
        self._frames = 0

    def frame(self, show: Show, drawn: Callable[[], "Renderer"]) -> None:
        """Call it once a frame, after the drawing."""
        self._frames += 1
        if self._begun and self._shrinker and self._console.wanted:
            self._shrinker.finish(self._console.pixels)
            self._console.deliver(self._begun)
        self._begun = None
        if not self._console.wanted or self._frames < _FRAMES_APART:
            return
        if (now := time.monotonic()) < self._not_before:
            return
        self._frames, self._not_before = 0, now + 0.95 / _MOST_PER_SECOND
        try:
            self._begun = self._begin(show, drawn())
        except UserError as error:
            self._not_before = now + _RETRY_SECONDS
            self._console.deliver(NoShot(str(error)))

    def forget(self) -> None:
        """The GL context is about to end."""
        self._shrinker = self._begun = None

    def _begin(self, show: Show, renderer: "Renderer") -> Shot:
        from desirelines.render.preview import Shrinker

        if not self._shrinker:
            self._shrinker = Shrinker(renderer.device, PICTURE_SIDE)
        (columns, rows), (width, height) = show.scene.grid, renderer.canvas.size
        x, y, across, down = renderer.layout(show.settings).world.fitted(columns / rows)
        world = x / width, y / height, (x + across) / width, (y + down) / height
        return Shot(self._shrinker.begin(renderer.canvas.screen), world)

    def inviting(self, frame: Frame, show: Show, renderer: "Renderer") -> Frame:
        """With the QR code, if visitors are welcome."""
        settings = show.settings
        if not (self._console.invitation and settings.network.visitors and frame.shown):
            return frame
        from desirelines.console.invitation import invitation

        words = self._console.invitation, settings.network, settings.gallery.font
        sign = invitation(*words, renderer.layout(settings).world, frame.shown)
        return frame._replace(signs=(*frame.signs, sign))
