"""The decorator of the learners' kernels."""

import logging
from functools import cache
from pathlib import Path

from desirelines_sound.compiler import Compiler

log = logging.getLogger(__name__)

_HERE = Path(__file__).parent


@cache
def _say_compiling() -> None:
    log.info("Compiling the learners for this machine. Later starts are quick.")


kernel = Compiler([*_HERE.rglob("*.py"), _HERE.parent / "maps.py"], _say_compiling).kernel
