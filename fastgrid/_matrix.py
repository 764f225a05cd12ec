"""The costs between every pair of some cells."""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.base.crew import count_workers, for_each
from ._core.bindings.arguments import flat_cells
from ._core.bindings.matrix import fill_costs
from ._core.bindings.terrain import Terrain
from ._moves import MovesLike, end_share
from ._types import CellsLike
from ._weights import open_cells, terrain_of

# Of the cells' weights. Past it, a difference would lose too many digits.
_WIDEST_RANGE: Final = 1000


def cost_matrix(
    weights: ArrayLike,
    starts: CellsLike,
    goals: CellsLike | None = None,
    *,
    moves: MovesLike = 4,
    workers: int | None = None,
) -> NDArray[np.float64]:
    """The cheapest cost from each start to each goal; inf where there is no route or a wall.

    The goals are by default the starts. It uses up to `workers` threads, by default all cores, and
    the result is the same on any number.

    >>> cost_matrix([[1, 9, 2], [1, 1, 1]], [(0, 0), (0, 2)]).tolist()
    [[0.0, 5.0], [4.0, 0.0]]
    """
    return matrix_on(terrain_of(weights, moves), starts, goals, workers)


def matrix_on(
    terrain: Terrain, starts: CellsLike, goals: CellsLike | None, workers: int | None
) -> NDArray[np.float64]:
    threads = count_workers(workers)
    sources = flat_cells(starts, terrain.weights.shape, "starts")
    targets = sources if goals is None else flat_cells(goals, terrain.weights.shape, "goals")
    if goals is None and (surcharges := _surcharges(terrain, sources)) is not None:
        return _matrix_by_halves(terrain, sources, surcharges, threads)
    backwards = len(targets) < len(sources)  # which takes fewer searches
    if backwards:
        sources, targets = targets, sources
    costs = np.empty((len(sources), len(targets)))

    def fill_row(row: int) -> None:
        fill_costs(terrain, sources[row], targets, backwards, costs[row])

    for_each(fill_row, range(len(sources)), threads)
    return np.ascontiguousarray(costs.T) if backwards else costs


def _surcharges(terrain: Terrain, cells: NDArray[np.int64]) -> NDArray[np.float64] | None:
    """What a route pays for ending at each cell, if that is all that tells it from its reverse."""
    moves = terrain.moves
    share = end_share(moves)
    if share is None:
        return None
    held = terrain.weights.ravel()[cells]
    weights, is_open = held.astype(np.float64), open_cells(held)
    known = weights[is_open]
    if share and known.max(initial=0) > _WIDEST_RANGE * known.min(initial=np.inf):
        return None
    return share * np.where(is_open, weights, 0)


def _matrix_by_halves(
    terrain: Terrain, cells: NDArray[np.int64], surcharges: NDArray[np.float64], threads: int
) -> NDArray[np.float64]:
    """Each cell is measured only to those nearer the middle, so later searches stay small."""
    places = np.array(np.divmod(cells, terrain.weights.shape[1]))
    middle = places.sum(axis=1, keepdims=True) / max(len(cells), 1)
    order = np.argsort(-np.hypot(*(places - middle)), kind="stable")
    inwards = cells[order]
    costs = np.empty((len(cells), len(cells)))

    def fill_row_and_column(rank: int) -> None:
        found = np.empty(len(cells) - rank)
        fill_costs(terrain, inwards[rank], inwards[rank:], False, found)
        first, others = order[rank], order[rank:]
        costs[first, others] = found
        costs[others, first] = found + (surcharges[first] - surcharges[others])

    for_each(fill_row_and_column, range(len(cells)), threads)
    return costs
