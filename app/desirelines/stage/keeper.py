"""Keeps a live show's lives in the archive. Whatever the disk does, the show goes on."""

import logging
import threading
from collections import deque
from datetime import datetime
from pathlib import Path

from desirelines.archive import Archive, Damaged, Entry, Newer
from desirelines.errors import UserError
from desirelines.picture import STRIP_LENGTH, Portrait
from desirelines.settings.sections import Settings
from desirelines.show.lives import Opening, first_opening

log = logging.getLogger(__name__)

_MOST_UNSAVED = 2000
"""Lives that wait in memory for a disk to come back: about two days of them."""
_RETRY_SECONDS = 30


class Keeper:
    def __init__(self, data: Path) -> None:
        self._archive = Archive(data)
        self._arrived: deque[Entry] = deque(maxlen=_MOST_UNSAVED)
        self._unsaved: deque[Entry] = deque(maxlen=_MOST_UNSAVED)
        self._wake = threading.Event()
        self._closing = False
        self._fault = ""
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    def opening(self, settings: Settings) -> Opening:
        """The show goes on from the archive's last lives, or else from five imagined ones."""
        try:
            if latest := self._archive.latest(STRIP_LENGTH):
                strip = tuple(entry.portrait for entry in latest)
                return Opening(settings, strip[-1].number + 1, strip)
        except UserError as error:
            self._deal_with(error)
        opening = first_opening(settings)
        self._arrived.extend(Entry(each, settings.life.seed, None) for each in opening.strip)
        self._wake.set()
        return opening

    def add(self, portrait: Portrait, seed: int) -> None:
        self._arrived.append(Entry(portrait, seed, datetime.now()))
        self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join(10)

    def _keep(self) -> None:
        """On its own thread."""
        while not self._closing or self._arrived:
            self._wake.wait(None if not self._unsaved else _RETRY_SECONDS)
            self._wake.clear()
            new = [self._arrived.popleft() for _ in range(len(self._arrived))]
            self._unsaved.extend(new)
            self._save()
            # Told only now, so that a life which the log calls ended is safe from a power cut.
            for life, _, time in new:
                if time:
                    log.info("Life %d has ended: %s, %s.", life.number, life.character, life.deeds)
            if self._closing:
                self._wake.set()

    def _save(self) -> None:
        for _ in range(2):
            try:
                if self._unsaved:
                    self._archive.add(list(self._unsaved))
                    self._unsaved.clear()
                    self._fault = ""
            except UserError as error:
                if not self._deal_with(error):
                    return

    def _deal_with(self, error: UserError) -> bool:
        """Returns whether a new archive can now be begun."""
        if isinstance(error, Damaged):
            try:
                log.warning("%s It is set aside as %s.", error, self._archive.set_aside().name)
                return True
            except UserError as worse:
                error = worse
        if self._fault != str(error):
            self._fault = str(error)
            outlook = "are not kept" if isinstance(error, Newer) else "wait in memory"
            log.warning("%s The show goes on, and its lives %s.", error, outlook)
        return False
