"""A show in a window: its picture goes out, and mouse and keys come in."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desirelines.control import keys
from desirelines.control.keys import Action
from desirelines.control.pointer import Pointer
from desirelines.errors import UserError
from desirelines.export.still import save_png
from desirelines.render.renderer import Renderer
from desirelines.show.commands import Command
from desirelines.show.show import Show
from desirelines.stage.window import Mouse, Window

log = logging.getLogger(__name__)

_MOST_UNSAVED = 3


class Display:
    def __init__(self, window: Window, show: Show, data: Path) -> None:
        self._window = window
        self._show = show
        self._snapshots = data / "snapshots"
        size = window.size or show.settings.screen.size
        self._renderer = Renderer(window.gl, show.settings, size, fine=False)
        self._renderer.warm_up(show.frame(), show.settings)
        self._pointer = Pointer()
        self._saver = ThreadPoolExecutor(1)
        self._unsaved: set[object] = set()
        self._helping = False
        self._quit = False
        way = "compute" if self._renderer.device.compute else "feedback"
        log.info("Drawing with %s, by the %s path. H shows help.", self._renderer.device.name, way)

    @property
    def closing(self) -> bool:
        return self._quit or self._window.closing

    @property
    def rate(self) -> float:
        """A little above the screen's, as a limit for drivers that do not wait for it."""
        return 1.1 * self._window.refresh_rate

    def listen(self) -> None:
        for arrived in self._window.poll():
            if isinstance(arrived, Mouse):
                for command in self._point(arrived):
                    self._show.apply(command)
            elif action := keys.ACTIONS.get(arrived):
                self._act(action)

    def draw(self, since_tick: float) -> None:
        if size := self._window.size:
            frame = self._show.frame(since_tick)._replace(notice=keys.HELP * self._helping)
            self._renderer.resize(size)
            self._renderer.draw(frame, self._show.settings)
            self._window.present(self._renderer.canvas.screen.framebuffer)

    def close(self) -> None:
        self._saver.shutdown()
        self._window.close()

    def _point(self, mouse: Mouse) -> list[Command]:
        width, height = self._renderer.canvas.size
        columns, rows = self._show.scene.grid
        world = self._renderer.layout(self._show.settings).world.fitted(columns / rows)
        x = (mouse.x * width - world.x) / world.width
        y = (mouse.y * height - world.y) / world.height
        if mouse.what == "move":
            return self._pointer.move(x, y)
        if mouse.what == "release":
            return self._pointer.release()
        return self._pointer.press(x, y, right=mouse.what == "right-press")

    def _act(self, action: Action) -> None:
        match action:
            case Action.FULLSCREEN:
                self._window.set_fullscreen(not self._window.fullscreen)
            case Action.BACK if not self._helping:
                self._window.set_fullscreen(False)
            case Action.HELP | Action.BACK:
                self._helping = not self._helping
            case Action.QUIT:
                self._quit = True
            case Action.SNAPSHOT if len(self._unsaved) < _MOST_UNSAVED:
                name = f"{datetime.now():%Y-%m-%d_%H-%M-%S.%f}"[:-3]
                saving = self._saver.submit(self._save, self._renderer.pixels(), f"{name}.png")
                self._unsaved.add(saving)
                saving.add_done_callback(self._unsaved.discard)
        if command := keys.command_for(action, self._show):
            self._show.apply(command)

    def _save(self, pixels: NDArray[np.uint8], name: str) -> None:
        """On the saver's thread."""
        try:
            self._snapshots.mkdir(parents=True, exist_ok=True)
            save_png(pixels, self._snapshots / name)
            log.info("Saved %s", self._snapshots / name)
        except (OSError, UserError) as error:
            log.warning("The snapshot was not saved: %s", error)
