"""What the piece says over OSC, from the show's ticks. It knows no socket."""

from collections import defaultdict

from desirelines.control.wire import Message
from desirelines.learners.maze import Maze
from desirelines.scenes.contract import TICK, TICKS_PER_SECOND, Event
from desirelines.scenes.dyna.scene import DynaScene
from desirelines.show.show import Show

MOST_PER_SECOND = 100
"""Of each `/event/KIND`."""
MOST_AGENTS_PER_SECOND = 500
_BURST_SECONDS = 0.2
_MIND_TICKS = TICKS_PER_SECOND // 30
_AGENT_CODES = {"step": 0, "start": 1, "bump": 2}


class Signals:
    def __init__(self) -> None:
        self._busy_until: dict[str, float] = defaultdict(float)
        self._blackout = False

    def tick(self, show: Show, events: list[Event]) -> list[Message]:
        """Call it after each of the show's ticks."""
        columns, rows = show.scene.grid
        now = show.ticks * TICK
        is_dyna = isinstance(show.scene, DynaScene)
        said = []
        for kind, x, y, amount in events:
            if self._has_room(kind, now, MOST_PER_SECOND):
                said.append(Message(f"/event/{kind}", (x / columns, y / rows, float(amount))))
            code = _AGENT_CODES.get(kind) if is_dyna else None
            # Arrivals have room of their own, so that steps cannot crowd them out.
            if code is not None and self._has_room(f"/{code == 1}", now, MOST_AGENTS_PER_SECOND):
                said.append(Message("/agent", (int(x), rows - 1 - int(y), code)))
        if show.ticks % _MIND_TICKS == 0:
            mind = show.scene.mood()._asdict() | {"age": show.scene.age}
            said += [Message(f"/mind/{name}", (float(value),)) for name, value in mind.items()]
        if show.blackout != self._blackout:
            self._blackout = show.blackout
            said.append(Message("/blackout", (show.blackout,)))
        if isinstance(show.scene, DynaScene):
            said += _cells(show.scene, show.ticks % TICKS_PER_SECOND)
        return said

    def _has_room(self, kind: str, now: float, per_second: float) -> bool:
        busy_until = max(now, self._busy_until[kind])
        if busy_until - now > _BURST_SECONDS:
            return False
        self._busy_until[kind] = busy_until + 1 / per_second
        return True


def _cells(scene: DynaScene, tick: int) -> list[Message]:
    """This tick's share of the cells, so that each comes once a second and never in a burst."""
    maze = scene.life.maze
    first, end = (len(maze.solid) * each // TICKS_PER_SECOND for each in (tick, tick + 1))
    if first == end:
        return []
    heights = scene.traces.heights().ravel()
    said = []
    for cell in range(first, end):
        column, row = maze.place(cell)
        facts = (column, maze.rows - 1 - row, _kind(maze, cell), float(heights[cell]))
        said.append(Message("/cell", (*facts, *scene.life.mind.q[cell].tolist())))
    return said


def _kind(maze: Maze, cell: int) -> int:
    return 3 if cell == maze.goal else 2 if cell in maze.starts else int(maze.solid[cell])
