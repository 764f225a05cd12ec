"""Checks the cells and options that callers pass. Compiled, as it is much of a short query."""

from cpython.number cimport PyNumber_Index
from libc.math cimport INFINITY

import numbers
import reprlib

import numpy as np

from .buffers cimport data_of
from .model cimport CHEBYSHEV, EUCLIDEAN, MANHATTAN, OCTILE, TIGHTEST


cdef dict HEURISTICS = {
    "manhattan": MANHATTAN, "euclidean": EUCLIDEAN, "chebyshev": CHEBYSHEV, "octile": OCTILE
}


cdef object outside(object row, object col, int64_t rows, int64_t cols, str role):
    message = (
        f"{role} ({row}, {col}) is outside the grid of shape ({rows}, {cols}); "
        "cells are (row, col), counted from 0"
    )
    if 0 <= col < rows and 0 <= row < cols:
        message += f". Swapped, ({col}, {row}) would fit: did you pass (x, y)?"
    return IndexError(message)


cdef int64_t read_cell(object cell, int64_t rows, int64_t cols, str role) except -1:
    """A cell's flat index."""
    cdef int64_t r, c
    try:
        row, col = cell
    except (TypeError, ValueError):
        raise TypeError(f"{role} must be one (row, col) pair, not {reprlib.repr(cell)}") from None
    if type(row) is not int or type(col) is not int:
        try:
            row, col = PyNumber_Index(row), PyNumber_Index(col)
        except TypeError:
            raise TypeError(
                f"{role} must be one (row, col) pair of integers, not {reprlib.repr(cell)}"
                + ("; round them with int()" if isinstance(row, numbers.Real) else "")
            ) from None
    try:
        r, c = row, col
    except OverflowError:
        r = c = -1
    if not (0 <= r < rows and 0 <= c < cols):
        raise outside(row, col, rows, cols, role)
    return r * cols + c


cdef bint is_one_cell(object cells) except -1:
    if type(cells) is tuple and len(<tuple>cells) == 2 and type((<tuple>cells)[0]) is int:
        return True
    if isinstance(cells, np.ndarray):
        return cells.ndim < 2 and cells.size > 0
    if isinstance(cells, (tuple, list)):
        return len(cells) > 0 and not hasattr(cells[0], "__len__")
    return not hasattr(cells, "__iter__")


cdef object read_cells(object cells, int64_t rows, int64_t cols, str role):
    """The flat indices of one cell or of many, as a new int64 array."""
    cdef const int64_t* pairs
    cdef int64_t* flat
    cdef int64_t index, row, col
    if is_one_cell(cells):
        return np.array([read_cell(cells, rows, cols, role)], np.int64)
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" and cells.shape[1:] == (2,):
        wide = np.require(cells, np.int64, ["C", "A"])
        indices = np.empty(len(wide), np.int64)
        pairs = <const int64_t*>data_of(wide)
        flat = <int64_t*>data_of(indices)
        for index in range(len(wide)):
            row, col = pairs[2 * index], pairs[2 * index + 1]
            if not (0 <= row < rows and 0 <= col < cols):
                raise outside(cells[index, 0], cells[index, 1], rows, cols, f"{role}[{index}]")
            flat[index] = row * cols + col
        return indices
    listed = []
    for cell in cells:
        try:
            listed.append(read_cell(cell, rows, cols, role))
        except (TypeError, IndexError):
            break
    else:
        return np.array(listed, np.int64)
    # Naming each cell in advance would cost more than reading it.
    read_cell(cell, rows, cols, f"{role}[{len(listed)}]")


cdef int refuse_walled_start(int64_t row, int64_t col, str role) except -1:
    raise ValueError(
        f"{role} ({row}, {col}) is a wall; start on an open cell, or pass closest=True to astar or "
        "dijkstra to walk out of it"
    )


cdef Heuristic read_heuristic(object name) except *:
    if name is None:
        return TIGHTEST
    if not isinstance(name, str) or name not in HEURISTICS:
        raise ValueError(
            f"unknown heuristic {name!r}; use {', '.join(map(repr, HEURISTICS))} or None"
        )
    return HEURISTICS[name]


cdef double read_number(object value, str name) except? -1:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    return value


cdef Options read_options(
    Algorithm algorithm, object heuristic, object greed, object max_cost, bint closest
) except *:
    cdef Options options = Options(
        algorithm, read_heuristic(heuristic), read_number(greed, "greed"),
        read_number(max_cost, "max_cost"), closest, False, False,
    )
    if not 1 <= options.greed < INFINITY:
        raise ValueError(f"greed must be finite and at least 1 (the optimum), not {greed!r}")
    if not options.max_cost >= 0:
        raise ValueError(f"max_cost must be 0 or more (inf for no limit), not {max_cost!r}")
    return options


def flat_cells(cells, shape, role):
    """The flat indices of one cell or of many."""
    return read_cells(cells, shape[0], shape[1], role)


def flat_cell(cell, shape, role):
    """The flat index of one cell."""
    return read_cell(cell, shape[0], shape[1], role)


def is_cell(cells):
    """Whether this is meant as one cell rather than many."""
    return is_one_cell(cells)
