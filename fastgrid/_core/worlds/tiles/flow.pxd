# A flow field's moves, found from its costs alone, so that they too are the same on any threads.
#
# With n moves, an open cell that has none holds n, and a wall n + 1.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t

from ...base.platform cimport bits_of, double_of
from ...base.rounding cimport Limit
from ...base.vectors cimport below, both, equal, f64x4, load, select, splat, store
from ...grid.graph cimport (
    EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, Graph, is_open,
)
from .lanes cimport ABREAST, ACROSS, DOWN, Lanes, Placement
from .loading cimport arrival, load_array, price_steps
from .store cimport SIDE
from .sweep cimport nudged


cdef enum:
    LEVEL = 0xFFFF  # no step leads down from this cell: it is a goal, or lies on a plateau


cdef inline bint has_any_cost(
    const double* costs, const Graph* grid, int64_t top, int64_t left
) noexcept nogil:
    cdef int64_t row, col
    cdef int found = 0
    for row in range(top, min(top + SIDE, grid.rows)):
        for col in range(left, min(left + SIDE, grid.cols)):
            found |= costs[row * grid.cols + col] < INFINITY
        if found:
            break
    return found


cdef inline f64x4 try_move(
    const Lanes* lanes, int at, f64x4 cost, f64x4 most, f64x4 chosen, int move, int drow, int dcol
) noexcept nogil:
    cdef f64x4 leads_down = below(load(&lanes.costs[at + drow * DOWN + dcol * ACROSS]), cost)
    cdef f64x4 is_tight = below(arrival(lanes, at, drow, dcol), most)
    return select(both(leads_down, is_tight), splat(double_of(move)), chosen)


cdef inline int64_t point_tiles(
    Lanes* lanes, const Graph* grid, const double* costs, uint16_t* moves, const Limit* limit,
    const Placement* places, int count,
) noexcept nogil:
    cdef int stay = grid.moves.count
    cdef int64_t level = 0
    cdef f64x4 cost, most, chosen
    cdef int64_t row, col, lane, first
    cdef uint16_t move
    cdef int at
    load_array(lanes.costs, lanes, costs, grid, places)
    price_steps(lanes, grid, places)
    for row in range(SIDE):
        for col in range(SIDE):
            at = (row + 1) * DOWN + (col + 1) * ACROSS
            cost = load(&lanes.costs[at])
            most = nudged(select(equal(cost, splat(limit.stated)), splat(limit.allowed), cost))
            chosen = select(equal(cost, cost), splat(double_of(stay)), splat(double_of(stay + 1)))
            chosen = select(below(cost, splat(INFINITY)), splat(double_of(LEVEL)), chosen)
            if lanes.diagonals:
                chosen = try_move(lanes, at, cost, most, chosen, NORTH_WEST, -1, -1)
                chosen = try_move(lanes, at, cost, most, chosen, SOUTH_WEST, 1, -1)
                chosen = try_move(lanes, at, cost, most, chosen, SOUTH_EAST, 1, 1)
                chosen = try_move(lanes, at, cost, most, chosen, NORTH_EAST, -1, 1)
            chosen = try_move(lanes, at, cost, most, chosen, WEST, 0, -1)
            chosen = try_move(lanes, at, cost, most, chosen, SOUTH, 1, 0)
            chosen = try_move(lanes, at, cost, most, chosen, EAST, 0, 1)
            chosen = try_move(lanes, at, cost, most, chosen, NORTH, -1, 0)
            store(&lanes.spare[at], chosen)
    for lane in range(count):
        for row in range(min(SIDE, grid.rows - places[lane].top)):
            first = (places[lane].top + row) * grid.cols + places[lane].left
            for col in range(min(SIDE, grid.cols - places[lane].left)):
                move = bits_of(lanes.spare[(row + 1) * DOWN + (col + 1) * ACROSS + lane])
                moves[first + col] = move
                level += move == LEVEL
    return level


cdef inline int64_t point_band(
    Lanes* lanes, const Graph* grid, const double* costs, uint16_t* moves, const Limit* limit,
    int64_t top,
) noexcept nogil:
    """Write the moves of one row of tiles, and count the cells that are LEVEL."""
    cdef Placement[ABREAST] places
    cdef int64_t level = 0
    cdef int64_t left, row, first, cell
    cdef int count = 0
    cdef int lane
    for left from 0 <= left < grid.cols by SIDE:
        if has_any_cost(costs, grid, top, left):
            for lane in range(count, ABREAST):
                places[lane] = Placement(top, left, 1, 1)
            count += 1
        else:
            for row in range(top, min(top + SIDE, grid.rows)):
                first = row * grid.cols + left
                for cell in range(first, first + min(SIDE, grid.cols - left)):
                    moves[cell] = grid.moves.count + (not is_open(grid.weights[cell]))
        if count == ABREAST or count > 0 and left + SIDE >= grid.cols:
            level += point_tiles(lanes, grid, costs, moves, limit, places, count)
            count = 0
    return level
