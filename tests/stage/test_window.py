"""The real program in a real window, under Xvfb, with real mouse and key events."""

import os
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab

from desirelines.render.layout import layout_for
from pieces import PATIENCE, Running, eventually

SCREEN = (960, 600)
WINDOW = (640, 360)


class Piece(Running):
    def __init__(self, env, data, *options):
        self.env = env
        small = ("--size", "{}x{}".format(*WINDOW), "--particles", 20_000)
        slow = ("--set", "life.tempo=0.02", "--set", "life.ceremony=0.5")
        super().__init__(data, *small, *slow, *options, env=env)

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


@pytest.fixture(scope="module")
def desktop(need):
    need("Xvfb", "xdotool", "openbox")
    line = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([*line, "{}x{}x24".format(*SCREEN)], **quiet) as server:
        env = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        env.pop("WAYLAND_DISPLAY", None)
        with subprocess.Popen(["openbox", "--startup", "echo ready"], env=env, **quiet) as manager:
            manager.stdout.readline()
            yield env
            manager.terminate()
        server.terminate()


def test_the_mouse_is_a_hand_while_it_is_pressed(desktop, tmp_path):
    with Piece(desktop, tmp_path) as piece:
        piece.point(3, 0)
        time.sleep(1.5)
        piece.point(5, 1)
        piece.xdo("click", 1)
        assert "wall" not in piece.hears("A treat at column 5, row 1")
        piece.point(4, 5)
        piece.xdo("click", 3)
        piece.hears("A shock at column 4, row 5")
        piece.point(6, 2)
        piece.xdo("click", "--repeat", 2, "--delay", 60, 1)
        heard = piece.hears("A shock at column 6, row 2")
        piece.point(8, 5)
        piece.xdo("mousedown", 1)
        heard += piece.hears("A wall at column 8, row 5")
        assert "treat" not in heard
        for column in (7, 6, 5, 4, 3):
            piece.point(column, 5)
        piece.xdo("mouseup", 1, "key", "n")
        assert "left alone" in piece.hears("Life 6 has ended")


@pytest.mark.parametrize("gl", ["4.5", "4.1"], ids=["compute", "the limits of macOS"])
def test_the_keys_do_what_the_help_says(desktop, tmp_path, gl):
    env = desktop | {"MESA_GL_VERSION_OVERRIDE": gl}
    with Piece(env, tmp_path) as piece:
        assert piece.size() == WINDOW
        piece.xdo("key", "f")
        eventually(lambda: piece.size() == SCREEN)
        eventually(lambda: piece.grab()[:100, -100:].mean() > 10)
        piece.point(7, 4)
        piece.xdo("click", 3)
        piece.hears("A shock at column 7, row 4")

        assert not piece.is_still()
        piece.xdo("key", "space")
        eventually(piece.is_still)
        piece.xdo("key", "s")
        snapshot = Image.open(piece.hears("Saved").split("Saved ")[-1].strip())
        assert np.array_equal(snapshot, piece.grab())
        for key in "hvc":
            before = piece.grab()
            piece.xdo("key", key)
            eventually(lambda before=before: not np.array_equal(before, piece.grab()))
            eventually(piece.is_still)

        piece.xdo("key", "Escape", "Escape")
        eventually(lambda: piece.size() == WINDOW)
        piece.xdo("key", "n")
        piece.hears("Life 7 is born")
        piece.xdo("key", "q")
        assert piece.process.wait(PATIENCE) == 0


def test_it_opens_fullscreen_and_stops_cleanly_on_sigterm(desktop, tmp_path):
    with Piece(desktop, tmp_path, "--fullscreen") as piece:
        eventually(lambda: piece.size() == SCREEN)
        piece.process.terminate()
        assert piece.process.wait(PATIENCE) == 0
