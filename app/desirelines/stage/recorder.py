"""Live recording."""

import logging
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, data: Path) -> None:
        self.recording = False
        self.status = "off"

    def start(self, show: Any, renderer: Any) -> None:
        log.warning("Live recording is not built yet.")

    def stop(self) -> None: ...
    def frame(self, renderer: Any, now: float, cues: Any, settings: Any) -> None: ...
    def close(self) -> None: ...
