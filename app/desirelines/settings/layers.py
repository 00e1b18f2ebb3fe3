"""Settings come in layers: defaults, the settings file, a preset, then the command line."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from desirelines.errors import UserError, nearest
from desirelines.files import CONFIG, named_files, read_text
from desirelines.settings.sections import Settings, declarations, defaults


def load(
    data: Path,
    config: Path | None = None,
    preset: str | None = None,
    assignments: Sequence[tuple[str, str]] = (),
) -> Settings:
    """The settings in force. An assignment is its option as typed, and `section.name=value`."""
    settings = defaults()
    file = config or data / "settings.toml"
    if config or file.exists():
        settings = _with_file(settings, file)
    if preset is not None:
        settings = _with_file(settings, _find_preset(preset, data), is_preset=True)
    for option, assignment in assignments:
        name, equals, text = assignment.partition("=")
        try:
            if not equals:
                raise UserError("write it as section.name=value.")
            settings = _with_value(settings, name.strip(), _typed_value(text.strip()), Path())
        except UserError as error:
            raise UserError(f"{option}: {error}") from None
    return settings


def _find_preset(name: str, data: Path) -> Path:
    presets = named_files(CONFIG / "presets", ".toml") | named_files(data / "presets", ".toml")
    if name.lower() not in presets:
        raise UserError(
            f"There is no preset {name!r}. The nearest is {nearest(name, presets)!r}; "
            f"the presets are {', '.join(presets)}."
        )
    return presets[name.lower()]


def _typed_value(text: str) -> Any:
    """A TOML value, or else a bare word."""
    try:
        return tomlkit.value(text).unwrap()
    except TOMLKitError:
        return text


def _with_file(settings: Settings, path: Path, is_preset: bool = False) -> Settings:
    text = read_text(path)
    try:
        tables = tomlkit.parse(text).unwrap()
    except TOMLKitError as error:
        raise UserError(
            f"{path} is not valid TOML: {error}. Each setting stands once, as name = value; "
            """words go in "straight quotes", paths in 'single ones', and a half is 0.5."""
        ) from None
    seen: set[str] = set()
    for keys, value in _leaves(tables):
        name = ".".join(keys)
        try:
            if name.lower() in seen:
                raise UserError(f"{name} is set twice, in different letter case.")
            seen.add(name.lower())
            settings = _with_value(settings, name, value, path.parent)
            if is_preset and declarations()[name.lower()].owner == "venue":
                raise UserError(f"{name} belongs to the venue. Move it to the settings file.")
        except UserError as error:
            raise UserError(f"{path}, line {_line_of(text, keys)}: {error}") from None
    return settings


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
        return settings.changed(name, value, {"folder": folder})
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except ValueError:
        hint = (
            f" The nearest is {nearest(str(value), declared.choices)}." if declared.choices else ""
        )
        raise UserError(f"{name} must be {declared.allowed}, not {value!r:.80}.{hint}") from None
