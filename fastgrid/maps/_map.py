"""What every map format is read into."""

from dataclasses import dataclass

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
