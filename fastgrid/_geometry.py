"""Straight-line operations: keeping clear of walls, and straightening paths."""

import numbers
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._constants import WALL
from ._core.bindings.arguments import flat_cells
from ._core.bindings.path import Path
from ._core.bindings.sightlines import straighten
from ._moves import MovesLike, as_moves
from ._types import Cell, CellsLike, Weights
from ._weights import open_cells, owned_weights, terrain_of

_ROUNDING: Final = 1 + 1e-12  # so that a radius of 0.3 reaches three cells of 0.1


def clearance(weights: ArrayLike, radius: float, *, moves: MovesLike = 4) -> Weights:
    """A float32 copy in which cells within `radius` of a wall are walls, for agents with a size.

    Distances run between cell centres, by the `cell_size` and `wrap` of `moves`. The edge of the
    map is not a wall.

    >>> clearance([[WALL, 1, 1, 2]], 1.5).tolist()
    [[inf, inf, 1.0, 2.0]]
    """
    rules = as_moves(moves)
    if not isinstance(radius, numbers.Real):
        raise TypeError(f"radius must be a number, not {radius!r}")
    if not radius >= 0:
        raise ValueError(f"radius must be 0 or more, not {radius!r}")
    result = owned_weights(weights)
    rows, cols = result.shape
    height, width = rules.cell_size
    integer = np.int32 if max(rows, cols) < 2**29 else np.int64
    limit = min(float(radius), rows * height + cols * width) * _ROUNDING
    spare = limit**2 - (np.arange(rows) * height) ** 2
    # How many columns a wall reaches, for each number of rows away that it may be.
    reach = np.full(rows + 1, -1, integer)
    reach[:rows][spare >= 0] = np.minimum(np.sqrt(spare[spare >= 0]) / width, cols)
    rows_away = np.empty(result.shape, integer)
    for strip in _strips(cols, rows):
        at_walls = np.where(open_cells(result[:, strip]), integer(-rows), integer(0))
        rows_away[:, strip] = -_spread(at_walls.T, rules.wrap[0]).T
    for strip in _strips(rows, cols):
        covered = _spread(reach.take(rows_away[strip]), rules.wrap[1]) >= 0
        np.copyto(result[strip], WALL, where=covered)
    return result


def _strips(count: int, length: int) -> list[slice]:
    """Lines a few at a time, which keeps the work in the cache and lets Ctrl-C in."""
    step = max(2**16 // length, 16)
    return [slice(first, first + step) for first in range(0, count, step)]


def _spread(values: NDArray[np.signedinteger], wraps: bool) -> NDArray[np.signedinteger]:
    """For each element, the greatest in its row of another's value less the distance to it."""
    size = values.shape[1]
    places = np.arange(size, dtype=values.dtype)
    sweeps = []
    for facing in (values, values[:, ::-1]):
        sweep = facing + places
        np.maximum.accumulate(sweep, axis=1, out=sweep)
        if wraps:
            np.maximum(sweep, sweep[:, -1:] - size, out=sweep)
        sweep -= places
        sweeps.append(sweep)
    return np.maximum(sweeps[0], sweeps[1][:, ::-1])


def smooth(weights: ArrayLike, path: Path | CellsLike) -> list[Cell]:
    """Some of the path's cells, to be joined by straight lines at any angle.

    No new segment touches a wall, even at a corner, or costs more than the stretch it replaces.
    Both are priced as their length within each cell times its weight. A `Path` brings its moves'
    `cell_size` and `wrap`.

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
