# Successors, one step away, on an array of weights. Nodes are cells, with dense labels.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from .labels cimport decoded, improves
from .model cimport Map, Step, is_open, landing, row_of, step_weight
from .platform cimport AVX2, CROSS, LOWER, UPPER, Quad, keep_cheaper, open_lanes, rarely
from .proposals cimport Proposals, propose, reserve
from .state cimport Entry, Search


cdef struct Stepping:
    const Map* grid
    double share_entered  # as the search meets the cells, so mirrored when it runs backwards
    double margin
    int sense  # -1 follows the moves backwards
    uint64_t inner_cells  # in all but the first and last rows
    uint64_t column_angle  # 2**64 / cols, rounded up: times a cell, it wraps to about col times it
    Quad quads[2]  # CROSS with 4 moves; UPPER and LOWER with 8

# The same data under three types, so that the loop is compiled for each.
cdef struct FourSteps:
    Stepping stepping

cdef struct EightSteps:
    Stepping stepping

cdef struct ListedSteps:
    Stepping stepping

ctypedef fused CompassSteps:
    FourSteps
    EightSteps

# Knowing at compile time that a step pays only for the cell it enters saves a third of the sums.
cdef struct WholeShare:
    char unused

cdef struct AnyShare:
    char unused

ctypedef fused Share:
    WholeShare
    AnyShare


cdef inline void aim_steps(
    Stepping* stepping, const Map* grid, bint backwards, double margin
) noexcept nogil:
    cdef double share = grid.moves.share_entered
    cdef const Step* steps = grid.moves.steps
    cdef Quad* quad
    cdef int lane, move
    stepping.grid = grid
    stepping.margin = margin
    stepping.sense = -1 if backwards else 1
    stepping.share_entered = 1 - share if backwards else share
    stepping.inner_cells = (grid.rows - 2) * grid.cols if min(grid.rows, grid.cols) > 2 else 0
    stepping.column_angle = ~<uint64_t>0 // <uint64_t>grid.cols + 1
    for lane in range(grid.moves.compass):
        move = grid.moves.lane_moves[lane]
        quad = &stepping.quads[lane >> 2]
        quad.offsets[lane & 3] = steps[move].drow * grid.cols + steps[move].dcol
        quad.moves[lane & 3] = move ^ 2 if backwards else move  # the opposite one
        quad.lengths[lane & 3] = steps[quad.moves[lane & 3]].length


cdef inline void relax_anywhere(
    Proposals* proposals, const uint64_t* labels, const Stepping* stepping, int64_t cell
) noexcept nogil:
    """Right for any cell and any moves."""
    cdef const Map* grid = stepping.grid
    cdef int64_t row = row_of(grid, cell)
    cdef double cost = decoded(labels[cell])
    cdef int64_t neighbour
    cdef int move
    cdef double step
    for move in range(grid.moves.count):
        neighbour = landing(grid, row, cell - row * grid.cols, move, stepping.sense)
        if neighbour >= 0:
            step = grid.moves.steps[move].length * step_weight(
                grid.weights[cell], grid.weights[neighbour], stepping.share_entered
            )
            propose(
                proposals, neighbour, move, cost + step,
                improves(cost, step, stepping.margin, labels[neighbour]),
            )


cdef inline bint relax_listed(
    Search* search, const Stepping* stepping, const Entry* entries, int count
) noexcept nogil:
    cdef int index
    if not reserve(&search.proposals, count * stepping.grid.moves.count):
        return False
    for index in range(count):
        relax_anywhere(&search.proposals, search.dense.cost, stepping, entries[index].node)
    return True


cdef inline int open_neighbours(
    const float* weight, int64_t cols, int shape, const Quad* quad
) noexcept nogil:
    cdef int lanes = 0
    cdef int lane
    if AVX2:
        return open_lanes(weight, cols, shape)
    for lane in range(4):
        lanes |= is_open(weight[quad.offsets[lane]]) << lane
    return lanes


cdef inline void relax_quad(
    Proposals* proposals, const float* weights, const uint64_t* labels, int64_t cell,
    int64_t cols, int shape, const Quad* quad, int lanes, double share, double margin,
) noexcept nogil:
    """Four moves at once from a cell off the edge. `lanes` has a bit for each legal one."""
    cdef double cost = decoded(labels[cell])
    # Compilers may drop the addition of -0.0, though not of 0.
    cdef double leaving = -0.0 if share == 1 else (1 - share) * weights[cell]
    cdef int64_t neighbour
    cdef double step
    cdef int lane
    if AVX2:
        proposals.count += keep_cheaper(
            weights + cell, labels + cell, cols, shape, quad, lanes, cost, leaving, share, margin,
            cell, proposals.node + proposals.count, proposals.move + proposals.count,
            proposals.cost + proposals.count,
        )
        return
    for lane in range(4):
        neighbour = cell + quad.offsets[lane]
        step = quad.lengths[lane] * (leaving + share * weights[neighbour])
        propose(
            proposals, neighbour, quad.moves[lane], cost + step,
            improves(cost, step, margin, labels[neighbour]) & lanes >> lane,
        )


cdef inline void relax_cells(
    Search* search, CompassSteps* world, const Entry* entries, int count, Share* _share
) noexcept nogil:
    cdef const Stepping* stepping = &world.stepping
    cdef double share = stepping.share_entered
    if Share is WholeShare:
        share = 1
    # Local copies stay in registers.
    cdef Proposals proposals = search.proposals
    cdef double margin = stepping.margin
    cdef Quad first = stepping.quads[0]
    cdef Quad second = stepping.quads[1]
    cdef const float* weights = stepping.grid.weights
    cdef const uint64_t* labels = search.dense.cost
    cdef const uint8_t* legal_lanes = &stepping.grid.moves.legal_lanes[0]
    cdef uint64_t cols = stepping.grid.cols
    cdef uint64_t inner_cells = stepping.inner_cells
    cdef uint64_t column_angle = stepping.column_angle
    cdef int64_t index, cell
    cdef bint has_walls = stepping.grid.summary.has_walls
    cdef int lanes = 0xFF
    for index in range(count):
        cell = entries[index].node
        if (
            rarely(cell - cols >= inner_cells)
            or rarely((cell + 1) * column_angle < 2 * column_angle)
            or share != 1 and rarely(not is_open(weights[cell]))
        ):
            search.proposals.count = proposals.count
            relax_anywhere(&search.proposals, labels, stepping, cell)
            proposals.count = search.proposals.count
            continue
        if CompassSteps is FourSteps:
            if has_walls:
                lanes = open_neighbours(weights + cell, cols, CROSS, &first)
            relax_quad(&proposals, weights, labels, cell, cols, CROSS, &first, lanes, share, margin)
        else:
            if has_walls:
                lanes = legal_lanes[
                    open_neighbours(weights + cell, cols, UPPER, &first)
                    | open_neighbours(weights + cell, cols, LOWER, &second) << 4
                ]
            relax_quad(&proposals, weights, labels, cell, cols, UPPER, &first, lanes, share, margin)
            relax_quad(
                &proposals, weights, labels, cell, cols, LOWER, &second, lanes >> 4, share, margin
            )
    search.proposals.count = proposals.count


cdef inline bint relax_compass(
    Search* search, CompassSteps* world, const Entry* entries, int count
) noexcept nogil:
    """For 4 or 8 moves, with no branch that depends on the weights."""
    cdef const Stepping* stepping = &world.stepping
    if not reserve(&search.proposals, count * 8):
        return False
    if stepping.share_entered == 1:
        relax_cells(search, world, entries, count, <WholeShare*>NULL)
    else:
        relax_cells(search, world, entries, count, <AnyShare*>NULL)
    return True
