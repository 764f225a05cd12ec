"""What a command leaves behind: an exit status, messages and files."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path


class Status(IntEnum):
    SOLVED = 0
    UNSOLVED = 1
    BAD_INPUT = 2
    # What a shell reports for SIGINT and SIGPIPE.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def printable(text: str) -> str:
    """Escape line breaks and control codes, which a file's name or contents may hold."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def complain(message: str) -> None:
    print(f"fastgrid: {printable(message)}", file=sys.stderr)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def check_destination(destination: Path, *sources: Path | None) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if destination.is_dir():
        raise ValueError(f"{destination} is a folder; name a file to write")
    if not destination.parent.is_dir():
        raise ValueError(f"cannot write {destination}: there is no folder {destination.parent}")
    if destination.is_file() and any(source and destination.samefile(source) for source in sources):
        raise ValueError(f"writing {destination} would overwrite the input; choose another name")


@contextmanager
def drawing(destination: Path) -> Iterator[None]:
    """Say that it was the picture, and not the search, that ran out of memory."""
    try:
        yield
    except MemoryError:
        raise ValueError(f"there is not enough memory to draw {destination}") from None


def write_atomically(destination: Path, *parts: bytes | memoryview) -> None:
    """Replace a file whole, or leave it as it was."""

    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(parts)

    try:
        if destination.exists() and not destination.is_file():
            write(destination)  # a pipe or device must not be replaced
            return
        target = Path(os.path.realpath(destination))
        # A plain file in a temporary folder gets the usual permissions; a temporary file does not.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fastgrid-") as folder:
            draft = Path(folder, "draft")
            write(draft)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(destination)) from error
