"""The steps that `steps=4`, 8, 16 and 32 stand for, and the cells that the long ones cross."""

import itertools
from typing import Final, NamedTuple

from ._types import Cell


def _all_round(*quarter: Cell) -> tuple[Cell, ...]:
    """Clockwise, from those between north and east."""
    steps = list(quarter)
    while len(steps) < 4 * len(quarter):
        drow, dcol = steps[-len(quarter)]
        steps.append((dcol, -drow))
    return tuple(steps)


COUNTS: Final = (4, 8, 16, 32)
STEPS: Final = (
    _all_round((-1, 0))
    + _all_round((-1, 1))
    + _all_round((-2, 1), (-1, 2))
    + _all_round((-3, 1), (-3, 2), (-2, 3), (-1, 3))
)


class Crossing(NamedTuple):
    """What a straight line between two centres passes through. Its halves mirror each other."""

    ends: float  # the share of its length in the first and last cells together
    cells: list[tuple[int, int, float]]  # of its first half: a row, a column and a share
    meets_corner: bool  # exactly, at its middle


def _crossing(drow: int, dcol: int) -> Crossing:
    whole = 2 * abs(drow * dcol)  # parts of its length, of which each edge lies at a whole number
    edges = {abs(span) * odd for span in (drow, dcol) for odd in range(1, whole // abs(span), 2)}
    (_, first), *inner = itertools.pairwise([0, *sorted(edges)])
    cells = []
    for enters, leaves in inner[: len(inner) // 2]:
        middle = (enters + leaves) / 2 / whole
        cells.append((round(drow * middle), round(dcol * middle), (leaves - enters) / whole))
    return Crossing(2 * first / whole, cells, drow * dcol % 2 == 1)


CROSSINGS: Final = tuple(_crossing(*step) for step in STEPS[8:])
