"""Reading NumPy-style keys and values as a list of changes to a grid."""

import functools
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import real_array
from ._core.bindings.arguments import flat_cell, flat_cells, is_cell
from ._types import Weights
from ._weights import as_float32, checked_weights


def as_index(key: Any, shape: tuple[int, ...]) -> Any:
    """A NumPy index. Whatever names cells is checked as cells are, so none is folded inside."""
    if isinstance(key, tuple):
        _check_axes(key, shape)
        return key
    if not hasattr(key, "__iter__") or getattr(key, "ndim", 1) == 0:
        return key  # one row, a slice or an ellipsis
    if isinstance(key, list) or hasattr(key, "__array__"):
        array = np.asanyarray(key)
        if array.dtype.kind == "b":
            return np.ma.filled(array, False)
    if not is_cell(key):
        return np.divmod(flat_cells(key, shape, "cells"), shape[1])
    if len(key) != 2:
        raise TypeError(
            f"the key {reprlib.repr(key)} is not one [row, col] cell; for whole rows write "
            "grid[rows, :], and for cells a list of pairs"
        )
    return divmod(flat_cell(key, shape, "cell"), shape[1])


def _check_axes(key: tuple[Any, ...], shape: tuple[int, ...]) -> None:
    if key and all(isinstance(part, tuple) for part in key):
        raise TypeError(
            f"the key {reprlib.repr(key)} can be read in two ways. For these cells write "
            "grid[[(row, col), ...]], and for rows and columns grid[[rows], [cols]]"
        )
    if len(key) == 2 and not any(isinstance(part, slice) or part is Ellipsis for part in key):
        rows, cols = map(np.asarray, key)
        if rows.ndim == cols.ndim == 0:
            flat_cell(key, shape, "cell")
        elif "b" not in (rows.dtype.kind, cols.dtype.kind):
            cells = np.stack(np.broadcast_arrays(rows, cols), axis=-1).reshape(-1, 2)
            flat_cells(cells, shape, "cells")


def changes(key: Any, value: Any, shape: tuple[int, ...]) -> tuple[NDArray[np.int64], Weights]:
    """The flat index and the new weight of each cell, in time that follows their number."""
    index = as_index(key, shape)
    cells = _selected_cells(index, shape)
    given = real_array(value)
    masked = np.asarray(getattr(given, "mask", False))
    try:
        negative = np.broadcast_to((np.asarray(given) < 0) & ~masked, cells.shape)
    except ValueError:
        raise ValueError(
            f"weights of shape {given.shape} do not fit the selected cells, of shape {cells.shape}"
        ) from None
    if negative.any():
        first = negative.argmax()
        raise ValueError(
            f"the weight for {divmod(int(cells.flat[first]), shape[1])} is negative "
            f"({np.broadcast_to(given, cells.shape).flat[first]}); for a wall assign fastgrid.WALL"
        )
    if given.size == 0:
        return cells.ravel(), np.empty(0, np.float32)
    # A whole new map could be an occupancy map; a patch of zeros could not.
    weights = checked_weights(given) if given.shape == shape else as_float32(given.reshape(1, -1))
    return cells.ravel(), np.broadcast_to(weights.reshape(given.shape), cells.shape).flatten()


def _selected_cells(index: Any, shape: tuple[int, ...]) -> NDArray[np.int64]:
    row_starts, offsets = _index_views(shape)
    return np.asarray(row_starts[index] + offsets[index])


@functools.lru_cache(maxsize=8)
def _index_views(shape: tuple[int, ...]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Two views of this shape that add up to the flat index. Each holds only one side."""
    rows, cols = shape
    row_starts = np.arange(0, rows * cols, cols, dtype=np.int64)[:, None]
    offsets = np.arange(cols, dtype=np.int64)
    return np.broadcast_to(row_starts, shape), np.broadcast_to(offsets, shape)
