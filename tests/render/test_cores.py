import os
import threading
from pathlib import Path

import pytest

from desirelines.render.device import Device


def test_the_software_renderers_threads_get_a_core_each_and_ours_keep_all(gl):
    cores = os.sched_getaffinity(0)
    if not Device(gl, "auto").software or len(cores) > 16:
        pytest.skip("llvmpipe has no thread for each core here")
    names = Path("/proc/self/task").glob("*/comm")
    drawing = [int(name.parent.name) for name in names if "llvmpipe" in name.read_text()]
    assert sorted(core for each in drawing for core in os.sched_getaffinity(each)) == sorted(cores)
    assert all(os.sched_getaffinity(each.native_id) == cores for each in threading.enumerate())
