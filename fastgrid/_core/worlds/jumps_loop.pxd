# The loop over jump points.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.platform cimport leading_zeros, rarely, trailing_zeros
from ..base.status cimport NO_MEMORY, RUNNING, Status
from ..estimates.dispatch cimport (
    completed, look_up_all, make_consistent, remaining_cost, settled_key,
)
from ..estimates.distance cimport GeneralEstimate, PlanarEstimate
from ..estimates.landmarks cimport LandmarkEstimate
from ..grid.graph cimport EAST, NORTH, NORTH_EAST, SOUTH, WEST, Graph, Lines, row_of
from ..grid.jump_bits cimport bit_at, bits_from, bits_up_to, is_set
from ..search.labels cimport GOAL, MOVE_MASK
from ..search.proposals cimport Proposals, reserve
from ..search.state cimport Entry, SearchState, propose_sparse
from ..search.table cimport intern
from .jumps cimport EightJumps, FourJumps, Jumping, diagonal_move
from .sparse cimport note_way_back, way_back


cdef enum:
    LONGEST_SWEEP = 64  # steps; then it waits its turn, so that open ground is not all scanned
    LONGEST_SWEEP_AWAY = 24  # from the goal, which is less often worth it
    CROWDED_SWEEP = 4  # nodes offered
    MEETING_ROWS = 4
    ABREAST = 1


ctypedef fused World:
    FourJumps
    EightJumps

ctypedef fused Estimate:
    PlanarEstimate
    GeneralEstimate
    LandmarkEstimate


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
    SearchState* search, Jumping* jumping, const Entry* parent,
    int64_t row, int64_t col, int move, double cost,
) noexcept nogil:
    cdef int64_t node = intern(&search.table, row * jumping.grid.cols + col)
    jumping.landings += 1
    if node < 0:
        jumping.out_of_memory = True
    else:
        propose_sparse(search, parent.node, node, move, cost)


cdef inline void run_across(
    SearchState* search, Jumping* jumping, const Entry* parent,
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
    SearchState* search, Jumping* jumping, const Entry* parent,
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
    SearchState* search, Jumping* jumping, const Entry* parent,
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
    SearchState* search, Jumping* jumping, const Entry* entries, int count, int moves
) noexcept nogil:
    cdef const Graph* grid = jumping.grid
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


cdef inline Status relax(
    SearchState* search, World* world, const Entry* entries, int count
) noexcept nogil:
    cdef int moves = 8
    if World is FourJumps:
        moves = 4
    return RUNNING if relax_jumps(search, &world.jumping, entries, count, moves) else NO_MEMORY


cdef inline uint32_t cell_of(const SearchState* search, uint32_t node) noexcept nogil:
    return search.table.nodes[node].key


cdef inline const uint32_t* proposed_cells(SearchState* search) noexcept nogil:
    cdef Proposals proposals = search.proposals
    cdef int64_t index
    for index in range(proposals.count):
        proposals.cell[index] = cell_of(search, proposals.node[index])
    return proposals.cell


include "../search/loop.pxi"
