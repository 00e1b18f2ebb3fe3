"""Gives each of llvmpipe's threads a core.

A pass takes them so little time that Linux often wakes them all on one core, and they are done
before it has moved any. That frame then takes half as long again.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path


def spread_workers() -> None:
    """On Linux, once there is a context. Nothing is done if the threads are not as expected."""
    with suppress(OSError):  # a thread may end meanwhile
        files = Path("/proc/self/task").glob("*/comm")
        names = {int(file.parent.name): file.read_bytes() for file in files}
        drawing = sorted(thread for thread, name in names.items() if name.startswith(b"llvmpipe"))
        cores = sorted(os.sched_getaffinity(0))
        # With fewer threads than cores, copies of the program would crowd on the same few.
        if len(drawing) != len(cores):
            return
        # Those that run compute shaders have no name, and are the next to be started.
        foreign = names.keys() - {thread.native_id for thread in threading.enumerate()}
        computing = sorted(thread for thread in foreign if thread > drawing[-1])
        for pool in (drawing, computing):
            for thread, core in zip(pool, cores, strict=False):
                os.sched_setaffinity(thread, {core})
