"""One-shot searches on an array of weights."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import real_array
from ._core.bindings.path import Path
from ._core.bindings.queries import ALGORITHMS, find
from ._moves import MovesLike
from ._types import CellsLike, Heuristic
from ._weights import terrain_of

ASTAR, DIJKSTRA, GREEDY = ALGORITHMS["astar"], ALGORITHMS["dijkstra"], ALGORITHMS["greedy"]


def astar(
    weights: ArrayLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    moves: MovesLike = 4,
    heuristic: Heuristic | None = None,
    greed: float = 1.0,
    max_cost: float = math.inf,
    closest: bool = False,
) -> Path | None:
    """The cheapest path from `start` to `goal`, or None if there is no route.

    Args:
        weights: The cost of entering each cell, from 0 up. `WALL`, NaN and masked cells are walls.
            In a bool array True is open, at cost 1.
        start: A `(row, col)` cell, or many, of which the path begins at the best.
        goal: One cell, or many, of which the path ends at the cheapest.
        moves: 4, 8, 16, 32 or a `Moves`.
        heuristic: The estimate's shape, by default the tightest. It changes the work, not the cost.
        greed: Above 1, accept up to this many times the optimal cost, for fewer expansions.
        max_cost: Neither return nor explore anything dearer.
        closest: If the goal is out of reach, go to the cell nearest to it. The start may be a wall.

    >>> astar([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2))
    Path([(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)], cost=4)
    """
    terrain = terrain_of(weights, moves)
    return find(terrain, start, goal, ASTAR, heuristic, greed, max_cost, closest)


def dijkstra(
    weights: ArrayLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    moves: MovesLike = 4,
    max_cost: float = math.inf,
    closest: bool = False,
) -> Path | None:
    """As `astar`, and at the same cost, but spreading evenly with no estimate.

    >>> dijkstra([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2)).cost
    4.0
    """
    terrain = terrain_of(weights, moves)
    return find(terrain, start, goal, DIJKSTRA, None, 1.0, max_cost, closest)


def greedy(
    weights: ArrayLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    moves: MovesLike = 4,
    heuristic: Heuristic | None = None,
) -> Path | None:
    """A path found by always going on from the cell nearest the goal, whatever it costs.

    Moves are tried in order, the newest cell wins a tie, and a cell keeps its first parent.

    >>> greedy([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2)).cost
    10.0
    """
    terrain = terrain_of(weights, moves)
    return find(terrain, start, goal, GREEDY, heuristic, 1.0, math.inf, False)


def astar_flat(weights: ArrayLike, width: int, start: int, goal: int) -> NDArray[np.int64] | None:
    """`astar` with 4 moves on 1D weights, row after row. Returns indices, from goal to start.

    >>> astar_flat([1, 9, 1, 1, 1, 1], 3, 0, 2).tolist()
    [2, 5, 4, 3, 0]
    """
    flat = real_array(weights)
    width = _integer("width", width)
    if flat.ndim != 1:
        raise ValueError(f"weights must be 1D, not of shape {flat.shape}; for 2D use astar")
    if width < 1 or flat.size % width:
        raise ValueError(f"width {width} does not divide {flat.size} weights into whole rows")
    ends = []
    for role, index in (("start", start), ("goal", goal)):
        if not 0 <= _integer(role, index) < flat.size:
            raise IndexError(
                f"{role} {index} is outside the {flat.size} weights; an index is row * width + col"
            )
        ends.append(divmod(int(index), width))
    path = astar(flat.reshape(-1, width), *ends)
    if path is None:
        return None
    return path.rows[::-1] * width + path.cols[::-1]


def _integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
