"""A line on the terminal that says how long work is going, and is wiped when it ends."""

import os
import sys
import threading
import time
from typing import Final, Self

_QUIET_SECONDS: Final = 0.5  # quicker work shows nothing
_SECONDS_BETWEEN: Final = 0.1


class Progress:
    """Set `stage` as the work goes on. The searches release the GIL, so the clock keeps running."""

    def __init__(self, stage: str) -> None:
        self.stage = stage
        self._is_over = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        began, width = time.monotonic(), 0
        while not self._is_over.wait(_SECONDS_BETWEEN if width else _QUIET_SECONDS):
            line = f"{time.monotonic() - began:.1f} s, {self.stage}"
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
