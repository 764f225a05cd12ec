"""The options that ``solve`` and ``field`` share: points by their coordinates, and the moves."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path

from .. import Map, Moves, nearest_open
from .._compass import COUNTS
from .._factors import lack_heights
from .._types import Cell
from .._weights import open_cells
from ..maps.elevation import read_elevation
from .progress import Progress

type Point = tuple[float, float]


def add_moves_arguments(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--moves", type=int, choices=COUNTS, help=f"how many directions (default: {default})"
    )
    parser.add_argument(
        "--elevation",
        type=Path,
        metavar="FILE",
        help="heights on the map's grid; costs are then multiplied by walking time, in s a metre",
    )


def parse_point(text: str) -> Point:
    words = re.split(r"\s*,\s*|\s+", text.strip("()[] ").replace("\N{MINUS SIGN}", "-"))
    try:
        x, y = map(float, words)
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise ArgumentTypeError(f"{text!r} is not an x and a y, such as -3.7,40.4")
    return x, y


def open_cell_at(found: Map, point: Point, option: str) -> Cell:
    try:
        cell = found.cell(*point)
    except IndexError as error:
        raise IndexError(f"{option}: {error}") from None
    if open_cells(found.weights[cell]):
        return cell
    message = f"{option} {_typed(point)} is on no data or a wall, in cell {cell}"
    if open_cells(found.weights).any():
        nearest = nearest_open(found.weights, cell, moves=found.moves)
        message += f"; the nearest open cell is at {_typed(found.xy(nearest))}"
    swapped = found._frame.cell_at(*point[::-1], found.weights.shape)
    if swapped and open_cells(found.weights[swapped]):
        message += f". Are x and y swapped? {_typed(point[::-1])} is open"
    raise ValueError(message)


def _typed(point: Iterable[float]) -> str:
    return "{:.10g},{:.10g}".format(*point)


def load_moves(
    arguments: Namespace, found: Map, steps: int, ends: Iterable[Cell], progress: Progress
) -> Moves:
    """`steps` is the default. `ends` must have an elevation, if there is any."""
    moves = found.moves_with(arguments.moves or steps)
    if arguments.elevation is None:
        return moves
    progress.stage = "reading the elevation"
    heights = read_elevation(arguments.elevation, found)
    for cell in ends:
        if lack_heights(heights[cell]):
            raise ValueError(
                f"{arguments.elevation} has no data at {_typed(found.xy(cell))}, in cell {cell}; "
                "choose a point that has a height"
            )
    progress.stage = "measuring slopes"
    return moves.with_slope(heights)
