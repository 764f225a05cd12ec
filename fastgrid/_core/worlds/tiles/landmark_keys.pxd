# The landmarks' estimate along the rims of the tiles in the lanes.

from libc.stdint cimport int64_t, uint16_t

from ...base.platform cimport prefetch, trailing_zeros
from ...base.vectors cimport add, f64x4, multiply, splat, subtract
from ...estimates.landmarks cimport LandmarkEstimate, target_for
from ...grid.graph cimport Graph, Span, is_open
from ...grid.landmark_table cimport empty_span, potentials, quanta_from_cell, take_in_any
from .lanes cimport ABREAST, Placement
from .loading cimport first_of_part, from_tile_edge, has_rim_inside
from .store cimport SIDE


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
    const LandmarkEstimate* estimate, const Placement* places, int lanes, int drow, int dcol,
    double* quanta,
) noexcept nogil:
    """Along one side or corner of the rim, for the lanes that have a bit."""
    cdef const Graph* grid = estimate.grid
    cdef const Placement* place
    cdef int64_t row, col, count, stride, way
    cdef int lane
    while lanes:
        lane = trailing_zeros(lanes)
        lanes &= lanes - 1
        place = &places[lane]
        row = place.top + (from_tile_edge(first_of_part(drow), place.down) if drow else 0)
        col = place.left + (from_tile_edge(first_of_part(dcol), place.across) if dcol else 0)
        count, stride, way = 1, 0, 1
        if drow == 0:
            count, stride, way = min(SIDE, grid.rows - row), grid.cols, place.down
        elif dcol == 0:
            count, stride, way = min(SIDE, grid.cols - col), 1, place.across
        look_up_line(
            estimate, row * grid.cols + col, stride, count,
            quanta + lane + ABREAST * (SIDE - 1) * (way < 0), ABREAST * way,
        )


cdef inline f64x4 landmark_costs(
    const LandmarkEstimate* estimate, f64x4 quanta, f64x4 weights
) noexcept nogil:
    """landmark_cost, for four cells."""
    return subtract(
        add(multiply(quanta, splat(estimate.quantum)), splat(estimate.offset)),
        multiply(weights, splat(estimate.end_share)),
    )
