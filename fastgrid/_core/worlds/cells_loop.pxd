# The loop over cells. Any moves go one at a time; the first 8 compass moves go four at a time.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from ..base.platform cimport rarely
from ..base.status cimport NO_MEMORY, RUNNING, Status
from ..base.vectors cimport (
    add, below, f64x4, lane_bits, load, multiply, splat, store_kept, subtract_bits, widen,
    widen_lanes, with_lane,
)
from ..estimates.balanced cimport BalancedEstimate
from ..estimates.dispatch cimport (
    NoEstimate, completed, look_up_all, make_consistent, remaining_cost, settled_key,
)
from ..estimates.distance cimport PlanarEstimate
from ..estimates.general cimport GeneralEstimate
from ..estimates.landmarks cimport LandmarkEstimate
from ..grid.graph cimport FIRST_LONG, MOST_COMPASS, Crossing, Graph, MoveSet, is_open, row_of
from ..grid.steps cimport (
    factor_at, has_long_steps, landing, long_step_weight, may_pass, move_cost, step_cost,
    step_costs,
)
from ..search.labels cimport MOVE_BITS, Labels, decoded, improves, move_to, touch
from ..search.proposals cimport Proposals, propose, reserve
from ..search.state cimport Entry, Meeting, SearchState
from .cells cimport EightSteps, FourSteps, ListedSteps, Quad, Stepping, Stride, quad_moves


ctypedef fused CompassSteps:
    FourSteps
    EightSteps

# Knowing at compile time that a step pays only for the cell it enters saves a third of the sums.
cdef struct WholeShare:
    char unused

cdef struct AnyShare:
    char unused

cdef struct Factored:
    char unused

ctypedef fused Share:
    WholeShare
    AnyShare
    Factored

cdef enum:
    ABREAST = 1

ctypedef fused World:
    FourSteps
    EightSteps
    ListedSteps

ctypedef fused Estimate:
    NoEstimate
    PlanarEstimate
    GeneralEstimate
    BalancedEstimate
    LandmarkEstimate


cdef inline void relax_anywhere(
    Proposals* proposals, const uint64_t* labels, const Stepping* stepping, int64_t cell,
    int first, int end,
) noexcept nogil:
    """Right for any cell and any range of the moves."""
    cdef const Graph* grid = stepping.grid
    cdef int64_t row = row_of(grid, cell)
    cdef double cost = decoded(labels[cell])
    cdef int64_t neighbour
    cdef int move
    cdef double step
    for move in range(first, end):
        neighbour = landing(grid, row, cell - row * grid.cols, move, stepping.sense)
        if neighbour >= 0:
            step = move_cost(grid, cell, move, stepping.sense, neighbour)
            propose(
                proposals, neighbour, move, cost + step,
                improves(cost, step, stepping.margin, labels[neighbour]),
            )


cdef inline void relax_strides(
    Proposals* out, const uint64_t* labels, const Stepping* stepping, int64_t cell,
    const float* factors, int first, int end, int pairs,
) noexcept nogil:
    """The same with no branch on the weights, for an open cell well off the edges. Each of the
    moves crosses this many pairs of cells, or if that is 2, up to as many."""
    cdef const MoveSet* moves = stepping.grid.moves
    cdef const float* weights = stepping.grid.weights + cell
    cdef Proposals proposals = out[0]
    cdef double share = stepping.share_entered, margin = stepping.margin
    cdef double cost = decoded(labels[cell])
    cdef const Stride* stride
    cdef Crossing crossing
    cdef float[4] crossed
    cdef double step
    cdef bint is_legal
    cdef int move, index
    for move in range(first, end):
        stride = &stepping.strides[move]
        is_legal = is_open(weights[stride.to])
        step = step_cost(1, weights[0], weights[stride.to], share)
        if pairs:
            crossing = moves.crossings[move]
            crossing.pairs = 1 if pairs == 1 else crossing.pairs
            for index in range(2 * crossing.pairs):
                crossed[index] = weights[stride.crossed[index]]
                is_legal &= is_open(crossed[index])
            step = long_step_weight(&crossing, step, crossed)
        if pairs != 1 and stride.has_sides:
            is_legal &= may_pass(
                moves, 2 - is_open(weights[stride.sides[0]]) - is_open(weights[stride.sides[1]])
            )
        step *= moves.steps[move].length * factors[stride.factor]
        propose(
            &proposals, cell + stride.to, move, cost + step,
            is_legal & improves(cost, step, margin, labels[cell + stride.to]),
        )
    out.count = proposals.count


cdef inline bint relax_singly(
    SearchState* search, const Stepping* stepping, const Entry* entries, int count, int first
) noexcept nogil:
    """The moves from `first` on."""
    cdef const Graph* grid = stepping.grid
    cdef const uint64_t* labels = search.dense.cost
    cdef Proposals* proposals = &search.proposals
    cdef int end = grid.moves.count
    cdef int strides = min(end, MOST_COMPASS)
    cdef int shorts = FIRST_LONG if has_long_steps(grid.moves) else strides
    cdef int knights = 2 * FIRST_LONG if has_long_steps(grid.moves) else strides
    cdef int64_t reach = grid.moves.reach
    cdef float one = 1
    cdef const float* factors = &one
    cdef int64_t index, cell, row, col
    if not reserve(proposals, count * (end - first)):
        return False
    for index in range(count):
        cell = entries[index].node
        row = row_of(grid, cell)
        col = cell - row * grid.cols
        if not (
            reach <= row < grid.rows - reach and reach <= col < grid.cols - reach
            and is_open(grid.weights[cell])
        ):
            relax_anywhere(proposals, labels, stepping, cell, first, end)
            continue
        if grid.moves.factors.values != NULL:
            factors = factor_at(&grid.moves.factors, 0, row, col)
        relax_strides(proposals, labels, stepping, cell, factors, first, shorts, 0)
        relax_strides(proposals, labels, stepping, cell, factors, shorts, knights, 1)
        relax_strides(proposals, labels, stepping, cell, factors, knights, strides, 2)
        if rarely(strides < end):
            relax_anywhere(proposals, labels, stepping, cell, strides, end)
    return True


ctypedef fused Element:
    float
    double

# Four neighbours at a time, in the order of lane_moves. They are chosen so as to need few loads.
cdef enum Shape:
    CROSS  # W, N, E, S
    UPPER  # NW, N, NE, W
    LOWER  # E, SW, S, SE


cdef inline f64x4 four_from(const Element* at) noexcept nogil:
    if Element is float:
        return widen(at)
    else:
        return load(at)


cdef inline f64x4 neighbours_of(const Element* at, int64_t cols, Shape shape) noexcept nogil:
    if shape == UPPER:
        return with_lane(four_from(at - cols - 1), 3, four_from(at - 4))
    if shape == LOWER:
        return with_lane(four_from(at + cols - 2), 0, four_from(at + 1))
    return with_lane(
        with_lane(four_from(at - 1), 1, four_from(at - cols - 1)), 3, four_from(at + cols - 3)
    )


cdef inline int open_lanes(f64x4 weights) noexcept nogil:
    return lane_bits(below(weights, splat(FLT_MAX)))


cdef inline void relax_quad(
    Proposals* proposals, const uint64_t* label, uint32_t cell, int64_t cols, Shape shape,
    const Quad* quad, int lanes, f64x4 steps, double margin,
) noexcept nogil:
    """Four moves at once from a cell off the edge. `lanes` has a bit for each legal one."""
    cdef f64x4 cost = splat(decoded(label[0]))
    cdef f64x4 old = subtract_bits(
        splat(INFINITY), neighbours_of(<const double*>label, cols, shape)
    )
    cdef int kept = lanes & lane_bits(below(add(cost, multiply(steps, splat(margin))), old))
    cdef uint32_t[4] nodes
    cdef int lane
    for lane in range(4):
        nodes[lane] = cell + quad.kept_offsets[kept][lane]
    memcpy(proposals.node + proposals.count, nodes, sizeof(nodes))
    memcpy(proposals.move + proposals.count, quad.kept_moves[kept], sizeof(nodes))
    store_kept(proposals.cost + proposals.count, add(cost, steps), kept)
    proposals.count += 0x4332322132212110ULL >> 4 * kept & 7  # how many bits it has


cdef inline f64x4 lengths_of(const Quad* quad, const float* factors, Share* _share) noexcept nogil:
    if Share is Factored:
        return multiply(load(quad.lengths), widen_lanes(
            factors[quad.factors[0]], factors[quad.factors[1]], factors[quad.factors[2]],
            factors[quad.factors[3]],
        ))
    else:
        return load(quad.lengths)


cdef inline void relax_cells(
    SearchState* search, CompassSteps* world, const Entry* entries, int count, Share* kind
) noexcept nogil:
    cdef const Stepping* stepping = &world.stepping
    cdef double share = stepping.share_entered
    if Share is WholeShare:
        share = 1
    # Local copies stay in registers.
    cdef Proposals proposals = search.proposals
    cdef double margin = stepping.margin
    cdef const Quad* quads = &stepping.quads[0]
    cdef const float* weights = stepping.grid.weights
    cdef const uint64_t* labels = search.dense.cost
    cdef const uint8_t* legal_lanes = &stepping.grid.moves.legal_lanes[0]
    cdef int64_t cols = stepping.grid.cols
    cdef f64x4 left, first, second
    cdef uint64_t inner_cells = stepping.inner_cells
    cdef uint64_t column_angle = stepping.column_angle
    cdef const float* factors = NULL
    cdef int64_t index, cell, row
    cdef bint has_walls = stepping.grid.summary.has_walls
    cdef int lanes = 0xFF
    for index in range(count):
        cell = entries[index].node
        if (
            rarely(<uint64_t>(cell - cols) >= inner_cells)
            or rarely((cell + 1) * column_angle < 2 * column_angle)
            or share != 1 and rarely(not is_open(weights[cell]))
        ):
            search.proposals.count = proposals.count
            relax_anywhere(&search.proposals, labels, stepping, cell, 0, quad_moves(stepping))
            proposals.count = search.proposals.count
            continue
        left = splat(weights[cell])
        if Share is Factored:
            row = row_of(stepping.grid, cell)
            factors = factor_at(&stepping.grid.moves.factors, 0, row, cell - row * cols)
        if CompassSteps is FourSteps:
            first = neighbours_of(weights + cell, cols, CROSS)
            if has_walls:
                lanes = open_lanes(first)
            first = step_costs(lengths_of(quads, factors, kind), left, first, share)
            relax_quad(&proposals, labels + cell, cell, cols, CROSS, quads, lanes, first, margin)
        else:
            first = neighbours_of(weights + cell, cols, UPPER)
            second = neighbours_of(weights + cell, cols, LOWER)
            if has_walls:
                lanes = legal_lanes[open_lanes(first) | open_lanes(second) << 4]
            first = step_costs(lengths_of(quads, factors, kind), left, first, share)
            second = step_costs(lengths_of(quads + 1, factors, kind), left, second, share)
            relax_quad(&proposals, labels + cell, cell, cols, UPPER, quads, lanes, first, margin)
            relax_quad(
                &proposals, labels + cell, cell, cols, LOWER, quads + 1, lanes >> 4, second, margin
            )
    search.proposals.count = proposals.count


cdef inline bint relax_compass(
    SearchState* search, CompassSteps* world, const Entry* entries, int count
) noexcept nogil:
    """Up to 8 moves go with no branch that depends on the weights."""
    cdef const Stepping* stepping = &world.stepping
    if not reserve(&search.proposals, count * 8):
        return False
    if stepping.grid.moves.factors.values != NULL:
        relax_cells(search, world, entries, count, <Factored*>NULL)
    elif stepping.share_entered == 1:
        relax_cells(search, world, entries, count, <WholeShare*>NULL)
    else:
        relax_cells(search, world, entries, count, <AnyShare*>NULL)
    return not has_long_steps(stepping.grid.moves) or relax_singly(
        search, stepping, entries, count, FIRST_LONG
    )


cdef inline void note_meetings(
    const SearchState* search, const Stepping* stepping, const Entry* entries, int count
) noexcept nogil:
    cdef uint32_t cell
    cdef double cost
    cdef int index
    for index in range(count):
        cell = entries[index].node
        cost = decoded(search.dense.cost[cell]) + decoded(stepping.opposite[cell])
        if rarely(cost < stepping.meeting.cost):
            stepping.meeting[0] = Meeting(cost, cell)


cdef inline Status relax(
    SearchState* search, World* world, const Entry* entries, int count
) noexcept nogil:
    if world.stepping.opposite != NULL:
        note_meetings(search, &world.stepping, entries, count)
    if World is ListedSteps:
        return RUNNING if relax_singly(search, &world.stepping, entries, count, 0) else NO_MEMORY
    else:
        return RUNNING if relax_compass(search, world, entries, count) else NO_MEMORY


cdef inline uint32_t cell_of(const SearchState* _search, uint32_t node) noexcept nogil:
    return node


cdef inline const uint32_t* proposed_cells(SearchState* search) noexcept nogil:
    return search.proposals.node


cdef inline void note_way_back(
    SearchState* _search, Labels* labels, const Proposals* proposals, int64_t index, bint better
) noexcept nogil:
    touch(labels, proposals.node[index])
    if rarely(labels.many_moves) and better:
        labels.high_move[proposals.node[index]] = proposals.move[index] >> MOVE_BITS


cdef inline uint32_t way_back(SearchState* search, uint32_t node) noexcept nogil:
    return move_to(search.labels, node)


include "../search/loop.pxi"
