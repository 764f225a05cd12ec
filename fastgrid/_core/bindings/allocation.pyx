"""Which goal each cell of a flow field leads to.

Each cell has a link to one further along its way. Past the cells comes an entry for no goal and one
for each goal, which link to themselves. Three passes shorten the links until all lead there.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.platform cimport rarely
from ..grid.graph cimport MoveSet
from ..grid.moves cimport MoveTable
from ..search.route cimport take_step


cdef enum:
    BAND_CELLS = 1 << 18  # between looks for Ctrl-C


cdef struct Links:
    uint32_t* links
    const uint16_t* moves
    const MoveSet* move_set
    const int64_t* offsets  # of each move, and 0 for a cell that has none
    int64_t rows
    int64_t cols

ctypedef void (*Pass)(Links links, int64_t row) noexcept nogil


cdef void link_to_self(Links at, int64_t row) noexcept nogil:
    cdef uint32_t no_goal = at.rows * at.cols
    cdef uint32_t count = at.move_set.count
    cdef int64_t cell
    for cell in range(row * at.cols, (row + 1) * at.cols):
        at.links[cell] = <uint32_t>cell if at.moves[cell] < count else no_goal


cdef void link_over_edges(Links at, int64_t row, int64_t left, int64_t end) noexcept nogil:
    cdef int64_t[2] beyond
    cdef int64_t col
    cdef int move
    for col in range(left, end):
        beyond, move = [row, col], min(at.moves[row * at.cols + col], at.move_set.count)
        take_step(at.move_set, move, 1, at.rows, at.cols, beyond)
        at.links[row * at.cols + col] = at.links[beyond[0] * at.cols + beyond[1]]


cdef void link_to_next(Links at, int64_t row) noexcept nogil:
    """A cell that leads to an earlier one gets all of that one's way."""
    cdef int64_t reach = at.move_set.reach
    cdef int64_t left = min(reach * at.move_set.wrap_cols, at.cols)
    cdef int64_t right, cell
    if at.move_set.wrap_rows and not reach <= row < at.rows - reach:
        left = at.cols
    right = max(at.cols - left, left)
    link_over_edges(at, row, 0, left)
    for cell in range(row * at.cols + left, row * at.cols + right):
        at.links[cell] = at.links[cell + at.offsets[at.moves[cell]]]
    link_over_edges(at, row, right, at.cols)


cdef void link_backwards(Links at, int64_t rows_from_end) noexcept nogil:
    """And now one that leads to a later one does."""
    cdef int64_t end = (at.rows - rows_from_end) * at.cols
    cdef int64_t cell
    for cell in range(end - 1, end - at.cols - 1, -1):
        at.links[cell] = at.links[at.links[cell]]


cdef void link_to_goal(Links at, int64_t row) noexcept nogil:
    cdef uint32_t cells = at.rows * at.cols
    cdef uint32_t goal, link, next_link, hops
    cdef int64_t cell
    for cell in range(row * at.cols, (row + 1) * at.cols):
        link = at.links[cell]
        goal = at.links[link]
        if rarely(goal < cells):
            hops = 0
            while goal < cells:  # weights that changed during the search may have left a ring
                goal, hops = at.links[goal] if hops < cells else cells, hops + 1
            while link < cells:  # so that no way is followed twice
                next_link = at.links[link]
                at.links[link], link = goal, next_link
        at.links[cell] = goal


cdef int make_pass(Pass work, Links at) except -1:
    cdef int64_t band = BAND_CELLS // at.cols + 1
    cdef int64_t top, row
    for top in range(0, at.rows, band):
        with nogil:
            for row in range(top, min(top + band, at.rows)):
                work(at, row)
        heed_interrupts()
    return 0


def nearest_goals(field_moves, MoveTable table not None, goals):
    """For each cell, where among `goals` it leads, or -1. Those are flat indices, or -1."""
    rows, cols = field_moves.shape
    ends = np.asarray(goals, np.int64)
    links = np.empty(rows * cols + 1 + len(ends), np.uint32)
    offsets = np.array([drow * cols + dcol for drow, dcol in table.steps] + [0, 0], np.int64)
    cdef Links at = Links(
        <uint32_t*>data_of(links), <const uint16_t*>data_of(field_moves), &table.set,
        <const int64_t*>data_of(offsets), rows, cols,
    )
    cdef const int64_t* cells = <const int64_t*>data_of(ends)
    cdef int64_t no_goal = rows * cols
    cdef int64_t index
    make_pass(link_to_self, at)
    at.links[no_goal] = no_goal
    for index in range(len(ends) - 1, -1, -1):  # a goal that is given twice keeps its first place
        at.links[no_goal + 1 + index] = no_goal + 1 + index
        if cells[index] >= 0:
            at.links[cells[index]] = no_goal + 1 + index
    make_pass(link_to_next, at)
    make_pass(link_backwards, at)
    make_pass(link_to_goal, at)
    links -= np.uint32(no_goal + 1)
    return links[:no_goal].view(np.int32).reshape(rows, cols)
