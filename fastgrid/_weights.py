"""Turning what callers pass as weights into the core's float32, and refusing what is not."""

import reprlib
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._constants import WALL
from ._core.terrain import Terrain, check_shape, refuse_negative
from ._moves import STANDARD, MovesLike, as_moves
from ._types import Weights

_ARRAY: Final = np.ndarray
_FLOAT32: Final = np.dtype(np.float32)
LARGEST: Final = np.finfo(np.float32).max
_WALL_BITS: Final = np.float32(WALL).view(np.uint32)
_OPEN_BITS: Final = np.float32(1).view(np.uint32)
_BLOCK_CELLS: Final = 1 << 16


def terrain_of(weights: Any, moves: MovesLike) -> Terrain:
    """Checked weights, ready to search. C-ordered float32 is not copied."""
    # The common case comes first and calls nothing: this is much of the time of a short query.
    rules = STANDARD[moves] if type(moves) is int and moves in STANDARD else as_moves(moves)
    if type(weights) is _ARRAY and weights.dtype is _FLOAT32:
        try:
            return Terrain(weights, rules)
        except (ValueError, BufferError):
            pass  # not C-ordered, or an error that the general way below raises again
    given = real_array(weights)
    check_shape(given.shape)
    converted = as_float32(given)
    try:
        terrain = Terrain(converted, rules)
    except ValueError:
        refuse_negative(given)  # to quote the weight as it was given
        raise
    if terrain.lowest == 0 and (given.dtype.kind, given.itemsize) != ("f", 4):
        refuse_negative(given)  # one too small for float32 has become -0.0
        _refuse_occupancy_map(converted, given.dtype)
    return terrain


def checked_weights(weights: ArrayLike) -> Weights:
    """The weights as C-ordered float32, which may be the caller's own array."""
    return terrain_of(weights, 4).weights


def owned_weights(weights: ArrayLike) -> Weights:
    """The same, as an array that nobody else holds."""
    given = real_array(weights)
    checked = checked_weights(given)
    return checked.copy() if np.may_share_memory(checked, given) else checked


def open_cells(weights: Weights) -> NDArray[np.bool_]:
    """Where checked weights are not walls."""
    return weights < LARGEST


def real_array(values: ArrayLike) -> NDArray[Any]:
    """An array of real numbers or bools, still masked if it was."""
    try:
        has_masked_rows = isinstance(values, list | tuple) and any(
            hasattr(v, "mask") for v in values
        )
        array = np.ma.asarray(values) if has_masked_rows else np.asanyarray(values)
        if array.dtype.kind == "O" and None not in array.flat:  # such as integers past int64
            array = array.astype(np.float64)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(
            f"weights must be rows of numbers, all of one length, not {reprlib.repr(values)}"
        ) from error
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"weights must be real numbers or bools, not {array.dtype} as in {reprlib.repr(values)}"
            + ("; for a map of characters use parse_map(text)" if array.dtype.kind in "US" else "")
        )
    return array if hasattr(array, "mask") else np.asarray(array)


def as_float32(given: NDArray[Any]) -> Weights:
    """A 2D array as C-ordered float32, with False and masked cells as walls."""
    mask = getattr(given, "mask", None)
    data = np.asarray(given)
    if mask is None and data.dtype == _FLOAT32 and data.flags.c_contiguous and data.flags.aligned:
        return data
    result = np.empty(data.shape, np.float32)
    # Blocks let Ctrl-C in, and keep a transposing copy within the cache.
    width = min(data.shape[1], 128 if abs(data.strides[0]) < abs(data.strides[1]) else 1 << 22)
    height = max(_BLOCK_CELLS // width, 1)
    with np.errstate(over="ignore", under="ignore", invalid="ignore"):
        for row in range(0, data.shape[0], height):
            for col in range(0, data.shape[1], width):
                block = np.s_[row : row + height, col : col + width]
                if data.dtype.kind == "b":
                    bits = result[block].view(np.uint32)
                    np.multiply(data[block], _WALL_BITS - _OPEN_BITS, out=bits)
                    np.subtract(_WALL_BITS, bits, out=bits)
                else:
                    result[block] = data[block]
    if mask is not None:
        np.copyto(result, WALL, where=mask)
    return result


def _refuse_occupancy_map(weights: Weights, dtype: np.dtype[Any]) -> None:
    is_open = open_cells(weights)
    is_cost = is_open & (weights > 0)
    costs = np.count_nonzero(is_cost)
    as_the_first = np.count_nonzero(weights == weights.flat[is_cost.argmax()])
    if 2 * costs < np.count_nonzero(is_open) or as_the_first == costs:
        raise ValueError(
            f"this {dtype} grid looks like an occupancy map: its open cells are mostly 0, or just "
            "0 and one other value. Read as costs, its obstacles would be walked through. Pass "
            '`grid == 0` if 0 is free, `grid != 0` if 0 is blocked, or `grid.astype("float32")` '
            "if these really are costs"
        )
