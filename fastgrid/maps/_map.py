"""What every map format is read into."""

from dataclasses import dataclass

from .._constants import MAX_CELLS
from .._types import Cell, Weights


@dataclass(frozen=True, eq=False)
class Map:
    """A grid of weights, and what its file said about the ends of a route.

    Attributes:
        weights: The cost of entering each cell, as C-ordered float32.
        start: The (row, col) of the start marker, or None without one.
        goal: The (row, col) of the goal marker, or None without one.
        unknown: The unfamiliar characters that were read as walls.
    """

    weights: Weights
    start: Cell | None = None
    goal: Cell | None = None
    unknown: frozenset[str] = frozenset()


def check_size(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise ValueError(
            f"{height:,} rows of up to {width:,} cells make a grid of {height * width:,} cells, "
            f"and the limit is {MAX_CELLS:,}; crop the map"
        )
