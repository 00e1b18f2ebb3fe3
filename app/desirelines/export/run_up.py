"""Brings a renderer to the state that it would have after all the frames before some frame.

A renderer keeps only particles and trails. After one life of the first and one of the second,
nothing is left of where it began, so any range of a film can be rendered by itself.
"""

from collections.abc import Callable

from desirelines.commands import Freeze, Set
from desirelines.export.playback import Playback
from desirelines.render.particles import LONGEST_LIFE
from desirelines.render.renderer import Renderer
from desirelines.show.takes import Take

SEAMLESS = 12.0
"""After this many times `look.trail`, even the brightest trail is under one unit of its sums."""
CLOSE_ENOUGH = 6.0
"""For a picture that has no neighbour to match."""


def run_up(
    playback: Playback, renderer: Renderer, end: float, rate: float, lags: float = SEAMLESS,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:  # fmt: skip
    """Pass through the frames, 1 / `rate` apart, that come before one at `end` seconds."""
    take = playback.take
    trail = lags * max([take.opening.settings.look.trail, *_trails(take)])
    moving, drawing = _frames_back(take, end, rate, (LONGEST_LIFE + trail, trail))
    for back in range(moving, 0, -1):
        frame = playback.frame_at(end - back / rate)
        (renderer.draw if back <= drawing else renderer.skip)(frame, playback.show.settings)
        progress(moving - back + 1, moving)


def _trails(take: Take) -> list[float]:
    arrived = (each for at_tick in take.commands.values() for each in at_tick)
    return [each.value for each in arrived if isinstance(each, Set) and each.name == "look.trail"]


def _frames_back(take: Take, end: float, rate: float, flows: tuple[float, ...]) -> list[int]:
    """How many frames before `end` it takes for the particles to flow for each of `flows`."""
    if not any(isinstance(each, Freeze) for at_tick in take.commands.values() for each in at_tick):
        return [int(flow * rate) + 2 for flow in flows]
    # They do not flow in a freeze, and only a dry run can tell how long those were.
    dry = Playback(take, quiet=True)
    flowed = []
    for back in range(int((end + max(flows)) * rate) + 3, -1, -1):
        dry.advance_to(end - back / rate)
        flowed.append(dry.show.flow_time + min(0.0, end - back / rate))
    flowed.reverse()
    return [next(n for n, at in enumerate(flowed) if flowed[0] - at > flow) + 2 for flow in flows]
