"""Finding a table's numbers among its separators, title, header and index column."""

import csv
import itertools
import re
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from ._characters import Legend, excerpt
from ._numbers import number_in
from .text import MARKERS

WALL_CELLS: Final = frozenset(
    ("", "x", "#", "wall", "inf", "+inf", "infinity", "nan", "-nan", "na", "n/a", "#n/a")
)
_SEPARATORS: Final = ("\t", ";", ",", " ")  # the first wins a tie
_SAMPLED_LINES: Final = 20  # from each end
_SAMPLED_CHARACTERS: Final = 400
_DRAWN: Final = re.compile(r"[#xX.@]{2}")
_SAVETXT: Final = re.compile(r"\s*\d\.\d+e[+-]\d+\s*")
_WORD: Final = re.compile(r"[^\W\d_]{3}")
_INDEX_NAME: Final = re.compile(r"|index|idx|id|rows?|no\.?|#|unnamed.*", re.IGNORECASE)
_AXIS_NAME: Final = re.compile(r"[xy]|row|col(umn)?|lon(gitude)?|lat(itude)?", re.IGNORECASE)
_LONG_COUNT: Final = 5  # weights do not run 0, 1, 2, 3, 4 by chance


class Line(NamedTuple):
    number: int
    text: str


class Layout(NamedTuple):
    rows: list[Line]  # of weights alone
    separator: str
    least_width: int  # what the header spans, empty columns and all
    first_column: int  # counted from 1, for messages
    has_axes: bool  # the header begins with two names such as x and y


def split_cells(text: str, separator: str) -> list[str]:
    if '"' in text:
        try:
            text = text.strip() if separator == " " else text
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = [text]
        return [cell.strip() for cell in cells]
    return text.split() if separator == " " else [cell.strip() for cell in text.split(separator)]


def _number(cell: str) -> float | None:
    """Leniently: `table` settles what commas and points mean."""
    digits = re.sub(r"(?<=\d)[.,\xa0\u202f](?=\d{3}[.,])|(?<=\d)[\xa0\u202f]", "", cell)
    return number_in(digits.replace(",", "."))


def _is_label(cell: str, legend: Legend) -> bool:
    return cell not in legend and cell.lower() not in WALL_CELLS and _number(cell) is None


def find_separator(lines: list[str], legend: Legend, declared: bool = True) -> str | None:
    """What stands between the cells, or None if this is no table. `declared` favours a table."""
    ends = lines[:_SAMPLED_LINES] + lines[_SAMPLED_LINES:][-_SAMPLED_LINES:]
    sample = [line[:_SAMPLED_CHARACTERS] for line in ends if line.strip()]
    best, best_score = None, 0.0
    for separator in _SEPARATORS:
        if separator in legend:
            continue
        shares = [_share_of_cells(line, separator, legend) for line in sample]
        rows = sum(share > 0.5 for share in shares)
        drawn = sum(
            share <= 0.5 and bool(_DRAWN.search(line))
            for line, share in zip(sample, shares, strict=True)
        )
        is_table = rows > drawn or declared or _is_spaced_out(sample, separator)
        score = sum(shares) + 0.01 * any(separator in line.strip(" ") for line in sample)
        if is_table and score > best_score and (separator != " " or rows):
            best, best_score = separator, score
    is_column = _SAVETXT.fullmatch(sample[-1]) or (declared and _number(sample[-1]) is not None)
    return best or ("," if is_column else None)


def _share_of_cells(line: str, separator: str, legend: Legend) -> float:
    """How much of a line could be weights, if it splits and holds a number or a legend's key."""
    cells = split_cells(line, separator)
    named = separator != " " or any(len(key) > 1 for key in legend)
    if len(cells) < 2 or not any(_number(c) is not None or (named and c in legend) for c in cells):
        return 0
    return sum(not _is_label(cell, legend) for cell in cells) / len(cells)


def _is_spaced_out(sample: list[str], separator: str) -> bool:
    """Whether the lines are single characters with this between them, as in ``S,.,#``."""
    row = re.compile(f"[^{separator}]({separator} ?[^{separator}]){{2,}}{separator}?")
    return separator != " " and len(sample) > 1 and all(row.fullmatch(s.strip()) for s in sample)


def lay_out(lines: list[str], first_number: int, legend: Legend) -> Layout:
    separator = find_separator(lines, legend) or ","
    rows = [
        Line(number, text)
        for number, text in enumerate(lines, first_number)
        if (text and not text.isspace()) or (separator == "\t" and separator in text)
    ]
    while len(rows) > 1 and _is_footer(rows[-1].text, separator, legend):
        rows.pop()
    rows, header = _without_heading(rows, separator, legend)
    if not rows:
        raise ValueError("it has no row of numbers")

    top = split_cells(rows[0].text, separator)
    leading = re.compile(
        r'\s*("[^"]*"|\S*)\s*' if separator == " " else f'( *"[^"]*" *|[^{separator}]*){separator}?'
    )
    first_cells = [match for row in rows if (match := leading.match(row.text))]
    column = [match[1].strip().strip('"') for match in first_cells]
    if not header and len(rows) > 1 and _is_corner(top, column[1:], legend):
        header, has_index = top, True
        del rows[0], first_cells[0]
    else:
        has_index = len(top) > 1 and _is_index(column, header, len(top), legend)
        below = split_cells(rows[1].text, separator) if len(rows) > 1 else []
        inner = top[1:] + below[1:] + split_cells(rows[-1].text, separator)[1:]
        counts_down = not has_index and len(top) > 1 and _counts(column, 0)
        if not header and not has_index and below and _counts(top, 0) and below != top:
            if _is_numbering(top, below + inner[len(top) - 1 :], counts_down, rows[0], legend):
                header = top
                del rows[0], first_cells[0]
        elif counts_down and top[0] != top[1]:
            has_index = _is_numbering(column, inner, False, None, legend)
    if has_index:
        rows = [Line(r.number, r.text[m.end() :]) for r, m in zip(rows, first_cells, strict=True)]
    names = _trimmed(header)[has_index and len(header) >= len(top) :]
    has_axes = len(names) > 2 and all(map(_AXIS_NAME.fullmatch, names[:2]))
    return Layout(rows, separator, len(names), 1 + has_index, has_axes)


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((index + 1 for index, cell in enumerate(cells) if cell), default=0)]


def _is_comment(cells: list[str], legend: Legend) -> bool:
    return bool(re.match(r"#\s+\S", cells[0])) or (
        cells[0] == "#" and len(cells) > 1 and _is_label(cells[1], legend) and len(cells[1]) > 1
    )


def _is_footer(text: str, separator: str, legend: Legend) -> bool:
    cells = _trimmed(split_cells(text, separator))
    if not cells or _is_comment(cells, legend):
        return True
    is_note = len(cells) == 1 and separator != " " and not re.match(r"\W?\d", cells[0])
    return cells == ["```"] or (is_note and len(cells[0]) > 2 and _is_label(cells[0], legend))


def _without_heading(
    rows: list[Line], separator: str, legend: Legend
) -> tuple[list[Line], list[str]]:
    """The rows from the first that holds weights, and the header of names above it, if any."""
    last = split_cells(rows[-1].text, separator)
    is_labelled = bool(last) and _is_label(last[0], legend) and last[0] not in MARKERS
    header: list[str] = []
    for index, row in enumerate(rows):
        cells = split_cells(row.text, separator)
        if not any(cells) and not header:
            continue
        if not any(cells) or not _is_caption(cells, len(last), is_labelled, legend):
            return rows[index:], header
        is_header = len(_trimmed(cells)) >= max(len(last) - 1, 2) and len(cells) <= len(last)
        header = cells if is_header and not _is_comment(cells, legend) else []
    return [], header


def _is_caption(cells: list[str], width: int, is_labelled: bool, legend: Legend) -> bool:
    """Whether a line above the weights is a title or a header, and not a row with a slip in it."""
    labels = [cell for cell in cells if _is_label(cell, legend)]
    others = [cell for cell in cells if cell and not _is_label(cell, legend)]
    if not labels or (is_labelled and labels == cells[:1] and others and len(cells) == width):
        return False
    if all(len(label) == 1 for label in labels):
        are_names = "".join(labels).isalpha() and len(set(labels)) == len(labels)
        fill_the_line = cells in (labels, ["", *labels])
        if not are_names or (MARKERS.issuperset(labels) and not fill_the_line):
            return False
    has_numbers = any(_number(cell) is not None or cell in legend for cell in others)
    return (
        len(labels) >= len(others) + has_numbers
        or _is_comment(cells, legend)
        or (bool(_WORD.search(labels[0])) and len(cells) != width)
        or (bool(_WORD.match(cells[0])) and len(_trimmed(cells)) == 2 < width - 1)  # key, value
    )


def _counts(cells: Sequence[str], first: int) -> bool:
    return len(cells) > 0 and all(cell == str(n) for n, cell in enumerate(cells, first))


def _is_scale(cells: Sequence[str]) -> bool:
    """Whether they count from 0 or 1, or are evenly spaced as coordinates are."""
    if _counts(cells, 0) or (len(cells) > 1 and _counts(cells, 1)):
        return True
    numbers = list(itertools.takewhile(lambda n: n is not None, map(_number, cells)))
    if len(numbers) < max(len(cells), 3):
        return False
    steps = np.diff(np.array(numbers))
    return bool(steps[0] != 0 and np.allclose(steps, steps[0], rtol=1e-3, atol=0))


def _is_corner(top: list[str], column: list[str], legend: Legend) -> bool:
    """Whether the first cell is where a header of numbers meets an index column."""
    if top[0] and (not _is_label(top[0], legend) or top[0] in MARKERS):
        return False
    names = _trimmed(top)[1:]
    return (len(names) > 1 and _counts(names, 0)) or (_is_scale(names) and _is_scale(column))


def _is_index(column: list[str], header: list[str], width: int, legend: Legend) -> bool:
    """Whether the first column names the rows."""
    if len(header) == width and not header[0]:
        return True
    if header and (len(header) < width or _INDEX_NAME.fullmatch(header[0])) and _is_scale(column):
        return True
    return (
        (len(column) > 1 or bool(header))
        and all(_is_label(cell, legend) and re.search(r"[^\W\d_]", cell) for cell in column)
        and len(set(column)) == len(column)
        and (bool(header) or not MARKERS.issuperset(column))
    )


def _is_numbering(
    count: list[str], others: list[str], crossed: bool, row: Line | None, legend: Legend
) -> bool:
    """Whether a first row or column of 0, 1, 2... is pandas' numbering, judging by other cells."""
    numbers = [cell for cell in others if _number(cell) is not None]
    if numbers and not any(cell.lstrip("-").isdigit() for cell in numbers):
        return len(count) > 1  # weights would be written as the others are
    has_zero = "0" in others
    goes_on = bool(row) and others[0] == str(len(count))
    if len(count) < 2 or goes_on or (len(count) < _LONG_COUNT and "0" in legend):
        return False
    if len(count) == 2 and has_zero:
        return False
    if not crossed and len(count) >= (_LONG_COUNT if has_zero else 3):
        return True
    place, name = (f"line {row.number}", "header") if row else ("the first column", "index")
    raise ValueError(
        f"{place} counts {excerpt(', '.join(count))}, so it may be weights or pandas' {name}. "
        f"If it is weights, write its 0 as 0.0; if not, save the table with {name}=False"
    )
