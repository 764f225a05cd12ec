"""Searching a world that has no array."""

import operator
from collections.abc import Callable, Sequence
from typing import SupportsFloat

from ._core.bindings.implicit import find_implicit
from ._core.bindings.path import Path
from ._moves import MovesLike, as_moves
from ._types import Cell, CellsLike, Heuristic

_LARGEST = 2**62


def astar_implicit(
    shape: Sequence[int],
    start: CellsLike,
    goal: CellsLike,
    *,
    moves: MovesLike = 4,
    blocked: Callable[[Cell], object] | None = None,
    step_cost: Callable[[Cell, Cell, int], SupportsFloat] | None = None,
    heuristic: Heuristic | Callable[[Cell, Cell], SupportsFloat] | None = None,
    max_expanded: int = 10**7,
) -> Path | None:
    """The cheapest path through a world that callbacks describe. Memory follows the cells visited.

    Args:
        shape: The world's rows and columns, up to 2**62 cells.
        start: A `(row, col)` cell, or many.
        goal: One cell or many.
        moves: 4, 8, 16, 32 or a `Moves`, whose factors multiply the steps' costs.
        blocked: `blocked(cell)` says whether a cell is a wall. It is asked once for each cell.
        step_cost: `step_cost(from_cell, to_cell, move_index)`, from 0 up to inf, which forbids the
            step. By default the move's length.
        heuristic: A name, or `heuristic(cell, goal)`, which must not overestimate for the path to
            be optimal. With a `step_cost` the default is 0, and a name requires that no step be
            cheaper than its length.
        max_expanded: A search that needs more nodes than this raises `SearchLimitError`.

    >>> wall = {(0, 1), (1, 1)}
    >>> astar_implicit((10**9, 10**9), (0, 0), (0, 2), blocked=wall.__contains__).directions()
    'SSEENN'
    """
    try:
        rows, cols = map(operator.index, shape)
    except TypeError, ValueError:
        raise TypeError(f"shape must be two integers, rows and columns, not {shape!r}") from None
    if min(rows, cols) < 1 or rows * cols > _LARGEST:
        raise ValueError(f"shape {(rows, cols)} must have from 1 to 2**62 cells")
    for name, callback in (("blocked", blocked), ("step_cost", step_cost)):
        if callback is not None and not callable(callback):
            raise TypeError(f"{name} must be a function or None, not {type(callback).__name__}")
    if not max_expanded >= 1:
        raise ValueError(f"max_expanded must be at least 1, not {max_expanded!r}")
    limit = int(min(max_expanded, _LARGEST))
    return find_implicit(
        rows, cols, start, goal, as_moves(moves), blocked, step_cost, heuristic, limit
    )
