# The world of jump points, for maps of mostly even ground. Nodes are sparse, keyed by cell.
#
# Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014, and for cut corners their "Online
# Graph Pruning for Pathfinding on Grid Maps", AAAI 2011. Among equal routes only one is followed:
# it sweeps first (diagonally, or with 4 moves up or down) and then runs straight. A sweep offers
# the ends of the runs that leave it, and is itself a node only where it is cut short.
#
# That needs even ground only round the cells that are passed over. So a border between weights
# stops a jump, and is crossed by single steps, after Carlson and others, "Optimal Pathfinding on
# Weighted Grid Maps", 2023. A cell with odd factors is like one with a weight of its own.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.buffers cimport Cells, append, first_from, sort_cells
from ..base.status cimport FINISHED, NO_MEMORY, WEIGHTS_CHANGED, Status
from ..grid.graph cimport (
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, Graph, Lines, Step,
    row_of,
)
from ..grid.jump_bits cimport bit_at
from ..grid.steps cimport landing, wraps
from ..search.route cimport Route, drop_route, extend_route, reverse_route, set_start
from ..search.table cimport Table


cdef enum:
    HASHED_LINES = 256
    ROUND_BENDS = 8  # in a node's move: it came along a corridor that bends


# Rows or columns, as one query runs along them.
cdef struct Axis:
    Lines lines
    Cells goals  # their bits, in order
    uint8_t may_have_goal[HASHED_LINES]  # by the last bits of a line's number

cdef struct Jumping:
    const Graph* grid
    Axis rows
    Axis cols
    int64_t goal_row  # of the nearest
    int64_t goal_col
    int64_t reach  # runs are cut short past this, so that short queries stay local
    bint has_borders
    bint is_plain  # see WallsOnly
    float weight  # of the ground round the node in hand,
    double step_costs[8]  # and of each move there
    int64_t work  # steps swept
    int64_t landings
    int64_t borders_met
    bint notes_scans
    Cells scans  # each a cell, above how many were scanned from it, above a bit for a column
    bint out_of_memory

cdef struct FourJumps:
    Jumping jumping

cdef struct EightJumps:
    Jumping jumping


cdef inline void stand_on(Jumping* jumping, float weight) noexcept nogil:
    cdef const Step* steps = jumping.grid.moves.steps
    cdef int move
    jumping.weight = weight
    for move in range(jumping.grid.moves.count):
        jumping.step_costs[move] = steps[move].least * weight


cdef inline bint init_axis(
    Axis* axis, const Lines* lines, const Graph* grid, const Cells* goals, bint of_rows
) noexcept nogil:
    cdef int64_t index, line, position
    axis.lines = lines[0]
    axis.goals.size = 0
    memset(axis.may_have_goal, 0, HASHED_LINES)
    for index in range(goals.size):
        line = row_of(grid, goals.items[index])
        position = goals.items[index] - line * grid.cols
        if not of_rows:
            line, position = position, line
        axis.may_have_goal[line & (HASHED_LINES - 1)] = True
        if not append(&axis.goals, bit_at(lines, line, position)):
            return False
    sort_cells(&axis.goals)
    return True


cdef inline int64_t steps_to_goal(
    const Axis* axis, int64_t bit, int64_t sense, int64_t length
) noexcept nogil:
    """To the first goal among the `length` cells beyond this one, or 0."""
    cdef int64_t index = first_from(&axis.goals, bit + (sense > 0)) - (sense < 0)
    if not 0 <= index < axis.goals.size or sense * (axis.goals.items[index] - bit) > length:
        return 0
    return sense * (axis.goals.items[index] - bit)


cdef inline bint init_jumping(
    Jumping* jumping, const Graph* grid, const Cells* goals, int64_t nearest, int64_t steps_apart,
    bint notes_scans,
) noexcept nogil:
    jumping.grid = grid
    jumping.goal_row = row_of(grid, nearest)
    jumping.goal_col = nearest - jumping.goal_row * grid.cols
    jumping.reach = min(256 + 4 * steps_apart, 16384)
    jumping.has_borders = grid.jumps.has_borders
    jumping.notes_scans = notes_scans
    jumping.is_plain = grid.summary.lowest > 0 and not (
        jumping.has_borders or notes_scans or grid.jumps.rows.cuts_corners
    )
    stand_on(jumping, grid.summary.lowest)
    jumping.work = jumping.landings = jumping.borders_met = 0
    jumping.out_of_memory = False
    return init_axis(&jumping.rows, &grid.jumps.rows, grid, goals, True) and (
        grid.moves.compass == 4 or init_axis(&jumping.cols, &grid.jumps.cols, grid, goals, False)
    )


cdef inline void free_jumping(Jumping* jumping) noexcept nogil:
    free(jumping.rows.goals.items)
    free(jumping.cols.goals.items)
    free(jumping.scans.items)


cdef inline void note_scan(
    Jumping* jumping, int64_t row, int64_t col, int64_t count, bint of_column
) noexcept nogil:
    cdef int64_t cell = row * jumping.grid.cols + col
    jumping.out_of_memory |= not append(&jumping.scans, cell << 32 | count << 1 | of_column)


cdef inline void paint_scans(char* cells, const Cells* scans, int64_t cols) noexcept nogil:
    cdef int64_t index, scan, offset
    for index in range(scans.size):
        scan = scans.items[index]
        for offset in range((scan & 0xFFFFFFFFLL) >> 1):
            cells[(scan >> 32) + offset * (cols if scan & 1 else 1)] = True


cdef inline int diagonal_move(int64_t drow, int64_t dcol) noexcept nogil:
    if drow < 0:
        return NORTH_EAST if dcol > 0 else NORTH_WEST
    return SOUTH_EAST if dcol > 0 else SOUTH_WEST


cdef inline Status trace_corridor(
    Route* route, const Graph* grid, int64_t first, int64_t cell, int move
) noexcept nogil:
    """Back from a cell that was entered by this move."""
    cdef int64_t earlier, row
    cdef int turn
    while cell != first:
        row = row_of(grid, cell)
        earlier, turn = landing(grid, row, cell - row * grid.cols, move, -1), 1
        while earlier < 0 and turn <= 2:  # to one side, and then the other
            move, turn = (move + turn) & 3, turn + 1
            earlier = landing(grid, row, cell - row * grid.cols, move, -1)
        if earlier < 0 or route.steps > grid.rows * grid.cols:
            drop_route(route)
            return WEIGHTS_CHANGED
        cell = earlier
        if not extend_route(route, move, 1):
            return NO_MEMORY
    return FINISHED


cdef inline Status trace_jumps(
    Route* route, const Table* table, const Graph* grid, int64_t node
) noexcept nogil:
    """Each node was reached by a sweep and a run, along a corridor, or by a step that wraps."""
    cdef int64_t to_cell, from_cell, drow, dcol, rows, cols, swept, ran
    cdef int sweep_move, run_move
    cdef Status status
    while node >= table.starts:
        if route.steps > grid.rows * grid.cols:
            drop_route(route)
            return WEIGHTS_CHANGED
        to_cell, run_move = table.nodes[node].key, table.nodes[node].move
        node = table.nodes[node].parent
        from_cell = table.nodes[node].key
        if run_move & ROUND_BENDS:
            status = trace_corridor(route, grid, from_cell, to_cell, run_move & 3)
            if status != FINISHED:
                return status
            continue
        rows = row_of(grid, from_cell)
        cols = from_cell - rows * grid.cols
        if wraps(grid, rows, cols, run_move, 1):  # no sweep and run from there could end so
            if not extend_route(route, run_move, 1):
                return NO_MEMORY
            continue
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
    set_start(route, grid, table.nodes[node].key)
    reverse_route(route)
    return FINISHED
