"""Maps drawn in text, a character for each cell."""

from collections.abc import Set
from itertools import islice

from .._constants import WALL
from .._types import Cell
from ._characters import CharacterGrid, Legend
from ._map import Map

_DEFAULT_COSTS = {
    ".": 1.0,
    **{str(digit): float(digit) for digit in range(1, 10)},
    **dict.fromkeys("xX#", WALL),
}
_CAPITAL_PAIRS = ("AB", "SG", "SE", "ST")
_MARKER_PAIRS = (
    *_CAPITAL_PAIRS,
    *(pair.lower() for pair in _CAPITAL_PAIRS),
    *(pair.capitalize() for pair in _CAPITAL_PAIRS),
    *(pair.capitalize().swapcase() for pair in _CAPITAL_PAIRS),
)
MARKERS = frozenset("".join(_MARKER_PAIRS))
_ARRAY_PUNCTUATION = frozenset(" \t,;[]")


def parse_characters(lines: list[str], first_number: int, legend: Legend) -> Map:
    costs = {**_DEFAULT_COSTS, **legend}
    is_maze = any("#" in line for line in lines) and not any("." in line for line in lines)
    if " " not in costs and is_maze:
        costs[" "] = 1.0
    grid = CharacterGrid(_without_padding(lines, spaces_are_floor=costs.get(" ", WALL) != WALL))

    start, goal = choose_markers(grid.alphabet - legend.keys())
    markers = {marker for marker in (start, goal) if marker}
    _refuse_zeros_and_ones(grid.alphabet - markers, legend)
    start_cell, goal_cell = (_only_place(grid, marker, first_number) for marker in (start, goal))
    costs |= dict.fromkeys(markers, 1.0)
    return Map(grid.weights(costs), start_cell, goal_cell, grid.alphabet.difference(costs))


def _without_padding(lines: list[str], spaces_are_floor: bool) -> list[str]:
    """Drop trailing spaces, except those that are floor, such as a door in the east wall.

    Those past the right edge of the drawing, or shared by every line, are always padding.
    """
    if not spaces_are_floor:
        return [line.rstrip() for line in lines]
    drawn = [len(line.rstrip()) for line in lines]
    width = max(drawn)
    shared = min(len(line) - length for line, length in zip(lines, drawn, strict=True))
    return [line[: min(width, len(line) - shared)] for line in lines]


def choose_markers(letters: Set[str]) -> tuple[str | None, str | None]:
    held = [
        (pair[0] if pair[0] in letters else None, pair[1] if pair[1] in letters else None)
        for pair in _MARKER_PAIRS
    ]
    return next(filter(all, held), None) or next(filter(any, held), (None, None))


def _only_place(grid: CharacterGrid, marker: str | None, first_number: int) -> Cell | None:
    if marker is None:
        return None
    places = list(islice(grid.places(marker), 2))
    if len(places) > 1:
        both = " and ".join(f"{(row, col)} on line {row + first_number}" for row, col in places)
        raise ValueError(
            f"the marker {marker!r} stands twice, at {both}; keep one, or give {marker!r} "
            "a weight in the legend if it is terrain"
        )
    return places[0]


def _refuse_zeros_and_ones(terrain: Set[str], legend: Legend) -> None:
    digits = terrain - _ARRAY_PUNCTUATION
    # A legend that only opens 0 would leave 1 open too, and send routes through the walls.
    is_settled = "1" in legend or legend.get("0") == WALL or digits <= legend.keys()
    if "0" in digits and digits <= {"0", "1"} and not is_settled:
        raise ValueError(
            "a map of only 0 and 1 does not say which is the wall; if 1 is, give the legend "
            "{'0': 1, '1': WALL}, or --legend 0=1,1=wall on the command line"
        )
