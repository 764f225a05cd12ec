"""Choosing landmarks and measuring the map from them, for `Grid.prepare`."""

import math
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core.base.crew import count_workers, for_each
from ._core.bindings.editable_terrain import label_regions
from ._core.bindings.fields import field
from ._core.bindings.terrain import Terrain
from ._core.grid.potentials import interleave, quantise
from ._moves import Moves, with_mean_cost
from ._types import Weights
from ._weights import LARGEST, open_cells

_GROUP: Final = 8  # lanes that fill one vector
_MOST_LANES: Final = 32
_MOST_REGIONS: Final = 4
_BLOCK_CELLS: Final = 1 << 18


class Potentials(NamedTuple):
    """What `EditableTerrain.settle` takes; `Landmarks` in graph.pxd explains the fields."""

    table: NDArray[np.int32]
    quantum: float
    exact: bool
    two_way: bool
    end_share: float


def lanes_within(max_bytes: float, cells: int) -> int:
    """How many 4-byte lanes a cell can have."""
    return int(min(max_bytes / cells / 4, _MOST_LANES)) // _GROUP * _GROUP


def measure_landmarks(weights: Weights, moves: Moves, lanes: int) -> Potentials | None:
    """Potentials for these weights, which it takes over. None if no two cells are joined."""
    uniform = _tame_outliers(weights)
    two_way, end_share, field_moves = _symmetry(moves, uniform)
    terrain = Terrain(weights, field_moves)
    sources = _choose_sources(terrain, lanes - 1 if two_way else lanes // 2)
    if sources is None:
        return None

    def measure(lane: int) -> NDArray[np.float64]:
        cells = sources[lane if two_way else lane // 2]
        backwards = not two_way and lane % 2 == 1
        costs, _ = field(terrain, cells, "landmarks", math.inf, 1, backwards=backwards)
        return costs

    def store(lane: int) -> None:
        if lane == lanes - 1:
            np.abs(weights.ravel(), out=planes[-1].view(np.float32))  # -0.0 and NaN lose their sign
            return
        costs = first if lane == 0 else measure(lane)
        if not quantise(costs, planes[lane % _GROUP], quantum, not two_way and lane % 2 == 1):
            rounded.add(lane)

    first = measure(0)
    furthest = float(np.max(first, initial=0, where=first < math.inf))
    # A power of two keeps whole-number costs exact. The other fields may reach further.
    quantum = 2.0 ** math.frexp(furthest / 2**29)[1]
    table = _aligned_table(weights.size, lanes)
    planes = np.empty((_GROUP, weights.size), np.int32)
    rounded: set[int] = set()
    cores = count_workers()
    for lane in range(0, lanes, _GROUP):
        for_each(store, range(lane, lane + _GROUP), cores)
        blocks = range(0, weights.size, _BLOCK_CELLS)
        for_each(partial(interleave, planes, table, lane, _BLOCK_CELLS), blocks, cores)
    return Potentials(table, quantum, not rounded, two_way, end_share)


def _tame_outliers(weights: Weights) -> bool:
    """Lower the weights that would use up the potentials' range. Returns whether all are equal."""
    is_open = open_cells(weights)
    sample = weights.ravel()[:: weights.size // 4096 | 1]
    sample = sample[(sample > 0) & open_cells(sample)]
    if sample.size:
        typical = float(np.quantile(sample.astype(np.float64), 0.75))
        ceiling = np.float32(min(typical * sum(weights.shape), float(LARGEST)))
        np.minimum(weights, ceiling, out=weights, where=is_open)
    lowest = weights.min(initial=LARGEST, where=is_open)
    return bool(weights.max(initial=0, where=is_open) <= lowest)


def _symmetry(moves: Moves, uniform: bool) -> tuple[bool, float, Moves]:
    """Whether one field bounds both directions, the ends' share, and the moves to measure with."""
    edges = set(zip(moves.steps, moves.lengths, strict=True))
    if any(((-drow, -dcol), length) not in edges for (drow, dcol), length in edges):
        return False, 0, moves
    if uniform or moves.cost == "mean":
        return True, 0, moves
    if len(set(moves.lengths)) == 1:
        return True, moves.lengths[0] / 2, with_mean_cost(moves)
    return False, 0, moves


def _choose_sources(terrain: Terrain, count: int) -> NDArray[np.intp] | None:
    """For each landmark, a cell in each of the largest regions, which one field serves at once."""
    forest = label_regions(terrain)
    roots = np.flatnonzero(forest < min(forest.min() // 16, -1))
    spreads = []
    for root in roots[np.argsort(forest[roots], kind="stable")[:_MOST_REGIONS]]:
        region = forest == root
        region[root] = True
        spreads.append(_spread_round(region.reshape(terrain.weights.shape), count))
    return np.stack(spreads, axis=1) if spreads else None


def _spread_round(region: NDArray[np.bool_], count: int) -> NDArray[np.intp]:
    """Cells on a region's outline, each as far as it can be from those before."""
    sides = []
    for lines in (region, region.T):
        crossed = np.flatnonzero(lines.any(axis=1))
        crossed = crossed[:: len(crossed) // 256 + 1]
        met = lines[crossed]
        for ends in (met.argmax(axis=1), lines.shape[1] - 1 - met[:, ::-1].argmax(axis=1)):
            sides.append(np.column_stack((crossed, ends) if lines is region else (ends, crossed)))
    outline = np.concatenate(sides)
    rows, cols = outline.T.astype(np.float64)
    chosen = [int(np.hypot(rows - rows.mean(), cols - cols.mean()).argmax())]
    apart = np.full(len(outline), math.inf)
    while len(chosen) < count:
        apart = np.minimum(apart, (rows - rows[chosen[-1]]) ** 2 + (cols - cols[chosen[-1]]) ** 2)
        chosen.append(int(apart.argmax()))
    return outline[chosen]


def _aligned_table(cells: int, lanes: int) -> NDArray[np.int32]:
    """A table in which no cell's potentials straddle two cache lines without need."""
    memory = np.zeros(cells * lanes + 2 * _MOST_LANES, np.int32)
    skip = -memory.ctypes.data % 128 // 4
    return memory[skip : skip + cells * lanes].reshape(cells, lanes)
