"""Following a flow field: for each cell, the move that leads towards the goals."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.slices cimport raise_for
from ..base.status cimport WEIGHTS_CHANGED
from ..grid.graph cimport MoveSet
from ..grid.moves cimport MoveTable
from ..search.route cimport Route, drop_route, extend_route, start_route, take_step
from .arguments cimport read_cell, read_cells
from .path cimport adopt


def step_agents(field_moves, MoveTable table not None, agents):
    """The next cell of each agent in a C-ordered (n, 2) int64 array."""
    cdef const uint16_t* moves = <const uint16_t*>data_of(field_moves)
    cdef const int64_t* cells = <const int64_t*>data_of(agents)
    cdef int64_t rows = field_moves.shape[0]
    cdef int64_t cols = field_moves.shape[1]
    cdef int64_t count = len(agents)
    cdef MoveSet* move_set = &table.set
    cdef int64_t index, row, col
    cdef int64_t[2] cell
    cdef bint inside = True
    result = np.empty((count, 2), np.int64)
    cdef int64_t* out = <int64_t*>data_of(result)
    with nogil:
        # The lookups have a pass to themselves, so that many cache misses overlap.
        for index in range(count):
            row, col = cells[2 * index], cells[2 * index + 1]
            if not (0 <= row < rows and 0 <= col < cols):
                inside = False
                break
            out[2 * index] = moves[row * cols + col]
        for index in range(count if inside else 0):
            cell = [cells[2 * index], cells[2 * index + 1]]
            take_step(move_set, min(out[2 * index], move_set.count), 1, rows, cols, cell)
            out[2 * index], out[2 * index + 1] = cell[0], cell[1]
    if not inside:
        read_cells(agents, rows, cols, "cells")
    return result


def follow(field_moves, costs, MoveTable table not None, start):
    """The path from `start` to its goal, or None."""
    cdef const uint16_t* moves = <const uint16_t*>data_of(field_moves)
    cdef int64_t rows = field_moves.shape[0]
    cdef int64_t cols = field_moves.shape[1]
    cdef int64_t first = read_cell(start, rows, cols, "start")
    cdef int64_t[2] cell = [first // cols, first % cols]
    cdef double cost = costs[cell[0], cell[1]]
    cdef int move = moves[first]
    cdef Route route
    if move > table.set.count:
        raise ValueError(f"start ({cell[0]}, {cell[1]}) is a wall; start on an open cell")
    if cost == INFINITY:
        return None
    if not start_route(&route, cell[0], cell[1], cost):
        raise MemoryError
    while move < table.set.count:
        if route.steps > rows * cols:
            drop_route(&route)
            raise_for(WEIGHTS_CHANGED)
        if not extend_route(&route, move, 1):
            raise MemoryError
        take_step(&table.set, move, 1, rows, cols, cell)
        move = moves[cell[0] * cols + cell[1]]
    route.cost -= costs[cell[0], cell[1]]
    return adopt(&route, table, rows, cols)
