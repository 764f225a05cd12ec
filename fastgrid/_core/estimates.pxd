# Lower bounds on the cost from a cell to the goals.

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport INT32_MAX, int64_t, uint32_t

from .model cimport MAX_LANES, Landmarks, Map, Metric, MoveSet, potentials, row_of
from .table cimport Table


cdef enum:
    MAX_BOXES = 8


cdef struct NoEstimate:
    char unused

# The distance to one box, with no wrapping and at most two facets: the common case.
cdef struct PlanarEstimate:
    double cols
    double per_cell  # 1 / cols
    double row  # of the centre
    double col
    double half_height
    double half_width
    double per_row[2]
    double per_col[2]

cdef struct Box:
    int64_t top
    int64_t bottom
    int64_t left
    int64_t right

# The distance to the nearest of a few boxes that hold all the goals.
cdef struct GeneralEstimate:
    const Map* grid
    const Metric* metric
    int count
    Box boxes[MAX_BOXES]

# Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", SODA 2005.
cdef struct LandmarkEstimate:
    PlanarEstimate planar
    Landmarks landmarks
    const float* weights
    double offset
    int low[MAX_LANES]  # the range of the goals' potentials
    int high[MAX_LANES]

# The world has put an estimate in each node of the table.
cdef struct StoredEstimate:
    const Table* table


cdef inline double measure(const Metric* metric, double rows, double cols) noexcept nogil:
    cdef double most = 0
    cdef int facet
    if metric.facets == 0:
        rows *= metric.per_row[0]
        cols *= metric.per_col[0]
        return sqrt(rows * rows + cols * cols)
    for facet in range(metric.facets):
        most = max(most, metric.per_row[facet] * rows + metric.per_col[facet] * cols)
    return most


cdef inline double planar_distance(const PlanarEstimate* estimate, uint32_t cell) noexcept nogil:
    # All in doubles, which are exact here, so that several cells go through at once.
    cdef double row = <int>((<int>cell + 0.5) * estimate.per_cell)
    cdef double rows = max(fabs(row - estimate.row) - estimate.half_height, 0.0)
    cdef double cols = max(
        fabs(<int>cell - row * estimate.cols - estimate.col) - estimate.half_width, 0.0
    )
    return max(
        estimate.per_row[0] * rows + estimate.per_col[0] * cols,
        estimate.per_row[1] * rows + estimate.per_col[1] * cols,
    )


cdef inline int64_t gap_to_span(
    int64_t position, int64_t first, int64_t last, int64_t size, bint wraps
) noexcept nogil:
    cdef int64_t apart = max(first - position, position - last, 0)
    return min(apart, size - (last - first) - apart) if wraps else apart


cdef inline double distance_to_boxes(
    const Metric* metric, const MoveSet* moves, int64_t rows, int64_t cols,
    const Box* boxes, int count, int64_t row, int64_t col,
) noexcept nogil:
    cdef double least = INFINITY
    cdef int index
    for index in range(count):
        least = min(least, measure(
            metric,
            gap_to_span(row, boxes[index].top, boxes[index].bottom, rows, moves.wrap_rows),
            gap_to_span(col, boxes[index].left, boxes[index].right, cols, moves.wrap_cols),
        ))
    return least


cdef inline double general_distance(const GeneralEstimate* estimate, uint32_t cell) noexcept nogil:
    cdef const Map* grid = estimate.grid
    cdef int64_t row = row_of(grid, cell)
    return distance_to_boxes(
        estimate.metric, grid.moves, grid.rows, grid.cols, estimate.boxes, estimate.count,
        row, cell - row * grid.cols,
    )


cdef inline int landmark_quanta(const LandmarkEstimate* estimate, uint32_t cell) noexcept nogil:
    """How far the furthest of a cell's potentials lies outside the range of the goals'."""
    cdef const int* values = potentials(&estimate.landmarks, cell)
    cdef int most = 0
    cdef int lane
    for lane in range(MAX_LANES):  # a fixed count vectorises best; see aim_landmarks
        most = max(most, max(estimate.low[lane] - values[lane], values[lane] - estimate.high[lane]))
    return most


cdef inline double landmark_cost(const LandmarkEstimate* estimate, uint32_t cell) noexcept nogil:
    cdef const Landmarks* landmarks = &estimate.landmarks
    cdef double cost = landmark_quanta(estimate, cell) * landmarks.quantum + estimate.offset
    if landmarks.end_share != 0:
        cost -= landmarks.end_share * estimate.weights[cell]
    return cost


cdef inline bint is_planar(const Map* grid, const Metric* metric) noexcept nogil:
    return 1 <= metric.facets <= 2 and not (grid.moves.wrap_rows or grid.moves.wrap_cols)


cdef inline Box box_round(const Map* grid, const int64_t* cells, int64_t count) noexcept nogil:
    cdef Box box = Box(grid.rows, 0, grid.cols, 0)
    cdef int64_t index, row, col
    for index in range(count):
        row = row_of(grid, cells[index])
        col = cells[index] - row * grid.cols
        box = Box(min(box.top, row), max(box.bottom, row), min(box.left, col), max(box.right, col))
    return box


cdef inline void aim_planar(
    PlanarEstimate* estimate, const Map* grid, const Metric* metric,
    const int64_t* goals, int64_t count,
) noexcept nogil:
    """It comes out as 0 where it does not apply."""
    cdef Box box = box_round(grid, goals, count)
    cdef int facets = metric.facets if is_planar(grid, metric) else 0
    cdef int facet
    estimate.cols = grid.cols
    estimate.per_cell = 1.0 / grid.cols
    estimate.half_height = 0.5 * (box.bottom - box.top)
    estimate.half_width = 0.5 * (box.right - box.left)
    estimate.row = box.top + estimate.half_height
    estimate.col = box.left + estimate.half_width
    for facet in range(2):
        estimate.per_row[facet] = metric.per_row[facet] if facet < facets else 0
        estimate.per_col[facet] = metric.per_col[facet] if facet < facets else 0


cdef inline void aim_general(
    GeneralEstimate* estimate, const Map* grid, const Metric* metric,
    const int64_t* goals, int64_t count,
) noexcept nogil:
    """A box for each goal or, past MAX_BOXES, one round them all."""
    cdef int index
    estimate.grid = grid
    estimate.metric = metric
    estimate.count = count if count <= MAX_BOXES else 1
    for index in range(estimate.count):
        estimate.boxes[index] = box_round(grid, goals + index, count // estimate.count)


cdef inline void aim_landmarks(
    LandmarkEstimate* estimate, const Map* grid, const Metric* metric,
    const int64_t* goals, int64_t count,
) noexcept nogil:
    cdef const Landmarks* landmarks = &grid.landmarks
    cdef const int* values
    cdef int used = landmarks.lanes - 1
    cdef double lightest = INFINITY
    cdef int64_t index
    cdef int lane
    aim_planar(&estimate.planar, grid, metric, goals, count)
    estimate.landmarks = landmarks[0]
    estimate.weights = grid.weights
    for lane in range(MAX_LANES):  # the lanes that are not potentials get ranges that hold anything
        estimate.low[lane] = INT32_MAX if lane < used else 0
        estimate.high[lane] = 0 if lane < used and landmarks.two_way else INT32_MAX
    for index in range(count):
        values = potentials(landmarks, goals[index])
        lightest = min(lightest, grid.weights[goals[index]])
        for lane in range(used):
            estimate.low[lane] = min(estimate.low[lane], values[lane])
            estimate.high[lane] = max(estimate.high[lane], values[lane])
    # With steps of one length, the cost of entering cells is their mean cost plus half a step on
    # the last cell, less half a step on the first.
    estimate.offset = landmarks.end_share * lightest - landmarks.rounding * landmarks.quantum
