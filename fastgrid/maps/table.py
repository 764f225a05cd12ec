"""Tables of numbers, as spreadsheets, NumPy, pandas, R and Tiled save them."""

import math
import re
from typing import Final

import numpy as np
from numpy.typing import NDArray

from .._constants import WALL
from .._core.bindings.terrain import check_size
from .._types import Cell
from ._characters import Legend, excerpt
from ._map import Map
from ._numbers import file_weights, number_in
from .table_layout import WALL_CELLS, Layout, Line, lay_out, split_cells
from .text import MARKERS, choose_markers

_BLOCK_CELLS: Final = 1 << 16  # an odd cell slows only its own block, and Ctrl-C gets in
_USUAL_WALLS: Final = ("x", "X", "#", "NA")


def parse_table(lines: list[str], first_number: int, legend: Legend) -> Map:
    layout = lay_out(lines, first_number, legend)
    rows, separator = _with_decimal_points(*_unquoted(layout))
    rows, width = _without_padding(rows, separator, layout.least_width)
    check_size((len(rows), width))

    numbered = {n: weight for key, weight in legend.items() if (n := number_in(key)) is not None}
    reader = _Reader(separator, width, layout.first_column, legend)
    values = np.empty((len(rows), width))
    height = max(_BLOCK_CELLS // width, 1)
    for top in range(0, len(rows), height):
        values[top : top + height] = reader.read(rows[top : top + height], top)
    if layout.has_axes:
        _refuse_points(values)

    # Words have stood in as walls, so that the checks, and the legend's numbers, pass them by.
    weights = file_weights(values, numbered)
    for word, cells in reader.places.items():
        weights.flat[cells] = legend.get(word, 1)
    return Map(weights, *reader.ends())


def _unquoted(layout: Layout) -> tuple[list[Line], str, bool]:
    """The rows, their separator, and whether it is that of places that write decimal commas."""
    rows, separator = layout.rows, layout.separator
    if not any('"' in row.text for row in rows):
        return rows, separator, separator == ";"
    plain = [Line(row.number, "\t".join(split_cells(row.text, separator))) for row in rows]
    return plain, "\t", separator == ";"


def _with_decimal_points(
    rows: list[Line], separator: str, commas_expected: bool
) -> tuple[list[Line], str]:
    comma = next((row for row in rows if "," in row.text), None) if separator != "," else None
    if comma is None:
        if commas_expected and re.search(r"(?<![\d.])\d+(?![\d.])", rows[0].text + rows[-1].text):
            _refuse_thousands(rows, ".")
        return rows, separator
    point = next((row for row in rows if "." in row.text and re.search(r"\.\d", row.text)), None)
    if point:
        raise ValueError(
            f"line {comma.number} has a comma in a number and line {point.number} a point; save "
            "the table with one decimal mark, and nothing between thousands"
        )
    if not commas_expected:
        _refuse_thousands(rows, ",")
    return [Line(row.number, row.text.translate({ord(","): "."})) for row in rows], separator


def _refuse_thousands(rows: list[Line], mark: str) -> None:
    """Raise if every `mark` could as well part thousands as decimals."""
    marked = [row for row in rows if mark in row.text]
    decimal = re.compile(rf"[{mark}](?!\d{{3}}(?![\deE]))|(?<!\d)(0|\d{{4,}})?[{mark}]")
    if marked and not any(decimal.search(row.text) for row in marked):
        number = re.findall(rf"\d+[{mark}]\d+", marked[0].text)[0]
        raise ValueError(
            f"line {marked[0].number}: {number} may be {number.replace(mark, '')} or "
            f"{number.replace(mark, '.')}0; write it as one of those"
        )


def _without_padding(rows: list[Line], separator: str, least_width: int) -> tuple[list[Line], int]:
    """Drop the empty columns on the right, and give the width that is left."""
    if separator == " ":
        return rows, len(rows[0].text.split())
    padding = separator + " "
    if not rows[0].text.endswith(tuple(padding)) and rows[0].text:
        width = rows[0].text.count(separator) + 1
    else:
        width = max(least_width, *(r.text.rstrip(padding).count(separator) + 1 for r in rows))
    cut = []
    for row in rows:
        if row.text.endswith(tuple(padding)):
            kept = row.text.rstrip(padding)
            empty = min(row.text.count(separator, len(kept)), width - 1 - kept.count(separator))
            row = Line(row.number, kept + separator * empty)
        cut.append(row)
    return cut, width


def _refuse_points(values: NDArray[np.float64]) -> None:
    first, second = (len(np.unique(values[:, axis])) for axis in (0, 1))
    fills_a_lattice = max(first, second) < len(values) and first * second < 2 * len(values)
    if fills_a_lattice and len(np.unique(values[:, :2], axis=0)) == len(values):
        raise ValueError(
            "it seems to list points, one on each line; pivot it, so that each line is a row of "
            "the map"
        )


class _Reader:
    """Reads blocks of rows: with NumPy if it can, and otherwise a cell at a time."""

    def __init__(self, separator: str, width: int, first_column: int, legend: Legend) -> None:
        self._separator = separator
        self._width = width
        self._first_column = first_column
        self._words = {key for key in legend if number_in(key) is None}
        self._markers: dict[str, str] = {}  # and where each stands
        self.places: dict[str, list[int]] = {}  # the flat indices of the words and the markers

    def read(self, rows: list[Line], top: int) -> NDArray[np.float64]:
        if not any(word.lower() in WALL_CELLS for word in self._words):
            try:
                block = np.loadtxt(
                    _gaps_filled([_with_nans(row.text) for row in rows], self._separator),
                    delimiter=None if self._separator == " " else self._separator,
                    comments=None,
                    ndmin=2,
                )
            except ValueError:
                pass
            else:
                if block.shape == (len(rows), self._width):
                    return np.fmin(block, WALL, out=block)  # NaN as well
        numbers: dict[str, float] = {}
        return np.array([self._read_row(row, top + n, numbers) for n, row in enumerate(rows)])

    def _read_row(self, row: Line, index: int, numbers: dict[str, float]) -> list[float]:
        cells = split_cells(row.text, self._separator)
        if len(cells) != self._width:
            raise ValueError(
                f"line {row.number} has {len(cells)} cells, but the table is {self._width} wide; "
                "the file is truncated, or a cell is missing or split (write x for a wall)"
            )
        values = []
        for col, cell in enumerate(cells):
            value = numbers.get(cell)
            if value is None and cell not in self._words:
                value = WALL if cell.lower() in WALL_CELLS else _any_number(cell)
                if value is not None:
                    numbers[cell] = value
            if value is None:
                self._note_word(cell, index * self._width + col, row.number, col)
            values.append(WALL if value is None else value)
        return values

    def _note_word(self, cell: str, place: int, line: int, col: int) -> None:
        if cell not in self._words:
            where = f"line {line}, column {col + self._first_column}"
            if cell not in MARKERS:
                raise _no_number(cell, where)
            if cell in self._markers:
                raise ValueError(
                    f"the marker {cell!r} stands twice, at {self._markers[cell]} and {where}; "
                    "keep one, or give it a weight in the legend if it is terrain"
                )
            self._markers[cell] = where
        self.places.setdefault(cell, []).append(place)

    def ends(self) -> tuple[Cell | None, Cell | None]:
        """The start and the goal. Only a pair of letters marks them, as one may be a slip."""
        start, goal = choose_markers(self._markers.keys())
        for letter, where in self._markers.items():
            if not (start and goal and letter in (start, goal)):
                raise _no_number(letter, where)
        if not (start and goal):
            return None, None
        return divmod(self.places[start][0], self._width), divmod(self.places[goal][0], self._width)


def _with_nans(text: str) -> str:
    for wall in _USUAL_WALLS:
        if wall[0] in text:
            text = text.replace(wall, "nan")
    return text or "nan"


def _gaps_filled(texts: list[str], separator: str) -> list[str]:
    """NumPy takes no empty cell. Replacing pairs of separators would take as long as it does."""
    if separator == " ":
        return texts
    joined = separator + f"{separator}\n{separator}".join(texts) + separator
    data = np.frombuffer(joined.encode(), np.uint8)
    is_separator = data == ord(separator)
    ends_a_gap = is_separator[:-1] & is_separator[1:]
    if not ends_a_gap.any():
        return texts
    marked = (data[1:] * ~ends_a_gap).tobytes().decode()  # with NUL, which no text holds
    filled = separator + marked.replace("\0", "nan" + separator)
    return [text[1:-1] for text in filled.split("\n")]


def _any_number(cell: str) -> float | None:
    """As NumPy reads it, overflow and -inf too, or with no-break spaces between its thousands."""
    try:
        number = float(re.sub(r"[\xa0\u202f](?=\d{3})", "", cell).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return None if "_" in cell else WALL if math.isnan(number) else number


def _no_number(cell: str, where: str) -> ValueError:
    return ValueError(
        f"{where}: {excerpt(cell)} is not a number; write a weight, or x for a wall, or give it "
        "a weight in the legend"
    )
