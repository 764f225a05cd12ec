"""The steps that `steps=4`, 8, 16 and 32 stand for, and the cells that the long ones cross."""

import itertools
from fractions import Fraction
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
    edges = {
        Fraction(2 * line + 1, 2 * abs(span)) for span in (drow, dcol) for line in range(abs(span))
    }
    (_, first), *inner = itertools.pairwise([Fraction(0), *sorted(edges)])
    cells = [
        (round(drow * (enters + leaves) / 2), round(dcol * (enters + leaves) / 2), leaves - enters)
        for enters, leaves in inner[: len(inner) // 2]
    ]
    shares = [(row, col, float(share)) for row, col, share in cells]
    return Crossing(float(2 * first), shares, drow * dcol % 2 == 1)


CROSSINGS: Final = tuple(_crossing(*step) for step in STEPS[8:])
