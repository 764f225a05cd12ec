# Successors, one step away, on an array of weights. Nodes are cells, with dense labels.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from .labels cimport decoded, improves, margin
from .model cimport Map, is_open, landing, row_of, step_weight
from .platform cimport AVX2, Quad, keep_cheaper, open_lanes, rarely
from .proposals cimport Proposals, propose, reserve
from .state cimport Entry, Search


cdef struct Stepping:
    const Map* grid
    double share_entered  # as the search meets the cells, so mirrored when it runs backwards
    int sense  # -1 follows the moves backwards
    Quad quads[2]  # the straight compass moves, and the diagonal ones

# The same data under three types, so that the loop is compiled for each.
cdef struct FourSteps:
    Stepping stepping

cdef struct EightSteps:
    Stepping stepping

cdef struct ListedSteps:
    Stepping stepping


cdef inline void aim_steps(Stepping* stepping, const Map* grid, bint backwards) noexcept nogil:
    cdef double share = grid.moves.share_entered
    cdef Quad* quad
    cdef int move
    stepping.grid = grid
    stepping.sense = -1 if backwards else 1
    stepping.share_entered = 1 - share if backwards else share
    for move in range(grid.moves.compass):
        quad = &stepping.quads[move >> 2]
        quad.offsets[move & 3] = stepping.sense * (
            grid.moves.steps[move].drow * grid.cols + grid.moves.steps[move].dcol
        )
        quad.lengths[move & 3] = grid.moves.steps[move].length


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
            propose(proposals, neighbour, move, cost + step, improves(cost, step, labels[neighbour]))


cdef inline bint relax_listed(
    Search* search, const Stepping* stepping, const Entry* entries, int count
) noexcept nogil:
    cdef int index
    if not reserve(&search.proposals, count * stepping.grid.moves.count):
        return False
    for index in range(count):
        relax_anywhere(&search.proposals, search.dense.cost, stepping, entries[index].node)
    return True


cdef inline int open_neighbours(const float* weight, const Quad* quad) noexcept nogil:
    cdef int lanes = 0
    cdef int lane
    if AVX2:
        return open_lanes(weight, quad)
    for lane in range(4):
        lanes |= is_open(weight[quad.offsets[lane]]) << lane
    return lanes


cdef inline void relax_quad(
    Proposals* proposals, const float* weights, const uint64_t* labels, int64_t cell,
    const Quad* quad, int first_move, int lanes, double share,
) noexcept nogil:
    """Four moves at once from a cell off the edge, of which `lanes` has a bit for each legal one."""
    cdef double cost = decoded(labels[cell])
    cdef double leaving = (1 - share) * weights[cell]
    cdef int64_t at = proposals.count
    cdef int64_t neighbour
    cdef double step
    cdef int lane
    if AVX2:
        proposals.count += keep_cheaper(
            weights + cell, labels + cell, quad, lanes, cost, leaving, share, margin(),
            cell, first_move, proposals.node + at, proposals.move + at, proposals.cost + at,
        )
        return
    for lane in range(4):
        neighbour = cell + quad.offsets[lane]
        step = quad.lengths[lane] * (leaving + share * weights[neighbour])
        propose(
            proposals, neighbour, first_move + lane, cost + step,
            improves(cost, step, labels[neighbour]) & lanes >> lane,
        )


cdef inline bint relax_compass(
    Search* search, const Stepping* stepping, const Entry* entries, int count, int moves
) noexcept nogil:
    """For 4 or 8 `moves`, a constant, with no branch that depends on the weights."""
    if not reserve(&search.proposals, count * moves):
        return False
    # Local copies stay in registers.
    cdef Proposals proposals = search.proposals
    cdef Map grid = stepping.grid[0]
    cdef Quad straight = stepping.quads[0]
    cdef Quad diagonal = stepping.quads[1]
    cdef const uint64_t* labels = search.dense.cost
    cdef const uint8_t* past_corners = grid.moves.past_corners
    cdef double share = stepping.share_entered
    cdef uint64_t inner_rows = max(grid.rows - 2, 0)
    cdef uint64_t inner_cols = max(grid.cols - 2, 0)
    cdef int64_t index, cell, row
    cdef int sides
    for index in range(count):
        cell = entries[index].node
        row = row_of(&grid, cell)
        if (
            rarely(<uint64_t>(row - 1) >= inner_rows)
            or rarely(<uint64_t>(cell - row * grid.cols - 1) >= inner_cols)
            or rarely(not is_open(grid.weights[cell]))
        ):
            search.proposals.count = proposals.count
            relax_anywhere(&search.proposals, labels, stepping, cell)
            proposals.count = search.proposals.count
            continue
        sides = open_neighbours(grid.weights + cell, &straight)
        relax_quad(&proposals, grid.weights, labels, cell, &straight, 0, sides, share)
        if moves == 8:
            relax_quad(
                &proposals, grid.weights, labels, cell, &diagonal, 4,
                past_corners[sides] & open_neighbours(grid.weights + cell, &diagonal), share,
            )
    search.proposals.count = proposals.count
    return True
