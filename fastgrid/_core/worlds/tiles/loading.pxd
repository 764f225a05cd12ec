# Moving tiles between their arrays and the lanes.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from ...base.platform cimport prefetch
from ...base.vectors cimport (
    below, f64x4, from_lanes, greater, lesser, load, load_pairs, select, splat, store, store_pairs,
    widen_pairs,
)
from ...grid.graph cimport Graph
from .lanes cimport ABREAST, ACROSS, DOWN, ORIGIN, Lanes, Placement, cell_in_lanes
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
    cdef int64_t reach = SIDE + grid.moves.reach
    return 0 < place.top <= grid.rows - reach and 0 < place.left <= grid.cols - reach


cdef inline int64_t from_tile_edge(int64_t index, int64_t direction) noexcept nogil:
    """How far a lane's row or column is from the tile's first, on the map."""
    return index if direction > 0 else SIDE - 1 - index


cdef inline void copy_with_margin(
    Number* copy, const Number* array, const Graph* grid, const Placement* place
) noexcept nogil:
    """A tile and its rim. What is off the map is infinite."""
    cdef int64_t rim = grid.moves.reach
    cdef int64_t span = SIDE + 2 * rim
    cdef int64_t first = max(place.left - rim, 0), end = min(place.left + SIDE + rim, grid.cols)
    cdef int64_t row
    for row in range(span * span):
        copy[row] = INFINITY
    for row in range(max(place.top - rim, 0), min(place.top + SIDE + rim, grid.rows)):
        memcpy(
            copy + (row - place.top + rim) * span + first - place.left + rim,
            array + row * grid.cols + first, (end - first) * sizeof(Number),
        )


cdef inline void load_map(
    double* out, Lanes* lanes, const Number* array, const Graph* grid, const Placement* places
) noexcept nogil:
    """From an array of the map's shape."""
    cdef const Number* firsts[ABREAST]
    cdef const Placement* place
    cdef int rim = lanes.rim
    cdef int span = SIDE + 2 * rim
    cdef Strides strides
    cdef int64_t lane, width
    for lane in range(ABREAST):
        place = &places[lane]
        if has_rim_inside(grid, place):
            width = grid.cols
            firsts[lane] = array + (place.top - rim) * width + place.left - rim
        else:
            width, firsts[lane] = span, <Number*>lanes.margins[lane]
            copy_with_margin(<Number*>lanes.margins[lane], array, grid, place)
        firsts[lane] += (span - 1) * ((place.down < 0) * width + (place.across < 0))
        strides.down[lane], strides.across[lane] = place.down * width, place.across
    if rim == 1:
        gather_rows(out + cell_in_lanes(-1, -1), firsts, &strides, SIDE + 2, SIDE + 2)
    else:
        gather_rows(out + cell_in_lanes(-rim, -rim), firsts, &strides, span, span)


cdef inline void prefetch_weights(const Graph* grid, const Placement* place) noexcept nogil:
    cdef const float* first
    cdef int row
    if has_rim_inside(grid, place):
        first = grid.weights + (place.top - 1) * grid.cols + place.left - 1
        for row in range(SIDE + 2):
            prefetch(first + row * grid.cols)
            prefetch(first + row * grid.cols + SIDE + 1)


cdef inline double* cost_in_lane(
    const Tile* tile, const Placement* place, int row, int col
) noexcept nogil:
    """Of the lane's cell at this row and column, which lies in that tile."""
    return cost_in(tile, from_tile_edge(row, place.down), from_tile_edge(col, place.across))


cdef inline int neighbour_in(int lane, const Placement* place, int drow, int dcol) noexcept nogil:
    """Among 3 x 3 tiles for each lane, the one that this lane sees in that direction."""
    return 9 * lane + 4 + 3 * drow * place.down + dcol * place.across


cdef inline int first_of_part(int side, int rim) noexcept nogil:
    """Where the near rim (-1), the tile (0) or the far rim (1) begins along an axis."""
    return SIDE if side > 0 else side * rim


cdef inline void load_parts(
    double* out, const Tile* neighbourhoods, const Placement* places, int rim
) noexcept nogil:
    cdef const double* firsts[ABREAST]
    cdef const Placement* place
    cdef const Tile* tile
    cdef Strides strides
    cdef int drow, dcol, lane, row, col, rows, left
    for drow in range(-1, 2):
        row, rows = first_of_part(drow, rim), rim if drow else SIDE
        for dcol in range(-1, 2):
            left = first_of_part(dcol, rim)
            for col in range(left, left + (rim if dcol else 1)):
                for lane in range(ABREAST):
                    place = &places[lane]
                    tile = &neighbourhoods[neighbour_in(lane, place, drow, dcol)]
                    firsts[lane] = cost_in_lane(tile, place, row, col)
                    strides.down[lane] = place.down * tile.stride
                    strides.across[lane] = place.across
                if dcol == 0:
                    gather_rows(out + cell_in_lanes(row, col), firsts, &strides, rows, SIDE)
                else:
                    gather_column(out + cell_in_lanes(row, col), firsts, strides.down, rows)


cdef inline void load_tiles(
    double* out, const Tile* neighbourhoods, const Placement* places, int rim
) noexcept nogil:
    """Each lane has 3 x 3 tiles: the middle one, and its rim from the others."""
    if rim == 1:
        load_parts(out, neighbourhoods, places, 1)
    else:
        load_parts(out, neighbourhoods, places, rim)


cdef inline void save_tiles(
    const Lanes* lanes, const Tile* homes, const Placement* places
) noexcept nogil:
    cdef double* firsts[ABREAST]
    cdef double* at[ABREAST]
    cdef const double* costs = &lanes.costs[ORIGIN]
    cdef Strides by
    cdef f64x4 mirrored, first, second
    cdef int lane, row, col
    for lane in range(ABREAST):
        by.down[lane] = places[lane].down * homes[lane].stride
        by.across[lane] = places[lane].across
        firsts[lane] = cost_in_lane(&homes[lane], &places[lane], 0, 0)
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
