"""Costs, and the ways to go, for every cell at once."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.bindings.allocation import nearest_goals
from ._core.bindings.arguments import flat_cells, is_cell
from ._core.bindings.fields import field
from ._core.bindings.flow import follow, step_agents
from ._core.bindings.path import Path
from ._core.bindings.terrain import Terrain
from ._moves import Moves, MovesLike
from ._types import CellLike, CellsLike
from ._weights import terrain_of


class FlowField:
    """The cheapest way from every cell to the nearest goal, as the map stood when it was made.

    >>> flow = flow_field([[1, 9, 1], [1, 1, 1]], (0, 2))
    >>> flow.cost.tolist()
    [[4.0, 1.0, 0.0], [3.0, 2.0, 1.0]]
    >>> flow.step([(0, 0), (1, 2), (0, 2)]).tolist()
    [[1, 0], [0, 2], [0, 2]]
    >>> flow.path((0, 0)).directions()
    'SEEN'
    """

    __slots__ = ("_cost", "_goals", "_moves", "_nearest", "_next_moves")

    def __init__(
        self, cost: NDArray[np.float64], next_moves: NDArray[np.uint16], goals: object, moves: Moves
    ) -> None:
        cost.flags.writeable = False
        self._cost = cost
        self._next_moves = next_moves
        self._goals = goals
        self._moves = moves
        self._nearest: NDArray[np.int32] | None = None

    @property
    def cost(self) -> NDArray[np.float64]:
        """The cost from each cell to its nearest goal, or inf. Read-only."""
        return self._cost

    @property
    def nearest(self) -> NDArray[np.int32]:
        """For each cell, the place among the goals of the one that it flows to, or -1. Read-only.

        >>> flow_field([[1, 1, 1, 9, 1]], [(0, 4), (0, 0)]).nearest.tolist()
        [[1, 1, 1, 0, 0]]
        """
        if self._nearest is None:
            self._nearest = nearest_goals(self._next_moves, self._moves, self._goals)
            self._nearest.flags.writeable = False
        return self._nearest

    def step(self, cells: CellsLike) -> NDArray[np.int64]:
        """The next cell for `(n, 2)` cells, or for one. Goals and cut-off cells stay put."""
        if type(cells) is np.ndarray and cells.dtype.kind == "i" and cells.shape[1:] == (2,):
            agents = np.require(cells, np.int64, ["C", "A"])
            return step_agents(self._next_moves, self._moves, agents)
        flat = flat_cells(cells, self._cost.shape, "cells")
        stepped = self.step(np.column_stack(np.divmod(flat, self._cost.shape[1])))
        return stepped[0] if is_cell(cells) else stepped

    def path(self, start: CellLike) -> Path | None:
        """The whole way from `start`, or None if it is cut off."""
        return follow(self._next_moves, self._cost, self._moves, start)

    def __reduce__(self) -> tuple[Any, ...]:
        return FlowField, (self._cost, self._next_moves, self._goals, self._moves)

    def __repr__(self) -> str:
        return f"<FlowField of shape {self._cost.shape}, {self._moves}>"


def distance_field(
    weights: ArrayLike,
    sources: CellsLike,
    *,
    moves: MovesLike = 4,
    max_cost: float = math.inf,
    initial: ArrayLike = 0,
    workers: int | None = None,
) -> NDArray[np.float64]:
    """The cost from the nearest source to each cell; inf if there is none within `max_cost`.

    `initial` is the cost with which a source begins, of any sign: one number, one for each source,
    or an array of the grid's shape. inf leaves a source out. It uses up to `workers` threads, by
    default all cores where that is faster. The result is the same on any number.

    >>> distance_field([[1, 9, 1], [1, 1, 1]], (0, 0)).tolist()
    [[0.0, 9.0, 4.0], [1.0, 2.0, 3.0]]
    """
    return field(terrain_of(weights, moves), sources, "sources", max_cost, workers, initial)[0]


def flow_field(
    weights: ArrayLike,
    goals: CellsLike,
    *,
    moves: MovesLike = 4,
    max_cost: float = math.inf,
    initial: ArrayLike = 0,
    workers: int | None = None,
) -> FlowField:
    """A `FlowField` that leads from every cell within `max_cost` to its nearest goal.

    `initial` is added to the cost of ending at a goal, so a dear goal may lead on to another.
    """
    return flow_on(terrain_of(weights, moves), goals, max_cost, initial, workers)


def flow_on(
    terrain: Terrain, goals: CellsLike, max_cost: float, initial: ArrayLike, workers: int | None
) -> FlowField:
    cost, next_moves, ends = field(
        terrain, goals, "goals", max_cost, workers, initial, backwards=True, with_moves=True
    )
    return FlowField(cost, next_moves, ends, terrain.moves)
