"""Where the words go. All places are in pixels."""

from desirelines.picture import Floats, Ink, Label, Marks, Panel
from desirelines.render.layout import Layout, Rect


def in_picture(panel: Panel, rect: Rect) -> list[Label]:
    cell = rect.width / panel.picture.grid[0]
    return [
        label._replace(
            x=rect.x + label.x * cell,
            y=rect.y + label.y * cell,
            size=label.size * cell,
            alpha=label.alpha * panel.opacity,
        )
        for label in panel.picture.labels
    ]


def caption(panel: Panel, layout: Layout) -> list[Label]:
    """Under a portrait's place, where it waits for the portrait to arrive."""
    number, character, deeds = panel.caption
    frame, size = layout.place(panel.place), layout.type_size
    y = frame.y + frame.height + 1.05 * size
    alpha = panel.opacity * panel.hung**8
    return [
        Label(character, frame.x, y, size * 1.08, 0.92 * alpha, align=0, italic=True),
        Label(number, frame.x + frame.width, y, size, 0.7 * alpha, align=1, ink=Ink.WARM),
        Label(deeds, frame.x, y + 0.98 * size, size * 0.85, 0.65 * alpha, align=0),
    ]


def card(rows: tuple[tuple[str, str], ...], world: Rect) -> tuple[Floats, list[Label]]:
    """Two columns on a dark card in the middle of the world."""
    size = min(world.width / 50, world.height / (1.5 * len(rows) + 4))
    x = world.x + world.width / 2
    top = world.y + world.height / 2 - 0.75 * size * len(rows)
    marks = Marks()
    box = (x - 15 * size, top - 1.5 * size, x + 15 * size, top + 1.5 * size * (len(rows) + 1))
    marks.box(*box, Ink.SHADE, 0.88, corner=0.6 * size)
    marks.box(*box, Ink.PAPER, 0.25, corner=0.6 * size, weight=size / 60)
    labels = []
    for index, (left, right) in enumerate(rows):
        y = top + size * (1.5 * index + 1)
        labels.append(Label(left, x - 3.5 * size, y, size, align=1, italic=True, ink=Ink.WARM))
        labels.append(Label(right, x - 2.5 * size, y, size, 0.9, align=0))
    return marks.array(), labels
