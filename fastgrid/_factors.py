"""The factors of a `Moves`: reading them, and making them from slopes."""

import reprlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import real_array
from ._types import Cell

type Factors = NDArray[np.float32]
"""By step, row and column, any of which may have just one entry. inf bars a step.

In memory those of one cell lie together, so that a tile reads fewer cache lines.
"""
type Pace = Literal["tobler"] | Callable[[NDArray[np.float64]], ArrayLike]
type Wrap = tuple[bool, bool]

_BLOCK_CELLS: Final = 1 << 14  # worked on within the cache
_NO_HEIGHT: Final = np.finfo(np.float32).max  # or anything further from 0


def read_factors(given: ArrayLike, steps: int) -> Factors:
    """A checked copy."""
    array = real_array(given, "factors")
    if array.ndim > 3 or array.size == 0 or array.shape[-3:-2] not in ((), (1,), (steps,)):
        raise ValueError(
            f"factors of shape {array.shape} do not broadcast to ({steps}, rows, cols); the first "
            f"of three axes is the step, so one factor for each has shape ({steps}, 1, 1)"
        )
    array = array[(np.newaxis,) * (3 - array.ndim)]
    if not np.ma.is_masked(array):
        array = array[tuple(slice(None if stride else 1) for stride in array.strides)]
    factors = _as_factors(array.transpose(1, 2, 0)).transpose(2, 0, 1)
    if factors.min() < 0:
        place = tuple(map(int, np.unravel_index(factors.argmin(), factors.shape)))
        raise ValueError(
            f"the factor at {place} is negative ({array[place]}); make it 0 or more, or inf to bar "
            "the step"
        )
    return factors


def by_cell(factors: Factors) -> Factors:
    """In the order that they are to have in memory, which a pickle does not keep."""
    return np.require(factors.transpose(1, 2, 0), requirements=["C", "A"]).transpose(2, 0, 1)


def _as_factors(values: NDArray[Any]) -> Factors:
    with np.errstate(over="ignore", under="ignore"):
        factors = np.array(values, np.float32, order="C")
    np.fmin(factors, np.inf, out=factors)
    if values.dtype.kind == "b":
        factors[factors == 0] = np.inf
    if np.ma.is_masked(values):
        factors[np.ma.getmaskarray(values)] = np.inf
    return factors


def _spans(shift: int, size: int, wraps: bool) -> list[tuple[slice, slice]]:
    """Along an axis, where the steps that stay on the map begin, and where they end."""
    shifts = (shift % size, shift % size - size) if wraps else (shift,)
    return [
        (slice(max(-by, 0), size - max(by, 0)), slice(max(by, 0), size - max(-by, 0)))
        for by in shifts
        if abs(by) < size
    ]


def blocks_of(
    steps: Sequence[Cell], shape: Sequence[int], wrap: Wrap
) -> Iterator[tuple[int, tuple[slice, slice], tuple[slice, slice]]]:
    """A move, some cells that it leaves and those that it enters. It goes by bands of rows."""
    height = _BLOCK_CELLS // shape[1] + 1
    wrap = (wrap[0] or shape[0] == 1, wrap[1] or shape[1] == 1)  # such an axis may be broadcast
    spans = [
        (move, rows, cols)
        for move, (drow, dcol) in enumerate(steps)
        for rows in _spans(drow, shape[0], wrap[0])
        for cols in _spans(dcol, shape[1], wrap[1])
    ]
    for band in range(0, shape[0], height):
        for move, (left_rows, entered_rows), (left_cols, entered_cols) in spans:
            top, end = max(band, left_rows.start), min(band + height, left_rows.stop)
            shift = entered_rows.start - left_rows.start
            if top < end:
                entered = slice(top + shift, end + shift), entered_cols
                yield move, (slice(top, end), left_cols), entered


def _tobler(slope: NDArray[np.float64]) -> NDArray[np.float64]:
    """Seconds a metre. W. Tobler, "Three Presentations on Geographical Analysis and Modeling"."""
    return 0.6 * np.exp(3.5 * np.abs(slope + 0.05))


def slope_factors(
    elevation: ArrayLike,
    pace: Pace,
    steps: Sequence[Cell],
    lengths: Sequence[float],
    wrap: Wrap,
    factors: Factors | None,
    stretches: Factors | None,
) -> Factors:
    """`factors` times the pace. `stretches` are those by which steps are longer on the ground."""
    if not (callable(pace) or (isinstance(pace, str) and pace == "tobler")):
        raise ValueError(f"pace must be 'tobler' or a function of slopes, not {reprlib.repr(pace)}")
    heights = real_array(elevation, "elevation")
    if heights.ndim != 2 or heights.size == 0:
        raise ValueError(f"elevation must be 2D, like the weights, not of shape {heights.shape}")
    shape = (len(steps), *heights.shape)
    if factors is not None and not all(map(_fits, factors.shape, shape, strict=True)):
        raise ValueError(
            f"the elevation has shape {heights.shape}, but these moves have factors of shape "
            f"{factors.shape}; give the elevation on the same grid"
        )
    earlier, stretch = (np.broadcast_to(1 if f is None else f, shape) for f in (factors, stretches))
    levels = np.asarray(heights)
    has_gaps = np.ma.is_masked(heights) or lack_heights([levels.min(), levels.max()]).any()
    gaps = lack_heights(heights) if has_gaps else None
    result = np.full((*shape[1:], shape[0]), np.inf, np.float32).transpose(2, 0, 1)
    for move, left, entered in blocks_of(steps, heights.shape, wrap):
        with np.errstate(all="ignore"):
            slope = np.subtract(levels[entered], levels[left], dtype=np.float64)
            slope /= lengths[move]
            if stretches is not None:
                slope /= stretch[move][left]
            if gaps is not None:
                is_gap = gaps[left] | gaps[entered]
                np.copyto(slope, 0, where=is_gap)
            block = _paces(pace if callable(pace) else _tobler, slope)
            if factors is not None:
                block = _as_factors(block * earlier[move][left])
        if gaps is not None:
            np.copyto(block, np.inf, where=is_gap)
        result[move][left] = block
    return result


def _fits(size: int, wanted: int) -> bool:
    return size in (1, wanted)


def lack_heights(heights: ArrayLike) -> NDArray[np.bool_]:
    levels = np.asarray(heights)
    return np.asarray(np.ma.getmask(heights) | ~((levels > -_NO_HEIGHT) & (levels < _NO_HEIGHT)))


def _paces(pace: Callable[[NDArray[np.float64]], ArrayLike], slope: NDArray[np.float64]) -> Factors:
    given = real_array(pace(slope), "what pace returns")
    if given.shape not in (slope.shape, ()):
        raise ValueError(
            f"pace returned shape {given.shape} for slopes of shape {slope.shape}; return one "
            "number for each slope"
        )
    paces = _as_factors(given if given.ndim else np.broadcast_to(given, slope.shape))
    if paces.min() < 0:
        raise ValueError(
            f"pace returned {paces.min():g} for a slope of {slope.flat[paces.argmin()]:g}; return "
            "0 or more, or inf to bar the step"
        )
    return paces
