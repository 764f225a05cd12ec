# The loop over jump points.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.platform cimport leading_zeros, rarely, trailing_zeros
from ..base.rounding cimport tie_share
from ..base.status cimport NO_MEMORY, RUNNING, Status
from ..estimates.dispatch cimport (
    completed, look_up_all, make_consistent, remaining_cost, settled_key,
)
from ..estimates.distance cimport PlanarEstimate
from ..estimates.general cimport GeneralEstimate
from ..estimates.landmarks cimport LandmarkEstimate
from ..grid.graph cimport NORTH_EAST, Graph, Lines, row_of
from ..grid.jump_bits cimport bit_at, bits_from, bits_up_to, is_set
from ..grid.steps cimport has_odd_factors, landing, may_pass, move_cost, wraps
from ..search.labels cimport GOAL, MOVE_MASK, decoded
from ..search.proposals cimport Proposals, reserve
from ..search.state cimport Entry, SearchState, propose_sparse
from ..search.table cimport intern
from .jumps cimport (
    HASHED_LINES, ROUND_BENDS, Axis, EightJumps, FourJumps, Jumping, note_scan, stand_on,
    steps_to_goal,
)
from .sparse cimport note_way_back, way_back


cdef enum:
    LONGEST_SWEEP = 64  # steps; then it waits its turn, so that open ground is not all scanned
    LONGEST_SWEEP_AWAY = 24  # from the goal, which is less often worth it
    CROWDED_SWEEP = 4  # nodes offered
    MEETING_ROWS = 4
    MOST_BENDS = 32  # as a corridor may be a ring
    ABREAST = 1


ctypedef fused World:
    FourJumps
    EightJumps

# Types that stand for constants. Walls alone, with no corner cut and no scan noted, is faster.
cdef struct WallsOnly:
    char unused

cdef struct AnyGround:
    char unused

ctypedef fused Ground:
    WallsOnly
    AnyGround

ctypedef fused Estimate:
    PlanarEstimate
    GeneralEstimate
    LandmarkEstimate


cdef inline int64_t run_length(
    const Axis* axis, int64_t line, int64_t bit, int64_t sense, int64_t reach
) noexcept nogil:
    """How far a straight run goes, to its node or to a wall."""
    cdef const Lines* lines = &axis.lines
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
    if rarely(axis.may_have_goal[line & (HASHED_LINES - 1)]):
        length = steps_to_goal(axis, bit, sense, length) or length
    return length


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


cdef inline int64_t steps_to_node(
    Jumping* jumping, int64_t row, int64_t col, int64_t sense, bint of_column, Ground* _ground
) noexcept nogil:
    """Of a straight run, or 0 if it meets a wall first."""
    cdef const Axis* axis = &jumping.cols if of_column else &jumping.rows
    cdef int64_t bit = bit_at(&axis.lines, col, row) if of_column else bit_at(&axis.lines, row, col)
    cdef int64_t line = col if of_column else row
    cdef const uint64_t* dead_ends = axis.lines.dead_ahead if sense > 0 else axis.lines.dead_behind
    cdef int64_t length, back
    cdef bint lands
    if dead_ends != NULL and is_set(dead_ends, bit) > axis.may_have_goal[line & (HASHED_LINES - 1)]:
        return 0
    length = run_length(axis, line, bit, sense, jumping.reach)
    lands = is_set(axis.lines.open, bit + sense * length)
    if Ground is AnyGround and rarely(jumping.notes_scans):
        back = length - (not lands) if sense < 0 else 0
        note_scan(
            jumping, row - back * of_column, col - back * (not of_column), length + lands, of_column
        )
    return length if lands else 0


cdef inline int straight_move(int64_t sense, bint of_column) noexcept nogil:
    return 1 + sense if of_column else 2 - sense


cdef inline void run(
    SearchState* search, Jumping* jumping, const Entry* parent, int64_t row, int64_t col,
    int64_t sense, bint of_column, double cost, Ground* ground,
) noexcept nogil:
    cdef int64_t length = steps_to_node(jumping, row, col, sense, of_column, ground)
    cdef int move = straight_move(sense, of_column)
    if length:
        land(
            search, jumping, parent, row + sense * length * of_column,
            col + sense * length * (not of_column), move, cost + length * jumping.step_costs[move],
        )


cdef inline bint is_walled_in(const Lines* lines, int64_t bit, int64_t aside) noexcept nogil:
    return not is_set(lines.open, bit - aside) | is_set(lines.open, bit + aside)


cdef inline void run_round_bends(
    SearchState* search, Jumping* jumping, const Entry* parent, int64_t row, int64_t col,
    int64_t sense, bint of_column, Ground* ground,
) noexcept nogil:
    """A bend in a corridor leaves no choice, so it need not be a node."""
    cdef const Lines* lines = &jumping.rows.lines
    cdef double cost = 0
    cdef int64_t length, bit, ahead, aside
    cdef int bends, before, after
    cdef bint is_bend
    for bends in range(MOST_BENDS + 1):
        length = steps_to_node(jumping, row, col, sense, of_column, ground)
        if length == 0:
            return
        cost += length * jumping.step_costs[straight_move(sense, of_column)]
        if of_column:
            row, ahead, aside = row + sense * length, sense * lines.stride, 1
        else:
            col, ahead, aside = col + sense * length, sense, lines.stride
        bit = bit_at(lines, row, col)
        before, after = is_set(lines.open, bit - aside), is_set(lines.open, bit + aside)
        is_bend = (before ^ after) & is_walled_in(lines, bit - ahead, aside) & ~(
            is_set(lines.open, bit + ahead) | jumping.rows.may_have_goal[row & (HASHED_LINES - 1)]
        )
        if Ground is AnyGround:
            is_bend &= not (lines.cuts_corners or jumping.has_borders and is_set(lines.border, bit))
        if not is_bend or bends == MOST_BENDS:
            break
        sense, of_column = after - before, not of_column
    jumping.work += 2 * bends
    land(
        search, jumping, parent, row, col,
        straight_move(sense, of_column) | ROUND_BENDS * (bends > 0), cost,
    )


cdef inline void run_from_node(
    SearchState* search, Jumping* jumping, const Entry* parent, int64_t row, int64_t col,
    int64_t sense, bint of_column, Ground* ground,
) noexcept nogil:
    cdef const Lines* lines = &jumping.rows.lines
    cdef int64_t bit = bit_at(lines, row, col) + sense * (lines.stride if of_column else 1)
    if is_set(lines.open, bit) & is_walled_in(lines, bit, 1 if of_column else lines.stride):
        run_round_bends(search, jumping, parent, row, col, sense, of_column, ground)
    else:
        run(search, jumping, parent, row, col, sense, of_column, 0, ground)


cdef inline void sweep(
    SearchState* search, Jumping* jumping, const Entry* parent,
    int64_t row, int64_t col, int move, int64_t drow, int64_t dcol, Ground* ground,
) noexcept nogil:
    """Sweep diagonally, or up or down if `dcol` is 0."""
    cdef const Lines* lines = &jumping.rows.lines
    cdef const uint64_t* open_bits = lines.open
    cdef const uint64_t* borders = NULL
    cdef int64_t bit = bit_at(lines, row, col)
    cdef int64_t down = drow * lines.stride
    cdef double step = jumping.step_costs[move]
    cdef bint towards_goal = (
        drow * (jumping.goal_row - row) > 0 and dcol * (jumping.goal_col - col) >= 0
    )
    cdef int64_t longest = LONGEST_SWEEP if towards_goal else LONGEST_SWEEP_AWAY
    cdef int64_t crowded = jumping.landings + CROWDED_SWEEP
    cdef int64_t length = 0
    cdef int open_sides
    cdef bint passes
    if Ground is AnyGround:
        borders = lines.border if jumping.has_borders else NULL
    while True:
        open_sides = is_set(open_bits, bit + down) + is_set(open_bits, bit + dcol) if dcol else 2
        bit += down + dcol
        passes = open_sides == 2
        if Ground is AnyGround:
            passes = may_pass(jumping.grid.moves, 2 - open_sides)
        if not is_set(open_bits, bit) & passes:
            return
        row += drow
        col += dcol
        length += 1
        jumping.work += 1
        # Among many jump points, sweeps meet at nodes on set rows, where all but one end.
        if (
            length == longest or open_sides < 2
            or (row % MEETING_ROWS == 0) & (jumping.landings >= crowded)
            or borders != NULL and is_set(borders, bit)
            or rarely(jumping.rows.may_have_goal[row & (HASHED_LINES - 1)])
            and steps_to_goal(&jumping.rows, bit - 1, 1, 1)
        ):
            land(search, jumping, parent, row, col, move, length * step)
            return
        if dcol:
            run(search, jumping, parent, row, col, dcol, False, length * step, ground)
            run(search, jumping, parent, row, col, drow, True, length * step, ground)
        else:
            run(search, jumping, parent, row, col, 1, False, length * step, ground)
            run(search, jumping, parent, row, col, -1, False, length * step, ground)


cdef inline int headings(
    const Lines* lines, int64_t bit, int move, int moves, bint cuts_corners
) noexcept nogil:
    """A bit for each move by which a route may go on that has arrived by this one."""
    cdef const uint64_t* open_bits = lines.open
    cdef int64_t[4] offsets = [-lines.stride, 1, lines.stride, -1]
    cdef int right = (move + 1) & 3
    cdef int left = (move + 3) & 3
    cdef int chosen = 1 << move
    cdef int turn_right, turn_left
    # Diagonal 4 + n lies between moves n and n + 1.
    if move >= NORTH_EAST:
        if cuts_corners:
            chosen |= (not is_set(open_bits, bit - offsets[move & 3])) << (4 + right)
            chosen |= (not is_set(open_bits, bit - offsets[right])) << (4 + left)
        return chosen | 1 << (move & 3) | 1 << right
    if moves == 4 and not move & 1:
        return chosen | 1 << right | 1 << left
    turn_right = is_set(open_bits, bit + offsets[right])
    turn_left = is_set(open_bits, bit + offsets[left])
    if cuts_corners:
        return chosen | (not turn_right) << (4 + move) | (not turn_left) << (4 + left)
    turn_right &= ~is_set(open_bits, bit + offsets[right] - offsets[move])
    turn_left &= ~is_set(open_bits, bit + offsets[left] - offsets[move])
    chosen |= turn_right << right | turn_right << (4 + move)
    chosen |= turn_left << left | turn_left << (4 + left)
    return chosen & ((1 << moves) - 1)


cdef inline int step_off_border(
    SearchState* search, Jumping* jumping, const Entry* entry, int64_t row, int64_t col
) noexcept nogil:
    """Take the single steps that leave even ground or wrap. Returns a bit for each other one."""
    cdef const Graph* grid = jumping.grid
    cdef int64_t cell = row * grid.cols + col
    cdef bint is_odd = has_odd_factors(grid.moves, row, col)
    cdef int64_t neighbour, to_row, to_col
    cdef int move
    cdef int even = 0
    jumping.borders_met += 1
    for move in range(grid.moves.count):
        neighbour = landing(grid, row, col, move, 1)
        if neighbour < 0:
            continue
        to_row = row_of(grid, neighbour)
        to_col = neighbour - to_row * grid.cols
        if (
            grid.weights[neighbour] != grid.weights[cell] or wraps(grid, row, col, move, 1)
            or is_odd or has_odd_factors(grid.moves, to_row, to_col)
        ):
            land(
                search, jumping, entry, to_row, to_col, move,
                move_cost(grid, cell, move, 1, neighbour),
            )
        else:
            even |= 1 << move
    return even


cdef inline int detours(int even, int move, int moves) noexcept nogil:
    """Of the moves that keep to even ground, those that `headings` would leave out there."""
    cdef int behind = 1 << (move ^ 2)
    cdef int first = 1 << ((move + 2) & 3)
    cdef int second = 1 << ((move + 3) & 3)
    cdef int found = behind
    cdef int turn, side, back_corner
    if not even & behind or moves == 4:
        return behind
    if move >= NORTH_EAST:
        if even & first and even & second:
            found |= first | second | 1 << (4 + ((move + 1) & 3)) | 1 << (4 + ((move + 3) & 3))
        return found
    for turn in range(2):  # right, and left
        side = 1 << ((move + 1 + 2 * turn) & 3)
        back_corner = 1 << (4 + ((move + 1 + turn) & 3))
        if even & side and even & back_corner:
            found |= side | back_corner | 1 << (4 + ((move + 3 * turn) & 3))
    return found


cdef inline int ways_on(
    SearchState* search, Jumping* jumping, const Entry* entry, int64_t row, int64_t col, int moves,
    Ground* _ground,
) noexcept nogil:
    """A bit for each move by which to jump from a node."""
    cdef const Lines* lines = &jumping.rows.lines
    cdef int64_t bit = bit_at(lines, row, col)
    cdef int move = entry.state & MOVE_MASK & ~ROUND_BENDS
    cdef bint is_start = entry.node < search.table.starts
    cdef bint is_border = is_start and not is_set(lines.open, bit)
    cdef int even = (1 << moves) - 1
    if Ground is WallsOnly and not is_start:
        return headings(lines, bit, move, moves, False)
    if jumping.has_borders:
        stand_on(jumping, jumping.grid.weights[row * jumping.grid.cols + col])
        is_border |= is_set(lines.border, bit)
    if is_border:
        even = step_off_border(search, jumping, entry, row, col)
    # Leaving moves out rests on a detour's being dearer, which rounding may hide.
    if is_start or rarely(
        jumping.grid.moves.shortest * jumping.weight
        <= tie_share() * decoded(search.labels.cost[entry.node])
    ):
        return even
    if is_border:
        return even & ~detours(even, move, moves)
    return headings(lines, bit, move, moves, lines.cuts_corners)


cdef inline bint relax_jumps(
    SearchState* search, Jumping* jumping, const Entry* entries, int count, int moves,
    Ground* ground,
) noexcept nogil:
    cdef const Graph* grid = jumping.grid
    cdef const Entry* entry
    cdef int64_t cell, row, col, drow, dcol
    cdef int index, remaining, move
    for index in range(count):
        entry = &entries[index]
        if entry.state & GOAL:
            continue
        if not reserve(&search.proposals, 8 * LONGEST_SWEEP + 8):
            return False
        cell = search.table.nodes[entry.node].key
        row = row_of(grid, cell)
        col = cell - row * grid.cols
        remaining = ways_on(search, jumping, entry, row, col, moves, ground)
        while remaining:
            move = trailing_zeros(remaining)
            remaining &= remaining - 1
            drow = grid.moves.steps[move].drow
            dcol = grid.moves.steps[move].dcol
            if moves == 4 and drow == 0:
                run(search, jumping, entry, row, col, dcol, False, 0, ground)
            elif moves == 4:
                sweep(search, jumping, entry, row, col, move, drow, 0, ground)
            elif drow == 0:
                run_from_node(search, jumping, entry, row, col, dcol, False, ground)
            elif dcol == 0:
                run_from_node(search, jumping, entry, row, col, drow, True, ground)
            else:
                sweep(search, jumping, entry, row, col, move, drow, dcol, ground)
    return not jumping.out_of_memory


cdef inline Status relax(
    SearchState* search, World* world, const Entry* entries, int count
) noexcept nogil:
    cdef Jumping* jumping = &world.jumping
    cdef bint had_memory
    cdef int moves = 8
    if World is FourJumps:
        moves = 4
    if jumping.is_plain:
        had_memory = relax_jumps(search, jumping, entries, count, moves, <WallsOnly*>NULL)
    else:
        had_memory = relax_jumps(search, jumping, entries, count, moves, <AnyGround*>NULL)
    return RUNNING if had_memory else NO_MEMORY


cdef inline uint32_t cell_of(const SearchState* search, uint32_t node) noexcept nogil:
    return search.table.nodes[node].key


cdef inline const uint32_t* proposed_cells(SearchState* search) noexcept nogil:
    cdef Proposals proposals = search.proposals
    cdef int64_t index
    for index in range(proposals.count):
        proposals.cell[index] = cell_of(search, proposals.node[index])
    return proposals.cell


include "../search/loop.pxi"
