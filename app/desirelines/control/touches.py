"""Hands from the network: who has which, where they are, and when silence lifts them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from desirelines.commands import HANDS, Command, LiftHand, MoveHand
from desirelines.geometry import SQUARE, onto_square, project

_SILENCE = 0.5
_SILENCE_WHILE_PRESSED = 60.0
_TOGETHER = 0.05
"""Seconds within which x, y and z count as one report, in whatever order they come."""
_MARGIN = 0.05
_MOST_KNOWN = 1024

Key = tuple[Any, ...]


@dataclass
class _Touch:
    host: str
    x: float | None = None
    y: float | None = None
    pressed: bool | None = None
    """None if its source has never said."""
    x_at: float = -1e9
    y_at: float = -1e9
    heard_at: float = 0.0
    waiting_since: float | None = None
    patience: float = _SILENCE
    calibrated: bool = True
    hand: int | None = None


class Touches:
    """A touch is known by a key: its sender's host, then whatever tells it from the others."""

    def __init__(self, put: Callable[[Command], None]) -> None:
        self._put = put
        self._touches: dict[Key, _Touch] = {}
        self._free = list(range(HANDS))
        self._held: Counter[str] = Counter()
        self.calibration = onto_square(SQUARE)
        self.share: Callable[[str], int] = lambda host: HANDS
        """How many hands a host may have down at once."""

    def report(
        self, key: Key, now: float, x: float | None = None, y: float | None = None,
        pressed: bool | None = None, patience: float = _SILENCE_WHILE_PRESSED,
        calibrated: bool = True,
    ) -> bool:  # fmt: skip
        """Any part of a touch's state. Returns False if there is no hand for it.

        `patience` is how long it may be silent once its source has said that it is pressed.
        """
        if key not in self._touches and len(self._touches) >= _MOST_KNOWN:
            # Forget the oldest that is no hand; there are far fewer hands than this.
            del self._touches[next(k for k, old in self._touches.items() if old.hand is None)]
        touch = self._touches.setdefault(key, _Touch(key[0], calibrated=calibrated))
        touch.heard_at = now
        if x is not None:
            touch.x, touch.x_at = x, now
        if y is not None:
            touch.y, touch.y_at = y, now
        if pressed is not None:
            touch.pressed, touch.patience = pressed, patience
        return self._follow(touch, now)

    def forget(self, key: Key) -> None:
        if touch := self._touches.pop(key, None):
            self._lift(touch)

    def clear(self) -> None:
        """For a panic, which lifts the show's hands itself, so that none of them taps."""
        self._touches.clear()
        self._held.clear()
        self._free = list(range(HANDS))

    def tick(self, now: float) -> None:
        for key, touch in list(self._touches.items()):
            if now - touch.heard_at > touch.patience:
                self.forget(key)
            elif touch.waiting_since is not None:
                self._follow(touch, now)

    def _follow(self, touch: _Touch, now: float) -> bool:
        if touch.pressed is False or touch.x is None or touch.y is None:
            self._lift(touch)
            return True
        if touch.hand is None and now - min(touch.x_at, touch.y_at) > _TOGETHER:
            # Its place may be left over from the last touch: landing there would make a sweep.
            if touch.waiting_since is None:
                touch.waiting_since = now
            if now - touch.waiting_since < _TOGETHER:
                return True
        touch.waiting_since = None
        x, y = (
            project(self.calibration, touch.x, touch.y) if touch.calibrated else (touch.x, touch.y)
        )
        if not (-_MARGIN <= x <= 1 + _MARGIN and -_MARGIN <= y <= 1 + _MARGIN):
            self._lift(touch)
            return True
        if touch.hand is None:
            if not self._free or self._held[touch.host] >= self.share(touch.host):
                return False
            touch.hand = self._free.pop(0)
            self._held[touch.host] += 1
        self._put(MoveHand(touch.hand, x, y, taps=touch.pressed is not None))
        return True

    def _lift(self, touch: _Touch) -> None:
        touch.waiting_since = None
        if touch.hand is not None:
            self._put(LiftHand(touch.hand))
            self._free.append(touch.hand)
            self._held -= Counter([touch.host])
            touch.hand = None
