"""Choosing landmarks and measuring the map from them, for `Grid.prepare`."""

import math
from functools import partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ._core.base.crew import count_workers, for_each
from ._core.bindings.editable_terrain import label_regions
from ._core.bindings.fields import field
from ._core.bindings.preparation import MOST_LANES, Preparation, bytes_needed
from ._core.bindings.terrain import Terrain
from ._moves import Moves, end_share, with_mean_cost
from ._types import Weights
from ._weights import LARGEST, open_cells

_GROUP: Final = 8  # lanes that are written together
_MOST_REGIONS: Final = 4
_BLOCK_CELLS: Final = 1 << 18


def lanes_within(max_bytes: float, rows: int, cols: int) -> int:
    """How many landmarks there is room for."""
    choices = range(_GROUP, MOST_LANES + 1, _GROUP)
    return max((n for n in choices if bytes_needed(rows, cols, n) <= max_bytes), default=0)


def measure_landmarks(weights: Weights, moves: Moves, lanes: int) -> Preparation | None:
    """For these weights, which it takes over. None if no two cells are joined."""
    ceiling, uniform = _tame_outliers(weights)
    is_symmetric, half_share, field_moves = _symmetry(moves, uniform)
    terrain = Terrain(weights, field_moves)
    sources = _choose_sources(terrain, lanes)
    if sources is None:
        return None

    def measure(lane: int) -> None:
        costs = fields.pop() if fields else np.empty(weights.shape)
        preparation.measure_lane(lane, planes[lane % _GROUP], costs)
        fields.append(costs)

    first_cells = np.column_stack(np.divmod(sources[0], weights.shape[1]))
    fields = [field(terrain, first_cells, "landmarks", math.inf, None)[0]]
    preparation = Preparation(terrain, ceiling, sources, fields[0], is_symmetric, half_share)
    planes = np.empty((_GROUP, weights.size), np.uint16)
    cores = count_workers()
    for lane in range(0, lanes, _GROUP):
        for_each(measure, range(lane, lane + _GROUP), cores)
        blocks = range(0, weights.size, _BLOCK_CELLS)
        for_each(partial(preparation.interleave, planes, lane, _BLOCK_CELLS), blocks, cores)
    return preparation


def _tame_outliers(weights: Weights) -> tuple[float, bool]:
    """Lower the weights that would use up the potentials' range.

    Returns the most that one may be, and whether all are equal.
    """
    is_open = open_cells(weights)
    sample = weights.ravel()[:: weights.size // 4096 | 1]
    sample = sample[(sample > 0) & open_cells(sample)]
    typical = float(np.quantile(sample.astype(np.float64), 0.75)) if sample.size else math.inf
    ceiling = np.float32(min(typical * sum(weights.shape), float(LARGEST)))
    np.minimum(weights, ceiling, out=weights, where=is_open)
    lowest = weights.min(initial=LARGEST, where=is_open)
    return float(ceiling), bool(weights.max(initial=0, where=is_open) <= lowest)


def _symmetry(moves: Moves, uniform: bool) -> tuple[bool, float, Moves]:
    """Whether any field bounds both directions, the ends' share, and the moves to measure with."""
    share = end_share(moves)
    if share is None or (share and uniform):
        return False, 0, moves
    return True, share / 2, with_mean_cost(moves) if share else moves


def _choose_sources(terrain: Terrain, count: int) -> NDArray[np.int64] | None:
    """For each landmark, a cell in each of the largest regions, which one field serves at once."""
    forest = label_regions(terrain)
    roots = np.flatnonzero(forest < min(int(forest.min()) // 16, -1))
    spreads = []
    for root in roots[np.argsort(forest[roots], kind="stable")[:_MOST_REGIONS]]:
        region = forest == root
        region[root] = True
        spreads.append(_spread_round(region.reshape(terrain.weights.shape), count, terrain.moves))
    if not spreads:
        return None
    return np.stack(spreads, axis=1).astype(np.int64) @ (terrain.weights.shape[1], 1)


def _outline(region: NDArray[np.bool_]) -> NDArray[np.intp]:
    sides = []
    for lines in (region, region.T):
        crossed = np.flatnonzero(lines.any(axis=1))
        crossed = crossed[:: len(crossed) // 256 + 1]
        met = lines[crossed]
        for ends in (met.argmax(axis=1), lines.shape[1] - 1 - met[:, ::-1].argmax(axis=1)):
            sides.append(np.column_stack((crossed, ends) if lines is region else (ends, crossed)))
    return np.concatenate(sides)


def _spread_round(region: NDArray[np.bool_], count: int, moves: Moves) -> NDArray[np.intp]:
    """Cells of a region, each as far as it can be from those before. They are best on its outline,
    unless that is only a seam."""
    cells = _outline(region)
    if all(moves.wrap):
        stride = math.isqrt(region.size) // 32 + 1
        cells = np.concatenate([cells, stride * np.argwhere(region[::stride, ::stride])])
    periods = np.where(moves.wrap, region.shape, math.inf)
    chosen = [int(np.hypot(*(cells - cells.mean(axis=0)).T).argmax())]
    apart = np.full(len(cells), math.inf)
    while len(chosen) < count:
        gaps = np.abs(cells - cells[chosen[-1]])
        apart = np.minimum(apart, np.hypot(*np.minimum(gaps, periods - gaps).T))
        chosen.append(int(apart.argmax()))
    return cells[chosen]
