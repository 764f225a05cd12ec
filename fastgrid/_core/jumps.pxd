# Successors by jump point search, for maps whose open cells all cost the same. Nodes are sparse,
# keyed by cell.
#
# Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014. Among equal routes only one is
# followed: it sweeps first (diagonally, or with 4 moves up or down) and then runs straight. A
# sweep offers the ends of the runs that leave it, and is itself a node only where it is cut short.

from libc.stdint cimport int64_t, uint64_t

from .labels cimport GOAL, MOVE_MASK
from .lines cimport bit_at, bits_from, bits_up_to, is_set
from .model cimport (
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, Lines, Map, row_of,
)
from .platform cimport leading_zeros, rarely, trailing_zeros
from .proposals cimport reserve
from .state cimport Entry, Search, propose_sparse
from .table cimport intern


cdef enum:
    LONGEST_SWEEP = 64
    LONGEST_SWEEP_AWAY = 24
    CROWDED_SWEEP = 4  # nodes offered
    MEETING_ROWS = 4


cdef struct Jumping:
    const Map* grid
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


cdef inline void aim_jumps(
    Jumping* jumping, const Map* grid, int64_t goal, int64_t steps_apart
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


cdef inline int64_t run(
    const Lines* lines, int64_t bit, int64_t sense, int64_t goal_bit, int64_t reach
) noexcept nogil:
    """How far a straight run goes to its node, or 0 if it ends at a wall."""
    cdef int64_t length = 1
    cdef uint64_t stops
    while True:
        if sense > 0:
            stops = bits_from(lines.stop_ahead, bit + length)
        else:
            stops = bits_up_to(lines.stop_behind, bit - length)
        if stops != 0:
            length += trailing_zeros(stops) if sense > 0 else leading_zeros(stops)
            break
        length += 64
        if length > reach:
            break
    if rarely(<uint64_t>(sense * (goal_bit - bit) - 1) < <uint64_t>length):
        return sense * (goal_bit - bit)
    return length if is_set(lines.open, bit + sense * length) else 0


cdef inline void land(
    Search* search, Jumping* jumping, const Entry* parent,
    int64_t row, int64_t col, int move, double cost,
) noexcept nogil:
    cdef int64_t node = intern(&search.table, row * jumping.grid.cols + col)
    jumping.landings += 1
    if node < 0:
        jumping.out_of_memory = True
    else:
        propose_sparse(search, parent.node, node, move, cost)


cdef inline void run_across(
    Search* search, Jumping* jumping, const Entry* parent,
    int64_t row, int64_t col, int64_t dcol, double cost,
) noexcept nogil:
    cdef int64_t length = run(
        &jumping.rows, bit_at(&jumping.rows, row, col), dcol, jumping.goal_in_rows, jumping.reach
    )
    if length:
        land(
            search, jumping, parent, row, col + dcol * length,
            EAST if dcol > 0 else WEST, cost + length * jumping.straight,
        )


cdef inline void run_along(
    Search* search, Jumping* jumping, const Entry* parent,
    int64_t row, int64_t col, int64_t drow, double cost,
) noexcept nogil:
    cdef int64_t length = run(
        &jumping.cols, bit_at(&jumping.cols, col, row), drow, jumping.goal_in_cols, jumping.reach
    )
    if length:
        land(
            search, jumping, parent, row + drow * length, col,
            SOUTH if drow > 0 else NORTH, cost + length * jumping.straight,
        )


cdef inline void sweep(
    Search* search, Jumping* jumping, const Entry* parent,
    int64_t row, int64_t col, int64_t drow, int64_t dcol,
) noexcept nogil:
    """Sweep diagonally, or up or down if `dcol` is 0."""
    cdef const uint64_t* open_bits = jumping.rows.open
    cdef int64_t bit = bit_at(&jumping.rows, row, col)
    cdef int64_t down = drow * jumping.rows.stride
    cdef double step = jumping.diagonal if dcol else jumping.straight
    cdef bint towards_goal = (
        drow * (jumping.goal_row - row) > 0 and dcol * (jumping.goal_col - col) >= 0
    )
    cdef int64_t longest = LONGEST_SWEEP if towards_goal else LONGEST_SWEEP_AWAY
    cdef int64_t crowded = jumping.landings + CROWDED_SWEEP
    cdef int64_t length = 0
    while (
        is_set(open_bits, bit + down)
        & is_set(open_bits, bit + dcol)
        & is_set(open_bits, bit + down + dcol)
    ):
        bit += down + dcol
        row += drow
        col += dcol
        length += 1
        jumping.work += 1
        # Among many jump points, sweeps meet at nodes on set rows, where all but one end.
        if length == longest or bit == jumping.goal_in_rows or (
            (row % MEETING_ROWS == 0) & (jumping.landings >= crowded)
        ):
            land(
                search, jumping, parent, row, col,
                diagonal_move(drow, dcol) if dcol else SOUTH if drow > 0 else NORTH, length * step,
            )
            return
        if dcol:
            run_across(search, jumping, parent, row, col, dcol, length * step)
            run_along(search, jumping, parent, row, col, drow, length * step)
        else:
            run_across(search, jumping, parent, row, col, 1, length * step)
            run_across(search, jumping, parent, row, col, -1, length * step)


cdef inline int headings(
    const Jumping* jumping, const Entry* entry, int64_t row, int64_t col, int moves
) noexcept nogil:
    """A bit for each move by which a route that arrived as this one did may go on."""
    cdef const uint64_t* open_bits = jumping.rows.open
    cdef int64_t bit = bit_at(&jumping.rows, row, col)
    cdef int64_t[4] offsets = [-jumping.rows.stride, 1, jumping.rows.stride, -1]
    cdef int move = entry.state & MOVE_MASK
    cdef int right = (move + 1) & 3
    cdef int left = (move + 3) & 3
    cdef int chosen = 1 << move
    cdef int turn
    if entry.node == 0:
        return (1 << moves) - 1
    if move >= NORTH_EAST:
        return chosen | 1 << (move & 3) | 1 << right
    if moves == 4 and not move & 1:
        return chosen | 1 << right | 1 << left
    # Diagonal 4 + n lies between moves n and n + 1.
    turn = is_set(open_bits, bit + offsets[right]) & ~is_set(
        open_bits, bit + offsets[right] - offsets[move]
    )
    chosen |= turn << right | turn << (4 + move)
    turn = is_set(open_bits, bit + offsets[left]) & ~is_set(
        open_bits, bit + offsets[left] - offsets[move]
    )
    chosen |= turn << left | turn << (4 + left)
    return chosen & ((1 << moves) - 1)


cdef inline bint relax_jumps(
    Search* search, Jumping* jumping, const Entry* entries, int count, int moves
) noexcept nogil:
    cdef const Map* grid = jumping.grid
    cdef const Entry* entry
    cdef int64_t cell, row, col, drow, dcol
    cdef int index, remaining, move
    for index in range(count):
        entry = &entries[index]
        if entry.state & GOAL:
            continue
        if not reserve(&search.proposals, 8 * LONGEST_SWEEP):
            return False
        cell = search.table.nodes[entry.node].key
        row = row_of(grid, cell)
        col = cell - row * grid.cols
        remaining = headings(jumping, entry, row, col, moves)
        while remaining:
            move = trailing_zeros(remaining)
            remaining &= remaining - 1
            drow = grid.moves.steps[move].drow
            dcol = grid.moves.steps[move].dcol
            if drow == 0:
                run_across(search, jumping, entry, row, col, dcol, 0)
            elif moves == 4:
                sweep(search, jumping, entry, row, col, drow, 0)
            elif dcol == 0:
                run_along(search, jumping, entry, row, col, drow, 0)
            else:
                sweep(search, jumping, entry, row, col, drow, dcol)
    return not jumping.out_of_memory
