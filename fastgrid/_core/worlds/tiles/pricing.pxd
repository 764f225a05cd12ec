# What each step in the lanes costs: move_cost, to the same bits. A barred one is infinite or NaN.

from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t

from ...base.platform cimport prefetch
from ...base.vectors cimport (
    add, any_bit, both, either, f64x4, load, multiply, not_below, splat, store, widen_lanes,
)
from ...grid.graph cimport FIRST_LONG, MOST_COMPASS, Crossing, Factors, Graph, MoveSet, Step
from ...grid.steps cimport factor_at, may_pass, step_costs
from .lanes cimport (
    ABREAST, ACROSS, DOWN, WIDEST_RIM, Lanes, LongStep, Placement, Plane, cell_in_lanes, offset_of,
)
from .loading cimport from_tile_edge, has_rim_inside, load_map
from .store cimport SIDE


cdef enum:
    ROWS_AHEAD = 2  # factors are fetched this far before they are needed
    CACHE_LINE = 16  # floats


# One move, out of the tile's cells and out of those from which it leads into the tile.
cdef struct Pricing:
    int move
    int offset
    int top
    int end
    int left
    int right
    double lengths[ABREAST]  # as each lane is mirrored
    int64_t factors[ABREAST]  # from the first move's


cdef inline f64x4 walls_at(const double* weight) noexcept nogil:
    return not_below(load(weight), splat(FLT_MAX))


cdef inline bint mark_walls(Lanes* lanes, int rim) noexcept nogil:
    """Make their costs NaN, and their weights, for the steps that cross them. Says if any is."""
    cdef f64x4 any_walls = splat(0)
    cdef f64x4 walls
    cdef int64_t row, col, at
    for row in range(-rim, SIDE + rim):
        for col in range(-rim, SIDE + rim):
            at = cell_in_lanes(row, col)
            walls = walls_at(&lanes.weights[at])
            any_walls = either(any_walls, walls)
            store(&lanes.costs[at], either(load(&lanes.costs[at]), walls))
            if rim > 1:
                store(&lanes.weights[at], either(load(&lanes.weights[at]), walls))
    return any_bit(any_walls)


cdef inline void bar_corners(Lanes* lanes, int rim) noexcept nogil:
    """A diagonal with a wall at an end is barred anyway, so a square's two can share a mask."""
    cdef bint one_wall_bars = not may_pass(lanes.moves, 1)
    cdef const double* weights = lanes.weights
    cdef f64x4 a, b, c, d
    cdef int64_t row, col, at
    for row in range(-rim, SIDE + rim - 1):
        at = cell_in_lanes(row, -rim)
        b, d = walls_at(weights + at), walls_at(weights + at + DOWN)
        for col in range(-rim, SIDE + rim - 1):
            at, a, c = cell_in_lanes(row, col), b, d
            b, d = walls_at(weights + at + ACROSS), walls_at(weights + at + DOWN + ACROSS)
            if one_wall_bars:
                store(&lanes.barred[at], either(either(a, b), either(c, d)))
            else:
                store(&lanes.barred[at], either(both(a, d), both(b, c)))


cdef inline void scale_weights(const Lanes* lanes, const Plane* plane) noexcept nogil:
    cdef f64x4 length = splat(plane.length)
    cdef double* costs = plane.costs
    cdef int64_t row, col, at
    for row in range(-1, SIDE + 1):
        for col in range(-1, SIDE + 1):
            at = cell_in_lanes(row, col)
            store(costs + at, multiply(length, load(&lanes.weights[at])))


cdef inline f64x4 crossed_weights(
    const Crossing* crossing, const double* weights, int64_t offset, int pair
) noexcept nogil:
    cdef int64_t first = crossing.rows[pair] * DOWN + crossing.cols[pair] * ACROSS
    return multiply(
        splat(crossing.shares[pair]), add(load(weights + first), load(weights + offset - first))
    )


cdef inline f64x4 factors_in(const float** row, const int64_t* cols) noexcept nogil:
    return widen_lanes(row[0][cols[0]], row[1][cols[1]], row[2][cols[2]], row[3][cols[3]])


cdef inline void price_row(
    double* costs, const Lanes* lanes, const Pricing* pricing, int row, const float** factors,
    double share, int pairs, bint by_cells,
) noexcept nogil:
    """`factors` are each lane's for the move, in this row. If not `by_cells`, all are alike."""
    cdef Crossing crossing = lanes.moves.crossings[pricing.move]
    cdef int64_t offset = pricing.offset
    cdef int64_t left = pricing.left, right = pricing.right
    cdef f64x4 lengths = load(pricing.lengths)
    cdef const float* local[ABREAST]
    cdef const double* weights
    cdef f64x4 weight, scaled
    cdef int64_t col, pair, at
    for col in range(ABREAST):
        local[col] = factors[col]
    scaled = multiply(lengths, factors_in(local, lanes.factor_cols[WIDEST_RIM]))
    for col in range(left, right):
        at = cell_in_lanes(row, col)
        weights = &lanes.weights[at]
        weight = step_costs(splat(1), load(weights), load(weights + offset), share)
        if pairs:
            weight = multiply(weight, splat(crossing.ends))
        for pair in range(pairs):
            weight = add(weight, crossed_weights(&crossing, weights, offset, pair))
        if by_cells:
            scaled = multiply(lengths, factors_in(local, lanes.factor_cols[WIDEST_RIM + col]))
        store(costs + at, multiply(scaled, weight))


cdef inline void price_row_as(
    double* costs, const Lanes* lanes, const Pricing* pricing, int row, const float** factors,
    double share,
) noexcept nogil:
    """With constants for the common cases."""
    cdef int pairs = lanes.moves.crossings[pricing.move].pairs
    cdef bint by_cells = lanes.moves.factors.per_col != 0
    if pairs == 0 and by_cells:
        price_row(costs, lanes, pricing, row, factors, share, 0, True)
    elif pairs == 0:
        price_row(costs, lanes, pricing, row, factors, share, 0, False)
    elif pairs == 1 and not by_cells:
        price_row(costs, lanes, pricing, row, factors, share, 1, False)
    else:
        price_row(costs, lanes, pricing, row, factors, share, pairs, by_cells)


cdef inline void bar_row(
    double* costs, const Lanes* lanes, const Pricing* pricing, int row
) noexcept nogil:
    """For a long step that meets a corner at its middle."""
    cdef const Step* step = &lanes.moves.steps[pricing.move]
    cdef int corner = (step.drow - 1) // 2 * DOWN + (step.dcol - 1) // 2 * ACROSS
    cdef int64_t col, at
    for col in range(pricing.left, pricing.right):
        at = cell_in_lanes(row, col)
        store(costs + at, either(load(costs + at), load(&lanes.barred[at + corner])))


cdef inline void start_pricing(
    Pricing* pricing, const Lanes* lanes, int move, const Placement* places
) noexcept nogil:
    cdef const MoveSet* moves = lanes.moves
    cdef const Step* step = &moves.steps[move]
    cdef int lane, on_map
    pricing.move, pricing.offset = move, offset_of(step)
    pricing.top, pricing.end = min(-step.drow, 0), SIDE + max(-step.drow, 0)
    pricing.left, pricing.right = min(-step.dcol, 0), SIDE + max(-step.dcol, 0)
    for lane in range(ABREAST):
        on_map = moves.mirror_images[2 * (places[lane].down < 0) + (places[lane].across < 0)][move]
        pricing.lengths[lane] = moves.steps[on_map].length
        pricing.factors[lane] = on_map * moves.factors.per_move


cdef inline int64_t on_axis(
    int64_t first, int index, int64_t direction, int64_t size
) noexcept nogil:
    """Where a lane's row or column lies. Off the map, any factor will do."""
    return min(max(first + from_tile_edge(index, direction), 0), size - 1)


cdef inline void prefetch_factors(
    const Graph* grid, const Placement* place, int row
) noexcept nogil:
    cdef const Factors* factors = &grid.moves.factors
    cdef const float* first = factor_at(
        factors, 0, on_axis(place.top, row, place.down, grid.rows), max(place.left - 1, 0)
    )
    cdef int64_t count = min(SIDE + 2, grid.cols - place.left) * factors.per_col
    cdef int64_t index
    for index from 0 <= index < count by CACHE_LINE:
        prefetch(first + index)


cdef inline void price_moves(
    Lanes* lanes, int first_plane, const Graph* grid, const Placement* places
) noexcept nogil:
    """A row at a time, as its factors lie together."""
    cdef const Factors* factors = &lanes.moves.factors
    cdef float one = 1
    cdef const float* values = factors.values if factors.values != NULL else &one
    cdef Pricing[MOST_COMPASS] pricings
    cdef const Pricing* pricing
    cdef const float* rows[ABREAST]
    cdef const float* of_move[ABREAST]
    cdef double* costs
    cdef int rim = lanes.rim
    cdef int index, lane, row
    for index in range(first_plane, lanes.plane_count):
        start_pricing(&pricings[index], lanes, lanes.planes[index].move, places)
    for index in range(-rim, SIDE + rim):
        for lane in range(ABREAST):
            lanes.factor_cols[WIDEST_RIM + index][lane] = factors.per_col * on_axis(
                places[lane].left, index, places[lane].across, grid.cols
            )
    for row in range(-rim, SIDE + rim):
        for lane in range(ABREAST):
            rows[lane] = values + factors.per_row * on_axis(
                places[lane].top, row, places[lane].down, grid.rows
            )
            if factors.per_col and row + ROWS_AHEAD < SIDE + rim:
                prefetch_factors(grid, &places[lane], row + ROWS_AHEAD)
        for index in range(first_plane, lanes.plane_count):
            pricing, costs = &pricings[index], lanes.planes[index].costs
            if not pricing.top <= row < pricing.end:
                continue
            for lane in range(ABREAST):
                of_move[lane] = rows[lane] + pricing.factors[lane]
            if lanes.moves.share_entered == 1:
                price_row_as(costs, lanes, pricing, row, of_move, 1)
            else:
                price_row_as(costs, lanes, pricing, row, of_move, 0.5)
            if lanes.any_barred and lanes.moves.crossings[pricing.move].meets_corner:
                bar_row(costs, lanes, pricing, row)


cdef inline void price_steps(
    Lanes* lanes, const Graph* grid, const Placement* places
) noexcept nogil:
    """Load the weights, after the costs, and work out what each step costs."""
    cdef bint has_walls = grid.summary.has_walls
    cdef int index
    load_map(lanes.weights, lanes, grid.weights, grid, places)
    for index in range(ABREAST):
        has_walls |= not has_rim_inside(grid, &places[index])
    if has_walls:
        has_walls = mark_walls(lanes, 1) if lanes.rim == 1 else mark_walls(lanes, lanes.rim)
    lanes.any_barred = has_walls and lanes.diagonals and not may_pass(lanes.moves, 2)
    if lanes.any_barred and lanes.moves.compass <= 2 * FIRST_LONG:  # knights meet no corner
        bar_corners(lanes, 1)
    elif lanes.any_barred:
        bar_corners(lanes, lanes.rim)
    for index in range(lanes.plane_count):  # those of weights come first
        if lanes.planes[index].move >= 0:
            price_moves(lanes, index, grid, places)
            break
        scale_weights(lanes, &lanes.planes[index])


cdef inline f64x4 arrival(const Lanes* lanes, int64_t at, int drow, int dcol) noexcept nogil:
    """The cost of coming to a cell from this neighbour, or NaN."""
    cdef f64x4 cost = add(
        load(&lanes.costs[at + drow * DOWN + dcol * ACROSS]),
        load(lanes.steps_from[drow + 1][dcol + 1] + at),
    )
    if drow and dcol and lanes.any_barred:
        return either(cost, load(&lanes.barred[at + min(drow, 0) * DOWN + min(dcol, 0) * ACROSS]))
    return cost


cdef inline f64x4 long_arrival(const Lanes* lanes, int64_t at, const LongStep* step) noexcept nogil:
    return add(load(&lanes.costs[at + step.offset]), load(step.costs + at))
