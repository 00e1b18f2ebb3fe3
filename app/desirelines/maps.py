"""Maps: text files of `#` wall, `.` floor, `S` start and `G` goal, with the border implied."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from desirelines.errors import UserError, nearest
from desirelines.files import CONFIG, named_files, read_text

Cell = tuple[int, int]
"""Column and row, from the top left."""

MOVES: tuple[Cell, ...] = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""The four actions, in order: up, right, down, left."""

SIDE_LIMIT = 64


@dataclass(frozen=True)
class Map:
    """A map's content travels with its name, so a life never goes back to the disk."""

    source: str
    columns: int
    rows: int
    walls: frozenset[Cell]
    starts: tuple[Cell, ...]
    goal: Cell

    def __str__(self) -> str:
        return self.source

    def text(self) -> str:
        signs = dict.fromkeys(self.walls, "#") | dict.fromkeys(self.starts, "S") | {self.goal: "G"}
        rows = ([signs.get((x, y), ".") for x in range(self.columns)] for y in range(self.rows))
        return "\n".join(map("".join, rows))

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def distances(self, origin: Cell, limit: int = SIDE_LIMIT**2) -> dict[Cell, int]:
        """The fewest moves from `origin` to each cell within `limit` moves, nearest first."""
        found = {origin: 0}
        queue = deque([origin])
        while queue and found[queue[0]] < limit:
            here = queue.popleft()
            for dx, dy in MOVES:
                there = (here[0] + dx, here[1] + dy)
                if self.holds(there) and there not in self.walls and there not in found:
                    found[there] = found[here] + 1
                    queue.append(there)
        return found

    def stranded(self) -> list[Cell]:
        """The starts from which the goal cannot be reached."""
        reached = self.distances(self.goal)
        return [start for start in self.starts if start not in reached]


def load_map(name: str, folder: Path) -> Map:
    """A built-in map by name, or else a file, whose path may be relative to `folder`."""
    built_in = named_files(CONFIG / "maps", ".txt")
    if name.lower() in built_in:
        return parse_map(read_text(built_in[name.lower()]), name.lower())
    path = (folder / Path(name).expanduser()).absolute()
    if not path.is_file():
        raise UserError(
            f"there is no file {path} and no built-in map {name!r}. The nearest is "
            f"{nearest(name, built_in)!r}; the built-in maps are {', '.join(built_in)}."
        )
    return parse_map(read_text(path), str(path))


def parse_map(text: str, source: str) -> Map:
    """Blank lines, spaces and letter case do not count."""
    lines = [
        (number, row)
        for number, line in enumerate(text.splitlines(), 1)
        if (row := "".join(line.split()))
    ]
    if not lines:
        raise UserError(f"{source}: the map is empty.")
    columns = len(lines[0][1])
    if columns > SIDE_LIMIT or len(lines) > SIDE_LIMIT:
        raise UserError(
            f"{source}: the map is {columns} × {len(lines)}; "
            f"the limit is {SIDE_LIMIT} × {SIDE_LIMIT}."
        )

    def place(cell: Cell) -> str:
        return f"{source}, line {lines[cell[1]][0]}, column {cell[0] + 1}"

    cells: dict[str, list[Cell]] = {sign: [] for sign in "#.SG"}
    for y, (number, row) in enumerate(lines):
        for x, sign in enumerate(row):
            if sign.upper() not in cells:
                raise UserError(
                    f"{place((x, y))}: {sign!r} has no meaning in a map. "
                    "Use # for a wall, . for floor, S for the start and G for the goal."
                )
            cells[sign.upper()].append((x, y))
        if len(row) != columns:
            raise UserError(
                f"{source}, line {number}: this row has {len(row)} cells, "
                f"but the first has {columns}. All rows must be equally long."
            )
    for sign, role in (("S", "start"), ("G", "goal")):
        if not cells[sign]:
            raise UserError(f"{source}: the map has no {role}. Mark a cell with {sign}.")
    if len(cells["G"]) > 1:
        raise UserError(f"{place(cells['G'][1])}: a second goal. A map has exactly one G.")
    maze = Map(source, columns, len(lines), frozenset(cells["#"]), tuple(cells["S"]), cells["G"][0])
    if stranded := maze.stranded():
        raise UserError(
            f"{place(stranded[0])}: the goal is unreachable from this start. Open a wall."
        )
    return maze
