# Moving tiles between their arrays and the lanes.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from ...base.platform cimport prefetch
from ...base.vectors cimport (
    add, any_bit, both, either, equal, f64x4, from_lanes, greater, lesser, load, not_below, scatter,
    splat, store, widened, without,
)
from ...grid.graph cimport Graph
from ...grid.steps cimport may_pass, step_costs
from .lanes cimport ABREAST, ACROSS, DOWN, PLANE, SPAN, Lanes, Placement
from .store cimport SIDE, Tile, cost_in


ctypedef fused Number:
    float
    double


# How to step through a block of each lane's array, in elements.
cdef struct Strides:
    int64_t down[ABREAST]
    int64_t across[ABREAST]


cdef inline void gather_block(
    double* out, const Number** firsts, const Strides* strides, int rows, int cols
) noexcept nogil:
    cdef Strides by = strides[0]
    cdef const Number* a
    cdef const Number* b
    cdef const Number* c
    cdef const Number* d
    cdef int row, col
    for row in range(rows):
        a, b = firsts[0] + row * by.down[0], firsts[1] + row * by.down[1]
        c, d = firsts[2] + row * by.down[2], firsts[3] + row * by.down[3]
        for col in range(cols):
            if Number is float:
                store(out + row * DOWN + col * ACROSS, widened(a[0], b[0], c[0], d[0]))
            else:
                store(out + row * DOWN + col * ACROSS, from_lanes(a[0], b[0], c[0], d[0]))
            a, b, c, d = a + by.across[0], b + by.across[1], c + by.across[2], d + by.across[3]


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
    gather_block(out, firsts, &strides, SPAN, SPAN)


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


cdef inline void load_tiles(
    double* out, Lanes* lanes, const Tile* neighbourhoods, const Placement* places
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
                tile = &neighbourhoods[9 * lane + 4 + 3 * drow * place.down + dcol * place.across]
                if tile.costs == NULL:
                    firsts[lane] = lanes.unreached
                    strides.down[lane] = strides.across[lane] = 0
                else:
                    firsts[lane] = first_in_lane(tile, place, drow < 0, dcol < 0)
                    strides.down[lane] = place.down * tile.stride
                    strides.across[lane] = place.across
            corner = out + first_of_part(drow) * DOWN + first_of_part(dcol) * ACROSS
            if dcol == 0:
                gather_block(corner, firsts, &strides, 1 if drow else SIDE, SIDE)
            else:
                gather_block(corner, firsts, &strides, 1 if drow else SIDE, 1)


cdef inline int first_of_part(int side) noexcept nogil:
    """Where the near rim (-1), the tile (0) or the far rim (1) begins along an axis."""
    return SPAN - 1 if side > 0 else side + 1


cdef inline void save_tiles(
    const Lanes* lanes, const Tile* homes, const Placement* places
) noexcept nogil:
    cdef double* firsts[ABREAST]
    cdef const double* costs = &lanes.costs[DOWN + ACROSS]
    cdef Strides by
    cdef double* a
    cdef double* b
    cdef double* c
    cdef double* d
    cdef int lane, row, col
    for lane in range(ABREAST):
        firsts[lane] = first_in_lane(&homes[lane], &places[lane], False, False)
        by.down[lane] = places[lane].down * homes[lane].stride
        by.across[lane] = places[lane].across
    for row in range(SIDE):
        a, b = firsts[0] + row * by.down[0], firsts[1] + row * by.down[1]
        c, d = firsts[2] + row * by.down[2], firsts[3] + row * by.down[3]
        for col in range(SIDE):
            scatter(a, b, c, d, lesser(load(costs + row * DOWN + col * ACROSS), splat(INFINITY)))
            a, b, c, d = a + by.across[0], b + by.across[1], c + by.across[2], d + by.across[3]


cdef inline f64x4 walls_at(const double* cost) noexcept nogil:
    return without(equal(load(cost), load(cost)), equal(splat(0), splat(0)))


cdef inline void bar_corners(Lanes* lanes) noexcept nogil:
    """If one diagonal of a square has a wall at an end, it is barred anyway, so both share a mask."""
    cdef bint one_wall_bars = not may_pass(lanes.moves, 1)
    cdef const double* costs = lanes.costs
    cdef f64x4 a, b, c, d
    cdef int cell, at
    for cell in range(SPAN * (SPAN - 1)):
        at = cell * ACROSS
        a, b = walls_at(costs + at), walls_at(costs + at + ACROSS)
        c, d = walls_at(costs + at + DOWN), walls_at(costs + at + DOWN + ACROSS)
        if one_wall_bars:
            store(&lanes.barred[at], either(either(a, b), either(c, d)))
        else:
            store(&lanes.barred[at], either(both(a, d), both(b, c)))


cdef inline void price_steps(Lanes* lanes, const Graph* grid, const Placement* places) noexcept nogil:
    """Load the weights, after the costs, and work out what each step costs."""
    cdef double* weights = lanes.weights
    cdef double* costs = lanes.costs
    cdef f64x4 any_walls = splat(0)
    cdef f64x4 walls, lengths, weight
    cdef double* plane
    cdef int index, at, offset
    load_array(weights, lanes, grid.weights, grid, places)
    for at from 0 <= at < PLANE by ACROSS:
        weight = load(weights + at)
        walls = not_below(weight, splat(FLT_MAX))
        any_walls = either(any_walls, walls)
        store(costs + at, either(load(costs + at), walls))
        # If another thread has written a negative weight, sweeping must still end.
        store(weights + at, greater(weight, splat(0)))
    for index in range(lanes.plane_count):
        plane, offset = lanes.planes[index], lanes.plane_offsets[index]
        lengths = splat(lanes.plane_lengths[index])
        for at from 0 <= at < PLANE by ACROSS:
            store(plane + at, step_costs(
                lengths, load(weights + at + offset), load(weights + at), 0.5 if offset else 1
            ))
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
