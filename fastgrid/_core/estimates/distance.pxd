# Lower bounds from the distance between a cell and the goals.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint32_t

from ..grid.graph cimport Box, Graph, Metric, MoveSet, box_with, gap_between, measure, row_of
from ..grid.steps cimport has_seams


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
    return gap_between(position, position, first, last, size, wraps)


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


cdef inline double distance_from(
    const Metric* metric, const Graph* grid, const Box* box, int64_t cell
) noexcept nogil:
    cdef int64_t row = row_of(grid, cell)
    return distance_to_boxes(
        metric, grid.moves, grid.rows, grid.cols, box, 1, row, cell - row * grid.cols
    )


cdef inline bint is_planar(const Graph* grid, const Metric* metric) noexcept nogil:
    return 1 <= metric.facets <= 2 and not has_seams(grid.moves)


cdef inline Box box_round(const Graph* grid, const int64_t* cells, int64_t count) noexcept nogil:
    cdef Box box = Box(grid.rows, 0, grid.cols, 0)
    cdef int64_t index, row, col
    for index in range(count):
        row = row_of(grid, cells[index])
        col = cells[index] - row * grid.cols
        box = box_with(box, row, col)
    return box


cdef inline void init_planar(
    PlanarEstimate* estimate, const Graph* grid, const Metric* metric,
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
