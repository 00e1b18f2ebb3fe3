"""What the keys do, and the help that says so."""

from enum import Enum
from typing import NamedTuple

from desirelines.commands import Command, Freeze, NextLife, Set, Snapshot
from desirelines.settings.sections import declarations
from desirelines.show.show import Show


class Key(NamedTuple):
    name: str
    help: str


class Action(Enum):
    FULLSCREEN = Key("f", "fullscreen")
    PAUSE = Key("space", "pause")
    NEXT_LIFE = Key("n", "next life")
    SCENE = Key("tab", "next scene")
    VIEW = Key("v", "view: flow, field, values")
    PALETTE = Key("c", "colours")
    SNAPSHOT = Key("s", "save a snapshot")
    HELP = Key("h", "this help")
    BACK = Key("escape", "close the help, or leave fullscreen")
    QUIT = Key("q", "quit")


ACTIONS = {action.value.name: action for action in Action}

HELP = (
    ("hold still", "grow a wall"),
    ("sweep", "teach a direction"),
    ("tap", "leave a treat"),
    ("double-tap or right-click", "leave a shock"),
    ("", ""),
    *((name.capitalize(), action.value.help) for name, action in ACTIONS.items()),
)


def command_for(action: Action, show: Show) -> Command | None:
    """None for the keys that concern the window and not the show."""
    match action:
        case Action.PAUSE:
            return Freeze(not show.frozen)
        case Action.NEXT_LIFE:
            return NextLife()
        case Action.SNAPSHOT:
            return Snapshot()
        case Action.SCENE:
            return _next_choice("life.scene", show.coming_scene if show.dying else show.scene_name)
        case Action.VIEW:
            return _next_choice("look.view", show.settings.look.view)
        case Action.PALETTE:
            return _next_choice("look.palette", show.settings.look.palette)
    return None


def _next_choice(name: str, present: str) -> Set:
    choices = declarations()[name].choices
    return Set(name, choices[(choices.index(present) + 1) % len(choices)])
