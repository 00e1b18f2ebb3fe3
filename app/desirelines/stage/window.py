"""The window, through glfw. Main thread only."""

import logging
from typing import Any, NamedTuple

import glfw
import moderngl

from desirelines.settings.sections import SIDE_RANGE, Screen

log = logging.getLogger(__name__)

_ARROWS = {glfw.KEY_UP: "up", glfw.KEY_RIGHT: "right", glfw.KEY_DOWN: "down", glfw.KEY_LEFT: "left"}
_KEY_NAMES = _ARROWS | {
    glfw.KEY_SPACE: "space", glfw.KEY_TAB: "tab", glfw.KEY_ENTER: "enter",
    glfw.KEY_ESCAPE: "escape", glfw.KEY_F11: "f", glfw.KEY_F1: "h", glfw.KEY_KP_ENTER: "enter",
    **{glfw.KEY_0 + digit: str(digit) for digit in range(10)},
}  # fmt: skip


class NoScreen(Exception):
    """There is nowhere to open a window, or no OpenGL 3.3 there."""


class Mouse(NamedTuple):
    """`what` is press, right-press, move or release. The place is 0..1 over the window."""

    what: str
    x: float
    y: float


class Press(NamedTuple):
    key: str
    shift: bool


class _Loader:
    """GL functions come from glfw, which knows whether this context is GLX, EGL, WGL or CGL."""

    def load_opengl_function(self, name: str) -> int:
        return int(glfw.get_proc_address(name) or 0)

    load = load_opengl_function

    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...
    def release(self) -> None: ...


def monitors() -> dict[str, Any]:
    """Those that are connected, by name, the primary first. Twins are told apart by a number."""
    complaints: list[str] = []
    glfw.set_error_callback(lambda _, text: complaints.append(text.decode()))
    if not glfw.init():
        raise NoScreen(complaints[-1])
    glfw.poll_events()
    found: dict[str, Any] = {}
    for monitor in glfw.get_monitors():
        name = glfw.get_monitor_name(monitor).decode()
        found[f"{name} ({len(found) + 1})" if name in found else name] = monitor
    return found


def mode_of(monitor: Any) -> str:
    mode = glfw.get_video_mode(monitor)
    return "{}x{}".format(*mode.size) + f" at {mode.refresh_rate} Hz" * bool(mode.refresh_rate)


def monitor_named(name: str) -> Any:
    """By its whole name, or else by a part of it. An empty name takes the primary."""
    connected = monitors()
    fitting = [each for each in connected if name.strip().lower() in each.lower()]
    if not fitting:
        wanted = f"no monitor is named {name!r}; connected: " if name else "monitors connected: "
        raise NoScreen(wanted + (", ".join(connected) or "none"))
    return connected[min(fitting, key=len) if name else fitting[0]]


class Window:
    def __init__(self, screen: Screen) -> None:
        monitor = monitor_named(screen.monitor)
        complaints: list[str] = []
        glfw.set_error_callback(lambda _, text: complaints.append(text.decode()))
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
        left, top, room_x, room_y = glfw.get_monitor_workarea(monitor)
        shrink = min(1.0, room_x / screen.size.width, room_y / screen.size.height)
        width, height = (max(1, round(side * shrink)) for side in screen.size)
        self._window = glfw.create_window(width, height, "Desire Lines", None, None)
        if not self._window:
            glfw.terminate()
            raise NoScreen(complaints[-1])
        glfw.set_error_callback(lambda _, text: log.debug("glfw: %s", text.decode()))
        if screen.monitor:
            glfw.set_window_pos(
                self._window, left + (room_x - width) // 2, top + (room_y - height) // 2
            )
        glfw.make_context_current(self._window)
        glfw.swap_interval(1)
        moderngl.init_context(_Loader())
        self.gl: Any = moderngl.get_context()
        self._screen = self.gl.detect_framebuffer(0)

        self._input: list[Mouse | Press] = []
        self._windowed: tuple[int, ...] | None = None
        glfw.set_key_callback(self._window, self._on_key)
        glfw.set_mouse_button_callback(self._window, self._on_button)
        glfw.set_cursor_pos_callback(self._window, self._on_move)
        self._cursor = glfw.get_cursor_pos(self._window)
        self.set_fullscreen(screen.fullscreen, screen.monitor)

    @property
    def size(self) -> tuple[int, int] | None:
        """In pixels, which may be finer than the window's own units. None while it has none."""
        width, height = glfw.get_framebuffer_size(self._window)
        if min(width, height) < SIDE_RANGE[0]:
            return None
        return min(width, SIDE_RANGE[1]), min(height, SIDE_RANGE[1])

    def asked_to_close(self) -> bool:
        """Since the last call."""
        asked = bool(glfw.window_should_close(self._window))
        glfw.set_window_should_close(self._window, False)
        return asked

    @property
    def fullscreen(self) -> bool:
        return self._windowed is not None

    @property
    def refresh_rate(self) -> float:
        """That of its monitor if it is fullscreen, and else that of the fastest."""
        own = glfw.get_window_monitor(self._window)
        modes = map(glfw.get_video_mode, [own] if own else glfw.get_monitors())
        return float(max((mode.refresh_rate for mode in modes if mode), default=0) or 60)

    def set_fullscreen(self, on: bool, monitor_name: str) -> None:
        window = self._window
        if on and not self._windowed:
            self._windowed = (*glfw.get_window_pos(window), *glfw.get_window_size(window))
            self.keep_to(monitor_name)
        elif not on and self._windowed:
            glfw.set_window_monitor(window, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None

    def keep_to(self, monitor_name: str) -> None:
        """When a monitor is unplugged, glfw leaves fullscreen. This goes back once it returns."""
        if not self._windowed:
            return
        now = glfw.get_window_monitor(self._window)
        try:
            wanted = monitor_named(monitor_name) if monitor_name else now or self._monitor_under()
        except NoScreen:
            return
        if wanted and (not now or glfw.get_monitor_pos(now) != glfw.get_monitor_pos(wanted)):
            mode = glfw.get_video_mode(wanted)
            glfw.set_window_monitor(self._window, wanted, 0, 0, *mode.size, mode.refresh_rate)

    def _monitor_under(self) -> Any:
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

    def show_pointer(self, shown: bool) -> None:
        mode = glfw.CURSOR_NORMAL if shown else glfw.CURSOR_HIDDEN
        glfw.set_input_mode(self._window, glfw.CURSOR, mode)

    def poll(self) -> list[Mouse | Press]:
        """What the mouse and the keys did since the last call, in order."""
        glfw.poll_events()
        arrived, self._input = self._input, []
        return arrived

    def framebuffer(self, size: tuple[int, int]) -> Any:
        """The window's own, set up for its present `size`."""
        self._screen.viewport = self._screen.scissor = (0, 0, *size)
        return self._screen

    def swap(self) -> None:
        glfw.swap_buffers(self._window)

    def close(self) -> None:
        glfw.terminate()

    def _on_key(self, _: Any, key: int, scancode: int, action: int, mods: int) -> None:
        # By name, so that a key does what is printed on it in any keyboard layout.
        counts = action == glfw.PRESS or (action == glfw.REPEAT and key in _ARROWS)
        if counts and (name := _KEY_NAMES.get(key) or glfw.get_key_name(key, scancode)):
            self._input.append(Press(name, bool(mods & glfw.MOD_SHIFT)))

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
