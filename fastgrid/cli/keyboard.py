"""Single key presses, without echo and without waiting for Enter."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Self

if sys.platform == "win32":
    import msvcrt
else:
    import select
    import termios
    import tty

# An escape sequence, a Windows console's two-character key, or a plain character.
_KEY = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]|[\x00\xe0].|.", re.DOTALL)
_SPELLINGS = {
    "right": ("\x1b[C", "\x1bOC", "\xe0M"),
    "left": ("\x1b[D", "\x1bOD", "\xe0K"),
    "up": ("\x1b[A", "\x1bOA", "\xe0H"),
    "down": ("\x1b[B", "\x1bOB", "\xe0P"),
    "home": ("\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~", "\xe0G"),
    "end": ("\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~", "\xe0O"),
    "enter": ("\r", "\n"),
    "escape": ("\x1b",),
    "ctrl-d": ("\x04",),
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}


class Keyboard:
    """A context in which keys can be read. Leaving it restores the terminal; Ctrl-C still works."""

    def __init__(self) -> None:
        self.is_present = sys.stdin is not None and sys.stdin.isatty()
        self._restore = ExitStack()

    def __enter__(self) -> Self:
        if sys.platform != "win32" and self.is_present:
            settings = termios.tcgetattr(sys.stdin)
            self._restore.callback(termios.tcsetattr, sys.stdin, termios.TCSANOW, settings)
            tty.setcbreak(sys.stdin, termios.TCSANOW)
        return self

    def __exit__(self, *_: object) -> None:
        self._restore.close()

    def wait(self, seconds: float) -> list[str]:
        """Return the keys pressed within `seconds`, by name or as lower-case characters."""
        if not self.is_present:
            time.sleep(seconds)
            return []
        typed = _KEY.findall(_read_typed(seconds))
        return [_NAMES.get(key, key.lower()) for key in typed]

    def keys(self) -> Iterator[str]:
        while True:
            yield from self.wait(0.05)


if sys.platform == "win32":

    def _read_typed(seconds: float) -> str:
        time.sleep(seconds)
        typed = ""
        while msvcrt.kbhit():
            typed += msvcrt.getwch()
            if typed[-1] in "\x00\xe0":
                typed += msvcrt.getwch()
        return typed

else:

    def _read_typed(seconds: float) -> str:
        if not select.select([sys.stdin], [], [], seconds)[0]:
            return ""
        # The end of the input reads as Ctrl-D.
        return (os.read(sys.stdin.fileno(), 1024) or b"\x04").decode("ascii", "ignore")
