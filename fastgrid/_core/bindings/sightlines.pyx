"""Straightening a path, and what the straight lines through some cells cost."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.rounding cimport tie_share
from ..grid.graph cimport Graph, is_open, row_of
from ..grid.segments cimport Segment, segment_between, segment_cost
from .terrain cimport Terrain


cdef enum:
    MOST_HALVINGS = 12  # bounded, to keep the time in proportion to the path
    CELLS_BETWEEN_SIGNALS = 1 << 16


cdef double own_step_cost(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    """A step of the path may jump a wall or start on one; then it pays for where it lands."""
    cdef Segment step = segment_between(grid, a, b)
    cdef double cost = segment_cost(grid, &step, 2)
    if cost < INFINITY:
        return cost
    return step.length * grid.weights[b] if is_open(grid.weights[b]) else 0


cdef bint is_shortcut(const Graph* grid, int64_t a, int64_t b, double stretch) noexcept nogil:
    cdef Segment segment = segment_between(grid, a, b)
    return not segment.ambiguous and (
        segment_cost(grid, &segment, 0) <= stretch * (1 + 10 * tie_share())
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


def price_lines(Terrain terrain not None, waypoints):
    """What the lines through some flat indices cost."""
    cdef const Graph* grid = &terrain.grid
    cdef const int64_t* cells = <const int64_t*>data_of(waypoints)
    cdef double total = 0
    cdef Segment segment
    cdef int64_t index
    for index in range(len(waypoints)):
        segment = segment_between(grid, cells[max(index - 1, 0)], cells[index])
        total += segment_cost(grid, &segment, grid.moves.corner_walls)
        PyErr_CheckSignals()
    return total
