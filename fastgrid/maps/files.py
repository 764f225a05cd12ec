"""Opening map files, and choosing the reader for each."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ._characters import Legend
from ._map import Map
from .image import IMAGE_FORMATS, read_image
from .npy import read_npy
from .text import parse_map


def read_map(
    file: str | os.PathLike[str], legend: Legend | None = None, *, threshold: float = 0.5
) -> Map:
    """Read a text map, a Moving AI ``.map``, a ``.npy`` array or a maze image.

    The name's ending tells arrays and images from text, which `parse_map` reads with `legend`.
    In an image, a pixel darker than `threshold` (0 is black, 1 is white) is a wall, and the
    rest cost 1. Images need the extra ``cli``.

    >>> corridor = read_map("examples/maps/corridor.txt")
    >>> corridor.weights.shape, corridor.start, corridor.goal
    ((3, 7), (1, 1), (1, 5))

    Raises:
        OSError: The file cannot be opened.
        ValueError: It is empty, truncated, too large or not a map.
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold is {threshold}; give a brightness from 0 (black) to 1 (white)")
    path = Path(file)
    ending = path.suffix.lower()
    with naming_file(path):
        if ending != ".npy" and ending not in IMAGE_FORMATS:
            return parse_map(read_text(path), legend)
        if legend:
            raise ValueError(f"a {ending} file has no characters for a legend; leave it out")
        status = path.stat()
        if stat.S_ISREG(status.st_mode) and status.st_size == 0:
            raise ValueError("it is empty")
        return read_npy(path) if ending == ".npy" else read_image(path, threshold)


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"it is binary, or text in another encoding (byte {error.object[error.start]:#04x} "
            f"on line {line}); save text as UTF-8"
        ) from None


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put the file's name in front of a complaint about its contents."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error.__cause__
