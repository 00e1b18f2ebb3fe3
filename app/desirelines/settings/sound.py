"""The `[sound]` section."""

from desirelines.settings.declare import Section, setting


class Sound(Section):
    """What the piece sounds like, and where."""

    owner = "look"
    enabled: bool = setting(True, "Play through the built-in synth.", owner="venue")
