# The distance to the nearest of several points, under any metric and across seams.
#
# A point is a goal or, with what remains from there, a place by way of which one may be reached.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from ..base.buffers cimport Cells
from ..base.vectors cimport (
    add, f64x4, greater, lesser, load, multiply, splat, square_root, store, subtract, without,
)
from ..grid.graph cimport Box, Graph, Metric, row_of
from .distance cimport box_round, distance_from


cdef enum:
    # Each point is measured for every node, four at a time.
    MOST_GOALS = 16
    MOST_WAYS = 128
    ROOM = MOST_GOALS + MOST_WAYS + 4


cdef struct GeneralEstimate:
    const Graph* grid
    const Metric* metric
    double row_period  # infinite unless that axis wraps
    double col_period
    int count
    double rows[ROOM]
    double cols[ROOM]
    double onwards[ROOM]  # infinite past the last, to fill a vector
    double from_start[MOST_GOALS + 1]  # to each goal, nearest first
    # What is known of the routes by way of the points that did not fit.
    double beyond  # none from a start is shorter; or infinity
    double most_saved  # beside the distance to the goals' box,
    double least_share  # of which they pay at least this
    Box starts
    Box goals


cdef inline f64x4 gaps_from(const double* positions, double position, double period) noexcept nogil:
    cdef f64x4 apart = without(splat(-0.0), subtract(load(positions), splat(position)))
    return lesser(apart, subtract(splat(period), apart))


cdef inline f64x4 measure_four(const Metric* metric, f64x4 rows, f64x4 cols) noexcept nogil:
    cdef f64x4 down = multiply(rows, splat(metric.per_row[0]))
    cdef f64x4 across = multiply(cols, splat(metric.per_col[0]))
    cdef f64x4 most = add(down, across)
    cdef int facet
    if metric.facets == 0:
        return square_root(add(multiply(down, down), multiply(across, across)))
    for facet in range(1, metric.facets):
        down = multiply(rows, splat(metric.per_row[facet]))
        most = greater(add(down, multiply(cols, splat(metric.per_col[facet]))), most)
    return most


cdef inline f64x4 distances_to_points(
    const GeneralEstimate* estimate, const double* rows, const double* cols, double row, double col
) noexcept nogil:
    return measure_four(
        estimate.metric, gaps_from(rows, row, estimate.row_period),
        gaps_from(cols, col, estimate.col_period),
    )


cdef inline double general_distance(const GeneralEstimate* estimate, uint32_t cell) noexcept nogil:
    cdef const Graph* grid = estimate.grid
    cdef int64_t row = row_of(grid, cell)
    cdef f64x4 by_way = splat(INFINITY)
    cdef double[4] lanes
    cdef double least, rest, ahead
    cdef int first
    for first from 0 <= first < estimate.count by 4:
        by_way = lesser(by_way, add(load(&estimate.onwards[first]), distances_to_points(
            estimate, &estimate.rows[first], &estimate.cols[first], row, cell - row * grid.cols
        )))
    store(lanes, by_way)
    least = min(min(lanes[0], lanes[1]), min(lanes[2], lanes[3]))
    if estimate.beyond < INFINITY:
        rest = estimate.beyond - distance_from(estimate.metric, grid, &estimate.starts, cell)
        if rest < least:
            ahead = distance_from(estimate.metric, grid, &estimate.goals, cell)
            least = min(least, max(rest, ahead - estimate.most_saved, ahead * estimate.least_share))
    return max(least, 0.0)


cdef inline void put_point(
    GeneralEstimate* estimate, int index, double row, double col, double onwards
) noexcept nogil:
    estimate.rows[index], estimate.cols[index], estimate.onwards[index] = row, col, onwards


cdef inline void add_goal(GeneralEstimate* estimate, int64_t cell) noexcept nogil:
    """Those that are nearest to the starts are kept. end_points must follow."""
    cdef const Graph* grid = estimate.grid
    cdef double from_start = distance_from(estimate.metric, grid, &estimate.starts, cell)
    cdef int64_t row = row_of(grid, cell)
    cdef int rank = estimate.count
    while rank > 0 and from_start < estimate.from_start[rank - 1]:
        put_point(estimate, rank, estimate.rows[rank - 1], estimate.cols[rank - 1], 0)
        estimate.from_start[rank] = estimate.from_start[rank - 1]
        rank -= 1
    put_point(estimate, rank, row, cell - row * grid.cols, 0)
    estimate.from_start[rank] = from_start
    if estimate.count < MOST_GOALS:
        estimate.count += 1
    else:
        estimate.beyond = min(estimate.beyond, estimate.from_start[MOST_GOALS])


cdef inline void end_points(GeneralEstimate* estimate) noexcept nogil:
    cdef int index
    for index in range(estimate.count, estimate.count + 3):
        put_point(estimate, index, 0, 0, INFINITY)


cdef inline void init_general(
    GeneralEstimate* estimate, const Graph* grid, const Metric* metric, const Cells* starts,
    const Cells* goals,
) noexcept nogil:
    cdef int64_t index
    estimate.grid, estimate.metric = grid, metric
    estimate.row_period = grid.rows if grid.moves.wrap_rows else INFINITY
    estimate.col_period = grid.cols if grid.moves.wrap_cols else INFINITY
    estimate.starts = box_round(grid, starts.items, starts.size)
    estimate.goals = box_round(grid, goals.items, goals.size)
    estimate.count, estimate.beyond = 0, INFINITY
    estimate.most_saved = estimate.least_share = 0
    for index in range(goals.size):
        add_goal(estimate, goals.items[index])
    end_points(estimate)
