"""Presets: settings files that hold some or all of life and look, and nothing of the venue."""

import re
from pathlib import Path
from typing import Any

from desirelines.errors import UserError
from desirelines.files import write_whole
from desirelines.settings.describe import as_toml
from desirelines.settings.layers import find_preset, read_file
from desirelines.settings.sections import Settings, defaults, owned_by

_NAME = re.compile(r"\w[\w -]{0,47}")
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
"""On Windows these names are not files."""


def preset_values(name: str, data: Path) -> dict[str, Any]:
    """Just the settings that the preset names."""
    settings, named = read_file(defaults(), find_preset(name, data), is_preset=True)
    return {each: settings.value(each) for each in named}


def save_preset(name: str, data: Path, settings: Settings) -> Path:
    """An earlier preset of the same name is kept beside it, as `.toml.bak`."""
    name = name.strip().lower()
    if not _NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise UserError(
            f"{name!r:.60} cannot be a preset's name. Use up to 48 letters, digits, spaces and -."
        )
    names = [each for each in owned_by("life", "look") if each != "life.seed"]
    path = data / "presets" / f"{name}.toml"
    write_whole(path, as_toml(settings, names).encode(), keep_last=True)
    return path
