# A found path as its start and its moves.

from libc.stdint cimport int64_t, uint16_t
from libc.stdlib cimport free

from ..base.buffers cimport grown
from ..grid.graph cimport Graph, MoveSet, Step, row_of, wrapped
from ..grid.steps cimport has_seams


cdef struct Route:
    uint16_t* moves  # owned; NULL when there is no route
    int64_t steps
    int64_t capacity
    int64_t row  # of the start
    int64_t col
    double cost
    int64_t expanded
    bint reached


cdef inline void take_step(
    const MoveSet* moves, int move, int sense, int64_t rows, int64_t cols, int64_t* cell
) noexcept nogil:
    """Move `cell`, a row and a column, by a step that is known to stay on the grid."""
    cell[0] = wrapped(cell[0] + sense * moves.steps[move].drow, rows, True)
    cell[1] = wrapped(cell[1] + sense * moves.steps[move].dcol, cols, True)


cdef inline void list_cells(
    const Route* route, const MoveSet* moves, int64_t rows, int64_t cols, int64_t* out
) noexcept nogil:
    """Write the row and column of each of the route's steps + 1 cells."""
    cdef int64_t[2] cell = [route.row, route.col]
    cdef int64_t index
    cdef const Step* steps = moves.steps
    cdef const uint16_t* taken = route.moves
    cdef bint may_wrap = has_seams(moves)
    out[0], out[1] = cell[0], cell[1]
    for index in range(route.steps):
        if may_wrap:
            take_step(moves, taken[index], 1, rows, cols, cell)
        else:
            cell[0] += steps[taken[index]].drow
            cell[1] += steps[taken[index]].dcol
        out[2 * index + 2], out[2 * index + 3] = cell[0], cell[1]


cdef inline bint extend_route(Route* route, int move, int64_t count) noexcept nogil:
    """Add a move, `count` times over. If memory runs out the route is dropped."""
    cdef void* larger
    cdef int64_t index
    if route.steps + count > route.capacity or route.moves == NULL:
        larger = grown(route.moves, &route.capacity, route.steps + count, sizeof(uint16_t))
        if larger == NULL:
            drop_route(route)
            return False
        route.moves = <uint16_t*>larger
    for index in range(route.steps, route.steps + count):
        route.moves[index] = move
    route.steps += count
    return True


cdef inline bint start_route(Route* route, int64_t row, int64_t col, double cost) noexcept nogil:
    route[0] = Route(NULL, 0, 0, row, col, cost, 0, True)
    return extend_route(route, 0, 0)


cdef inline void set_start(Route* route, const Graph* grid, int64_t cell) noexcept nogil:
    route.row = row_of(grid, cell)
    route.col = cell - route.row * grid.cols


cdef inline void reverse_route(Route* route) noexcept nogil:
    """For moves that were added from the end backwards."""
    cdef uint16_t* last = route.moves + route.steps - 1
    cdef int64_t index
    for index in range(route.steps // 2):
        route.moves[index], last[-index] = last[-index], route.moves[index]


cdef inline void drop_route(Route* route) noexcept nogil:
    free(route.moves)
    route.moves = NULL
