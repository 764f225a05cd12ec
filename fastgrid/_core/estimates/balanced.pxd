# The estimate for a search from both ends: half the distance ahead, less half the distance behind.
#
# The two sides' estimates then cancel, so their keys at any cell add up to the cost through it.
# Ikeda and others, "A Fast Algorithm for Finding Better Routes by AI Search Techniques", 1994.

from libc.stdint cimport int64_t, uint32_t

from ..base.buffers cimport Cells
from ..base.platform cimport rarely
from ..base.vectors cimport add, f64x4, greater, multiply, splat, store, subtract, without
from ..grid.graph cimport Graph, Metric
from .distance cimport PlanarEstimate, init_planar, planar_distance
from .general cimport measure_four


cdef struct BalancedEstimate:
    PlanarEstimate ahead
    PlanarEstimate behind
    const Metric* metric


cdef inline void init_balanced(
    BalancedEstimate* forward, BalancedEstimate* backward, const Graph* grid, const Metric* metric,
    const Cells* starts, const Cells* goals,
) noexcept nogil:
    init_planar(&forward.ahead, grid, metric, goals.items, goals.size)
    init_planar(&forward.behind, grid, metric, starts.items, starts.size)
    forward.metric = metric
    backward[0] = BalancedEstimate(forward.behind, forward.ahead, metric)


cdef inline double balanced_distance(
    const BalancedEstimate* estimate, uint32_t cell
) noexcept nogil:
    return 0.5 * (planar_distance(&estimate.ahead, cell) - planar_distance(&estimate.behind, cell))


cdef inline f64x4 gaps_to_span(f64x4 positions, double centre, double half) noexcept nogil:
    cdef f64x4 apart = without(splat(-0.0), subtract(positions, splat(centre)))
    return greater(subtract(apart, splat(half)), splat(0))


cdef inline f64x4 distances_to_box(
    const PlanarEstimate* box, const Metric* metric, f64x4 rows, f64x4 cols
) noexcept nogil:
    rows = gaps_to_span(rows, box.row, box.half_height)
    cols = gaps_to_span(cols, box.col, box.half_width)
    if rarely(not 1 <= metric.facets <= 2):
        return measure_four(metric, rows, cols)
    return greater(
        add(multiply(rows, splat(box.per_row[0])), multiply(cols, splat(box.per_col[0]))),
        add(multiply(rows, splat(box.per_row[1])), multiply(cols, splat(box.per_col[1]))),
    )


cdef inline f64x4 balanced_distances(
    const BalancedEstimate* estimate, f64x4 rows, f64x4 cols
) noexcept nogil:
    return multiply(splat(0.5), subtract(
        distances_to_box(&estimate.ahead, estimate.metric, rows, cols),
        distances_to_box(&estimate.behind, estimate.metric, rows, cols),
    ))


cdef inline double balanced_as_in_tiles(
    const BalancedEstimate* estimate, int64_t row, int64_t col
) noexcept nogil:
    """Cells do without an estimate under the metrics that are not planar."""
    cdef double[4] lanes
    store(lanes, balanced_distances(estimate, splat(row), splat(col)))
    return lanes[0]
