# Noticing walled-in goals in a search from one end: a small flood back from them, alongside it.

from libc.stdint cimport int64_t

from ..base.buffers cimport Cells, append, is_among
from ..grid.graph cimport Graph, gap, row_of
from ..grid.steps cimport joining_moves, landing
from ..search.labels cimport FLOODED, Labels, touch


cdef enum Enclosure:
    UNDECIDED
    CONNECTED
    ENCLOSED  # every cell that leads to a goal is now marked FLOODED
    FLOOD_NO_MEMORY


cdef inline bint flood_cell(Labels* labels, Cells* stack, int64_t cell) noexcept nogil:
    labels.state[cell] |= FLOODED
    touch(labels, cell)
    return append(stack, cell)


cdef inline Enclosure flood_back(
    Labels* labels, Cells* stack, const Graph* grid, const Cells* starts, int64_t start,
    int64_t budget,
) noexcept nogil:
    """Spread from the cells on the stack, heading for one start so as to meet the search soon."""
    cdef int64_t start_row = row_of(grid, start)
    cdef int64_t start_col = start - start_row * grid.cols
    cdef int64_t cell, row, neighbour, neighbour_row, distance, least
    cdef int64_t* top
    cdef int move
    while stack.size > 0:
        if budget == 0:
            return UNDECIDED
        budget -= 1
        stack.size -= 1
        cell = stack.items[stack.size]
        if labels.cost[cell] != 0 or is_among(starts, cell):
            return CONNECTED
        row = row_of(grid, cell)
        least = -1
        for move in range(joining_moves(grid.moves)):
            neighbour = landing(grid, row, cell - row * grid.cols, move, -1)
            if neighbour < 0 or labels.state[neighbour] & FLOODED:
                continue
            if not flood_cell(labels, stack, neighbour):
                return FLOOD_NO_MEMORY
            neighbour_row = row_of(grid, neighbour)
            distance = gap(neighbour_row, start_row, grid.rows, False) + gap(
                neighbour - neighbour_row * grid.cols, start_col, grid.cols, False
            )
            if least < 0 or distance < least:
                least = distance
            else:
                top = stack.items + stack.size - 1
                top[0], top[-1] = top[-1], top[0]
    return ENCLOSED
