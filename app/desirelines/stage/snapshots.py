"""Snapshots, saved without holding up a frame."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desirelines.child import Child, Link
from desirelines.errors import UserError
from desirelines.picture import Frame
from desirelines.settings.sections import Settings

log = logging.getLogger(__name__)

_MOST_UNSAVED = 3


class Snapshots:
    def __init__(self, data: Path) -> None:
        self._folder = data / "snapshots"
        self._saver = ThreadPoolExecutor(1)
        self._unsaved: list[Future[None]] = []

    def save(self, pixels: Callable[[], NDArray[np.uint8]]) -> None:
        """What is on the screen."""
        if path := self._next_path():
            self._unsaved.append(self._saver.submit(_save, pixels(), path))

    def render(self, frame: Frame, settings: Settings) -> None:
        """For headless play, which has no pixels: another process draws the frame."""
        if path := self._next_path():
            self._unsaved.append(
                self._saver.submit(lambda: Child(_render, frame, settings, path).close(120))
            )

    def _next_path(self) -> Path | None:
        self._unsaved = [each for each in self._unsaved if not each.done()]
        if len(self._unsaved) >= _MOST_UNSAVED:
            log.warning("No snapshot: %d are still being saved.", _MOST_UNSAVED)
            return None
        return self._folder / f"{datetime.now().strftime('%Y-%m-%d_%H-%M-%S.%f')[:-3]}.png"

    def close(self) -> None:
        self._saver.shutdown()


def _save(pixels: NDArray[np.uint8], path: Path) -> None:
    from desirelines.export.still import save_png

    try:
        save_png(pixels, path)
        log.info("Saved %s", path)
    except UserError as error:
        log.warning("The snapshot was not saved. %s", error)


def _render(_: Link, frame: Frame, settings: Settings, path: Path) -> None:
    from desirelines.render.device import offscreen_context
    from desirelines.render.renderer import Renderer, run_up_times

    try:
        renderer = Renderer(offscreen_context(), settings, settings.screen.size, fine=False)
    except UserError as error:
        log.warning("The snapshot was not saved. %s", error)
        return
    times = [time for time, trails in run_up_times(frame.time, settings, 30) if trails]
    renderer.warm_up(frame._replace(time=times[0]), settings)
    for time in (*times, frame.time):
        renderer.draw(frame._replace(time=time), settings)
    _save(renderer.pixels(), path)
