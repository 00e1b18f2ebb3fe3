"""The palettes, as sRGB colours."""

from typing import NamedTuple


class Palette(NamedTuple):
    ramp: tuple[str, ...]
    """Evenly spaced from still to fastest. The renderer joins them in OKLab."""
    paper: str
    """The learner, and type."""
    treat: str
    shock: str
    hand: str


PALETTES = {
    "ember": Palette(
        ("#4a36c8", "#2f5fe0", "#149fd0", "#35c4b4", "#f5b544", "#ff7f3a", "#ff9f62", "#ffe0b0"),
        paper="#fff6e8", treat="#a4ff9a", shock="#ff3d6e", hand="#ffc4e8",
    ),
    "aurora": Palette(
        ("#5a2fb8", "#3a50d8", "#1890b8", "#14c08c", "#6cec6a", "#d8f070", "#ff9cb8", "#ffd8ec"),
        paper="#f2fff6", treat="#ffe27a", shock="#ff4a4a", hand="#d8c8ff",
    ),
    "orchid": Palette(
        ("#2438b0", "#5a38d8", "#9c38dc", "#e040b0", "#ff5878", "#ff8c58", "#ffc070", "#fff0c8"),
        paper="#fff2f4", treat="#96ffd0", shock="#58d8ff", hand="#d0e4ff",
    ),
    "glacier": Palette(
        ("#2c3ca0", "#2458c8", "#1c80dc", "#28a8e4", "#5cd0e8", "#a4ecec", "#dcf8f4", "#fff8e4"),
        paper="#ffffff", treat="#ffd470", shock="#ff5060", hand="#ffd8c0",
    ),
    "silver": Palette(
        ("#5c6478", "#747c8c", "#8c929c", "#a8a8ac", "#c8c0b4", "#e4d4b8", "#f4e4c8", "#fff8ec"),
        paper="#ffffff", treat="#ffc84c", shock="#ff4438", hand="#b8dcff",
    ),
}  # fmt: skip
