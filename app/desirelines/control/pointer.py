"""The mouse as a hand. It is one only while its left button is down."""

from desirelines.commands import Command, LiftHand, MoveHand, ShockAt

MOUSE = -1
"""Its number among the hands, apart from those that trackers use."""


class Pointer:
    """Places are 0..1 over the world, and may lie outside it."""

    def __init__(self) -> None:
        self._down = False

    def press(self, x: float, y: float, right: bool) -> list[Command]:
        if not (0 <= x <= 1 and 0 <= y <= 1):
            return []
        if right:
            return [ShockAt(x, y)]
        self._down = True
        return [MoveHand(MOUSE, x, y)]

    def move(self, x: float, y: float) -> list[Command]:
        return [MoveHand(MOUSE, x, y)] if self._down else []

    def release(self) -> list[Command]:
        self._down = False
        return [LiftHand(MOUSE)]
