"""The command line. Heavy imports stay inside the commands, so that help comes at once."""

import json as jsonlib
import logging
import math
import os
import secrets
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import App, CycloptsError, Parameter, validators

from desirelines.catalogue import study_function
from desirelines.errors import UserError, nearest, start_logging
from desirelines.export.request import Request
from desirelines.files import check_destination, data_folder

if TYPE_CHECKING:
    from desirelines.settings.layers import Layers
    from desirelines.settings.sections import Settings
    from desirelines.show.takes import Take

log = logging.getLogger("desirelines")

app = App(
    name="desirelines",
    help="A small learner lives one life after another, and its memory carries a flow of light.",
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False),
)

_LATEST = 86_400


def _seconds(limit: float) -> Parameter:
    def check(_: type, value: float | None) -> None:
        if value is not None and not 0 <= value <= limit:
            raise ValueError(f"Seconds run from 0 to {limit}.")

    return Parameter(validator=check)


At = Annotated[float, _seconds(_LATEST)]
Count = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=1_000_000))]


def with_seed(settings: "Settings") -> "Settings":
    """A fresh seed, which is logged, unless the settings name one."""
    from desirelines.settings.sections import FRESH_SEED

    if settings.life.seed == FRESH_SEED:
        settings = settings.changed("life.seed", secrets.randbelow(10**9))
        log.info("Seed %d", settings.life.seed)
    return settings


@Parameter(name="*", group="Settings")
@dataclass(frozen=True)
class Options:
    config: Path | None = None
    """The settings file. Without it, settings.toml in the data folder, if there is one."""
    preset: str | None = None
    """A preset's name, such as original."""
    set: list[str] | None = None
    """section.name=value, as often as needed. `desirelines settings` lists them."""
    scene: str | None = None
    """Short for life.scene."""
    seed: str | None = None
    """Short for life.seed."""
    size: str | None = None
    """Short for screen.size, as WIDTHxHEIGHT."""
    particles: str | None = None
    """Short for particles.count."""
    allow: list[str] | None = None
    """Short for network.allow: an address or subnet that may control the piece. Repeatable."""
    data: Path | None = None
    """The folder for everything that the program stores."""

    def layers(self, *extra: tuple[str, str]) -> "Layers":
        from desirelines.settings.layers import Layers

        short = {
            "scene": "life.scene", "seed": "life.seed",
            "size": "screen.size", "particles": "particles.count",
        }  # fmt: skip
        assignments = [("--scene", "life.playlist=[]")] if self.scene else []
        assignments += [(f"--set {each}", each) for each in self.set or ()]
        for option, name in short.items():
            if (value := getattr(self, option)) is not None:
                assignments.append((f"--{option} {value}", f"{name}={value}"))
        if self.allow:
            assignments.append(("--allow", f"network.allow={','.join(self.allow)}"))
        return Layers(data_folder(self.data), self.config, self.preset, [*assignments, *extra])

    def seeded(self, *extra: tuple[str, str]) -> "Settings":
        return with_seed(self.layers(*extra).load())

    def take(self, file: Path | None) -> "Take":
        """The take in `file` with the look that these options ask for, or an untouched show's."""
        settings = self.layers().load() if file else self.seeded()
        from desirelines.export.playback import restaged, untouched
        from desirelines.export.shelf import open_take

        return (
            restaged(open_take(file, self.layers().data), settings, self.layers().look())
            if file
            else untouched(settings)
        )


_NONE = Options()
_PLAIN = Request()


@app.default
@app.command
def run(
    *,
    fullscreen: bool = False,
    headless: bool = False,
    monitor: bool = False,
    seconds: Annotated[float | None, _seconds(math.inf)] = None,
    options: Options = _NONE,
) -> None:
    """Play the piece. This is what `desirelines` alone does.

    Args:
        fullscreen: Fill the screen.
        headless: Open no window.
        monitor: Print each OSC message, and what became of it.
        seconds: Stop after this long.
    """
    extra = [("--fullscreen", "screen.fullscreen=true")] * fullscreen
    settings = options.seeded(*extra)
    from desirelines.lock import sole_use

    with sole_use(data_folder(options.data)):
        from desirelines.stage.live import Plan, play

        play(Plan(options.layers(*extra), settings, headless, monitor), seconds)


@app.command
def gallery(
    *,
    fullscreen: bool = True,
    headless: bool = False,
    monitor: bool = False,
    seconds: Annotated[float | None, _seconds(math.inf)] = None,
    options: Options = _NONE,
) -> None:
    """Play it unattended and fullscreen, under a supervisor.

    Args:
        fullscreen: It always is.
        headless: Open no window.
        monitor: Log each OSC message, and what became of it.
        seconds: Stop after this long.
    """
    from desirelines.gallery import supervisor
    from desirelines.lock import sole_use

    layers = replace(options.layers(("gallery", "screen.fullscreen=true")), forgiving=True)
    if supervisor.RESTARTS in os.environ:
        from desirelines.gallery.attendant import attend
        from desirelines.stage.live import Plan

        adapts = not any(
            each.lower().startswith("particles.count") for _, each in layers.assignments
        )
        if attend(Plan(layers, with_seed(layers.load()), headless, monitor), adapts):
            sys.exit(supervisor.QUIT)
        return
    memory = layers.load().gallery.memory
    with sole_use(layers.data):
        supervisor.keep_logs(layers.data)
        supervisor.supervise(sys.argv[1:], memory, seconds)


@app.command
def lives(*, last: Count | None = None, json: bool = False, options: Options = _NONE) -> None:
    """List the archive of finished lives, oldest first.

    Args:
        last: Only this many of the newest.
        json: Print them as JSON, with their figures.
    """
    from desirelines.archive import Archive

    found = Archive(data_folder(options.data)).lives(last or -1)
    line = "{number:>7}  {time}  {scene:<9}  {character:<26}  {deeds}"
    listed = "\n".join(line.format(**life) for life in found)
    print(jsonlib.dumps(found) if json else listed or "No life has ended yet.")


@app.command
def doctor(*, options: Options = _NONE) -> None:
    """Check graphics, screens, sound, ports, disk and settings. Exits with 1 on a problem."""
    from desirelines.gallery.doctor import examine

    fine = True
    for finding in examine(options.layers()):
        print(
            f"{'ok' if finding.fine else 'PROBLEM':<8}{finding.subject}: {finding.words}",
            flush=True,
        )
        fine &= finding.fine
    sys.exit(0 if fine else 1)


@app.command
def still(
    out: Path,
    /,
    *,
    at: At | None = None,
    take: Path | None = None,
    life: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=2**62))] = None,
    bits: Literal[8, 16] = 8,
    overwrite: bool = False,
    options: Options = _NONE,
) -> None:
    """Render one frame as a PNG. It needs no screen.

    Args:
        out: The file to write.
        at: Seconds after the first life's birth; unless given, 60, or a shorter take's end.
        take: A take to replay, in place of an untouched show.
        life: An archived life, whose portrait is printed in place of a frame.
        bits: For each channel.
        overwrite: Replace the file if it exists.
    """
    check_destination(out, (".png",), overwrite)
    if life is not None and (take or at is not None):
        raise UserError("--life prints a portrait, so it goes with neither --take nor --at.")
    if life is None:
        chosen = options.take(take)
        from desirelines.export.still import print_frame

        print_frame(out, chosen, at, bits)
    else:
        from desirelines.archive import Archive
        from desirelines.export.still import print_portrait

        layers = options.layers()
        portrait, seed, _ = Archive(layers.data).entry(life)
        print_portrait(out, portrait, layers.load().changed("life.seed", seed), bits)
    log.info("Saved %s", out)


@app.command
def record(out: Path, /, *, request: Request = _PLAIN, options: Options = _NONE) -> None:
    """Render a film with its sound, or the sound alone. It needs no screen or sound device.

    Args:
        out: An .mp4, .mov, .wav or .flac file; or for 16-bit PNGs, a folder or name.####.png.
    """
    from desirelines.export.record import record

    def takes(seed: str | None) -> "Take":
        return replace(options, seed=seed or options.seed).take(request.take)

    record(out, request, options.layers(), takes)


@app.command
def study(
    scene: Annotated[str, Parameter(name="learner")],
    /,
    *,
    runs: Count | None = None,
    json: bool = False,
    plot: Path | None = None,
    overwrite: bool = False,
    options: Options = _NONE,
) -> None:
    """Run a scene's experiment with the settings in force.

    Args:
        scene: The scene's name.
        runs: How many lives or runs.
        json: Print the results as JSON.
        plot: Also draw them, as PNG, SVG or PDF.
        overwrite: Replace the plot if it exists.
    """
    if plot:
        check_destination(plot, (".png", ".svg", ".pdf"), overwrite)
    settings = options.seeded((f"study {scene}", f"life.scene={scene}"))
    from desirelines.study.report import save_plot

    report = study_function(settings.life.scene)(settings, runs)
    if json:
        print(jsonlib.dumps({"seed": settings.life.seed} | report.data))
    else:
        _print_table(report.title, report.columns, report.rows)
    if plot:
        save_plot(report, plot)


@app.command
def bench(
    *, frames: Count = 100, at: At = 45, json: bool = False, options: Options = _NONE
) -> None:
    """Time finished frames, and each pass. It needs no screen.

    Args:
        frames: How many to time; 100 unless given.
        at: Seconds into the show at which to begin; 45 unless given.
        json: Print the results as JSON.
    """
    settings = options.seeded()
    from desirelines.bench import bench

    result = bench(settings, frames, at)
    if json:
        print(jsonlib.dumps(result))
    else:
        passes = {f"  {name} (ms)": ms for name, ms in result.pop("passes").items()}
        _print_table("Frames", ("Measure", "Result"), (result | passes).items())


@app.command
def settings(*, json: bool = False, options: Options = _NONE) -> None:
    """Print the settings in force, as a commented settings file.

    Args:
        json: Print them as JSON instead.
    """
    from desirelines.settings.describe import as_toml

    chosen = options.layers().load()
    print(chosen.model_dump_json(indent=2) if json else as_toml(chosen).rstrip())


@app.command
def takes(take: Path | None = None, /, *, options: Options = _NONE) -> None:
    """List the takes of past shows, or the moments of one, for `record` and `still`.

    Args:
        take: A take's file, the beginning of its name, or last.
    """
    from desirelines.export.shelf import listing

    print("\n".join(listing(take, data_folder(options.data))))


@app.command
def patches(folder: Path, /) -> None:
    """Copy out the Pure Data and SuperCollider patches, and the TouchOSC layout.

    Args:
        folder: Where to put them. It is made if need be.
    """
    from desirelines.export.patches import copy_patches

    print(*copy_patches(folder), sep="\n")


def _print_table(title: str, columns: Any, rows: Any) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*columns, title=title, box=box.SIMPLE_HEAD, title_justify="left")
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False).print(table)


def main() -> None:
    start_logging()
    try:
        if sys.argv[1:] and not sys.argv[1].startswith("-") and sys.argv[1] not in app:
            commands = [name for name in app if not name.startswith("-")]
            raise UserError(
                f"There is no command {sys.argv[1]!r}. "
                f"The nearest is {nearest(sys.argv[1], commands)}."
            )
        app(exit_on_error=False, print_error=False)
    except (UserError, CycloptsError) as error:
        print(f"desirelines: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
