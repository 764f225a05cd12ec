"""Playing a search in the terminal at a pace that a person can follow."""

import time
from collections.abc import Callable

from rich.console import Console, RenderableType
from rich.live import Live

from .keyboard import Keyboard

SKIP_HELP = "any key skips"

_FRAME_SECONDS = 1 / 20
# After a steady start the pace doubles each second, so the time shown grows only with the
# logarithm of the work: a million times the first second's work is over in 23 s.
_STEADY_SECONDS = 3
_MOST_DOUBLINGS = 30


def can_animate(console: Console) -> bool:
    return console.file.isatty() and console.is_interactive


def in_place(console: Console) -> Live:
    """Return a region that is redrawn on request, and wiped at the end."""
    return Live(console=console, auto_refresh=False, transient=True)


def play(
    console: Console,
    step: Callable[[int], bool],
    draw: Callable[[], RenderableType],
    work_a_second: float,
) -> list[str]:
    """Alternate `step(budget)` and `draw()` to the end, or until keys are pressed: return those."""
    if not can_animate(console):
        return []
    with Keyboard() as keyboard, in_place(console) as live:
        began, done = time.monotonic(), 0
        while True:
            seconds = time.monotonic() - began
            speedup = 2 ** min(seconds - _STEADY_SECONDS, _MOST_DOUBLINGS)
            due = int(work_a_second * (seconds + speedup))
            if step(due - done):
                return []
            done = due
            live.update(draw(), refresh=True)
            next_frame = began + seconds + _FRAME_SECONDS
            if keys := keyboard.wait(max(0, next_frame - time.monotonic())):
                return keys
