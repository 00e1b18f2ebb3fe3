"""What the portraits of all scenes share: their colours, and how their words are chosen.

A *word* here may be several that mean the same, as in "frugal/spare".
"""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence

_TINTS = ((0.52, 0.5), (0.08, 0.2), (1.0, 0.97), (0.26, 0.39), (0.9, 0.8), (0.04, 0.0))


def tint(number: int) -> tuple[float, float]:
    """A portrait's stretch of the palette, from still to fast.

    It goes by the life's number, so that no two in a strip share one, even if they walked alike.
    """
    return _TINTS[number % len(_TINTS)]


def graded(measure: float, bounds: Sequence[float], words: Sequence[str]) -> str:
    """The word for a `measure`. There is one more of them than of the rising `bounds` between."""
    return words[bisect(bounds, measure)]


def upbringing(met: Counter[str], words: Mapping[str, tuple[str, int]]) -> str | None:
    """The word for what visitors did most, if they did enough of anything.

    `met` counts events by kind, and `words` has for each kind its word and how many are enough.
    """
    most = max(words, key=lambda kind: met[kind] / words[kind][1])
    word, enough = words[most]
    return word if met[most] >= enough else None


def named(number: int, *words: str) -> str:
    """Synonyms take turns by the life's number.

    With two for one word and three for another, no two lives in a strip share a name.
    """
    synonyms = (word.split("/") for word in words)
    return " ".join(each[number % len(each)] for each in synonyms)


def counted(count: int, thing: str, things: str = "") -> str:
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"
