"""A show in a window: its picture goes out, and mouse and keys come in."""

import logging
from collections.abc import Callable

from desirelines.commands import Command
from desirelines.control import keys
from desirelines.control.keys import Action
from desirelines.control.pointer import Pointer
from desirelines.render import signs
from desirelines.render.renderer import Renderer
from desirelines.show.show import Show
from desirelines.stage.window import Mouse, Window

log = logging.getLogger(__name__)


class Display:
    def __init__(self, window: Window, show: Show) -> None:
        self._window = window
        self._show = show
        size = window.size or show.settings.screen.size
        self.renderer = Renderer(window.gl, show.settings, size, fine=False)
        self.renderer.warm_up(show.frame(), show.settings)
        self._pointer = Pointer()
        self._helping = False
        self._quit = False
        way = "compute" if self.renderer.device.compute else "feedback"
        log.info("Drawing with %s, by the %s path. H shows help.", self.renderer.device.name, way)

    @property
    def closing(self) -> bool:
        return self._quit or self._window.closing

    @property
    def rate(self) -> float:
        """A little above the screen's, as a limit for drivers that do not wait for it."""
        return 1.1 * self._window.refresh_rate

    def listen(self, obey: Callable[[Command], None]) -> None:
        for arrived in self._window.poll():
            if isinstance(arrived, Mouse):
                for each in self._point(arrived):
                    obey(each)
            elif action := keys.ACTIONS.get(arrived):
                self._act(action)
                if command := keys.command_for(action, self._show):
                    obey(command)

    def draw(self, since_tick: float) -> None:
        if size := self._window.size:
            self.renderer.resize(size)
            frame = self._show.frame(since_tick)
            if self._helping:
                world = self.renderer.layout(self._show.settings).world
                frame = frame._replace(signs=(signs.table(keys.HELP, world),))
            self.renderer.draw(frame, self._show.settings)
            self._window.present(self.renderer.canvas.screen.framebuffer)

    def close(self) -> None:
        self._window.close()

    def _point(self, mouse: Mouse) -> list[Command]:
        width, height = self.renderer.canvas.size
        columns, rows = self._show.scene.grid
        world = self.renderer.layout(self._show.settings).world.fitted(columns / rows)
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
