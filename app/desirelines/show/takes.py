"""Takes: a show's opening and its commands, from which it can be played again exactly.

A take is gzipped JSON, one value a line. The first line is the opening. Each later one is a list
that begins with a tick: `[tick, "Command", field, ...]` for a command that was carried out after
that many ticks, `[tick, "check", life, checksum]` for a death in that tick, and `[tick]` alone to
say that the show went on so far.
"""

import json
import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from desirelines import commands
from desirelines.commands import ShowCommand
from desirelines.errors import UserError
from desirelines.maps import Map, parse_map
from desirelines.scenes.contract import TICK
from desirelines.settings.sections import Settings, declarations, defaults
from desirelines.show.lives import Opening
from desirelines.show.show import Show
from desirelines.stored import portrait_from_data, portrait_to_data

log = logging.getLogger(__name__)

FORMAT = 1
GZIP = 31
"""zlib's code for that container."""

_KIND = "Desire Lines take"
_COMMANDS = {kind.__name__: kind for kind in ShowCommand.__subclasses__()}
_LONGEST_LINE = 20_000_000
_CHUNK = 4096


def checksum(show: Show) -> int:
    """Of all that the learner has learnt."""
    values = np.nan_to_num(show.scene.values()).astype("<f4")
    return zlib.crc32(values.tobytes(), show.scene.steps % 2**32)


def opening_line(opening: Opening) -> dict[str, Any]:
    names = [name for name, declared in declarations().items() if declared.owner != "venue"]
    return {
        "kind": _KIND,
        "format": FORMAT,
        "life": opening.number,
        "settings": {name: _to_data(opening.settings.value(name)) for name in names},
        "strip": [portrait_to_data(portrait) for portrait in opening.strip],
    }


def command_line(tick: int, command: ShowCommand) -> list[Any] | None:
    """None for a change of the venue, which is no part of a take."""
    if not isinstance(command, commands.Set):
        return [tick, type(command).__name__, *astuple(command)]  # type: ignore[call-overload]
    if declarations()[command.name].owner == "venue":
        return None
    return [tick, "Set", command.name, _to_data(command.value), command.seconds]


def _to_data(value: Any) -> Any:
    if isinstance(value, Map):
        return {"map": value.text(), "source": Path(value.source).name}
    return to_jsonable_python(value)


def _from_data(data: Any) -> Any:
    return parse_map(data["map"], data["source"]) if isinstance(data, dict) else data


@dataclass(frozen=True)
class Take:
    opening: Opening
    commands: dict[int, list[ShowCommand]]
    """By the number of ticks before them."""
    checks: dict[int, tuple[int, int]]
    """By tick: the life that ended in it, and its checksum."""
    ticks: int
    """How long it went on."""

    @property
    def seconds(self) -> float:
        return self.ticks * TICK


def read_take(path: Path) -> Take:
    """One that a crash has cut short is read as far as it goes."""
    try:
        lines = _lines(path)
        first = next(lines, None)
        if not isinstance(first, dict) or first.get("kind") != _KIND:
            raise UserError(f"{path} is not a take. `desirelines run` keeps those in takes/.")
        if first["format"] > FORMAT:
            raise UserError(f"{path} is from a newer version of Desire Lines. Please upgrade.")
        settings = defaults()
        for name, value in first["settings"].items():
            settings = _changed(settings, name, _from_data(value))
        strip = tuple(map(portrait_from_data, first["strip"]))
        script: dict[int, list[ShowCommand]] = defaultdict(list)
        checks, tick = {}, 0
        for tick, *entry in lines:
            match entry:
                case ["check", life, total]:
                    checks[tick] = life, total
                case ["Set", name, value, seconds]:
                    value = _changed(settings, name, _from_data(value)).value(name)
                    script[tick].append(commands.Set(name, value, seconds))
                case [kind, *values]:
                    script[tick].append(_COMMANDS[kind](*values))
        return Take(Opening(settings, int(first["life"]), strip), dict(script), checks, int(tick))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except (LookupError, TypeError, ValueError) as error:
        raise UserError(f"{path} is a damaged take ({error!r:.200}).") from None


def _changed(settings: Settings, name: str, value: Any) -> Settings:
    declared = declarations()[name]
    # A take comes from anyone, so it may not touch the venue, nor name a file to be read as a map.
    if declared.owner == "venue" or isinstance(settings.value(name), Map) != isinstance(value, Map):
        raise ValueError(name)
    return settings.changed(name, value)


def _lines(path: Path) -> Iterator[Any]:
    """gzip's own reader gives up what it has when a file ends too soon, so zlib does it here."""
    packed = path.read_bytes().rstrip(b"\0")  # a power cut can leave a file's end filled with zeros
    stream, rest = zlib.decompressobj(GZIP), b""
    for at in range(0, len(packed), _CHUNK):
        try:
            *whole, rest = (rest + stream.decompress(packed[at : at + _CHUNK])).split(b"\n")
        except zlib.error:
            if at:
                log.warning("%s is damaged from byte %d on, and plays only up to there.", path, at)
            return
        yield from map(json.loads, whole)
        if len(rest) > _LONGEST_LINE:
            raise ValueError("a line has no end")
