"""The ``.scen`` format of the Moving AI benchmarks: queries with their published lengths."""

import math
import re
from pathlib import PureWindowsPath
from typing import NamedTuple

from .._types import Cell
from ._characters import excerpt, split_lines

_VERSION = re.compile(r"\s*version\s+1(\.0+)?\s*", re.IGNORECASE)
_WHOLE = re.compile(r"[0-9]{1,18}")
_LENGTH = re.compile(r"[0-9]{1,18}(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")
_WHOLE_FIELDS = ("bucket", "width", "height", "start x", "start y", "goal x", "goal y")


class Query(NamedTuple):
    """One line of a scenario. Shape and cells are in (row, col) order, unlike the file's."""

    line_number: int
    map_name: str
    shape: tuple[int, int]
    start: Cell
    goal: Cell
    length: float

    @property
    def has_no_route(self) -> bool:
        return self.length == 0 and self.start != self.goal

    def agrees_with(self, cost: float) -> bool:
        if self.has_no_route:
            return cost == math.inf
        # Lengths are published to as few as 2 decimals or 6 significant digits.
        return abs(cost - self.length) <= 0.006 + 1e-5 * self.length


def parse_scenario(text: str) -> list[Query]:
    (version, *lines), first_number = split_lines(text)
    if not _VERSION.fullmatch(version):
        raise ValueError(
            f"line {first_number} is {excerpt(version)}, but a scenario begins with 'version 1'"
        )
    if not lines:
        raise ValueError("no query follows the version line; the file is truncated")
    numbered = enumerate(lines, first_number + 1)
    return [_parse_query(line, number) for number, line in numbered if line.strip()]


def _parse_query(line: str, number: int) -> Query:
    fields = line.split()
    if len(fields) < 9:
        raise ValueError(
            f"line {number} is truncated: it has {len(fields)} of the 9 fields bucket, map, "
            f"{', '.join(_WHOLE_FIELDS[1:])} and length, split by tabs or spaces"
        )
    # The map's name may hold spaces, so the numbers are counted from the end.
    whole_numbers, length = [fields[0], *fields[-7:-1]], fields[-1]
    for name, field in zip(_WHOLE_FIELDS, whole_numbers, strict=True):
        if not _WHOLE.fullmatch(field):
            raise ValueError(f"line {number}: {name} is {excerpt(field)}, not a whole number")
    if not _LENGTH.fullmatch(length):
        raise ValueError(f"line {number}: length is {excerpt(length)}, not a number such as 4.41")
    _, width, height, start_x, start_y, goal_x, goal_y = map(int, whole_numbers)
    for name, x, y in (("start", start_x, start_y), ("goal", goal_x, goal_y)):
        if x >= width or y >= height:
            raise ValueError(
                f"line {number}: the {name}, x={x} y={y}, lies outside "
                f"a map of width {width} and height {height}"
            )
    # The folder is often stale. Windows rules split at either kind of slash.
    map_name = PureWindowsPath(" ".join(fields[1:-7])).name
    return Query(
        number, map_name, (height, width), (start_y, start_x), (goal_y, goal_x), float(length)
    )
