"""What searches must know of some steps and their factors, as the core's `MoveSet` describes it."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._factors import Factors, Wrap, blocks_of
from ._types import Cell

_SAMPLES: Final = 1024
_RARE: Final = 1 / 64  # of the cells; jumps stop round each that is odd


class Facts(NamedTuple):
    least: list[float]
    is_common: bool
    usual: float
    dearest: float
    two_way: bool
    is_symmetric: bool
    is_even: bool = True
    has_bars: bool = False
    odd_cells: NDArray[np.bool_] | None = None
    discount: float = 1
    discounted: NDArray[np.intp] | tuple[()] = ()
    savings: float = 0


def facts_of(
    steps: Sequence[Cell], lengths: Sequence[float], factors: Factors | None, wrap: Wrap
) -> Facts:
    edges = {edge: move for move, edge in enumerate(zip(steps, lengths, strict=True))}
    ways_back = [
        edges.get(((-drow, -dcol), length))
        for (drow, dcol), length in zip(steps, lengths, strict=True)
    ]
    two_way = is_symmetric = None not in ways_back
    if factors is None:
        return Facts(list(lengths), True, min(lengths), max(lengths), two_way, two_way)

    planes = np.broadcast_to(factors, (len(steps), *factors.shape[1:]))
    lows, highs, has_bars = np.full(len(steps), math.inf), np.zeros(len(steps)), False
    for move, left, entered in blocks_of(steps, planes.shape[1:], wrap):
        block = np.ascontiguousarray(planes[move][left])
        most = block.max()
        if most == math.inf:
            has_bars, most = True, np.where(block < math.inf, block, 0).max()
        lows[move], highs[move] = min(lows[move], block.min()), max(highs[move], most)
        if two_way and (is_symmetric or has_bars):
            opposite = planes[ways_back[move]][entered]
            two_way = np.array_equal(np.isinf(block), np.isinf(opposite))
            is_symmetric = is_symmetric and np.array_equal(block, opposite)
    # A step that is barred everywhere limits no estimate, so it may as well be like the dearest.
    highs[lows == math.inf] = lows[lows == math.inf] = highs.max() or 1
    sample = factors.ravel("K")[:: factors.size // _SAMPLES | 1]
    sample = np.sort(sample[(sample > 0) & (sample < math.inf)])
    facts = Facts(
        least=(lows * lengths).tolist(),
        is_common=False,
        usual=min(lengths) * (float(sample[sample.size // 4]) if sample.size else 1),
        dearest=float((highs * lengths).max()),
        two_way=two_way,
        is_symmetric=is_symmetric,
        is_even=np.array_equal(lows, highs),
        has_bars=has_bars,
    )
    return _with_common_factors(facts, planes, steps, np.array(lengths), wrap)


def _with_common_factors(
    facts: Facts, planes: Factors, steps: Sequence[Cell], lengths: NDArray[np.float64], wrap: Wrap
) -> Facts:
    """If nearly every cell has the same ones, add what is known of the others."""
    cells = np.arange(_SAMPLES) * 0x9E3779B9 % 2**32 * planes[0].size >> 32  # by the golden ratio
    sample = planes[:, *np.divmod(cells, planes.shape[2])]
    common = np.sort(sample)[:, _SAMPLES // 2]
    if not 0 < common.min() <= common.max() < math.inf or np.mean(common != sample.T) > 2 * _RARE:
        return facts
    odd_cells = np.zeros(planes.shape[1:], bool)
    for move, left, _ in blocks_of(steps, odd_cells.shape, wrap):
        odd_cells[left] |= planes[move][left] != common[move]
    odd = np.flatnonzero(odd_cells)
    if len(odd) > _RARE * odd_cells.size:
        return facts
    shares = planes[:, *np.divmod(odd, planes.shape[2])].T / common.astype(np.float64)
    savings = (1 - shares.min(axis=1)).clip(0)
    return facts._replace(
        least=(common * lengths).tolist(),
        is_common=True,
        is_even=True,
        odd_cells=odd_cells if len(odd) else None,
        discount=min(float((facts.least / (common * lengths)).min()), 1),
        discounted=odd[savings > 0],
        savings=float(savings.sum()),
    )
