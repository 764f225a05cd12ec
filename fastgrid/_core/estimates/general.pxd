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
    MOST_OF_A_KIND = 16  # each is measured for every node, four at a time
    ROOM = 2 * MOST_OF_A_KIND + 4


cdef struct GeneralEstimate:
    const Graph* grid
    const Metric* metric
    double row_period  # infinite unless that axis wraps
    double col_period
    int count
    double rows[ROOM]
    double cols[ROOM]
    double onwards[ROOM]  # infinite past the last, to fill a vector
    double from_start[ROOM]  # with `onwards`; it rises within each kind
    # What is known of the points that did not fit.
    double beyond  # the least of their `from_start`, or infinity
    double most_saved  # by way of them, beside the distance to the goals' box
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
    cdef double least, rest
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
            least = min(least, max(
                rest,
                distance_from(estimate.metric, grid, &estimate.goals, cell) - estimate.most_saved,
            ))
    return max(least, 0.0)


cdef inline void put_point(
    GeneralEstimate* estimate, int index, double row, double col, double onwards, double from_start
) noexcept nogil:
    estimate.rows[index], estimate.cols[index] = row, col
    estimate.onwards[index], estimate.from_start[index] = onwards, from_start


cdef inline void add_point(
    GeneralEstimate* estimate, int first_of_kind, int64_t cell, double onwards
) noexcept nogil:
    """Of each kind, those that are nearest to the starts are kept. end_points must follow."""
    cdef const Graph* grid = estimate.grid
    cdef double from_start = onwards + distance_from(estimate.metric, grid, &estimate.starts, cell)
    cdef int64_t row = row_of(grid, cell)
    cdef int rank = estimate.count
    while rank > first_of_kind and from_start < estimate.from_start[rank - 1]:
        rank -= 1
        put_point(
            estimate, rank + 1, estimate.rows[rank], estimate.cols[rank], estimate.onwards[rank],
            estimate.from_start[rank],
        )
    put_point(estimate, rank, row, cell - row * grid.cols, onwards, from_start)
    if estimate.count < first_of_kind + MOST_OF_A_KIND:
        estimate.count += 1
    else:
        estimate.beyond = min(estimate.beyond, estimate.from_start[estimate.count])


cdef inline void end_points(GeneralEstimate* estimate) noexcept nogil:
    cdef int index
    for index in range(estimate.count, estimate.count + 3):
        put_point(estimate, index, 0, 0, INFINITY, INFINITY)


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
    estimate.count, estimate.beyond, estimate.most_saved = 0, INFINITY, 0
    for index in range(goals.size):
        add_point(estimate, 0, goals.items[index], 0)
    end_points(estimate)
