# The world of jump points, for maps whose open cells all cost the same. Nodes are sparse, keyed by
# cell.
#
# Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014. Among equal routes only one is
# followed: it sweeps first (diagonally, or with 4 moves up or down) and then runs straight. A
# sweep offers the ends of the runs that leave it, and is itself a node only where it is cut short.

from libc.stdint cimport int64_t

from ..base.status cimport FINISHED, NO_MEMORY, Status
from ..grid.graph cimport (
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, Graph, Lines, row_of,
)
from ..grid.jump_bits cimport bit_at
from ..search.route cimport Route, extend_route, reverse_route
from ..search.table cimport Table


cdef struct Jumping:
    const Graph* grid
    Lines rows
    Lines cols
    int64_t goal_row
    int64_t goal_col
    int64_t goal_in_rows  # its bit
    int64_t goal_in_cols
    int64_t reach  # runs are cut short past this, so that short queries stay local
    double straight  # the cost of a step
    double diagonal
    int64_t work  # steps swept
    int64_t landings
    bint out_of_memory

cdef struct FourJumps:
    Jumping jumping

cdef struct EightJumps:
    Jumping jumping


cdef inline void init_jumping(
    Jumping* jumping, const Graph* grid, int64_t goal, int64_t steps_apart
) noexcept nogil:
    jumping.grid = grid
    jumping.rows = grid.jumps.rows
    jumping.cols = grid.jumps.cols
    jumping.goal_row = row_of(grid, goal)
    jumping.goal_col = goal - jumping.goal_row * grid.cols
    jumping.goal_in_rows = bit_at(&jumping.rows, jumping.goal_row, jumping.goal_col)
    jumping.goal_in_cols = bit_at(&jumping.cols, jumping.goal_col, jumping.goal_row)
    jumping.reach = min(256 + 4 * steps_apart, 16384)
    jumping.straight = grid.moves.shortest * grid.summary.lowest
    jumping.diagonal = grid.moves.longest * grid.summary.lowest
    jumping.work = jumping.landings = 0
    jumping.out_of_memory = False


cdef inline int diagonal_move(int64_t drow, int64_t dcol) noexcept nogil:
    if drow < 0:
        return NORTH_EAST if dcol > 0 else NORTH_WEST
    return SOUTH_EAST if dcol > 0 else SOUTH_WEST


cdef inline Status trace_jumps(
    Route* route, const Table* table, const Graph* grid, int64_t node
) noexcept nogil:
    """Each node was reached by a sweep and then a run."""
    cdef int64_t to_cell, from_cell, drow, dcol, rows, cols, swept, ran
    cdef int sweep_move, run_move
    while node != 0:
        to_cell = table.nodes[node].key
        node = table.nodes[node].parent
        from_cell = table.nodes[node].key
        drow = row_of(grid, to_cell) - row_of(grid, from_cell)
        dcol = to_cell - from_cell - drow * grid.cols
        rows, cols = max(drow, -drow), max(dcol, -dcol)
        swept, sweep_move = rows, SOUTH if drow > 0 else NORTH
        ran, run_move = cols, EAST if dcol > 0 else WEST
        if grid.moves.compass == 8:
            run_move = sweep_move if rows > cols else run_move
            swept, sweep_move = min(rows, cols), diagonal_move(drow, dcol)
            ran = max(rows, cols) - swept
        if not (extend_route(route, run_move, ran) and extend_route(route, sweep_move, swept)):
            return NO_MEMORY
    reverse_route(route)
    return FINISHED
