"""From OSC messages to commands, by the declarations of settings and commands."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from desirelines import commands
from desirelines.catalogue import SCENES
from desirelines.commands import ADDRESSED, HANDS, Argument, Command
from desirelines.control import mappings
from desirelines.control.access import Role, role
from desirelines.control.fitting import FITTED
from desirelines.control.touches import Touches
from desirelines.control.tuio import PROFILES, Tuio
from desirelines.control.wire import Message, number
from desirelines.errors import UserError, nearest
from desirelines.geometry import onto_square
from desirelines.settings.faders import Fader, faders
from desirelines.settings.network import Mapping
from desirelines.settings.sections import Settings, declarations

VISITORS_HANDS = 8
"""For one address, by all protocols together."""
SCREEN = {"/" + name.replace(".", "/"): name for name in (*FITTED, "screen.test_card")}
"""The only settings without a fader that the network can reach, and only from a console's page."""

_PAGE_SILENCE = 3.0
"""Seconds. A page repeats its fingers' places, so silence means that it has lost the network."""
_HELD = 0.1
"""Seconds. The same command again within this is a button that is being held."""
_MOST_HELD = 4096
_AXES = {
    f"/hand/{hand}{axis}": (hand, axis[1:])
    for hand in range(HANDS)
    for axis in ("", "/x", "/y", "/z")
}
_ARGUMENTS = {address: commands.arguments(kind) for address, kind in ADDRESSED.items()}


class Sender(NamedTuple):
    host: str
    port: int


class Get(NamedTuple):
    """A request for a value."""

    address: str


class Outcome(NamedTuple):
    """What became of a message: done, hand, ignored, refused, unknown or bad, and the details."""

    kind: str
    detail: Any = ""


@lru_cache(maxsize=256)
def nearest_address(address: str) -> str:
    norms = ("/norm" + each for each in faders())
    return nearest(address, [*faders(), *norms, *ADDRESSED, "/get", "/point", *list(_AXES)[:4]])


class Router:
    def __init__(
        self,
        settings: Settings,
        act: Callable[[Command | Get, Sender], None],
        touches: Touches,
        expected: Callable[[], Settings],
    ) -> None:
        """`expected` gives the settings as they will be when all commands have arrived."""
        self._expected = expected
        self._act = act
        self._touches = touches
        touches.share = self._share
        self._tuio = Tuio(touches)
        self._pressed: dict[Any, float] = {}
        self._maps: dict[str, list[Mapping]] = {}
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        """Call it when a setting of the venue has changed."""
        self._network = settings.network
        self._touches.calibration = onto_square(settings.hands.corners)
        self._maps = {}
        for mapping in settings.osc.map:
            self._maps.setdefault(mapping.address, []).append(mapping)

    def role(self, sender: Sender) -> Role:
        return role(sender.host, self._network.allow, self._network.visitors)

    def _share(self, host: str) -> int:
        return HANDS if self.role(Sender(host, 0)) is Role.OPERATOR else VISITORS_HANDS

    def hear(self, message: Message, sender: Sender, now: float, page: bool = False) -> Outcome:
        """`page` says that the sender is one of the console's own."""
        allowed = self.role(sender)
        if allowed is Role.STRANGER:
            return Outcome("refused", "the sender is not in network.allow")
        try:
            if page:
                return self._route_page(message, sender, allowed, now)
            if message.address not in self._maps:
                return self._route(message, sender, allowed, now)
            outcome = Outcome("ignored", "a release")
            for mapping in self._maps[message.address]:
                if mapped := mappings.forward(mapping, message.arguments):
                    outcome = self._route(mapped, sender, allowed, now)
            return outcome
        except IndexError:
            return Outcome("bad", "too few arguments")
        except (ValueError, UserError) as error:
            return Outcome("bad", error)

    def _route_page(self, message: Message, sender: Sender, allowed: Role, now: float) -> Outcome:
        """A page sees the world as it is, so it needs neither mappings nor calibration."""
        address, values = message
        command: Command
        if address in _AXES:
            return self._hand(message, sender, now, page=True)
        if allowed is Role.OPERATOR and address in SCREEN:
            command = self._fit(SCREEN[address], values)
        elif allowed is Role.OPERATOR and address == "/save":
            live = tuple(dict.fromkeys(fader.name for fader in faders().values()))
            command = commands.SaveSettings(FITTED if values[0] == "screen" else live)
        else:
            return self._route(message, sender, allowed, now)
        self._act(command, sender)
        return Outcome("done", command)

    def _fit(self, name: str, values: tuple[Any, ...]) -> commands.Set:
        declared = declarations()[name]
        try:
            value = values[0]
            if declared.form:
                numbers = [round(min(2.0, max(-1.0, number(each))), 4) for each in values]
                value = list(zip(numbers[::2], numbers[1::2], strict=True))
            return commands.Set(name, self._expected().changed(name, value).value(name))
        except ValueError:
            raise ValueError(f"{name} must be {declared.allowed}") from None

    def _route(self, message: Message, sender: Sender, allowed: Role, now: float) -> Outcome:
        address, values = message
        if address in _AXES or address == "/point":
            return self._hand(message, sender, now)
        if address in PROFILES:
            return Outcome("hand", self._tuio.hear(sender, address, values, now))
        if allowed is not Role.OPERATOR:
            return Outcome("refused", "a visitor may only move hands")

        command: Command | Get | None
        plain = address.removeprefix("/norm")
        if fader := faders().get(plain):
            command = self._set([fader], values, plain != address)
        elif f"{plain}/0" in faders():
            name = faders()[f"{plain}/0"].name
            each = [fader for fader in faders().values() if fader.name == name]
            command = self._set(each, values, plain != address)
        elif address in ADDRESSED:
            command = self._command(message, sender, now)
        elif address == "/get":
            command = Get(str(values[0]))
        elif address.endswith("/z") and (address[:-2] in self._maps or self._is_ours(plain[:-2])):
            return Outcome("ignored", "a controller's touch signal")
        elif address[1:].replace("/", ".") in declarations():
            return Outcome("refused", "that setting cannot be changed live")
        else:
            return Outcome("unknown")
        if command is None:
            return Outcome("ignored", "a release, or a button that is held")
        self._act(command, sender)
        return Outcome("done", command)

    @staticmethod
    def _is_ours(address: str) -> bool:
        return address in faders() or address in ADDRESSED

    def _hand(self, message: Message, sender: Sender, now: float, page: bool = False) -> Outcome:
        address, values = message
        parts: dict[str, Any]
        if address == "/point":
            hand, parts = number(values[0]), {"x": number(values[1]), "y": 1 - number(values[2])}
        else:
            hand, axis = _AXES[address]
            if axis == "z":
                parts = {"pressed": number(values[0]) > 0}
            else:
                parts = {name: number(values[index]) for index, name in enumerate(axis or "xy")}
        key = sender.host, address == "/point", hand, sender.port if page else None
        manner: dict[str, Any] = {"calibrated": False, "patience": _PAGE_SILENCE} if page else {}
        if self._touches.report(key, now, **parts, **manner):
            return Outcome("hand", parts)
        return Outcome("ignored", f"all {HANDS} hands, or a visitor's {VISITORS_HANDS}, are taken")

    def _set(self, parts: list[Fader], values: tuple[Any, ...], norm: bool) -> commands.Set:
        name = parts[0].name
        value: Any = None if parts[0].part is None else self._expected().value(name)
        for index, fader in enumerate(parts):
            if norm:
                given = fader.from_norm(number(values[index]))
            elif fader.declared.choices:
                given = _choice(values[index], fader.declared.choices)
            else:
                given = number(values[index])
            # OSC's floats have seven digits. The rest is noise, which would end up in presets.
            part = fader.value(float(f"{given:.7g}") if fader.type is float else given)
            at = fader.part
            value = part if at is None else (*value[:at], part, *value[at + 1 :])
        return commands.Set(name, value)

    def _command(self, message: Message, sender: Sender, now: float) -> Command | None:
        address, values = message
        declared = _ARGUMENTS[address]
        given = [
            _argument(argument, values[index])
            for index, argument in enumerate(declared)
            if index < len(values) or not argument.optional
        ]
        if address == "/scene":
            index = round(_choice(given[0], SCENES))
            if not 0 <= index < len(SCENES):
                raise ValueError(f"the scenes are numbered 0 to {len(SCENES) - 1}")
            given = [SCENES[index]]
        command: Command = ADDRESSED[address](*given)
        if any(argument.type is bool for argument in declared):
            return command  # a state, which does no harm when repeated
        released = not declared and values and values[0] is not None and number(values[0]) <= 0
        key = sender.host, command
        last = self._pressed.pop(key, None)
        if released:
            return None
        self._pressed[key] = now
        if len(self._pressed) > _MOST_HELD:
            del self._pressed[next(iter(self._pressed))]
        return command if last is None or now - last > _HELD else None


def _choice(value: Any, choices: tuple[str, ...]) -> float:
    """The index of a choice that is given by name or by index."""
    if isinstance(value, str) and value.strip().lower() in choices:
        return choices.index(value.strip().lower())
    try:
        return number(value)
    except ValueError:
        hint = nearest(str(value), choices)
        raise ValueError(f"{value!r:.40} is no choice; the nearest is {hint}") from None


def _argument(argument: Argument, value: Any) -> Any:
    if argument.type is str:
        return value if isinstance(value, str) else f"{number(value):g}"
    given = number(value)
    if argument.type is bool:
        return given >= 0.5
    assert argument.low is not None and argument.high is not None
    if argument.type is int:
        if not argument.low <= round(given) <= argument.high:
            raise ValueError(f"{argument.name} runs from {argument.low} to {argument.high}")
        return round(given)
    return float(min(argument.high, max(argument.low, given)))
