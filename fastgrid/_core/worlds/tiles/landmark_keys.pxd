# The landmarks' estimate along the rims of the tiles in the lanes.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t

from ...base.platform cimport prefetch, trailing_zeros
from ...base.vectors cimport add, f64x4, greater, lesser, load, multiply, splat, subtract
from ...estimates.balanced cimport BalancedEstimate, distances_to_box
from ...estimates.landmarks cimport LandmarkEstimate, target_for
from ...grid.graph cimport Graph, Span, is_open
from ...grid.landmark_table cimport empty_span, potentials, quanta_from_cell, take_in_any
from .lanes cimport ABREAST, ACROSS, DOWN, Placement, RimLine, cell_in_lanes
from .loading cimport from_tile_edge, has_rim_inside
from .store cimport SIDE
from .world cimport TileWorld


cdef inline void prefetch_rim(
    const LandmarkEstimate* estimate, const Placement* place
) noexcept nogil:
    """The entries on the two sides that the search is heading for."""
    cdef const Graph* grid = estimate.grid
    cdef int64_t row = place.top + (SIDE if place.down > 0 else -1)
    cdef int64_t col = place.left + (SIDE if place.across > 0 else -1)
    cdef int index
    if has_rim_inside(grid, place):
        for index in range(SIDE):
            prefetch(potentials(estimate.landmarks, (place.top + index) * grid.cols + col))
        for index in range(SIDE // 2):
            prefetch(potentials(estimate.landmarks, row * grid.cols + place.left + 2 * index))


cdef inline void look_up_line(
    const LandmarkEstimate* estimate, int64_t cell, int64_t stride, int64_t count, double* quanta,
    int64_t spacing,
) noexcept nogil:
    cdef const uint16_t* entries = potentials(estimate.landmarks, cell)
    cdef int64_t apart = stride * estimate.landmarks.lanes
    cdef Span target = estimate.targets.spans[0]
    cdef Span line
    cdef int64_t index
    if estimate.targets.count > 1:
        empty_span(&line)
        for index in range(count):
            if is_open(estimate.grid.weights[cell + index * stride]):
                take_in_any(&line, entries + index * apart)
        target_for(&target, estimate.targets, &line)
    for index in range(count):
        quanta[index * spacing] = quanta_from_cell(entries + index * apart, &target)


cdef inline void look_up_rim(
    const LandmarkEstimate* estimate, const Placement* places, int lanes, RimLine line,
    double* quanta,
) noexcept nogil:
    """For the lanes that have a bit."""
    cdef const Graph* grid = estimate.grid
    cdef const Placement* place
    cdef int64_t row, col, count, stride, way
    cdef int lane
    while lanes:
        lane = trailing_zeros(lanes)
        lanes &= lanes - 1
        place = &places[lane]
        row = place.top + (0 if line.down else from_tile_edge(line.row, place.down))
        col = place.left + (0 if line.across else from_tile_edge(line.col, place.across))
        count, stride, way = 1, 0, 1
        if line.down:
            count, stride, way = min(SIDE, grid.rows - row), grid.cols, place.down
        elif line.across:
            count, stride, way = min(SIDE, grid.cols - col), 1, place.across
        look_up_line(
            estimate, row * grid.cols + col, stride, count,
            quanta + lane + ABREAST * (SIDE - 1) * (way < 0), ABREAST * way,
        )


cdef inline f64x4 least_by_landmarks(
    const TileWorld* world, const Placement* places, const f64x4* frame, const f64x4* costs,
    int lanes, RimLine line,
) noexcept nogil:
    """The least key along a line whose cells have these costs."""
    cdef const LandmarkEstimate* estimate = world.landmarks
    cdef BalancedEstimate distance = world.estimate[0]
    cdef const double* weights = world.lanes.weights
    cdef f64x4 rows = add(frame[0], multiply(frame[2], splat(line.row)))
    cdef f64x4 cols = add(frame[1], multiply(frame[3], splat(line.col)))
    cdef f64x4 down = frame[2] if line.down else splat(0)
    cdef f64x4 across = frame[3] if line.across else splat(0)
    cdef f64x4 least = splat(INFINITY)
    cdef f64x4 bound, straight
    cdef int index
    look_up_rim(estimate, places, lanes, line, world.lanes.quanta)
    weights += cell_in_lanes(line.row, line.col)
    for index in range(SIDE if line.down or line.across else 1):
        bound = multiply(load(&world.lanes.quanta[ABREAST * index]), splat(estimate.quantum))
        bound = subtract(
            add(bound, splat(estimate.offset)), multiply(load(weights), splat(estimate.end_share))
        )
        straight = distances_to_box(&distance.ahead, distance.metric, rows, cols)
        bound = greater(bound, multiply(splat(world.scale), straight))
        least = lesser(add(costs[index], bound), least)
        rows, cols = add(rows, down), add(cols, across)
        weights += DOWN if line.down else ACROSS
    return least
