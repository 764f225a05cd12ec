"""Following a flow field: for each cell, the move that leads towards the goals."""

from libc.stdint cimport int64_t, uint16_t
from libc.stdlib cimport free

import numpy as np

from .arguments cimport read_cell, read_cells
from .buffers cimport data_of
from .model cimport MoveSet
from .moves cimport MoveTable
from .path cimport adopt
from .platform cimport grown
from .route cimport Route, take_step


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
    cdef Route route = Route(NULL, 0, cell[0], cell[1], costs[cell[0], cell[1]], 0, True)
    cdef int64_t capacity = 0
    cdef void* larger
    cdef int move
    if moves[first] > table.set.count:
        raise ValueError(f"start ({cell[0]}, {cell[1]}) is a wall; start on an open cell")
    if route.cost == np.inf:
        return None
    while True:
        if route.steps == capacity:
            larger = grown(route.moves, &capacity, capacity + 1, sizeof(uint16_t))
            if larger == NULL:
                free(route.moves)
                raise MemoryError
            route.moves = <uint16_t*>larger
        move = moves[cell[0] * cols + cell[1]]
        if move >= table.set.count:
            return adopt(&route, table, rows, cols)
        route.moves[route.steps] = move
        route.steps += 1
        take_step(&table.set, move, 1, rows, cols, cell)
