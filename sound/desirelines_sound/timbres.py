"""What each voice is made of: a few decaying partials and a band of noise."""

import math
from typing import NamedTuple

HELD = math.inf
MOST_PARTIALS = 8


class Partial(NamedTuple):
    ratio: float
    """To the note's frequency."""
    level: float
    lasts: float = HELD
    """The time in which it falls by 60 dB, as a multiple of the note's length."""


class Timbre(NamedTuple):
    gain: float
    attack: float | None
    """In seconds. With None it swells for half its length and fades for the rest, so that notes
    which overlap by half join into one held tone."""
    send: float
    """How much goes to the reverb."""
    partials: tuple[Partial, ...] = ()
    noise: Partial = Partial(1, 0)
    focus: tuple[float, float] = (1.5, 1.5)
    """The Q of the noise's band at colour 0 and at colour 1."""


def _partials(*rows: tuple[float, ...]) -> tuple[Partial, ...]:
    return tuple(Partial(*row) for row in rows)


# Two partials a hair apart beat slowly, as those of any real bar or bell do.
TIMBRES = {
    "air": Timbre(0.056, None, 0.3, noise=Partial(1, 1), focus=(1.1, 30)),
    "drone": Timbre(
        0.085, None, 0.35,
        _partials((1, 1), (1.0023, 0.25), (2, 0.25), (2.9985, 0.1), (4.002, 0.035)),
    ),
    # A soft mallet on a tuned bar, whose second mode lies two octaves up.
    "step": Timbre(
        0.16, 0.007, 0.55,
        _partials((1, 1, 1.1), (1.003, 0.2, 1.3), (2, 0.22, 0.6), (3, 0.09, 0.35),
                  (4.01, 0.16, 0.2), (6.27, 0.03, 0.09), (9.9, 0.015, 0.05)),
        Partial(3, 0.12, 0.035),
    ),
    "echo": Timbre(0.2, 0.03, 0.9, _partials((1, 1, 1.2), (2, 0.12, 0.6), (4.01, 0.04, 0.25))),
    # The first modes of a drum's skin.
    "knock": Timbre(
        0.25, 0.005, 0.25,
        _partials((1, 1, 1), (1.594, 0.5, 0.6), (2.136, 0.3, 0.4), (2.653, 0.16, 0.3)),
        Partial(3, 0.4, 0.25),
    ),
    # Hum, prime, twelfth and octaves. A church bell's minor third would quarrel with the mode.
    "bell": Timbre(
        0.19, 0.006, 0.7,
        _partials((0.5, 0.3, 1.3), (1, 1, 1.1), (1.0021, 0.4, 1.2), (2, 0.34, 0.7),
                  (2.996, 0.2, 0.45), (4.07, 0.1, 0.28), (5.43, 0.06, 0.16), (6.8, 0.03, 0.09)),
    ),
    "shimmer": Timbre(0.048, 0.09, 1.6, _partials((1, 1, 1.4), (1.004, 0.6, 1.4), (2, 0.1, 0.8))),
    "chord": Timbre(
        0.13, 0.35, 0.8,
        _partials((1, 1, 2.4), (1.0028, 0.35, 2.4), (2, 0.35, 1.7), (2.997, 0.16, 1.2),
                  (4.004, 0.07, 0.8), (6, 0.02, 0.5)),
    ),
    "call": Timbre(
        0.066, None, 0.5,
        _partials((1, 1), (0.9975, 0.2), (2, 0.3), (3, 0.22), (4, 0.06), (5, 0.03)),
        Partial(2, 0.1), (14, 14),
    ),
    "crackle": Timbre(0.11, 0.002, 0.4, noise=Partial(1, 1, 1), focus=(2, 6)),
    "wall": Timbre(
        0.2, 0.04, 0.4,
        _partials((1, 1, 1.2), (1.5, 0.4, 1), (2, 0.45, 0.8), (3.01, 0.22, 0.5), (4.2, 0.08, 0.3)),
        Partial(4, 0.45, 0.6), (2, 2),
    ),
    "treat": Timbre(
        0.14, 0.006, 0.8,
        _partials((1, 1, 1), (1.005, 0.3, 1), (2.32, 0.18, 0.4), (4.25, 0.06, 0.2)),
    ),
    "shock": Timbre(
        0.17, 0.008, 0.5,
        _partials((1, 1, 1), (1.06, 0.8, 0.9), (1.414, 0.6, 0.7), (2.12, 0.45, 0.6),
                  (2.9, 0.3, 0.45), (4.37, 0.2, 0.3), (4.52, 0.2, 0.3)),
        Partial(8, 0.5, 0.35), (3, 3),
    ),
    # A harp's string, with the breath of the hand that brushed it.
    "teach": Timbre(
        0.11, 0.014, 0.8,
        _partials((1, 1, 1), (2, 0.4, 0.65), (3, 0.2, 0.45), (4, 0.09, 0.3), (5, 0.04, 0.2)),
        Partial(2, 0.3, 0.4), (5, 5),
    ),
}  # fmt: skip
