"""The window, through glfw. Main thread only."""

import logging
from typing import Any, NamedTuple

import glfw
import moderngl

from desirelines.settings.sections import SIDE_RANGE, Screen

log = logging.getLogger(__name__)

_KEY_NAMES = {
    glfw.KEY_SPACE: "space",
    glfw.KEY_TAB: "tab",
    glfw.KEY_ESCAPE: "escape",
    glfw.KEY_F11: "f",
    glfw.KEY_F1: "h",
}


class NoScreen(Exception):
    """There is nowhere to open a window, or no OpenGL 3.3 there."""


class Mouse(NamedTuple):
    """`what` is press, right-press, move or release. The place is 0..1 over the window."""

    what: str
    x: float
    y: float


class _Loader:
    """GL functions come from glfw, which knows whether this context is GLX, EGL, WGL or CGL."""

    def load_opengl_function(self, name: str) -> int:
        return int(glfw.get_proc_address(name) or 0)

    load = load_opengl_function

    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...
    def release(self) -> None: ...


class Window:
    def __init__(self, screen: Screen) -> None:
        complaints: list[str] = []
        glfw.set_error_callback(lambda _, text: complaints.append(text.decode()))
        if not glfw.init() or not glfw.get_monitors():
            raise NoScreen(complaints[-1] if complaints else "no monitor is connected")
        for hint, value in (
            (glfw.CONTEXT_VERSION_MAJOR, 3),
            (glfw.CONTEXT_VERSION_MINOR, 3),
            (glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE),
            (glfw.OPENGL_FORWARD_COMPAT, True),
            (glfw.AUTO_ICONIFY, False),
            (glfw.DEPTH_BITS, 0),
            (glfw.STENCIL_BITS, 0),
        ):
            glfw.window_hint(hint, value)
        _, _, room_x, room_y = glfw.get_monitor_workarea(glfw.get_primary_monitor())
        shrink = min(1.0, room_x / screen.size.width, room_y / screen.size.height)
        width, height = (max(1, round(side * shrink)) for side in screen.size)
        self._window = glfw.create_window(width, height, "Desire Lines", None, None)
        if not self._window:
            glfw.terminate()
            raise NoScreen(complaints[-1])
        glfw.set_error_callback(lambda _, text: log.debug("glfw: %s", text.decode()))
        glfw.make_context_current(self._window)
        glfw.swap_interval(1)
        moderngl.init_context(_Loader())
        self.gl: Any = moderngl.get_context()

        self._input: list[Mouse | str] = []
        self._windowed: tuple[int, ...] | None = None
        glfw.set_key_callback(self._window, self._on_key)
        glfw.set_mouse_button_callback(self._window, self._on_button)
        glfw.set_cursor_pos_callback(self._window, self._on_move)
        self._cursor = glfw.get_cursor_pos(self._window)
        self.set_fullscreen(screen.fullscreen)

    @property
    def size(self) -> tuple[int, int] | None:
        """In pixels, which may be finer than the window's own units. None while it has none."""
        width, height = glfw.get_framebuffer_size(self._window)
        if min(width, height) < SIDE_RANGE[0]:
            return None
        return min(width, SIDE_RANGE[1]), min(height, SIDE_RANGE[1])

    @property
    def closing(self) -> bool:
        return bool(glfw.window_should_close(self._window))

    @property
    def fullscreen(self) -> bool:
        return self._windowed is not None

    @property
    def refresh_rate(self) -> float:
        """That of the fastest monitor."""
        rates = (glfw.get_video_mode(monitor).refresh_rate for monitor in glfw.get_monitors())
        return float(max(rates, default=0) or 60)

    def set_fullscreen(self, on: bool) -> None:
        window = self._window
        if on and not self._windowed and (monitor := self._monitor()):
            self._windowed = (*glfw.get_window_pos(window), *glfw.get_window_size(window))
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(window, monitor, 0, 0, *mode.size, mode.refresh_rate)
        elif not on and self._windowed:
            glfw.set_window_monitor(window, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None

    def _monitor(self) -> Any:
        """The one that the middle of the window is on."""
        (x, y), (width, height) = (
            glfw.get_window_pos(self._window),
            glfw.get_window_size(self._window),
        )
        for monitor in glfw.get_monitors():
            (left, top), size = glfw.get_monitor_pos(monitor), glfw.get_video_mode(monitor).size
            if 0 <= x + width / 2 - left < size.width and 0 <= y + height / 2 - top < size.height:
                return monitor
        return glfw.get_primary_monitor()

    def poll(self) -> list[Mouse | str]:
        """What the mouse did and the names of the keys pressed, in order, since the last call."""
        glfw.poll_events()
        arrived, self._input = self._input, []
        return arrived

    def present(self, framebuffer: Any) -> None:
        self.gl.screen.viewport = (0, 0, *framebuffer.size)
        self.gl.copy_framebuffer(self.gl.detect_framebuffer(0), framebuffer)
        glfw.swap_buffers(self._window)

    def close(self) -> None:
        glfw.terminate()

    def _on_key(self, _: Any, key: int, scancode: int, action: int, __: int) -> None:
        # By name, so that a key does what is printed on it in any keyboard layout.
        if action == glfw.PRESS and (
            name := _KEY_NAMES.get(key) or glfw.get_key_name(key, scancode)
        ):
            self._input.append(name)

    def _on_button(self, _: Any, button: int, action: int, __: int) -> None:
        if button == glfw.MOUSE_BUTTON_LEFT:
            self._mouse("press" if action == glfw.PRESS else "release")
        elif button == glfw.MOUSE_BUTTON_RIGHT and action == glfw.PRESS:
            self._mouse("right-press")

    def _on_move(self, _: Any, x: float, y: float) -> None:
        self._cursor = x, y
        self._mouse("move")

    def _mouse(self, what: str) -> None:
        (x, y), (width, height) = self._cursor, glfw.get_window_size(self._window)
        self._input.append(Mouse(what, x / max(1, width), y / max(1, height)))
