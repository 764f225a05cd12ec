# A found path as its start and its moves, and how to read one out of a search's labels.

from libc.stdint cimport int64_t, uint16_t
from libc.stdlib cimport malloc

from .jumps cimport diagonal_move
from .labels cimport Labels, move_to
from .model cimport (
    EAST, FINISHED, NO_MEMORY, NORTH, SOUTH, WEIGHTS_CHANGED, WEST, Map, MoveSet, Status,
    row_of, wrapped,
)
from .platform cimport grown
from .table cimport Table


cdef struct Route:
    uint16_t* moves  # owned; NULL when there is no route
    int64_t steps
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
    out[0], out[1] = cell[0], cell[1]
    for index in range(route.steps):
        take_step(moves, route.moves[index], 1, rows, cols, cell)
        out[2 * index + 2], out[2 * index + 3] = cell[0], cell[1]


cdef inline Status trace_steps(
    Route* route, const Labels* labels, const Map* grid, int64_t start, int64_t end
) noexcept nogil:
    cdef int64_t[2] cell = [row_of(grid, end), end - row_of(grid, end) * grid.cols]
    cdef int64_t capacity = 0
    cdef int64_t steps = 0
    cdef int64_t index
    cdef void* larger
    cdef int move
    while True:
        if steps == capacity:
            if steps > grid.rows * grid.cols:
                return WEIGHTS_CHANGED
            larger = grown(route.moves, &capacity, steps + 1, sizeof(uint16_t))
            if larger == NULL:
                return NO_MEMORY
            route.moves = <uint16_t*>larger
        if end == start:
            break
        move = move_to(labels, end, grid.moves.count)
        route.moves[steps] = move
        steps += 1
        take_step(grid.moves, move, -1, grid.rows, grid.cols, cell)
        end = cell[0] * grid.cols + cell[1]
    for index in range(steps // 2):
        route.moves[index], route.moves[steps - 1 - index] = (
            route.moves[steps - 1 - index], route.moves[index]
        )
    route.steps = steps
    return FINISHED


cdef inline int64_t spell_jump(
    const Table* table, const Map* grid, int64_t node, uint16_t* end
) noexcept nogil:
    """Count the steps from a node's parent to it, and unless `end` is NULL write them before it."""
    cdef int64_t to_cell = table.nodes[node].key
    cdef int64_t from_cell = table.nodes[table.nodes[node].parent].key
    cdef int64_t drow = row_of(grid, to_cell) - row_of(grid, from_cell)
    cdef int64_t dcol = to_cell - from_cell - drow * grid.cols
    cdef int64_t rows = max(drow, -drow)
    cdef int64_t cols = max(dcol, -dcol)
    cdef int64_t swept = rows
    cdef int64_t steps = rows + cols
    cdef uint16_t sweep_move = SOUTH if drow > 0 else NORTH
    cdef uint16_t run_move = EAST if dcol > 0 else WEST
    cdef int64_t index
    if grid.moves.compass == 8:
        swept = min(rows, cols)
        steps -= swept
        run_move = sweep_move if rows > cols else run_move
        sweep_move = diagonal_move(drow, dcol)
    if end != NULL:
        for index in range(steps):
            end[index - steps] = sweep_move if index < swept else run_move
    return steps


cdef inline Status trace_jumps(
    Route* route, const Table* table, const Map* grid, int64_t last
) noexcept nogil:
    cdef int64_t node = last
    cdef uint16_t* end
    route.steps = 0
    while node != 0:
        route.steps += spell_jump(table, grid, node, NULL)
        node = table.nodes[node].parent
    route.moves = <uint16_t*>malloc((route.steps + 1) * sizeof(uint16_t))
    if route.moves == NULL:
        return NO_MEMORY
    end = route.moves + route.steps
    node = last
    while node != 0:
        end -= spell_jump(table, grid, node, end)
        node = table.nodes[node].parent
    return FINISHED
