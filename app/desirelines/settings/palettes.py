"""The palettes, as sRGB colours."""

from typing import NamedTuple


class Palette(NamedTuple):
    ramp: str
    """Nine even steps, which the renderer joins in OKLab. A living world runs from the first,
    still, to the seventh, fastest. Only portraits reach the last two."""
    paper: str
    """The learner, and type."""
    treat: str
    shock: str
    hand: str


PALETTES = {
    "ember": Palette(
        "#6a3ad8 #2f5fe0 #1690d8 #2cbcc0 #f5b544 #ff8430 #ff9c48 #ff6a50 #ff4c94",
        paper="#fff6e8", treat="#a4ff9a", shock="#ff3d6e", hand="#ffc4e8",
    ),
    "aurora": Palette(
        "#6a2fc0 #3a50d8 #1890b8 #14c08c #6cec6a #c8f060 #f0e88c #ff9cb8 #ff58c0",
        paper="#f2fff6", treat="#ffe27a", shock="#ff4a4a", hand="#d8c8ff",
    ),
    "orchid": Palette(
        "#2440c0 #5a38d8 #9c38dc #e040b0 #ff5878 #ff8c58 #ffc070 #e8e890 #78e8c8",
        paper="#fff2f4", treat="#96ffd0", shock="#58d8ff", hand="#d0e4ff",
    ),
    "glacier": Palette(
        "#4038b0 #2458c8 #1c80dc #28a8e4 #5cd0e8 #98e8e4 #d0f0ec #ffe8c0 #ffb890",
        paper="#ffffff", treat="#ffd470", shock="#ff5060", hand="#ffd8c0",
    ),
    "silver": Palette(
        "#505c80 #687490 #848c9c #a4a4a8 #c4bcb0 #dcccb0 #ecd8b4 #e8bc78 #d8884c",
        paper="#ffffff", treat="#ffc84c", shock="#ff4438", hand="#b8dcff",
    ),
}  # fmt: skip
