"""One frame as a PNG."""

from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from desirelines.files import write_whole
from desirelines.picture import Frame
from desirelines.render.renderer import Renderer, run_up_times
from desirelines.scenes.contract import TICK
from desirelines.show.show import Show

_RATE = 60


def frame_at(show: Show, seconds: float) -> Frame:
    """Tick the show on to `seconds`. Before its present, its picture stands and only flows."""
    while show.ticks < round(seconds / TICK):
        show.tick()
    return show.frame(seconds - show.ticks * TICK)


def develop(show: Show, renderer: Renderer, seconds: float) -> NDArray[np.uint8]:
    """The pixels at `seconds` after the show's opening."""
    for time, trails in run_up_times(seconds, show.settings, _RATE):
        (renderer.draw if trails else renderer.skip)(frame_at(show, time), show.settings)
    renderer.draw(frame_at(show, seconds), show.settings)
    return renderer.pixels()


def save_png(pixels: NDArray[np.uint8], path: Path) -> None:
    encoded = BytesIO()
    Image.fromarray(pixels).save(encoded, "PNG", compress_level=2)
    write_whole(path, encoded.getvalue())
