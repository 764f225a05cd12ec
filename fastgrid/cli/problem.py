"""The options that name a map and the ends of a route, shared by ``solve`` and ``tetromino``."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Set
from pathlib import Path
from typing import NamedTuple

from .._constants import WALL
from .._core.bindings.arguments import flat_cell
from .._extras import require
from .._types import Cell, Weights
from .._weights import open_cells
from ..maps import read_map
from .output import check_destination

_CELL = re.compile(r"[(\[]?\s*(-?[0-9]+)\s*[, ]\s*(-?[0-9]+)\s*[)\]]?")
# The key is a table's cell or any one character, even a comma, an equals sign or a space.
_LEGEND_ENTRY = re.compile(r" *?([^,= ]+|.) *= *([^,=]+)(?:,|$)")
_MOST_LISTED = 12


class Problem(NamedTuple):
    weights: Weights
    start: Cell
    goal: Cell
    unknown: frozenset[str]


def add_problem_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "map",
        type=Path,
        metavar="MAP",
        help="a text map, CSV, raster, ROS .yaml, Moving AI .map, .npy array or picture",
    )
    for end in ("start", "goal"):
        parser.add_argument(
            f"--{end}",
            type=_parse_cell,
            metavar="R,C",
            help=f"the {end}'s row and column, counted from 0 (default: the map's marker)",
        )
    parser.add_argument(
        "--legend",
        type=_parse_legend,
        action="extend",
        default=[],
        metavar="C=W",
        help="weights for characters or values, such as '~=4,T=wall'; may be repeated",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        default=0.5,
        metavar="T",
        help="in an image, pixels darker than this (0 to 1) are walls (default: 0.5)",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--png", type=Path, metavar="FILE", help="save a picture of the result")


def _parse_cell(text: str) -> Cell:
    match = _CELL.fullmatch(text.strip())
    if match is None:
        raise ArgumentTypeError(f"{text!r} is not a row and a column, such as 3,14")
    return int(match[1]), int(match[2])


def _parse_legend(text: str) -> list[tuple[str, float]]:
    malformed = ArgumentTypeError(
        f"{text!r} is not a list of character=weight, such as '~=4,T=wall'"
    )
    if not text or _LEGEND_ENTRY.sub("", text):
        raise malformed
    try:
        return [
            (character, WALL if weight.strip().lower() == "wall" else float(weight))
            for character, weight in _LEGEND_ENTRY.findall(text)
        ]
    except ValueError:
        raise malformed from None


def load_problem(arguments: Namespace, markers: str) -> Problem:
    """Read the map. `markers` are the two letters to suggest for a missing start and goal."""
    if arguments.png:
        require("PIL", "--png")
        check_destination(arguments.png, arguments.map)
    found = read_map(arguments.map, dict(arguments.legend), threshold=arguments.threshold)
    start, goal = arguments.start or found.start, arguments.goal or found.goal
    if start is None or goal is None:
        end, marker = ("start", markers[0]) if start is None else ("goal", markers[1])
        raise ValueError(
            f"{arguments.map} marks no {end}; give --{end} ROW,COL, or put {marker} on a text map"
        )
    flat_cell(start, found.weights.shape, "start")
    if not open_cells(found.weights[start]):
        raise ValueError(
            f"the start {start} is a wall; give --start ROW,COL on an open cell"
            + unknown_hint(found.unknown)
        )
    return Problem(found.weights, start, goal, found.unknown)


def unknown_hint(unknown: Set[str]) -> str:
    """Return the end of a message about an unsolved map: the characters that may be to blame."""
    if not unknown:
        return ""
    characters = sorted(unknown)
    example = next(filter(str.isprintable, characters), "~")
    listed = ", ".join(map(repr, characters[:_MOST_LISTED]))
    if len(characters) > _MOST_LISTED:
        listed += f" and {len(characters) - _MOST_LISTED} more"
    return (
        f"; unfamiliar characters were read as walls: {listed}. "
        f"To open one, give its cost, as in --legend {example + '=1'!r}"
    )
