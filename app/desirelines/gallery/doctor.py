"""Checks a machine, and says what to do about each problem."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from desirelines.archive import Archive
from desirelines.control import access
from desirelines.errors import UserError
from desirelines.gallery.doors import UNTIMED, doors
from desirelines.lock import sole_use
from desirelines.settings.layers import Layers
from desirelines.settings.sections import Settings, defaults
from desirelines.stage.speakers_child import Absent, choose

_LEAST_FREE = 2e9
"""Bytes: about what a year of lives takes."""


class Finding(NamedTuple):
    subject: str
    fine: bool
    words: str


def examine(layers: Layers) -> Iterator[Finding]:
    settings = defaults()

    def read_settings() -> str:
        nonlocal settings
        settings = layers.load()
        if layers.file.exists():
            return str(layers.file)
        return f"Defaults. `desirelines prepare` writes a gallery's {layers.file}."

    checks: dict[str, Callable[[], str]] = {
        "Settings": read_settings,
        "Graphics": lambda: _graphics(settings),
        "Screens": lambda: _screens(settings),
        "Sound": lambda: _sound(settings),
        "Ports": lambda: _ports(settings, layers.data),
        "Disk": lambda: _disk(layers.data),
        "Archive": lambda: _archive(layers.data),
        "Clock": lambda: _clock(settings, layers.file),
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except UserError as problem:
            yield Finding(subject, False, str(problem))


def _graphics(settings: Settings) -> str:
    from desirelines.bench import bench

    result = bench(settings.changed("life.seed", 1), frames=15, at=5)
    found = "{renderer}, {path} path: {frame_ms} ms a frame at {size}.".format(**result)
    if "llvmpipe" in result["renderer"]:
        raise UserError(f"{found} That is the processor drawing. Install the card's own driver.")
    if result["frame_ms"] > 1000 / 60:
        raise UserError(f"{found} For 60 a second, lower particles.count or the screen's size.")
    return found


def _screens(settings: Settings) -> str:
    from desirelines.stage.window import NoScreen, mode_of, monitor_named, monitors

    try:
        monitor_named(settings.screen.monitor)
        listed = ", ".join(f'"{name}" ({mode_of(each)})' for name, each in monitors().items())
        return f"{listed}. Choose one with screen.monitor."
    except NoScreen as reason:
        raise UserError(
            f"No screen ({reason}). Switch it on, run this in the desktop's session, "
            "or correct screen.monitor."
        ) from None


def _sound(settings: Settings) -> str:
    if not settings.sound.enabled:
        return "Off, by sound.enabled."
    try:
        import sounddevice
    except OSError:
        raise UserError("PortAudio is missing. On Debian: apt install libportaudio2") from None
    devices = list(sounddevice.query_devices())
    try:
        chosen = choose(devices, settings.sound.device, sounddevice.default.device[1])
    except Absent as reason:
        raise UserError(f"Silent: {reason}. Plug it in, or correct sound.device.") from None
    outputs = ", ".join(each["name"] for each in devices if each["max_output_channels"])
    return f"{chosen['name']}, of: {outputs}. Choose one with sound.device."


def _ports(settings: Settings, data: Path) -> str:
    if (data / "lock").exists():
        with sole_use(data):
            pass
    ports = {name: settings.value(name) for name in ("osc.port", "tuio.port", "console.port")}
    for name, port in ports.items():
        for end in access.listen(port, name, settings.network, tcp=name == "console.port"):
            end.close()
    listed = ", ".join(f"{name} {port or 'off'}" for name, port in ports.items())
    return f"{listed}: free, on {access.hosts(settings.network)[0]}."


def _disk(data: Path) -> str:
    folder = next(each for each in (data.absolute(), *data.absolute().parents) if each.exists())
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            os.write(file.fileno(), b"x")
    except OSError as error:
        raise UserError(
            f"{folder} cannot be written ({error.strerror}), so lives will not be kept. "
            "Mend that, or choose another folder with --data."
        ) from None
    free = shutil.disk_usage(folder).free
    if free < _LEAST_FREE:
        raise UserError(f"Only {free / 1e6:.0f} MB are free for {data}. Make room for 2 GB a year.")
    return f"{free / 1e9:.0f} GB free for {data}."


def _archive(data: Path) -> str:
    try:
        latest = Archive(data).latest(1)
    except UserError as error:
        raise UserError(
            f"{error} The piece plays on without it; to keep it, upgrade or restore a copy."
        ) from None
    return f"The last life is number {latest[0].portrait.number}." if latest else "Empty so far."


def _clock(settings: Settings, file: Path) -> str:
    now = datetime.now()
    reading, state = f"{now.astimezone():%A %Y-%m-%d %H:%M %Z}", doors(settings.hours, now, file)
    if state == UNTIMED:
        raise UserError(
            f"{reading} is before {file} was saved, so opening hours are not kept. "
            "Set the clock; or if it is right, save that file again."
        )
    return f"{reading}. By that, the gallery is {state.words}."
