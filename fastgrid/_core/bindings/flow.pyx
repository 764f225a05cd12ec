"""Following a flow field: for each cell, the move that leads towards the goals."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..grid.graph cimport MoveSet
from ..grid.moves cimport MoveTable
from ..grid.steps cimport has_seams
from ..search.route cimport Route, extend_route, start_route, take_step
from .arguments cimport read_cell, read_cells
from .path cimport adopt


cdef enum:
    BAND_CELLS = 1 << 18  # between looks for Ctrl-C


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
        if not extend_route(&route, move, 1):
            raise MemoryError
        take_step(&table.set, move, 1, rows, cols, cell)
        move = moves[cell[0] * cols + cell[1]]
    route.cost -= costs[cell[0], cell[1]]
    return adopt(&route, table, rows, cols)


cdef inline int leading_to(int64_t cell) noexcept nogil:
    """An entry that has no goal yet, but shares this cell's. It is its own inverse."""
    return -2 - cell


cdef void link_row(
    int* nearest, const uint16_t* moves, const MoveSet* move_set, const int64_t* offsets,
    int64_t row, int64_t rows, int64_t cols,
) noexcept nogil:
    """A cell that leads to an earlier one takes its entry. One without a move keeps its own."""
    cdef bint may_wrap = has_seams(move_set)
    cdef int64_t[2] beyond
    cdef int64_t cell, target
    cdef int entry
    for cell in range(row * cols, (row + 1) * cols):
        target = cell + offsets[moves[cell]]
        if may_wrap:
            beyond = [row, cell - row * cols]
            take_step(move_set, min(moves[cell], move_set.count), 1, rows, cols, beyond)
            target = beyond[0] * cols + beyond[1]
        entry = nearest[min(target, cell)]
        nearest[cell] = entry if target <= cell else leading_to(target)


cdef void settle_cells(int* nearest, int64_t first, int64_t end) noexcept nogil:
    """Backwards, so that most links lead to a cell that has its goal. Longer chains are cut."""
    cdef int64_t cell
    cdef int goal, link, next_link
    for cell in range(end - 1, first - 1, -1):
        goal = link = nearest[cell]
        if link >= -1:
            continue
        while goal < -1:
            goal = nearest[leading_to(goal)]
        nearest[cell] = goal
        while nearest[leading_to(link)] < -1:
            next_link = nearest[leading_to(link)]
            nearest[leading_to(link)], link = goal, next_link


def nearest_goals(field_moves, MoveTable table not None, goals):
    """For each cell, where among `goals` it leads, or -1. Those are flat indices, or -1."""
    cdef const uint16_t* moves = <const uint16_t*>data_of(field_moves)
    cdef int64_t rows = field_moves.shape[0]
    cdef int64_t cols = field_moves.shape[1]
    cdef int64_t band = BAND_CELLS // cols + 1
    cdef int64_t index, top, row
    ends = np.asarray(goals, np.int64)
    cdef const int64_t* cells = <const int64_t*>data_of(ends)
    distances = np.zeros(table.set.count + 2, np.int64)
    cdef int64_t* offsets = <int64_t*>data_of(distances)
    for index in range(table.set.count):
        offsets[index] = table.set.steps[index].drow * cols + table.set.steps[index].dcol
    result = np.full((rows, cols), -1, np.int32)
    cdef int* nearest = <int*>data_of(result)
    for index in range(len(ends) - 1, -1, -1):  # a goal that is given twice keeps its first place
        if cells[index] >= 0:
            nearest[cells[index]] = index
    for top in range(0, rows, band):
        with nogil:
            for row in range(top, min(top + band, rows)):
                link_row(nearest, moves, &table.set, offsets, row, rows, cols)
        heed_interrupts()
    for top in range(rows, 0, -band):
        with nogil:
            settle_cells(nearest, max(top - band, 0) * cols, top * cols)
        heed_interrupts()
    return result
