"""Terrain boards: an algorithm, a size N, and N rows of road, dirt and water."""

import re
from typing import Literal, NamedTuple

from .._constants import WALL
from .._core.bindings.terrain import check_size
from .._types import Cell, Weights
from ._characters import CharacterGrid, excerpt, split_lines

_COSTS = {"A": 1.0, "B": 0.0, "R": 1.0, "D": 4.0, "W": WALL}
_SEPARATORS = " \t\xa0,;"
_DROP_SEPARATORS = str.maketrans("", "", _SEPARATORS)
_STRANGE = re.compile(f"[^ABRDWabrdw{_SEPARATORS}]")
_ALGORITHM = re.compile(
    r"(?:(?P<astar>a\*|astar)|greedy|(?:greedy)?bestfirst|gbfs?|greedybfs)(?:search)?(?:algorithm)?"
)


class Board(NamedTuple):
    """`title` is the algorithm as the file spells it."""

    title: str
    algorithm: Literal["astar", "greedy"]
    weights: Weights
    start: Cell
    goal: Cell


class _Line(NamedTuple):
    number: int
    text: str

    def place(self, cell_index: int) -> str:
        """Say where in the file a cell of this row stands, or would stand if it is missing."""
        columns = [i for i, letter in enumerate(self.text, 1) if letter not in _SEPARATORS]
        column = columns[cell_index] if cell_index < len(columns) else columns[-1] + 1
        return f"line {self.number}, column {column}"


def parse_board(text: str) -> Board:
    all_lines, first_number = split_lines(text)
    lines = [
        _Line(number, line)
        for number, line in enumerate(all_lines, first_number)
        if line.strip(_SEPARATORS)
    ]
    if len(lines) < 2:
        raise ValueError("the board is truncated: it needs an algorithm, a size N, then N rows")
    title_line, size_line, *row_lines = lines
    title = " ".join(title_line.text.strip(_SEPARATORS).split())
    spelling = _ALGORITHM.fullmatch(re.sub("[ _-]", "", title.lower()))
    if spelling is None:
        raise ValueError(
            f"{title_line.place(0)}: unknown algorithm {excerpt(title)}; "
            "write A* or Greedy Best First"
        )
    grid = CharacterGrid(_parse_rows(size_line, row_lines))
    start, goal = (_only_place(grid, marker, row_lines) for marker in "AB")
    algorithm: Literal["astar", "greedy"] = "astar" if spelling["astar"] else "greedy"
    return Board(title, algorithm, grid.weights(_COSTS), start, goal)


def _parse_size(line: _Line) -> int:
    digits = line.text.strip(_SEPARATORS)
    if not re.fullmatch(r"[0-9]{1,18}", digits) or int(digits) == 0:
        raise ValueError(
            f"{line.place(0)}: the size is {excerpt(digits)}; write the number of rows, such as 6"
        )
    size = int(digits)
    check_size((size, size))
    return size


def _parse_rows(size_line: _Line, lines: list[_Line]) -> list[str]:
    size = _parse_size(size_line)
    rows = []
    for line in lines:
        if strange := _STRANGE.search(line.text):
            raise ValueError(
                f"line {line.number}, column {strange.start() + 1}: "
                f"{strange[0]!r} is not a cell; use A, B, R, D or W"
            )
        row = line.text.translate(_DROP_SEPARATORS).upper()
        if len(row) != size:
            raise ValueError(
                f"{line.place(size)}: the row has {len(row)} cells, "
                f"but line {size_line.number} gives the size as {size}"
            )
        rows.append(row)
    if len(rows) > size:
        raise ValueError(
            f"{lines[size].place(0)}: the board has {len(rows)} rows, "
            f"but line {size_line.number} gives the size as {size}"
        )
    if len(rows) < size:
        raise ValueError(
            f"{size_line.place(0)}: the size is {size}, but {len(rows)} rows follow; "
            "the file is truncated or the size is wrong"
        )
    return rows


def _only_place(grid: CharacterGrid, marker: str, lines: list[_Line]) -> Cell:
    places = grid.places(marker)
    first, second = next(places, None), next(places, None)
    if first is None:
        raise ValueError(f"the board has no {marker}; mark the start with A and the end with B")
    if second is not None:
        both = " and at ".join(lines[row].place(col) for row, col in (first, second))
        raise ValueError(f"{marker} stands twice, at {both}; keep one")
    return first
