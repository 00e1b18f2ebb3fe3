"""Settings come in layers: defaults, the settings file, a preset, then the command line."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from desirelines.errors import UserError, nearest
from desirelines.files import CONFIG, named_files, read_text, write_whole
from desirelines.settings.describe import as_toml
from desirelines.settings.faders import bindable
from desirelines.settings.sections import Settings, declarations, defaults

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layers:
    """Where the settings come from, so that they can be read again."""

    data: Path
    config: Path | None = None
    preset: str | None = None
    assignments: Sequence[tuple[str, str]] = ()
    """Each is its option as typed, and `section.name=value`."""
    forgiving: bool = False
    """Fall back on the last good settings if the file is broken, as a gallery must."""

    @property
    def file(self) -> Path:
        return self.config or self.data / "settings.toml"

    def load(self) -> Settings:
        return self._read()[0]

    def look(self) -> dict[str, Any]:
        """The look that the command line asks for, to lay over a take. Its life is the take's."""
        settings, from_files, assigned = self._read()
        for name in assigned:
            if declarations()[name].owner == "life":
                raise UserError(
                    f"{name} cannot be changed in a take, whose lives are as they were."
                )
        named = [name for name in from_files + assigned if declarations()[name].owner == "look"]
        return {name: settings.value(name) for name in named}

    def _read_own_file(self) -> tuple[Settings, list[str]]:
        if not self.forgiving:
            return read_file(defaults(), self.file)
        copy = self.data / "settings.last-good.toml"
        try:
            settings, named = read_file(defaults(), self.file)
            if copy.exists() and not read_text(self.file):
                raise UserError(f"{self.file} is empty, as a power cut can leave it.")
        except UserError as error:
            if not copy.exists():
                raise
            log.warning("%s The show goes on with the last good settings.", error)
            return read_file(defaults(), copy)
        with suppress(UserError, OSError):
            kept = as_toml(settings, named).encode()
            if not copy.is_file() or copy.read_bytes() != kept:
                write_whole(copy, kept)
        return settings, named

    def _read(self) -> tuple[Settings, list[str], list[str]]:
        """Also the names set by the files on the command line, and by its assignments."""
        settings, from_files, assigned = defaults(), [], []
        if self.config or self.file.exists():
            settings, named = self._read_own_file()
            from_files += named * bool(self.config)
        if self.preset is not None:
            settings, named = read_file(settings, find_preset(self.preset, self.data), True)
            from_files += named
        for option, assignment in self.assignments:
            name, equals, text = assignment.partition("=")
            try:
                if not equals:
                    raise UserError("write it as section.name=value.")
                settings = _with_value(settings, name.strip(), _typed_value(text.strip()), Path())
            except UserError as error:
                raise UserError(f"{option}: {error}") from None
            assigned.append(name.strip().lower())
        return settings, from_files, assigned


def presets(data: Path) -> dict[str, Path]:
    """Those that ship, and the user's, which take their place."""
    return named_files(CONFIG / "presets", ".toml") | named_files(data / "presets", ".toml")


def find_preset(name: str, data: Path) -> Path:
    known = presets(data)
    if (path := known.get(name.strip().lower())) is None:
        raise UserError(
            f"There is no preset {name!r:.60}. The nearest is {nearest(name, known)!r}; "
            f"the presets are {', '.join(known)}."
        )
    return path


def _typed_value(text: str) -> Any:
    """A TOML value, or else a bare word."""
    try:
        return tomlkit.value(text).unwrap()
    except TOMLKitError:
        return text


def read_file(
    settings: Settings, path: Path, is_preset: bool = False
) -> tuple[Settings, list[str]]:
    """`settings` with the file's values over them, and the names of those."""
    text = read_text(path)
    try:
        tables = tomlkit.parse(text).unwrap()
    except TOMLKitError as error:
        raise UserError(
            f"{path} is not valid TOML: {error}. Each setting stands once, as name = value; "
            """words go in "straight quotes", paths in 'single ones', and a half is 0.5."""
        ) from None
    seen: list[str] = []
    for keys, value in _leaves(tables):
        name = ".".join(keys)
        try:
            if name.lower() in seen:
                raise UserError(f"{name} is set twice, in different letter case.")
            seen.append(name.lower())
            settings = _with_value(settings, name, value, path.parent)
            if is_preset and declarations()[name.lower()].owner == "venue":
                raise UserError(f"{name} belongs to the venue. Move it to the settings file.")
        except UserError as error:
            raise UserError(f"{path}, line {_line_of(text, keys)}: {error}") from None
    return settings, seen


def _leaves(
    table: Mapping[str, Any], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _line_of(text: str, keys: tuple[str, ...]) -> int:
    """tomlkit keeps no positions but writes a file back as it was, so plant a sign and look."""
    sign = "the value in question"
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table[key]
    if isinstance(table[keys[-1]], AoT):
        table[keys[-1]][0].comment(sign)
    else:
        table[keys[-1]] = sign
    return document.as_string().partition(sign)[0].count("\n") + 1


def _with_value(settings: Settings, typed_name: str, value: Any, folder: Path) -> Settings:
    name = typed_name.lower()
    if name not in declarations():
        # A right name in the wrong section, or in none, is the commonest slip.
        namesakes = [n for n in declarations() if n.split(".")[1] == name.split(".")[-1]]
        raise UserError(
            f"there is no setting {typed_name}. "
            f"The nearest is {nearest(name, namesakes or declarations())}."
        )
    declared = declarations()[name]
    try:
        settings = settings.changed(name, value, {"folder": folder})
        for number, mapping in enumerate(settings.osc.map if name == "osc.map" else (), 1):
            if mapping.to not in bindable():
                raise UserError(
                    f"entry {number} leads to {mapping.to}, which is no address of the piece. "
                    f"The nearest is {nearest(mapping.to, bindable())}."
                )
        return settings
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except ValueError:
        hint = (
            f" The nearest is {nearest(str(value), declared.choices)}." if declared.choices else ""
        )
        raise UserError(f"{name} must be {declared.allowed}, not {value!r:.80}.{hint}") from None
