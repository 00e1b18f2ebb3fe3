"""The frame loop's side of the console: its process, the shared pixels, and the vitals."""

import multiprocessing
import socket
import time
from pathlib import Path
from typing import Any

from desirelines.child import Child, Link
from desirelines.console.talk import PICTURE_BYTES, Invite, NoShot, Shot, Vitals
from desirelines.settings.sections import Settings
from desirelines.show.show import Show

_VITALS_SECONDS = 0.25
_ALERT_SECONDS = 2.0
"""For this long after a picture, the wish for the next one is looked for on every frame."""


def _work(link: Link, *arguments: Any) -> None:
    from desirelines.console.server import serve  # only this process waits for aiohttp

    serve(link, *arguments)


class Liaison:
    def __init__(self) -> None:
        self.restarts = 0
        self.hours: str | None = None
        """Whether it is open, in words. Only a gallery sets these two."""
        self.pixels: Any = None
        """Shared with the console, and ours to write while a picture is `wanted`."""
        self.wanted = False
        self.invitation = ""
        self._child: Child | None = None
        self._began = time.monotonic()
        self._vitals_at = self._alert_until = 0.0

    def start(
        self, sockets: list[socket.socket], data: Path, settings: Settings
    ) -> socket.socket | None:
        """Returns the desk's end of a line to it. With no `sockets` there is no console."""
        if not sockets:
            return None
        if self.pixels is None:
            self.pixels = multiprocessing.get_context("spawn").RawArray("B", PICTURE_BYTES)
        ours, theirs = socket.socketpair()
        with theirs:
            self._child = Child(_work, theirs, sockets, self.pixels, data, settings)
        return ours

    @property
    def has_ended(self) -> bool:
        return self._child is not None and not self._child.link.open

    def attend(self, show: Show, frames: int, sound: str, recorder: str, recording: bool) -> None:
        """Call it once a frame."""
        if not self._child:
            return
        link, now = self._child.link, time.monotonic()
        due = now - self._vitals_at >= _VITALS_SECONDS
        if due and link.flush():
            self._vitals_at = now
            scene = show.scene
            vitals = Vitals(
                now - self._began, frames, self.restarts, self.hours, scene.number, scene.steps,
                scene.age, scene.progress(), sound, recorder, recording,
            )  # fmt: skip
            link.send(vitals)
        for message in link.receive() if due or now < self._alert_until else ():
            if isinstance(message, Invite):
                self.invitation = message.url
            else:
                self.wanted = True

    def deliver(self, shot: Shot | NoShot) -> None:
        if self._child and self.wanted:
            self._child.link.send(shot)
            self.wanted = False
            self._alert_until = time.monotonic() + _ALERT_SECONDS

    def stop(self, patience: float) -> None:
        if self._child:
            self._child.close(patience)
        self._child, self.wanted, self.invitation = None, False, ""
