# Leading a flow field across plateaus, where steps are free or lost in rounding: breadth first,
# from a cell that has a way off.

from libc.stdint cimport int64_t, uint16_t
from libc.string cimport memmove

from ..base.buffers cimport Cells, append
from ..base.rounding cimport Limit
from ..base.slices cimport SLICE
from ..base.status cimport FINISHED, NO_MEMORY, RUNNING, WEIGHTS_CHANGED, Status
from ..grid.graph cimport Graph, row_of
from ..grid.steps cimport landing, move_cost
from ..worlds.tiles.flow cimport LEVEL


cdef struct Plateaus:
    const Graph* grid
    const double* costs
    uint16_t* moves
    Limit limit
    int64_t left  # how many cells are LEVEL
    int64_t scanned
    Cells queue
    int64_t head


cdef inline bint leads_to(
    const Plateaus* plateaus, int64_t cell, int move, int64_t to
) noexcept nogil:
    cdef const Graph* grid = plateaus.grid
    cdef double cost = plateaus.costs[cell]
    return plateaus.costs[to] + move_cost(grid, cell, move, 1, to) <= (
        plateaus.limit.allowed if cost == plateaus.limit.stated else cost
    )


cdef inline bint link_neighbours(Plateaus* plateaus, int64_t cell, int sense) noexcept nogil:
    """Lead the cell to a neighbour that has a move or, if `sense` is -1, such neighbours to it."""
    cdef const Graph* grid = plateaus.grid
    cdef int64_t row = row_of(grid, cell)
    cdef int64_t other, source, target
    cdef int move
    for move in range(grid.moves.count):
        other = landing(grid, row, cell - row * grid.cols, move, sense)
        source, target = (cell, other) if sense > 0 else (other, cell)
        if other >= 0 and plateaus.moves[source] == LEVEL and plateaus.moves[target] != LEVEL:
            if leads_to(plateaus, source, move, target):
                plateaus.moves[source] = move
                plateaus.left -= 1
                if not append(&plateaus.queue, source):
                    return False
    return True


cdef inline Status cross_plateaus(void* context) noexcept nogil:
    """One slice of the work."""
    cdef Plateaus* plateaus = <Plateaus*>context
    cdef Cells* queue = &plateaus.queue
    cdef int64_t size = plateaus.grid.rows * plateaus.grid.cols
    cdef bint had_memory = True
    cdef int _
    if 2 * plateaus.head > queue.size:
        queue.size -= plateaus.head
        memmove(queue.items, queue.items + plateaus.head, queue.size * sizeof(int64_t))
        plateaus.head = 0
    for _ in range(SLICE):
        if plateaus.head < queue.size:
            plateaus.head += 1
            had_memory &= link_neighbours(plateaus, queue.items[plateaus.head - 1], -1)
        elif plateaus.left == 0:
            return FINISHED
        elif plateaus.scanned == size:
            return WEIGHTS_CHANGED
        else:
            plateaus.scanned += 1
            if plateaus.moves[plateaus.scanned - 1] == LEVEL:
                had_memory &= link_neighbours(plateaus, plateaus.scanned - 1, 1)
    return RUNNING if had_memory else NO_MEMORY
