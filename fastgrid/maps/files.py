"""Opening a map, and handing it to the reader for its kind."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from ._characters import Legend, checked_legend, read_text, split_lines
from ._map import Map
from .image import read_image
from .kinds import Kind, kind_of_file, kind_of_text
from .movingai import parse_moving_ai
from .npy import read_npy
from .raster import read_raster
from .ros import read_ros_map
from .table import parse_table
from .text import parse_characters

_MID_GREY: Final = 0.5


def read_map(
    file: str | os.PathLike[str], legend: Legend | None = None, *, threshold: float = _MID_GREY
) -> Map:
    """Read any text that `parse_map` reads, a ``.npy`` array, a picture, a raster or a ROS map.

    `legend` gives weights to characters, or to the values in a table, an array or a raster. In a
    picture, a pixel darker than `threshold` (0 is black, 1 is white) is a wall, and the rest cost
    1. Pictures and ROS maps need the extra ``cli`` or ``geo``, and rasters ``geo``.

    >>> corridor = read_map("examples/maps/corridor.txt")
    >>> corridor.weights.shape, corridor.start, corridor.goal
    ((3, 7), (1, 1), (1, 5))

    Raises:
        OSError: The file cannot be opened.
        ValueError: It is empty, truncated, ambiguous, too large or not a map.
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold is {threshold}; give a brightness from 0 (black) to 1 (white)")
    path = Path(file)
    with naming_file(path):
        legend = checked_legend(legend)
        kind = kind_of_file(path)
        if kind is Kind.TEXT:
            return _parse_text(read_text(path), legend, path.suffix.lower())
        if kind is Kind.ARRAY:
            return read_npy(path, legend)
        if kind is Kind.RASTER:
            return read_raster(path, legend, threshold, threshold_chosen=threshold != _MID_GREY)
        if legend:
            raise ValueError("a picture has no characters or values for a legend; leave it out")
        if kind is Kind.PICTURE:
            return read_image(path, threshold)
        if threshold != _MID_GREY:
            raise ValueError("a ROS map has thresholds of its own; leave the threshold out")
        return read_ros_map(path)


def parse_map(text: str, legend: Legend | None = None) -> Map:
    """Read a map drawn in text, a table of numbers, or the contents of a Moving AI ``.map`` file.

    In a drawing, ``.`` costs 1, a digit from 1 to 9 costs that much, and any other character or
    missing cell is a wall. In a maze drawn with ``#`` and no ``.``, spaces are floor. The start
    and the goal are marked ``A``/``B``, ``S``/``G``, ``S``/``E`` or ``S``/``T``, and cost 1.
    `legend` maps characters, or a table's cells, to weights, and overrides all of this.

    >>> swamp = parse_map("A.~B\\nx3?", legend={"~": 4})
    >>> swamp.weights.tolist()
    [[1.0, 1.0, 4.0, 1.0], [inf, 3.0, inf, inf]]
    >>> swamp.start, swamp.goal, swamp.unknown
    ((0, 0), (0, 3), frozenset({'?'}))
    >>> parse_map("1,12,1\\n1,x,0.5").weights.tolist()
    [[1.0, 12.0, 1.0], [1.0, inf, 0.5]]

    Raises:
        ValueError: The text is empty, binary, ambiguous or too large, or a marker is repeated.
    """
    return _parse_text(text, checked_legend(legend))


def _parse_text(text: str, legend: Legend, ending: str = "") -> Map:
    lines, first_number = split_lines(text)
    kind = kind_of_text(lines, legend, ending)
    if kind is Kind.TABLE:
        return parse_table(lines, first_number, legend)
    for key in legend:
        if len(key) != 1:
            raise ValueError(f"legend key {key!r} must be one character, as this map's cells are")
    if kind is Kind.MOVING_AI:
        return parse_moving_ai(lines, first_number, legend)
    return parse_characters(lines, first_number, legend)


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put the file's name in front of a complaint about its contents."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error.__cause__
