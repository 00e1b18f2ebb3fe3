"""Finished lives, in an SQLite file. A connection lasts for one call, so any thread may call."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from desirelines.errors import UserError
from desirelines.picture import Portrait
from desirelines.stored import portrait_from_data, portrait_to_data

FORMAT = 1

# Portraits have a table of their own, so that listing a year of lives does not read them.
_SCHEMA = f"""
BEGIN;
CREATE TABLE lives (
    id INTEGER PRIMARY KEY, number INTEGER NOT NULL, scene TEXT NOT NULL, seed INTEGER NOT NULL,
    time TEXT, character TEXT NOT NULL, deeds TEXT NOT NULL, figures TEXT NOT NULL
);
CREATE INDEX lives_by_number ON lives (number);
CREATE TABLE portraits (id INTEGER PRIMARY KEY REFERENCES lives, data BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_LISTED = ("number", "scene", "seed", "time", "character", "deeds", "figures")
_PAGE = 1000
_NEVER = 2**62
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Damaged(UserError):
    pass


class Newer(UserError):
    pass


class Entry(NamedTuple):
    portrait: Portrait
    seed: int
    """The show's. With the life's number, it gives the life's luck."""
    time: datetime | None
    """Of its death. None for one that was only imagined, to fill the first strip."""


class Archive:
    """Every fault is a UserError."""

    def __init__(self, data: Path) -> None:
        self.path = data / "archive.sqlite"

    def add(self, entries: Sequence[Entry]) -> None:
        """When this returns, they are on the disk."""
        with self._open(create=True) as db, db:
            for portrait, seed, time in entries:
                data = portrait_to_data(portrait)
                row = db.execute(
                    f"INSERT INTO lives ({', '.join(_LISTED)}) VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (
                        portrait.number, portrait.scene, seed,
                        time and time.astimezone().isoformat(timespec="seconds"),
                        portrait.character, portrait.deeds, json.dumps(data["figures"]),
                    ),
                ).lastrowid  # fmt: skip
                packed = zlib.compress(json.dumps(data, separators=(",", ":")).encode())
                db.execute("INSERT INTO portraits VALUES (?, ?)", (row, packed))

    def latest(self, count: int) -> list[Entry]:
        """Those with the highest numbers, oldest first."""
        return self._entries("ORDER BY number DESC, id DESC LIMIT ?", count)[::-1]

    def entry(self, number: int) -> Entry:
        found = self._entries("WHERE number = ? ORDER BY id DESC LIMIT 1", number)
        if not found:
            raise UserError(f"Life {number} is not in {self.path}. `desirelines lives` lists it.")
        return found[0]

    def lives(self, last: int | None = None, before: int = _NEVER) -> list[dict[str, Any]]:
        return list(self.walk(last, before))

    def walk(self, last: int | None = None, before: int = _NEVER) -> Iterator[dict[str, Any]]:
        """Those that were really lived, oldest first: all, or the `last` ones `before` a number.

        The file is let go between pages, so a reader who dawdles never keeps a show from writing.
        """
        # Numbers can repeat, so a life's place is its number and its id.
        lived = "FROM lives WHERE time IS NOT NULL AND number < ?"
        newest_first = f"SELECT number, id {lived} ORDER BY number DESC, id DESC LIMIT 1 OFFSET ?"
        page = (
            f"SELECT id, {', '.join(_LISTED)} {lived} AND (number, id) > (?, ?) "
            f"ORDER BY number, id LIMIT {_PAGE}"
        )

        def pages() -> Iterator[dict[str, Any]]:
            with self._open(create=False) as db:
                after = (last and db.execute(newest_first, (before, last)).fetchone()) or (0, 0)
            while True:
                with self._open(create=False) as db:
                    rows = db.execute(page, (before, *after)).fetchall()
                    lives = [
                        dict(zip(_LISTED, (*row[1:-1], json.loads(row[-1])), strict=True))
                        for row in rows
                    ]
                yield from lives
                if len(rows) < _PAGE:
                    return
                after = rows[-1][1], rows[-1][0]

        return islice(pages(), last)

    def set_aside(self) -> Path:
        """Rename a damaged archive, with its journal. Nothing is deleted."""
        aside = self.path.with_stem(f"archive-damaged-{datetime.now():%Y-%m-%d_%H-%M-%S-%f}")
        try:
            for suffix in ("-journal", ""):
                if (file := Path(f"{self.path}{suffix}")).exists():
                    file.rename(f"{aside}{suffix}")
        except OSError as error:
            raise UserError(f"Cannot set {self.path} aside: {error.strerror}.") from None
        return aside

    def _entries(self, clause: str, value: int) -> list[Entry]:
        with self._open(create=False) as db:
            rows = db.execute(
                f"SELECT data, seed, time FROM lives JOIN portraits USING (id) {clause}", (value,)
            )
            return [
                Entry(
                    portrait_from_data(json.loads(zlib.decompress(data))),
                    seed,
                    time and datetime.fromisoformat(time),
                )
                for data, seed, time in rows
            ]

    @contextmanager
    def _open(self, create: bool) -> Iterator[sqlite3.Connection]:
        """An archive that does not exist yet reads as an empty one, and is not made by reading."""
        try:
            if create:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            is_there = create or (self.path.exists() and self.path.stat().st_size > 0)
            with closing(sqlite3.connect(self.path if is_there else ":memory:", timeout=5)) as db:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise Newer(f"{self.path} is from a newer version of Desire Lines.")
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")
                if version == 0:
                    db.executescript(_SCHEMA)
                yield db
        except sqlite3.Error as error:
            # Text that is no longer UTF-8 is found by Python, whose error has no code.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
            kind = Damaged if code & 0xFF in _DAMAGE else UserError
            raise kind(f"Cannot use {self.path}: {error}.") from None
        except OSError as error:
            raise UserError(f"Cannot use {self.path}: {error.strerror}.") from None
        except (zlib.error, LookupError, TypeError, ValueError) as error:
            raise Damaged(f"Cannot use {self.path}: a life in it is damaged ({error}).") from None
