# A flow field's moves, found from its costs alone, so that they too are the same on any threads.
#
# With n moves, an open cell that has none holds n, and a wall n + 1.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.string cimport memcpy

from ...base.platform cimport double_of
from ...base.rounding cimport Limit
from ...base.vectors cimport (
    below, both, either, equal, f64x4, load, not_below, select, splat, store, subtract_bits,
)
from ...grid.graph cimport (
    EAST, FIRST_LONG, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, Graph,
    is_open,
)
from .lanes cimport (
    ABREAST, ACROSS, DOWN, Lanes, LongStep, Placement, arriving_by, cell_in_lanes, total_of,
)
from .loading cimport load_map
from .pricing cimport arrival, long_arrival, price_steps
from .store cimport SIDE, TileStore, tile_at
from .sweep cimport nudged


cdef enum:
    LEVEL = 0xFFFF  # no step leads down from this cell: it is a goal, or lies on a plateau
    GROUPS = SIDE >> 2  # in a row; a lane holds the moves of four cells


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


cdef inline f64x4 spread(uint64_t move) noexcept nogil:
    """A move in every quarter of every lane."""
    return splat(double_of(move * 0x0001000100010001ULL))


cdef inline f64x4 prefer(
    int move, f64x4 beyond, f64x4 by_move, f64x4 cost, f64x4 most, f64x4 chosen
) noexcept nogil:
    """The move, where it leads down and accounts for the cost."""
    return select(both(below(beyond, cost), below(by_move, most)), spread(move), chosen)


cdef inline f64x4 try_move(
    const Lanes* lanes, int at, f64x4 cost, f64x4 most, f64x4 chosen, int move, int drow, int dcol
) noexcept nogil:
    cdef f64x4 beyond = load(&lanes.costs[at + drow * DOWN + dcol * ACROSS])
    return prefer(move, beyond, arrival(lanes, at, drow, dcol), cost, most, chosen)


cdef inline f64x4 try_long_moves(
    const Lanes* lanes, int at, f64x4 cost, f64x4 most, f64x4 chosen
) noexcept nogil:
    cdef LongStep step
    cdef f64x4 beyond
    cdef int move
    for move in range(FIRST_LONG, lanes.moves.count):
        step = arriving_by(lanes, move, -1)
        beyond = load(&lanes.costs[at + step.offset])
        chosen = prefer(move, beyond, long_arrival(lanes, at, &step), cost, most, chosen)
    return chosen


cdef inline f64x4 best_move(const Lanes* lanes, int at, const Limit* limit) noexcept nogil:
    cdef int stay = lanes.moves.count
    cdef f64x4 cost = load(&lanes.costs[at])
    cdef f64x4 most = nudged(select(equal(cost, splat(limit.stated)), splat(limit.allowed), cost))
    cdef f64x4 chosen = select(equal(cost, cost), spread(stay), spread(stay + 1))
    chosen = either(below(cost, splat(INFINITY)), chosen)  # LEVEL
    if lanes.long_count:
        chosen = try_long_moves(lanes, at, cost, most, chosen)
    if lanes.diagonals:
        chosen = try_move(lanes, at, cost, most, chosen, NORTH_WEST, -1, -1)
        chosen = try_move(lanes, at, cost, most, chosen, SOUTH_WEST, 1, -1)
        chosen = try_move(lanes, at, cost, most, chosen, SOUTH_EAST, 1, 1)
        chosen = try_move(lanes, at, cost, most, chosen, NORTH_EAST, -1, 1)
    chosen = try_move(lanes, at, cost, most, chosen, WEST, 0, -1)
    chosen = try_move(lanes, at, cost, most, chosen, SOUTH, 1, 0)
    chosen = try_move(lanes, at, cost, most, chosen, EAST, 0, 1)
    return try_move(lanes, at, cost, most, chosen, NORTH, -1, 0)


cdef inline int64_t point_tiles(
    Lanes* lanes, const Graph* grid, const double* costs, uint16_t* moves, const Limit* limit,
    const Placement* places, int count,
) noexcept nogil:
    cdef uint16_t[7] quarters = [0, 0, 0, LEVEL, 0, 0, 0]  # any four in a row mask one quarter
    cdef double[SIDE][GROUPS][ABREAST] packed
    cdef uint16_t[SIDE] line
    cdef double mask
    cdef f64x4 chosen, four
    cdef f64x4 level = splat(0)
    cdef int64_t row, group, quarter, lane, width
    cdef uint16_t* out
    load_map(lanes.costs, lanes, costs, grid, places)
    price_steps(lanes, grid, places)
    for row in range(SIDE):
        for group in range(GROUPS):
            four = splat(0)
            for quarter in range(4):
                chosen = best_move(lanes, cell_in_lanes(row, 4 * group + quarter), limit)
                memcpy(&mask, &quarters[3 - quarter], sizeof(double))
                four = either(both(chosen, splat(mask)), four)
                level = subtract_bits(level, not_below(chosen, splat(1)))  # only LEVEL is NaN
            store(packed[row][group], four)
    for lane in range(count):
        width = grid.cols - places[lane].left
        for row in range(min(SIDE, grid.rows - places[lane].top)):
            out = moves + (places[lane].top + row) * grid.cols + places[lane].left
            for group in range(GROUPS):
                memcpy(
                    (out if width >= SIDE else &line[0]) + 4 * group, &packed[row][group][lane],
                    sizeof(double),
                )
            if width < SIDE:
                memcpy(out, line, width * sizeof(uint16_t))
    return total_of(level, count)


cdef inline void point_nowhere(
    const Graph* grid, uint16_t* moves, int64_t top, int64_t left, int64_t end
) noexcept nogil:
    """Some columns of a row of tiles that have no costs."""
    cdef const float* weights = grid.weights
    cdef uint16_t stay = grid.moves.count
    cdef int64_t row, cell
    for row in range(top, min(top + SIDE, grid.rows) if left < end else top):
        if grid.summary.has_walls:
            for cell in range(row * grid.cols + left, row * grid.cols + end):
                moves[cell] = stay + (not is_open(weights[cell]))
        else:
            for cell in range(row * grid.cols + left, row * grid.cols + end):
                moves[cell] = stay


cdef inline int64_t point_band(
    Lanes* lanes, const Graph* grid, const TileStore* tiles, const double* costs, uint16_t* moves,
    const Limit* limit, int64_t top,
) noexcept nogil:
    """Write the moves of one row of tiles, and count the cells that are LEVEL. `tiles` are those
    of the search, or NULL."""
    cdef Placement[ABREAST] places
    cdef int64_t level = 0
    cdef int64_t done = 0  # columns
    cdef int64_t left
    cdef int count = 0
    cdef int lane
    for left from 0 <= left < grid.cols by SIDE:
        if (tiles == NULL or tiles.tiles[tile_at(tiles, top, left)].costs != NULL) and (
            has_any_cost(costs, grid, top, left)
        ):
            point_nowhere(grid, moves, top, done, left)
            done = left + SIDE
            for lane in range(count, ABREAST):
                places[lane] = Placement(top, left, 1, 1)
            count += 1
        if count == ABREAST or count > 0 and left + SIDE >= grid.cols:
            level += point_tiles(lanes, grid, costs, moves, limit, places, count)
            count = 0
    point_nowhere(grid, moves, top, done, grid.cols)
    return level
