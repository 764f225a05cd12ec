"""The options that name a map and the ends of a route."""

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
from ..maps import Map, read_map
from .ground import open_cell_at, parse_point

_CELL = re.compile(r"[(\[]?\s*(-?[0-9]+)\s*[, ]\s*(-?[0-9]+)\s*[)\]]?")
# The key is a table's cell or any one character, even a comma, an equals sign or a space.
_LEGEND_ENTRY = re.compile(r" *?([^,= ]+|.) *= *([^,=]+)(?:,|$)")
_MOST_LISTED = 12


class Problem(NamedTuple):
    map: Map
    start: Cell
    goal: Cell

    @property
    def weights(self) -> Weights:
        return self.map.weights


def add_map_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "map",
        type=Path,
        metavar="MAP",
        help="a text map, CSV, raster, ROS .yaml, Moving AI .map, .npy array or picture",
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


def add_problem_arguments(parser: ArgumentParser, *, by_points: bool = False) -> None:
    add_map_arguments(parser)
    for end, option in (("start", "--from"), ("goal", "--to")):
        parser.add_argument(
            f"--{end}",
            type=parse_cell,
            metavar="R,C",
            help=f"the {end}'s row and column, counted from 0 (default: the map's marker)",
        )
        parser.set_defaults(**{f"{end}_point": None})
        if by_points:
            parser.add_argument(
                option,
                dest=f"{end}_point",
                type=parse_point,
                metavar="X,Y",
                help=f"the {end} in the map's own coordinates",
            )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--png", type=Path, metavar="FILE", help="save a picture of the result")


def parse_cell(text: str) -> Cell:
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


def load_map(arguments: Namespace) -> Map:
    return read_map(arguments.map, dict(arguments.legend), threshold=arguments.threshold)


def load_problem(arguments: Namespace, markers: str) -> Problem:
    """Read the map. `markers` are the two letters to suggest for a missing start and goal."""
    if arguments.png:
        require("PIL", "--png")
    found = load_map(arguments)
    ends = []
    for end, option, marker in zip(("start", "goal"), ("--from", "--to"), markers, strict=True):
        cell, point = getattr(arguments, end), getattr(arguments, f"{end}_point")
        if cell and point:
            raise ValueError(f"--{end} and {option} both name the {end}; give one of them")
        cell = open_cell_at(found, point, option) if point else cell or getattr(found, end)
        if cell is None:
            other = f"{option} X,Y" if found._frame.is_ground and "moves" in arguments else None
            raise ValueError(
                f"{arguments.map} marks no {end}; give --{end} ROW,COL, or "
                + (other or f"put {marker} on a text map")
            )
        ends.append(cell)
    check_start(found, ends[0])
    flat_cell(ends[1], found.weights.shape, "goal")
    return Problem(found, *ends)


def check_start(found: Map, start: Cell) -> None:
    flat_cell(start, found.weights.shape, "start")
    if not open_cells(found.weights[start]):
        raise ValueError(
            f"the start {start} is a wall; give --start ROW,COL on an open cell"
            + unknown_hint(found.unknown)
        )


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
