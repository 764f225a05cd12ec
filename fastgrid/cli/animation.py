"""Playing a search in the terminal at a pace that a person can follow."""

import time
from collections.abc import Callable

from rich.console import Console, RenderableType
from rich.live import Live

from .keyboard import Keyboard

_FRAME_SECONDS = 1 / 20
# Each frame does a little more than the last, so the time shown grows only with the logarithm
# of the work: about 3 s for 250 times the first frame's work, and 13 s for a million times.
_ACCELERATION = 1.04
_MOST_A_FRAME = 10**8


def can_animate(console: Console) -> bool:
    return console.file.isatty() and console.is_interactive


def in_place(console: Console) -> Live:
    """Return a region that is redrawn on request, and wiped at the end."""
    return Live(console=console, auto_refresh=False, transient=True)


def play(
    console: Console,
    step: Callable[[int], bool],
    draw: Callable[[], RenderableType],
    first_budget: float = 1,
) -> None:
    """Alternate `step(budget)` and `draw()` until the search ends or a key is pressed."""
    if not can_animate(console):
        return
    budget = first_budget
    with Keyboard() as keyboard, in_place(console) as live:
        while True:
            next_frame = time.monotonic() + _FRAME_SECONDS
            if step(int(budget)):
                return
            live.update(draw(), refresh=True)
            if keyboard.wait(max(0, next_frame - time.monotonic())):
                return
            budget = min(budget * _ACCELERATION, _MOST_A_FRAME)
