"""The pitches that may sound."""

from typing import NamedTuple

from desirelines.settings.sound import MODES, ROOTS, Sound

_LOWEST_ROOT = 45


class Key(NamedTuple):
    root: int
    """A MIDI pitch, from the A below the middle of the bass staff to the A flat above it."""
    mode: tuple[int, ...]

    @classmethod
    def of(cls, sound: Sound) -> "Key":
        above = (ROOTS.index(sound.root) - _LOWEST_ROOT) % 12
        return cls(_LOWEST_ROOT + above, MODES[sound.mode])

    def pitch(self, semitones: float, degrees: int = 0) -> float:
        """The mode's note nearest `semitones` above the root, moved on by `degrees` of the mode."""
        octave, within = divmod(semitones, 12)
        gaps = [abs(note - within) for note in (*self.mode, 12)]
        more, degree = divmod(gaps.index(min(gaps)) + degrees, len(self.mode))
        return float(self.root + 12 * (octave + more) + self.mode[degree])
