"""A finished admission life's portrait. Its words and its manner follow from what the life did."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from desirelines.learners.admission.kernels import ACCEPTED
from desirelines.picture import Ink, Marks, Picture, Portrait
from desirelines.scenes.admission.life import Life
from desirelines.scenes.admission.painter import draw_coast
from desirelines.scenes.admission.sea import CELLS, COLUMNS, EMPTY, Sea, knowledge, points
from desirelines.scenes.portraits import counted, tint


class Traits(NamedTuple):
    refused_first: float
    refused_second: float
    """The share of each class's calls."""
    trespass: float
    """The share of its time spent beyond the true coast."""
    gilding: float
    """Class I's share of the calls let in."""


def character(traits: Traits, met: Counter[str]) -> str:
    """Whom it carried, or what visitors did to it; then how many it turned away."""
    upbringing, weight = max(
        ("swayed", met["teach"] / 150),
        ("mobbed", (met["treat"] + met["shock"]) / 3),
        ("squeezed", met["wall"] / 2),
        key=lambda candidate: candidate[1],
    )
    means = ("humble", "thrifty", "even-handed", "prosperous", "gilded")
    manner = (
        upbringing if weight >= 1 else means[np.digitize(traits.gilding, (0.2, 0.27, 0.35, 0.44))]
    )
    posts = ("host", "ferryman", "pilot", "harbourmaster", "gatekeeper")
    return f"{manner} {posts[np.digitize(traits.refused_second, (0.2, 0.31, 0.42, 0.51))]}"


def portray(
    number: int, life: Life, twin: Life | None, sea: Sea, met: Counter[str], breeze: float
) -> Portrait:
    """An untouched life has no `twin`. `met` counts what visitors did, by the kind of its event."""
    let_in = life.mind.tally[ACCEPTED].tolist()
    traits = Traits(*life.refused(), life.trespass(), let_in[0] / max(1, sum(let_in)))
    waters = sea.waters(knowledge(life), breeze)
    marks = Marks()
    if twin:
        thread = points(sea.waters(knowledge(twin), breeze).shore[::3])
        thread = thread[((thread > 0) & (thread < (COLUMNS, EMPTY.imag))).all(axis=1)]
        marks.disc(thread[:, 0], thread[:, 1], 0.1, Ink.PAPER, 0.5)
    draw_coast(marks, waters, weight=4, every=3)
    # The water is brightest where it lived.
    home = sea.spread(life.mind.spent)
    home /= home.max() or 1.0
    still_heat, fast_heat = tint(number)
    picture = Picture(
        flow=waters.flow,
        solid=np.zeros(CELLS.shape, np.float32),
        light=(waters.light * (0.27 + 0.85 * home)).astype(np.float32),
        marks=marks.array(),
        still_heat=still_heat,
        fast_heat=fast_heat,
        inertia=float(np.interp(traits.refused_second, (0.2, 0.7), (1.2, 0.4))),
        swirl=float(np.interp(traits.trespass, (0.1, 0.3), (0.5, 2.5))),
        breeze=breeze,
    )
    accepted, alone = (int(each.mind.tally[ACCEPTED].sum()) for each in (life, twin or life))
    deeds = (
        f"{accepted:,} calls, left alone {alone:,}"
        if twin
        else f"{counted(accepted, 'call')} let in"
    )
    figures = {
        "steps": life.steps,
        "accepted": accepted,
        "twin_accepted": alone,
        "revenue": life.per_time("earned"),
        "twin_revenue": (twin or life).per_time("earned"),
        "overloaded": life.per_time("overloaded"),
    }
    name = character(traits, met)
    return Portrait("admission", number, name, deeds, figures | traits._asdict(), picture)
