"""The ``.map`` format of the Moving AI benchmarks (Sturtevant, IEEE TCIAIG 4(2), 2012)."""

import re

from .._constants import WALL
from .._core.bindings.terrain import check_size
from ._characters import CharacterGrid, Legend, excerpt
from ._frame import Frame
from ._map import Map

# G is ground, S swamp and E a warehouse's station, not markers. Water, W, is barred from land.
_COSTS = dict.fromkeys(".GSEgse", 1.0) | dict.fromkeys("@OTWotw", WALL)
_HEADER = ("type octile", "height H", "width W", "map")
_SIZE = re.compile(r"(height|width) 0*([1-9][0-9]{0,17})")


def parse_moving_ai(lines: list[str], first_number: int, legend: Legend) -> Map:
    height, width = _parse_header(lines[: len(_HEADER)], first_number)
    check_size((height, width))
    rows = [line.rstrip() for line in lines[len(_HEADER) :]]
    if len(rows) != height:
        cause = "the file is truncated" if len(rows) < height else "correct the height"
        raise ValueError(f"the header says height {height}, but {len(rows)} rows follow; {cause}")
    for number, row in enumerate(rows, first_number + len(_HEADER)):
        if len(row) != width:
            raise ValueError(
                f"line {number} has {len(row)} cells, but the header says width {width}; "
                "the file is truncated or the width is wrong"
            )
    grid = CharacterGrid(rows)
    costs = {**_COSTS, **legend}
    return Map(grid.weights(costs), unknown=grid.alphabet.difference(costs), _frame=Frame(steps=8))


def _parse_header(header: list[str], first_number: int) -> tuple[int, int]:
    if len(header) < len(_HEADER):
        raise ValueError(
            f"the Moving AI header is truncated: it has the lines {', '.join(map(repr, _HEADER))}"
        )
    kind, *size_lines, last = (" ".join(line.lower().split()) for line in header)
    sizes = {match[1]: int(match[2]) for match in map(_SIZE.fullmatch, size_lines) if match}
    found = (kind == "type octile", "height" in sizes, "width" in sizes, last == "map")
    if not all(found):
        wrong = found.index(False)
        raise ValueError(
            f"line {first_number + wrong} is {excerpt(header[wrong])}, "
            f"where a Moving AI header has {_HEADER[wrong]!r}"
        )
    return sizes["height"], sizes["width"]
