"""How kernels are compiled, and the block that they all work on."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

BLOCK = 400
"""Frames. The synth always works in these, so its output cannot depend on how it is pulled."""

Samples = NDArray[np.float32]
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "arcp", "nsz", "nnan"}}


def kernel(signature: Any) -> Callable[[F], F]:
    """Compile at import, so that nothing compiles while sound plays.

    A kernel calls none in another file, because numba's cache would not notice an edit there.
    """

    def build(function: F) -> F:
        try:
            return cast(F, numba.njit(signature, cache=True, **_OPTIONS)(function))
        except Exception:
            # A truncated or unwritable cache fails in many ways. A real fault fails again here.
            return cast(F, numba.njit(signature, **_OPTIONS)(function))

    return build
