# A few cells whose weights or factors undercut even ground, as points of the general estimate.
#
# Between them a route pays at least the floor, so the least over the chains of them that lead to a
# goal is a bound. On open ground it is exact, which keeps a search from trying every route that
# nearly ties. Costs here are in lengths of floor.
#
# Only those near the way are chained. The others lie in rings round it, and a route that goes out
# as far as some ring saves no more than the cells within that ring do together.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t

from ..base.vectors cimport add, f64x4, lesser, load, multiply, splat, store, subtract
from ..grid.graph cimport MOST_LISTED, Factors, Graph, MoveSet, row_of
from ..grid.steps cimport factor_of
from ..grid.summary cimport least_scale
from .distance cimport distance_from
from .general cimport (
    MOST_WAYS, GeneralEstimate, distances_to_points, end_points, general_distance, put_point,
)


cdef enum:
    RINGS = 32
    DETOUR_SHARE = 4  # a route is seldom longer than the distance and one part in this many


cdef struct Rings:
    uint8_t of_listed[MOST_LISTED]  # RINGS for a cell that is cheap no longer
    int counts[RINGS]
    double savings[RINGS]
    double bounds[RINGS + 1]  # on a route from a start that passes a cell of this ring, or beyond

cdef struct Chains:
    int count
    int64_t cells[MOST_WAYS]
    double rows[MOST_WAYS + 4]
    double cols[MOST_WAYS + 4]
    double leaving[MOST_WAYS + 4]  # what a unit of length saves on the step out of each
    double onwards[MOST_WAYS + 4]


cdef inline double saving_at(const Graph* grid, int64_t cell) noexcept nogil:
    cdef double share = <double>grid.weights[cell] / grid.summary.floor
    return 1 - share if share < 1 else 0


cdef inline double saving_on_leaving(const Graph* grid, int64_t cell) noexcept nogil:
    cdef const MoveSet* moves = grid.moves
    cdef int64_t row = row_of(grid, cell)
    cdef double share = 1
    cdef int move
    for move in range(moves.count if moves.discount < 1 else 0):
        share = min(share, factor_of(moves, move, row, cell - row * grid.cols) * (
            moves.steps[move].length / moves.steps[move].least
        ))
    return min((1 - moves.share_entered) * saving_at(grid, cell) + (1 - share), 1.0)


cdef inline double factor_savings(const Graph* grid) noexcept nogil:
    """On an axis that is broadcast, a factor stands for a whole line."""
    cdef const Factors* factors = &grid.moves.factors
    if grid.moves.discount == 1:
        return 0
    return grid.moves.savings * (grid.rows // factors.rows) * (grid.cols // factors.cols)


cdef inline int64_t count_cheap(const Graph* grid) noexcept nogil:
    """Over MOST_LISTED, unless all are listed."""
    cdef const Factors* factors = &grid.moves.factors
    if grid.moves.discount < 1 and factors.rows * factors.cols < grid.rows * grid.cols:
        return MOST_LISTED + 1
    return grid.cheap.count + grid.moves.discounted.count


cdef inline void put_link(
    Chains* chains, int index, const Graph* grid, int64_t cell, double onwards
) noexcept nogil:
    chains.cells[index], chains.onwards[index] = cell, onwards
    chains.rows[index] = row_of(grid, cell)
    chains.cols[index] = cell - row_of(grid, cell) * grid.cols
    chains.leaving[index] = saving_on_leaving(grid, cell)


cdef inline void link_chains(Chains* chains, const GeneralEstimate* estimate) noexcept nogil:
    """Dijkstra's algorithm, back from the goals."""
    cdef const Graph* grid = estimate.grid
    cdef f64x4 longest = splat(grid.moves.longest)
    cdef f64x4 apart, entering, saved
    cdef int settled, index, least
    cdef int64_t cell
    cdef double onwards
    for index in range(chains.count, chains.count + 4):
        chains.rows[index] = chains.cols[index] = chains.leaving[index] = chains.onwards[index] = 0
    for settled in range(chains.count - 1):
        least = settled
        for index in range(settled + 1, chains.count):
            least = index if chains.onwards[index] < chains.onwards[least] else least
        cell, onwards = chains.cells[least], chains.onwards[least]
        put_link(chains, least, grid, chains.cells[settled], chains.onwards[settled])
        put_link(chains, settled, grid, cell, onwards)
        entering = splat(grid.moves.share_entered * saving_at(grid, cell))
        for index from settled + 1 <= index < chains.count by 4:
            apart = distances_to_points(
                estimate, chains.rows + index, chains.cols + index, chains.rows[settled],
                chains.cols[settled],
            )
            saved = multiply(add(load(chains.leaving + index), entering), lesser(apart, longest))
            saved = lesser(saved, apart)  # both may be of one step
            store(chains.onwards + index, lesser(
                add(subtract(apart, saved), splat(onwards)), load(chains.onwards + index)
            ))


cdef inline int64_t listed_cell(const Graph* grid, int index) noexcept nogil:
    if index < grid.cheap.count:
        return grid.cheap.cells[index]
    return grid.moves.discounted.cells[index - grid.cheap.count]


cdef inline void sort_into_rings(
    Rings* rings, const GeneralEstimate* estimate, double widest
) noexcept nogil:
    """By how much longer a route is by way of each. The inner rings are the narrowest."""
    cdef const Graph* grid = estimate.grid
    cdef double per_excess = RINGS * RINGS / widest
    cdef double saved = 0
    cdef double share, by_way
    cdef int64_t cell
    cdef int index, ring
    for ring in range(RINGS):
        rings.counts[ring], rings.savings[ring], rings.bounds[ring] = 0, 0, INFINITY
    for index in range(count_cheap(grid)):
        cell = listed_cell(grid, index)
        share = saving_at(grid, cell) if index < grid.cheap.count else 1 - grid.moves.discount
        rings.of_listed[index] = RINGS
        if share > 0:
            by_way = general_distance(estimate, cell)
            by_way += distance_from(estimate.metric, grid, &estimate.starts, cell)
            ring = <int>min(sqrt(max(by_way - estimate.from_start[0], 0.0) * per_excess), RINGS - 1)
            rings.of_listed[index] = ring
            rings.counts[ring] += 1
            rings.savings[ring] += share * grid.moves.longest
            rings.bounds[ring] = min(rings.bounds[ring], by_way)
    for ring in range(RINGS):
        saved += rings.savings[ring]
        rings.bounds[ring] -= saved
    rings.bounds[RINGS] = INFINITY
    for ring in range(RINGS - 1, -1, -1):
        rings.bounds[ring] = min(rings.bounds[ring], rings.bounds[ring + 1])


cdef inline int rings_to_chain(const Rings* rings, double expected) noexcept nogil:
    """The fewest that leave the others as high a bound as can be had, or as is needed."""
    cdef int chosen = 0, cells = 0
    cdef int ring
    for ring in range(RINGS):
        cells += rings.counts[ring]
        if cells > MOST_WAYS or rings.bounds[chosen] >= expected:
            break
        if rings.bounds[ring + 1] > rings.bounds[chosen]:
            chosen = ring + 1
    return chosen


cdef inline void add_cheap_cells(GeneralEstimate* estimate, const Graph* grid) noexcept nogil:
    """To an estimate that has its goals."""
    cdef double longest = grid.moves.longest
    cdef double most_saved = longest * (
        grid.summary.shortfall / grid.summary.floor + factor_savings(grid)
    )
    cdef double excess = estimate.from_start[0] / <double>DETOUR_SHARE
    cdef double ahead
    cdef Rings rings
    cdef Chains chains
    cdef int64_t cell
    cdef int index, chosen
    sort_into_rings(&rings, estimate, excess + most_saved + longest)
    chosen = rings_to_chain(&rings, estimate.from_start[0] + excess)
    chains.count = 0
    for index in range(count_cheap(grid)):
        if rings.of_listed[index] < chosen:
            cell = listed_cell(grid, index)
            ahead = general_distance(estimate, cell)
            put_link(&chains, chains.count, grid, cell, ahead)
            chains.onwards[chains.count] -= chains.leaving[chains.count] * min(ahead, longest)
            chains.count += 1
    link_chains(&chains, estimate)
    estimate.beyond, estimate.most_saved = min(estimate.beyond, rings.bounds[chosen]), most_saved
    estimate.least_share = least_scale(grid) / grid.summary.floor
    for index in range(chains.count):
        ahead = chains.onwards[index]
        ahead -= grid.moves.share_entered * saving_at(grid, chains.cells[index]) * longest
        put_point(estimate, estimate.count, chains.rows[index], chains.cols[index], ahead)
        estimate.count += 1
    end_points(estimate)
