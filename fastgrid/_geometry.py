"""Straight-line operations: nearness to walls, and straightening paths."""

import numbers
import sys
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._constants import WALL
from ._core.bindings.arguments import flat_cells, is_cell
from ._core.bindings.path import Path
from ._core.bindings.proximity import nearest_open_cells, wall_distances
from ._core.bindings.sightlines import price_lines, straighten
from ._core.bindings.terrain import Terrain
from ._moves import MovesLike
from ._types import Cell, CellsLike, Weights
from ._weights import owned_weights, terrain_of

_ROUNDING: Final = 1 + 1e-12  # so that a radius of 0.3 reaches three cells of 0.1


def clearance(weights: ArrayLike, radius: float, *, moves: MovesLike = 4) -> Weights:
    """A float32 copy in which cells within `radius` of a wall are walls, for agents with a size.

    Distances run between cell centres, by the `cell_size` and `wrap` of `moves`. The edge of the
    map is not a wall.

    >>> clearance([[WALL, 1, 1, 2]], 1.5).tolist()
    [[inf, inf, 1.0, 2.0]]
    """
    if not isinstance(radius, numbers.Real):
        raise TypeError(f"radius must be a number, not {radius!r}")
    if not radius >= 0:
        raise ValueError(f"radius must be 0 or more, not {radius!r}")
    result = owned_weights(weights)
    reach = min(float(radius) * _ROUNDING, sys.float_info.max)
    np.copyto(result, WALL, where=wall_distance(result, moves=moves) <= reach)
    return result


def wall_distance(weights: ArrayLike, *, moves: MovesLike = 4) -> NDArray[np.float64]:
    """How far each cell's centre is from that of the nearest wall; inf if there is none.

    Distances go by the `cell_size` and `wrap` of `moves`. The edge of the map is not a wall.

    >>> wall_distance([[WALL, 1, 1, 2]]).tolist()
    [[0.0, 1.0, 2.0, 3.0]]
    """
    return wall_distances(terrain_of(weights, moves))


def nearest_open(
    weights: ArrayLike, cells: CellsLike, *, moves: MovesLike = 4
) -> Cell | NDArray[np.int64]:
    """The open cell nearest to each in a straight line: a tuple for one, an array for many.

    >>> nearest_open([[1, WALL, WALL, WALL, 1]], (0, 3))
    (0, 4)
    """
    return nearest_open_on(terrain_of(weights, moves), cells)


def nearest_open_on(terrain: Terrain, cells: CellsLike) -> Cell | NDArray[np.int64]:
    flat = flat_cells(cells, terrain.weights.shape, "cells")
    nearest_open_cells(terrain, flat)
    cols = terrain.weights.shape[1]
    return divmod(int(flat[0]), cols) if is_cell(cells) else np.column_stack(np.divmod(flat, cols))


def line_cost(weights: ArrayLike, cells: Path | CellsLike, *, moves: MovesLike = 4) -> float:
    """What straight lines through the cells cost: their length within each cell times its weight.

    It is inf if they meet a wall, or pass a corner that `moves` may not.

    >>> line_cost([[1, 3, 1]], [(0, 0), (0, 2)])
    4.0
    """
    terrain = terrain_of(weights, moves)
    return price_lines(terrain, flat_cells(cells, terrain.weights.shape, "cells"))


def smooth(weights: ArrayLike, path: Path | CellsLike) -> list[Cell]:
    """Some of the path's cells, to be joined by straight lines at any angle.

    No new segment touches a wall, even at a corner, or costs more than the stretch it replaces.
    Both are priced as by `line_cost`, under the moves of a `Path`.

    >>> smooth([[1, 1, 1], [1, 1, 1]], [(0, 0), (1, 0), (1, 1), (1, 2)])
    [(0, 0), (1, 2)]
    """
    if path is None:
        raise TypeError("path is None, as from a search that found no route; check for that first")
    if isinstance(path, Path):
        terrain, path = terrain_of(weights, path.moves), np.asarray(path)
    else:
        terrain = terrain_of(weights, 4)
    cells = flat_cells(path, terrain.weights.shape, "path")
    return straighten(terrain, cells) if len(cells) else []
