"""Fixed phrases: the answers to gestures, and the ends of a life."""

from typing import NamedTuple

from desirelines.scenes.contract import Event
from desirelines.score.page import Page


class Answer(NamedTuple):
    voice: str
    semitones: int
    """Above the root, at the bottom left of the world."""
    reach: int
    """How much higher it is at the top right."""
    degrees: tuple[int, ...]
    """Its notes, as steps along the mode."""
    level: float
    seconds: float
    gap: float
    """However many hands there are, it comes no more often than this."""


ANSWERS = {
    "touch": Answer("teach", 7, 12, (0,), 0.4, 1.0, 0.2),
    "wall": Answer("wall", -5, 7, (0,), 0.9, 1.8, 0.15),
    "treat": Answer("treat", 24, 7, (0, 2), 0.8, 1.4, 0.15),
    "eaten": Answer("treat", 24, 7, (0, 1, 3, 5), 0.7, 1.6, 0.5),
    "shock": Answer("shock", 0, 7, (0,), 0.85, 1.3, 0.15),
    "shocked": Answer("shock", 7, 5, (0, -2), 0.6, 0.9, 0.6),
    "teach": Answer("teach", 7, 29, (0,), 0.8, 1.4, 0.09),
}
_RIPPLE = 0.075
_CHORD = ((-12, 0.5), (0, 0.4), (7, 0.65), (16, 0.25), (19, 0.8), (26, 0.1), (24, 0.9))
"""Semitones above the root, and x."""


def answer(page: Page, event: Event) -> None:
    phrase = ANSWERS[event.kind]
    if not page.turn(event.kind, phrase.gap):
        return
    x, y = page.place(event)
    semitones = phrase.semitones + phrase.reach * (0.6 * x + 0.4 * (1 - y))
    for index, degrees in enumerate(phrase.degrees):
        pitch, level = page.key.pitch(semitones, degrees), phrase.level * 0.85**index
        page.write(phrase.voice, pitch, level, (x, y), phrase.seconds, 0.5, index * _RIPPLE)


def birth(page: Page, _: Event) -> None:
    """An open fifth on the new life's centre."""
    for index, above in enumerate((12, 19)):
        pitch = page.key.pitch(page.centre + above)
        page.write("chord", pitch, 0.35, (0.4 + 0.2 * index, 0.5), 4.0, after=0.5 * index)


def chord_seconds(ceremony: float) -> float:
    return min(14.0, 2.0 + 1.1 * ceremony)


def death(page: Page, _: Event) -> None:
    """Whatever note the life circled, it resolves on the root, in a chord rolled from the bass."""
    ceremony = page.scene.settings.life.ceremony
    roll = min(0.16, ceremony / 2 / len(_CHORD))
    for index, (semitones, x) in enumerate(_CHORD):
        level = 1 - 0.09 * index
        pitch = page.key.pitch(semitones)
        page.write("chord", pitch, level, (x, 0.5), chord_seconds(ceremony), after=index * roll)
