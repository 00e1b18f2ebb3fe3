"""From a learner's vectors to a flow that fills the world."""

import numpy as np
from numpy.typing import NDArray

from desirelines.picture import Floats

Reals = NDArray[np.float64]

_FASTEST = 1.4


def vectors_of(weights: Reals) -> Reals:
    """(cells, 2): up, right, down and left, weighted by (cells, 4) and summed. y runs down."""
    return weights[:, 1:3] - weights[:, 3::-3]


def typical_length(vectors: Reals, floor: float) -> float:
    """The 90th percentile of (n, 2) vectors' lengths. The floor keeps an empty mind calm."""
    lengths = np.sort(np.hypot(vectors[:, 0], vectors[:, 1]))
    return max(floor, float(lengths[int(0.9 * (len(lengths) - 1))]))


def as_flow(vectors: Reals, typical: float) -> Floats:
    """Keep each direction and take the root of its length: raw lengths leave most cells still."""
    length = np.hypot(vectors[..., :1], vectors[..., 1:]) + 1e-12
    flow: Floats = (vectors / length * np.sqrt(np.minimum(length / typical, _FASTEST))).astype("f4")
    return flow
