"""How the program speaks to its user: mistakes that can be put right, and the log."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Shown as one plain message, with exit status 2."""


def start_logging() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("desirelines").setLevel(logging.INFO)


def nearest(word: str, valid: Iterable[str]) -> str:
    """The valid name most like `word`."""
    return get_close_matches(word[:100].lower(), list(valid), n=1, cutoff=0)[0]
