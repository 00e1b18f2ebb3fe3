"""A real X server with a window manager, and the program in a window on it."""

import os
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

from desirelines.render.layout import layout_for
from pieces import PATIENCE, Running

SCREEN = (960, 600)
WINDOW = (640, 360)


class Piece(Running):
    def __init__(self, env, data, *options, **more):
        self.env = env
        small = ("--size", "{}x{}".format(*WINDOW), "--particles", 20_000)
        slow = ("--set", "life.tempo=0.02", "--set", "life.ceremony=0.5")
        super().__init__(data, *small, *slow, *options, env=env, **more)

    def __enter__(self):
        super().__enter__()
        self.window = self.xdo("search", "--sync", "--name", "Desire Lines").split()[-1]
        self.xdo("windowactivate", "--sync", self.window)
        return self

    def xdo(self, *words):
        line = ["xdotool", *map(str, words)]
        return subprocess.check_output(line, env=self.env, text=True, timeout=PATIENCE)

    def size(self):
        return tuple(map(int, self.xdo("getwindowgeometry", self.window).split()[-1].split("x")))

    def point(self, column, row):
        world = layout_for(self.size(), True).world
        x, y = world.x + (column + 0.5) / 9 * world.width, world.y + (row + 0.5) / 6 * world.height
        self.xdo("mousemove", "--window", self.window, round(x), round(y))

    def grab(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"]))

    def is_still(self):
        before = self.grab()
        time.sleep(0.4)
        return np.array_equal(before, self.grab())


@contextmanager
def x_server(number=None):
    """Yields the environment for a program to show on it."""
    line = [
        "Xvfb",
        *[f":{number}"] * bool(number),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([*line, "-screen", "0", "{}x{}x24".format(*SCREEN)], **quiet) as server:
        env = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        env.pop("WAYLAND_DISPLAY", None)
        with subprocess.Popen(["openbox", "--startup", "echo ready"], env=env, **quiet) as manager:
            manager.stdout.readline()
            try:
                yield env
            finally:
                manager.terminate()
                server.terminate()
