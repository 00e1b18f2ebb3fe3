"""Tells what becomes of messages: each one with `--monitor`, and else only the gist, rarely."""

import logging
from collections import Counter

from desirelines.control.router import Outcome, Sender, nearest_address
from desirelines.control.wire import Message

log = logging.getLogger(__name__)

_QUIET_SECONDS = 60.0
_FAULTS = ("refused", "unknown", "bad", "malformed")


def describe(sender: Sender, message: Message | None, outcome: Outcome) -> str:
    """One line. A sender's text is quoted, so it cannot steer a terminal."""
    what = f"{message.address!r:.120} {list(message.arguments)!r:.200}" if message else "a packet"
    detail = outcome.detail
    if message and outcome.kind == "unknown":
        detail = f"the nearest address is {nearest_address(message.address[:100])}"
    return f"{sender.host} {what} -> {outcome.kind}: {detail!s:.300}"


class Monitor:
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._quiet_until: dict[str, float] = {}
        self.counts: Counter[str] = Counter()

    def note(self, sender: Sender, message: Message | None, outcome: Outcome, now: float) -> None:
        kind = outcome.kind
        self.counts[kind] += 1
        if self._verbose:
            print(describe(sender, message, outcome), flush=True)
        elif kind in _FAULTS and now >= self._quiet_until.get(kind, 0):
            self._quiet_until[kind] = now + _QUIET_SECONDS
            log.warning(
                "OSC: %s (%d so far; --monitor shows each)",
                describe(sender, message, outcome),
                self.counts[kind],
            )

    @property
    def dropped(self) -> int:
        return sum(self.counts[kind] for kind in _FAULTS)
