"""The QR code on the audience's screen, and the words beside it."""

from functools import lru_cache

import numpy as np
import segno

from desirelines.picture import Ink, Label, Marks, Sign
from desirelines.render.layout import Rect
from desirelines.render.lettering import font_of
from desirelines.render.signs import card

_QUIET_ZONE = 3
_MODULES_IN_HEIGHT = 250
_BRIGHTNESS = 0.66


@lru_cache(maxsize=2)
def invitation(url: str, wifi: str, font: str, world: Rect, alpha: float) -> Sign:
    """In the world's lower left corner. `font` is the venue's, for the network's name."""
    dark = _modules(url)
    # Whole pixels keep the modules sharp, and leave no seams between them.
    module = max(2, round(world.height / _MODULES_IN_HEIGHT))
    side, size = module * len(dark), 5.5 * module
    gap = 3 * module
    lines = [("lend it a hand", True, Ink.WARM, ""), ("with your phone", False, Ink.PAPER, "")]
    if wifi:
        lines[1:] = [("join the Wi-Fi", False, Ink.PAPER, ""), (wifi, True, Ink.PAPER, font)]
        lines.append(("then scan", False, Ink.PAPER, ""))
    width = max(font_of(100, it, file).getlength(text) for text, it, _, file in lines) * size / 100
    left, top = round(world.x + 3 * gap), round(world.y + world.height - 3 * gap - side)

    ground = Rect(left - gap, top - gap, side + width + 4 * gap, side + 2 * gap)
    marks: Marks = card(ground, gap, alpha)
    box = (left, top, left + side, top + side)
    marks.box(*box, Ink.SHADE, alpha)
    marks.box(*box, Ink.PAPER, _BRIGHTNESS * alpha, corner=module)
    edges = np.diff(dark, axis=1)
    (rows, starts), (_, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
    x, y = left + module, top + rows * module
    marks.box(x + starts * module, y, x + ends * module, y + module, Ink.SHADE, alpha)

    first = top + side / 2 - 0.62 * size * (len(lines) - 1) + 0.28 * size
    x_words = left + side + 1.4 * gap
    labels = [
        Label(text, x_words, first + 1.24 * size * row, size, 0.85 * alpha, 0, italic, ink, file)
        for row, (text, italic, ink, file) in enumerate(lines)
    ]
    return Sign(marks.array(), tuple(labels))


@lru_cache(maxsize=1)
def _modules(url: str) -> np.ndarray:
    return np.pad(np.array(segno.make_qr(url, error="l").matrix, np.int8), _QUIET_ZONE)
