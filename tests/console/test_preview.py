import numpy as np
import pytest

from desirelines.render.device import Device, Target
from desirelines.render.preview import Shrinker


@pytest.mark.parametrize("path", ["compute", "feedback"])
@pytest.mark.parametrize("ratio", [1, 2, 4])
def test_a_preview_is_the_canvas_averaged_with_its_top_row_first(gl, path, ratio):
    device = Device(gl, path)
    picture = np.random.default_rng(1).integers(0, 256, (12 * ratio, 20 * ratio, 4), np.uint8)
    canvas = Target(device, (20 * ratio, 12 * ratio), 4, "f1")
    canvas.texture.write(picture[::-1].tobytes())
    shrinker, pixels = Shrinker(device, 20), np.zeros((12, 20, 4), np.uint8)
    assert shrinker.begin(canvas) == (20, 12)
    shrinker.finish(pixels)
    means = picture.reshape(12, ratio, 20, ratio, 4).mean((1, 3))
    assert np.abs(pixels - means)[..., :3].max() < 2
