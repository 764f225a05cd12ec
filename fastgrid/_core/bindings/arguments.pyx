"""Checks the cells and options that callers pass. Compiled, as it is much of a short query."""

from cpython.number cimport PyNumber_Index
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

import numbers
import reprlib
from collections.abc import Mapping

import numpy as np

from ..base.buffers cimport data_of
from ..grid.graph cimport CHEBYSHEV, EUCLIDEAN, MANHATTAN, OCTILE, TIGHTEST, Heuristic
from ..query.options cimport Algorithm, Options

cdef tuple NO_PAIRS = (dict, set, frozenset, bytes)  # two of their items are no row and column
cdef tuple BOOLS = (bool, np.bool_)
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
        if type(cell) is not tuple and isinstance(cell, NO_PAIRS):
            raise TypeError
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
    if isinstance(cells, (tuple, list)):
        return len(cells) > 0 and is_number(cells[0])
    if hasattr(cells, "ndim"):  # a Series may hold a row and a column, or cells
        return cells.ndim == 0 or cells.ndim == 1 and len(cells) and is_number(next(iter(cells)))
    return not hasattr(cells, "__iter__")


cdef bint is_number(object item) except -1:
    return not hasattr(item, "__len__") or getattr(item, "ndim", 1) == 0


def refuse_ambiguous(cells, role):
    """Raise for the forms of many cells that can be read in two ways."""
    if type(cells) is list:
        return
    if isinstance(cells, Mapping):
        raise TypeError(
            f"{role} is a dict, whose values would be dropped; if its keys are the cells pass "
            "list(d), and if its values are, list(d.values())"
        )
    if isinstance(cells, tuple) and any([getattr(part, "ndim", 0) for part in cells]):
        raise TypeError(
            f"{role} is a tuple of arrays, which can be read in two ways. If it is (rows, cols), "
            "as from np.nonzero(mask), pass the mask itself or np.column_stack((rows, cols)); if "
            "each array is a cell, pass them in a list"
        )


cdef object read_mask(object mask, int64_t rows, int64_t cols, str role):
    if mask.shape != (rows, cols):
        raise IndexError(
            f"{role} is a mask of shape {mask.shape}, but the grid has shape ({rows}, {cols})"
        )
    return np.flatnonzero(np.ma.filled(mask, False)).astype(np.int64, copy=False)


cdef object read_pairs(object cells, int64_t rows, int64_t cols, str role):
    """`cells` is an (n, 2) array of integers."""
    wide = np.require(cells, np.int64, ["C", "A"])
    indices = np.empty(len(wide), np.int64)
    cdef const int64_t* pairs = <const int64_t*>data_of(wide)
    cdef int64_t* flat = <int64_t*>data_of(indices)
    cdef int64_t index, row, col
    for index in range(len(wide)):
        row, col = pairs[2 * index], pairs[2 * index + 1]
        if not (0 <= row < rows and 0 <= col < cols):
            raise outside(cells[index, 0], cells[index, 1], rows, cols, f"{role}[{index}]")
        flat[index] = row * cols + col
    return indices


cdef bint is_nested_mask(object cells) except -1:
    if not isinstance(cells, (list, tuple)) or not cells or is_number(cells[0]):
        return False
    return isinstance(next(iter(cells[0]), None), BOOLS)


cdef object read_cells(object cells, int64_t rows, int64_t cols, str role):
    """The flat indices of one cell or of many, in any of their forms, as a new int64 array."""
    if is_one_cell(cells):
        return np.array([read_cell(cells, rows, cols, role)], np.int64)
    if not isinstance(cells, np.ndarray):
        refuse_ambiguous(cells, role)
        if hasattr(cells, "__array__") or is_nested_mask(cells):
            cells = np.asanyarray(cells)
    if isinstance(cells, np.ndarray):
        if cells.dtype.kind == "b":
            return read_mask(cells, rows, cols, role)
        if cells.shape == (rows, cols) and cols != 2:
            raise TypeError(
                f"{role} has the grid's shape, but holds {cells.dtype}; a mask must hold bools, "
                f"as {role} != 0 does"
            )
        if cells.dtype.kind in "iu" and cells.shape[1:] == (2,) and not np.ma.is_masked(cells):
            return read_pairs(cells, rows, cols, role)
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


cdef object read_initial(object initial, object sources, int64_t rows, int64_t cols):
    """The cost with which each source begins, as a new float64 array."""
    given = np.asanyarray(initial)
    if given.dtype.kind not in "iuf":
        raise TypeError(f"initial must hold numbers, not {reprlib.repr(initial)}")
    if given.shape == (rows, cols):
        given = given.ravel()[sources]
    elif given.shape not in ((), sources.shape):
        raise ValueError(
            f"initial has shape {given.shape}; give one number, one for each of the "
            f"{len(sources)} cells, or an array of the grid's shape, ({rows}, {cols})"
        )
    costs = np.empty(len(sources))
    costs[:] = np.ma.filled(given.astype(np.float64, copy=False), INFINITY)
    if not costs.min(initial=0) > -INFINITY:
        index = np.argmin(costs > -INFINITY)
        raise ValueError(
            f"initial is {costs[index]} at {divmod(int(sources[index]), cols)}; give a finite "
            "cost, or inf to leave that cell out"
        )
    return costs


def flat_cells(cells, shape, role):
    """The flat indices of one cell or of many."""
    return read_cells(cells, shape[0], shape[1], role)


def flat_cell(cell, shape, role):
    """The flat index of one cell."""
    return read_cell(cell, shape[0], shape[1], role)


def is_cell(cells):
    """Whether this is meant as one cell rather than many."""
    return is_one_cell(cells)
