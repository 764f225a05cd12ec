# Moving tiles between their arrays and the lanes.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from ...base.platform cimport prefetch
from ...base.vectors cimport (
    add, any_bit, below, both, either, f64x4, from_lanes, greater, lesser, load, load_pairs,
    not_below, select, splat, store, store_pairs, widen_pairs,
)
from ...grid.graph cimport Graph
from ...grid.steps cimport may_pass, step_costs
from .lanes cimport ABREAST, ACROSS, DOWN, PLANE, SPAN, Lanes, Placement
from .store cimport SIDE, Tile, cost_in


ctypedef fused Number:
    float
    double


# A block of each lane's array: its first element as the lane sees it, and the steps from there.
cdef struct Strides:
    int64_t down[ABREAST]
    int64_t across[ABREAST]


cdef inline f64x4 mirrored_lanes(const int64_t* across) noexcept nogil:
    return below(from_lanes(across[0], across[1], across[2], across[3]), splat(0))


cdef inline void gather_rows(
    double* out, const Number** firsts, const Strides* strides, int rows, int cols
) noexcept nogil:
    """Two columns at a time. Floats are weights, and stop at 0: if another thread has written a
    negative one, sweeping must still end."""
    cdef Strides by = strides[0]
    cdef f64x4 mirrored = mirrored_lanes(by.across)
    cdef f64x4 pair[2]
    cdef const Number* at[ABREAST]
    cdef int row, col, lane
    for row in range(rows):
        for lane in range(ABREAST):
            at[lane] = firsts[lane] + row * by.down[lane] + (by.across[lane] >> 1)
        for col from 0 <= col < cols by 2:
            if Number is float:
                widen_pairs(pair, at[0], at[1], at[2], at[3])
                pair[0], pair[1] = greater(splat(0), pair[0]), greater(splat(0), pair[1])
            else:
                load_pairs(pair, at[0], at[1], at[2], at[3])
            store(out + row * DOWN + col * ACROSS, select(mirrored, pair[1], pair[0]))
            store(out + row * DOWN + (col + 1) * ACROSS, select(mirrored, pair[0], pair[1]))
            for lane in range(ABREAST):
                at[lane] += 2 * by.across[lane]


cdef inline void gather_column(
    double* out, const double** firsts, const int64_t* down, int rows
) noexcept nogil:
    cdef int row
    for row in range(rows):
        store(out + row * DOWN, from_lanes(
            firsts[0][row * down[0]], firsts[1][row * down[1]], firsts[2][row * down[2]],
            firsts[3][row * down[3]],
        ))


cdef inline bint has_rim_inside(const Graph* grid, const Placement* place) noexcept nogil:
    return 0 < place.top < grid.rows - SIDE and 0 < place.left < grid.cols - SIDE


cdef inline void load_array(
    double* out, Lanes* lanes, const Number* array, const Graph* grid, const Placement* places
) noexcept nogil:
    """From an array of the map's shape. What is off the map is infinite."""
    cdef const Number* firsts[ABREAST]
    cdef const Placement* place
    cdef Number* margin
    cdef Strides strides
    cdef int64_t lane, row, first, end, width
    for lane in range(ABREAST):
        place = &places[lane]
        if has_rim_inside(grid, place):
            width = grid.cols
            firsts[lane] = array + (place.top - 1) * width + place.left - 1
        else:
            width = SPAN
            firsts[lane] = margin = <Number*>lanes.margins[lane]
            for row in range(SPAN * SPAN):
                margin[row] = INFINITY
            first, end = max(place.left - 1, 0), min(place.left + SIDE + 1, grid.cols)
            for row in range(max(place.top - 1, 0), min(place.top + SIDE + 1, grid.rows)):
                memcpy(
                    margin + (row - place.top + 1) * SPAN + first - place.left + 1,
                    array + row * grid.cols + first, (end - first) * sizeof(Number),
                )
        firsts[lane] += (SPAN - 1) * ((place.down < 0) * width + (place.across < 0))
        strides.down[lane], strides.across[lane] = place.down * width, place.across
    gather_rows(out, firsts, &strides, SPAN, SPAN)


cdef inline void prefetch_weights(const Graph* grid, const Placement* place) noexcept nogil:
    cdef const float* first
    cdef int row
    if has_rim_inside(grid, place):
        first = grid.weights + (place.top - 1) * grid.cols + place.left - 1
        for row in range(SPAN):
            prefetch(first + row * grid.cols)
            prefetch(first + row * grid.cols + SPAN - 1)


cdef inline double* first_in_lane(
    const Tile* tile, const Placement* place, bint far_row, bint far_col
) noexcept nogil:
    """A corner of a tile: the first as the lane sees it, or the last along either axis."""
    return cost_in(tile, -((place.down < 0) != far_row), -((place.across < 0) != far_col))


cdef inline int neighbour_in(int lane, const Placement* place, int drow, int dcol) noexcept nogil:
    """Among 3 x 3 tiles for each lane, the one that this lane sees in that direction."""
    return 9 * lane + 4 + 3 * drow * place.down + dcol * place.across


cdef inline void load_tiles(
    double* out, const Tile* neighbourhoods, const Placement* places
) noexcept nogil:
    """Each lane has 3 x 3 tiles: the middle one, and its rim from the others."""
    cdef const double* firsts[ABREAST]
    cdef const Placement* place
    cdef const Tile* tile
    cdef Strides strides
    cdef double* corner
    cdef int drow, dcol, lane
    for drow in range(-1, 2):
        for dcol in range(-1, 2):
            for lane in range(ABREAST):
                place = &places[lane]
                tile = &neighbourhoods[neighbour_in(lane, place, drow, dcol)]
                firsts[lane] = first_in_lane(tile, place, drow < 0, dcol < 0)
                strides.down[lane] = place.down * tile.stride
                strides.across[lane] = place.across
            corner = out + first_of_part(drow) * DOWN + first_of_part(dcol) * ACROSS
            if dcol == 0:
                gather_rows(corner, firsts, &strides, 1 if drow else SIDE, SIDE)
            else:
                gather_column(corner, firsts, strides.down, 1 if drow else SIDE)


cdef inline int first_of_part(int side) noexcept nogil:
    """Where the near rim (-1), the tile (0) or the far rim (1) begins along an axis."""
    return SPAN - 1 if side > 0 else side + 1


cdef inline int64_t from_tile_edge(int64_t index, int64_t direction) noexcept nogil:
    return index - 1 if direction > 0 else SIDE - index


cdef inline void save_tiles(
    const Lanes* lanes, const Tile* homes, const Placement* places
) noexcept nogil:
    cdef double* firsts[ABREAST]
    cdef double* at[ABREAST]
    cdef const double* costs = &lanes.costs[DOWN + ACROSS]
    cdef Strides by
    cdef f64x4 mirrored, first, second
    cdef int lane, row, col
    for lane in range(ABREAST):
        by.down[lane] = places[lane].down * homes[lane].stride
        by.across[lane] = places[lane].across
        firsts[lane] = first_in_lane(&homes[lane], &places[lane], False, False)
    mirrored = mirrored_lanes(by.across)
    for row in range(SIDE):
        for lane in range(ABREAST):
            at[lane] = firsts[lane] + row * by.down[lane] + (by.across[lane] >> 1)
        for col from 0 <= col < SIDE by 2:
            first = lesser(load(costs + row * DOWN + col * ACROSS), splat(INFINITY))
            second = lesser(load(costs + row * DOWN + (col + 1) * ACROSS), splat(INFINITY))
            store_pairs(
                at[0], at[1], at[2], at[3], select(mirrored, second, first),
                select(mirrored, first, second),
            )
            for lane in range(ABREAST):
                at[lane] += 2 * by.across[lane]


cdef inline f64x4 walls_at(const double* weight) noexcept nogil:
    return not_below(load(weight), splat(FLT_MAX))


cdef inline void bar_corners(Lanes* lanes) noexcept nogil:
    """A diagonal with a wall at an end is barred anyway, so a square's two can share a mask."""
    cdef bint one_wall_bars = not may_pass(lanes.moves, 1)
    cdef const double* weights = lanes.weights
    cdef f64x4 a, c
    cdef f64x4 b = walls_at(weights), d = walls_at(weights + DOWN)
    cdef int at
    for at from 0 <= at < PLANE - DOWN by ACROSS:
        a, c = b, d
        b, d = walls_at(weights + at + ACROSS), walls_at(weights + at + DOWN + ACROSS)
        if one_wall_bars:
            store(&lanes.barred[at], either(either(a, b), either(c, d)))
        else:
            store(&lanes.barred[at], either(both(a, d), both(b, c)))


cdef inline void price_step(
    double* out, const double* weight, f64x4 lengths, int offset
) noexcept nogil:
    store(out, step_costs(lengths, load(weight + offset), load(weight), 0.5 if offset else 1))


cdef inline void price_steps(
    Lanes* lanes, const Graph* grid, const Placement* places
) noexcept nogil:
    """Load the weights, after the costs, and work out what each step costs."""
    cdef double* weights = lanes.weights
    cdef double* costs = lanes.costs
    cdef f64x4 any_walls = splat(0)
    cdef bint may_have_walls = grid.summary.has_walls
    cdef f64x4 walls, lengths
    cdef double* plane
    cdef int index, at, offset
    load_array(weights, lanes, grid.weights, grid, places)
    for index in range(ABREAST):
        may_have_walls |= not has_rim_inside(grid, &places[index])
    for at from 0 <= at < PLANE * may_have_walls by ACROSS:
        walls = walls_at(weights + at)
        any_walls = either(any_walls, walls)
        store(costs + at, either(load(costs + at), walls))
    for index in range(lanes.plane_count):
        plane, offset = lanes.planes[index], lanes.plane_offsets[index]
        lengths = splat(lanes.plane_lengths[index])
        for at from 0 <= at < PLANE by 2 * ACROSS:
            price_step(plane + at, weights + at, lengths, offset)
            price_step(plane + at + ACROSS, weights + at + ACROSS, lengths, offset)
    lanes.any_barred = lanes.diagonals and not may_pass(lanes.moves, 2) and any_bit(any_walls)
    if lanes.any_barred:
        bar_corners(lanes)


cdef inline f64x4 arrival(const Lanes* lanes, int at, int drow, int dcol) noexcept nogil:
    """The cost of coming to a cell from this neighbour, or NaN."""
    cdef f64x4 cost = add(
        load(&lanes.costs[at + drow * DOWN + dcol * ACROSS]),
        load(lanes.steps_from[drow + 1][dcol + 1] + at),
    )
    if drow and dcol and lanes.any_barred:
        return either(cost, load(&lanes.barred[at + min(drow, 0) * DOWN + min(dcol, 0) * ACROSS]))
    return cost
