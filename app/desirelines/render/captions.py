"""Where the words go. All places are in pixels."""

from desirelines.picture import Ink, Label, Panel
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
