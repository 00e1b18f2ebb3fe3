"""Events to notes, once, for the synth, for films and for OSC."""

from desirelines.score.score import Score
from desirelines_sound.cues import Cue, Note

__all__ = ["Cue", "Note", "Score"]
