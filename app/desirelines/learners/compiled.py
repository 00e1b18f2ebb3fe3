"""numba, with a cache that can neither stop the piece nor go stale."""

import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

log = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile at the first call, once per installation."""
    compiled = numba.njit(error_model="numpy")(function)
    with suppress(RuntimeError):  # there is nowhere to write one
        if not numba.config.DISABLE_JIT:
            compiled._cache = _Cache(function)
    return cast(F, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # numba looks only at a kernel's own file, and not at those of the kernels that it calls.
        self._cache_file._source_stamp = _stamp()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba's own method first loads its whole compiler and SciPy, which takes as long as
            # all the rest of a start. Machine code from the cache needs only the runtime.
            rtsys.initialize(context)
            found = self._load_overload(signature, context)
        except Exception:  # a file that a power cut has cut short fails in many ways
            found = None
            with suppress(OSError):
                self.flush()
        if found is None:
            _say_compiling()
        return found

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a broken index that could not be replaced
            super().save_overload(signature, compiled)


@cache
def _stamp() -> int:
    here = Path(__file__).parent
    sources = [*sorted(here.rglob("*.py")), here.parent / "maps.py"]
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))


@cache
def _say_compiling() -> None:
    log.info("Compiling the learners for this machine. Later starts are quick.")
