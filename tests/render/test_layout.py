from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desirelines.render.layout import layout_for


def test_at_1080p_the_world_takes_the_left_1620_pixels():
    assert layout_for((1920, 1080), True).world == pytest.approx((0, 0, 1620, 1080))


@given(st.integers(16, 8192), st.integers(16, 8192))
def test_on_any_screen_everything_fits_with_square_cells_and_room_for_captions(width, height):
    layout = layout_for((width, height), True)
    assert len(layout.places) == 5
    for rect in (layout.world, *layout.places):
        assert rect.width / rect.height == pytest.approx(1.5)
    captioned = [r._replace(height=r.height + 2.2 * layout.type_size) for r in layout.places]
    slack = 1e-6
    for rect in (layout.world, *captioned):
        assert -slack <= rect.x <= width - rect.width + slack
        assert -slack <= rect.y <= height - rect.height + slack
    for a, b in combinations((layout.world, *captioned), 2):
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) <= slack
