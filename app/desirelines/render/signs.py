"""Cards of text over the picture, in pixels."""

from desirelines.picture import Ink, Label, Marks, Sign
from desirelines.render.layout import Rect


def curtain(size: tuple[int, int], alpha: float) -> Sign:
    marks = Marks()
    marks.box(-1, -1, size[0] + 1, size[1] + 1, Ink.SHADE, alpha)
    return Sign(marks.array())


def card(rect: Rect, corner: float, alpha: float = 1.0) -> Marks:
    """A dark ground for text."""
    marks = Marks()
    box = (rect.x, rect.y, rect.x + rect.width, rect.y + rect.height)
    marks.box(*box, Ink.SHADE, 0.88 * alpha, corner=corner)
    marks.box(*box, Ink.PAPER, 0.25 * alpha, corner=corner, weight=corner / 36)
    return marks


def table(rows: tuple[tuple[str, str], ...], world: Rect) -> Sign:
    """Two columns in the middle of the world."""
    size = min(world.width / 50, world.height / (1.5 * len(rows) + 4))
    x = world.x + world.width / 2
    top = world.y + world.height / 2 - 0.75 * size * len(rows)
    ground = Rect(x - 15 * size, top - 1.5 * size, 30 * size, 1.5 * size * (len(rows) + 2))
    labels = []
    for index, (left, right) in enumerate(rows):
        y = top + size * (1.5 * index + 1)
        labels.append(Label(left, x - 3.5 * size, y, size, align=1, italic=True, ink=Ink.WARM))
        labels.append(Label(right, x - 2.5 * size, y, size, 0.9, align=0))
    return Sign(card(ground, 0.6 * size).array(), tuple(labels))
