"""TUIO 1.1: cursors, objects and blobs as hands."""

from dataclasses import dataclass, field
from typing import Any

from desirelines.control.touches import Touches
from desirelines.control.wire import number

PROFILES = {"/tuio/2Dcur": 2, "/tuio/2Dobj": 3, "/tuio/2Dblb": 2}
"""Where x stands among the arguments of each one's `set`."""

_SILENCE = 3.0
"""Seconds. A tracker repeats its state at least once a second."""
_RESTART = 100
_MOST_SOURCES = 64
_MOST_IDS = 256


@dataclass
class _Source:
    frame: int = 0
    heard_at: float = 0.0
    places: dict[int, tuple[float, float]] = field(default_factory=dict)


@dataclass
class _Frame:
    """One that is still coming in."""

    name: str = ""
    alive: set[int] | None = None
    places: dict[int, tuple[float, float]] = field(default_factory=dict)


class Tuio:
    def __init__(self, touches: Touches) -> None:
        self._touches = touches
        self._sources: dict[tuple[Any, ...], _Source] = {}
        self._open: dict[tuple[Any, ...], _Frame] = {}

    def hear(
        self, sender: tuple[str, int], profile: str, arguments: tuple[Any, ...], now: float
    ) -> str:
        """Returns what became of it. Raises ValueError or IndexError if it is not TUIO."""
        frame = _entry(self._open, (*sender, profile), _Frame())
        match arguments[0]:
            case "source":
                frame.name = str(arguments[1])
            case "alive":
                frame.alive = {round(number(each)) for each in arguments[1 : _MOST_IDS + 1]}
            case "set" if len(frame.places) < _MOST_IDS:
                at = PROFILES[profile]
                place = number(arguments[at]), number(arguments[at + 1])
                frame.places[round(number(arguments[1]))] = place
            case "fseq":
                del self._open[(*sender, profile)]
                # A tracker that names itself may change its port; others are told apart by it.
                key = (sender[0], frame.name or sender[1], profile)
                return self._commit(key, frame, round(number(arguments[1])), now)
            case _:
                raise ValueError("not a TUIO 1.1 message")
        return "part of a TUIO frame"

    def _commit(self, key: tuple[Any, ...], frame: _Frame, sequence: int, now: float) -> str:
        source = _entry(self._sources, key, _Source())
        if now - source.heard_at > _SILENCE:
            source.frame, source.places = 0, {}
        if 0 < sequence < source.frame <= sequence + _RESTART:
            return "dropped: a late TUIO frame"
        source.frame = sequence if sequence > 0 else source.frame
        source.heard_at = now
        places = source.places | frame.places
        alive = source.places.keys() if frame.alive is None else frame.alive
        for gone in source.places.keys() - alive:
            self._touches.forget((*key[:2], gone))
        source.places = {each: place for each, place in places.items() if each in alive}
        # Without the profile in its key, a cursor and the blob that describes it are one hand.
        for each, (x, y) in source.places.items():
            self._touches.report((*key[:2], each), now, x, y, pressed=True, patience=_SILENCE)
        return f"a TUIO frame with {len(source.places)} hands"


def _entry(table: dict[Any, Any], key: Any, new: Any) -> Any:
    """`table[key]`, in a table that forgets its oldest entry when full."""
    if key not in table and len(table) >= _MOST_SOURCES:
        del table[next(iter(table))]
    return table.setdefault(key, new)
