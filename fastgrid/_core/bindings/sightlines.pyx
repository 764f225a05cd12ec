"""Straightening a path: straight segments between cell centres, and what they cost."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, hypot
from libc.stdint cimport int64_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.rounding cimport tie_share
from ..grid.graph cimport Graph, is_open, row_of, wrapped
from .terrain cimport Terrain


cdef enum:
    MOST_HALVINGS = 12  # bounded, to keep the time in proportion to the path
    CELLS_BETWEEN_SIGNALS = 1 << 16


cdef struct Segment:
    int64_t row
    int64_t col
    int64_t drow
    int64_t dcol
    double length
    bint ambiguous  # it goes exactly half way round, so either way is as short


cdef inline int64_t shortest_way(int64_t delta, int64_t size, bint wraps) noexcept nogil:
    if wraps and 2 * delta > size:
        return delta - size
    return delta + size if wraps and -2 * delta > size else delta


cdef Segment segment_between(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    cdef int64_t row = row_of(grid, a)
    cdef int64_t rows = row_of(grid, b) - row
    cdef int64_t drow = shortest_way(rows, grid.rows, grid.moves.wrap_rows)
    cdef int64_t dcol = shortest_way(b - a - rows * grid.cols, grid.cols, grid.moves.wrap_cols)
    return Segment(
        row, a - row * grid.cols, drow, dcol,
        hypot(drow * grid.moves.row_height, dcol * grid.moves.col_width),
        grid.moves.wrap_rows and 2 * max(drow, -drow) == grid.rows
        or grid.moves.wrap_cols and 2 * max(dcol, -dcol) == grid.cols,
    )


cdef double segment_cost(const Graph* grid, const Segment* segment, bint graze) noexcept nogil:
    """Its length in each cell times the weight; inf at a wall, even its corner unless `graze`."""
    cdef int64_t rows = max(segment.drow, -segment.drow)
    cdef int64_t cols = max(segment.dcol, -segment.dcol)
    cdef int64_t row = segment.row
    cdef int64_t col = segment.col
    # In whole units of time, so that a pass exactly through a corner is seen as one.
    cdef int64_t end = 2 * max(rows, 1) * max(cols, 1)
    cdef int64_t leaves_row = max(cols, 1) if rows else end
    cdef int64_t leaves_col = max(rows, 1) if cols else end
    cdef int64_t now = 0
    cdef int64_t leaves, next_row, next_col
    cdef double total = 0
    while is_open(grid.weights[row * grid.cols + col]):
        leaves = min(leaves_row, leaves_col, end)
        total += <double>(leaves - now) * grid.weights[row * grid.cols + col]
        if leaves == end:
            return total / end * segment.length
        now = leaves
        next_row, next_col = row, col
        if leaves_row == now:
            next_row = wrapped(row + (1 if segment.drow > 0 else -1), grid.rows, True)
            leaves_row += 2 * max(cols, 1)
        if leaves_col == now:
            next_col = wrapped(col + (1 if segment.dcol > 0 else -1), grid.cols, True)
            leaves_col += 2 * max(rows, 1)
        if not graze and not (
            is_open(grid.weights[row * grid.cols + next_col])
            and is_open(grid.weights[next_row * grid.cols + col])
        ):
            break
        row, col = next_row, next_col
    return INFINITY


cdef double own_step_cost(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    """A step of the path may jump a wall or start on one; then it pays for where it lands."""
    cdef Segment step = segment_between(grid, a, b)
    cdef double cost = segment_cost(grid, &step, True)
    if cost < INFINITY:
        return cost
    return step.length * grid.weights[b] if is_open(grid.weights[b]) else 0


cdef bint is_shortcut(const Graph* grid, int64_t a, int64_t b, double stretch) noexcept nogil:
    cdef Segment segment = segment_between(grid, a, b)
    return not segment.ambiguous and (
        segment_cost(grid, &segment, False) <= stretch * (1 + 10 * tie_share())
    )


cdef int64_t longest_shortcut(
    const Graph* grid, const int64_t* cells, int64_t steps, double* stretch
) noexcept nogil:
    """How many of the next steps one segment replaces: doubling until that fails, then halving."""
    cdef int64_t good = 1
    cdef int64_t tried = 0
    cdef int64_t index, middle
    cdef double step
    cdef int _
    stretch[0] = 0
    while good < steps:
        for index in range(tried, min(2 * good, steps)):
            step = own_step_cost(grid, cells[index], cells[index + 1])
            stretch[index + 1] = stretch[index] + step
        tried = min(2 * good, steps)
        if not is_shortcut(grid, cells[0], cells[tried], stretch[tried]):
            break
        good = tried
    for _ in range(MOST_HALVINGS):
        if tried - good < 2:
            break
        middle = (good + tried) // 2
        if is_shortcut(grid, cells[0], cells[middle], stretch[middle]):
            good = middle
        else:
            tried = middle
    return good


def straighten(Terrain terrain not None, path):
    """The waypoints of a path of flat indices, which has at least one."""
    cdef const Graph* grid = &terrain.grid
    cdef const int64_t* cells = <const int64_t*>data_of(path)
    cdef int64_t last = len(path) - 1
    cdef int64_t at = 0
    cdef int64_t next_signals = CELLS_BETWEEN_SIGNALS
    cdef int64_t row
    scratch = np.empty(last + 1)
    cdef double* stretch = <double*>data_of(scratch)
    waypoints = []
    while True:
        row = row_of(grid, cells[at])
        waypoints.append((row, cells[at] - row * grid.cols))
        if at == last:
            return waypoints
        at += longest_shortcut(grid, cells + at, last - at, stretch)
        if at > next_signals:
            next_signals = at + CELLS_BETWEEN_SIGNALS
            PyErr_CheckSignals()
