"""The frame loop's side of the desk: it opens the ports, and trades one message a frame."""

import logging
import socket
import time

from desirelines.child import Child
from desirelines.commands import HANDS, Command, LiftHand, SaveSettings
from desirelines.control import access, desk
from desirelines.control.board import State
from desirelines.control.inbox import Inbox
from desirelines.control.signals import Signals
from desirelines.control.wire import Message
from desirelines.errors import UserError
from desirelines.scenes.contract import Event
from desirelines.settings.layers import Layers
from desirelines.settings.sections import Settings
from desirelines.show.show import Show
from desirelines_sound.cues import Cue, Note

log = logging.getLogger(__name__)

_RESTART_SECONDS = 1.0


def _ports(settings: Settings) -> tuple[object, ...]:
    return settings.osc.port, settings.tuio.port, access.hosts(settings.network)


class Remote:
    def __init__(self, layers: Layers, settings: Settings, monitor: bool) -> None:
        """Raises UserError if a port is taken."""
        self._layers = layers
        self._monitor = monitor
        self._loaded = layers.load()
        self._told = settings
        self._signals = Signals()
        self._said: list[tuple[Message, float | None]] = []
        self._orders: list[SaveSettings] = []
        self._sockets = self._listen(settings)
        self._start()
        self._orphaned = False

    def _listen(self, settings: Settings) -> list[socket.socket]:
        osc, tuio, network = settings.osc.port, settings.tuio.port, settings.network
        sockets = access.listen(osc, "osc.port", network)
        try:
            # Every port understands both, so one may serve for the two.
            sockets += access.listen(tuio if tuio != osc else 0, "tuio.port", network)
        except UserError:
            for end in sockets:
                end.close()
            raise
        self._listening = settings
        for protocol, port in (("OSC", osc), ("TUIO", tuio)):
            if port:
                log.info(
                    "Listening for %s on %s, UDP port %d.", protocol, access.hosts(network)[0], port
                )
        if sockets:
            log.info(
                "Control is open to %s%s. To let a tablet in, add --allow ITS-ADDRESS, "
                "or a subnet such as --allow 192.168.1.0/24.",
                ", ".join(["this machine", *network.allow]),
                ", and anyone may move hands" * network.visitors,
            )
        return sockets

    def _start(self) -> None:
        self._batch = 0
        self._orphaned = True
        self._started = time.monotonic()
        self._child = Child(
            desk.work, self._sockets, self._layers, self._loaded, self._told, self._monitor
        )

    def commands(self) -> list[Command]:
        """Those that have come since the last frame."""
        if not self._child.link.open and time.monotonic() > self._started + _RESTART_SECONDS:
            log.warning("The network process has ended, and is started again.")
            self._child.close(patience=0)
            self._start()
        if self._orphaned:  # a new desk knows nothing of the last one's hands
            self._orphaned = False
            return [LiftHand(hand) for hand in range(HANDS)]
        batches = self._child.link.receive()
        if batches:
            self._batch = batches[-1].number
        return Inbox(command for batch in batches for command in batch.commands).take()

    def tick(self, show: Show, events: list[Event]) -> None:
        if show.settings.osc.send:
            self._said += [(message, None) for message in self._signals.tick(show, events)]

    def notes(self, cues: list[Cue], epoch: float) -> None:
        """`epoch` is the show's time 0 by the calendar clock, for time tags."""
        osc = self._told.osc
        if osc.send:
            offset = epoch + osc.latency
            self._said += [
                (
                    Message("/note", (cue.voice, *map(float, cue[2:7]))),
                    cue.time + offset if osc.latency else None,
                )
                for cue in cues
                if isinstance(cue, Note)
            ]

    def order(self, command: SaveSettings) -> None:
        self._orders.append(command)

    def report(self, show: Show, frame: int) -> None:
        told = show.dials.told
        changed = told.differences(self._told)
        state = State(
            show.scene_name, frame, show.scene.steps, show.scene.number, len(show.hands),
            show.frozen, show.blackout, show.held,
        )  # fmt: skip
        if self._child.link.send(
            desk.Report(self._batch, state, changed, self._said, self._orders)
        ):
            before, self._told = self._told, told
            if changed and _ports(told) != _ports(before):
                self._move_ports(told)
        self._said, self._orders = [], []

    def _move_ports(self, settings: Settings) -> None:
        self.close(patience=0)
        self._sockets = []
        for attempt in (settings, self._listening):
            try:
                self._sockets = self._listen(attempt)
                break
            except UserError as error:
                log.warning("%s", error)
        self._start()

    def close(self, patience: float = 1.0) -> None:
        self._child.close(patience)
        for end in self._sockets:
            end.close()
