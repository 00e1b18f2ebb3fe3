"""Notices when the settings file, or a map that it names, is saved."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from desirelines.errors import UserError
from desirelines.maps import Map
from desirelines.settings.layers import Layers
from desirelines.settings.sections import FRESH_SEED, Settings, declarations

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.2
_READ_AT_START = (
    "screen.size", "screen.fullscreen", "screen.gl", "look.quality",
    "gallery.most_particles", "gallery.memory",
)  # fmt: skip


class Reloader:
    def __init__(self, layers: Layers, loaded: Settings) -> None:
        self._layers = layers
        self._loaded = loaded
        self._next_look = 0.0
        # Nothing counts as read yet, so that a save during start-up is not missed.
        self._seen: object = None
        self._read: object = None

    def changes(self, now: float) -> dict[str, Any]:
        """What an edit has changed. All else stays where faders and presets have put it."""
        if now < self._next_look:
            return {}
        self._next_look = now + _LOOK_SECONDS
        # An editor may save in several steps, so a file is read only once it has come to rest.
        before, self._seen = self._seen, self._stamps()
        if self._seen != before or self._seen == self._read:
            return {}
        self._read = self._seen
        try:
            settings = self._layers.load()
        except UserError as error:
            log.warning("%s The show goes on with the last good settings.", error)
            return {}
        changes = settings.differences(self._loaded)
        self._loaded = settings
        if changes.get("life.seed") == FRESH_SEED:
            del changes["life.seed"]
        if changes:
            log.info("The settings file changed %s.", ", ".join(changes))
        if later := [name for name in changes if name in _READ_AT_START]:
            log.info("%s will change at the next start.", ", ".join(later))
        return changes

    def saved(self, names: list[str]) -> None:
        """The piece itself has written these. That is no edit, and must not undo a later move."""
        fresh = self._layers.load()
        self._loaded = self._loaded.with_values({name: fresh.value(name) for name in names})

    def _stamps(self) -> list[tuple[int, int, int]]:
        values = map(self._loaded.value, declarations())
        maps = [Path(value.source) for value in values if isinstance(value, Map)]
        stamps = []
        for path in (self._layers.file, *filter(Path.is_absolute, maps)):
            with suppress(OSError):
                found = path.stat()
                stamps.append((found.st_mtime_ns, found.st_size, found.st_ino))
        return stamps
