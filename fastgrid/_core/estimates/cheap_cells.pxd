# A few cells whose weights or factors undercut even ground, as points of the general estimate.
#
# Between them a route pays at least the floor, so the least over the chains of them that lead to a
# goal is a bound. On open ground it is exact, which keeps a search from trying every route that
# nearly ties. Costs here are in lengths of floor.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.vectors cimport add, f64x4, lesser, load, multiply, splat, store, subtract
from ..grid.graph cimport MOST_LISTED, Factors, Graph, MoveSet, row_of
from ..grid.steps cimport factor_of
from .distance cimport distance_from
from .general cimport GeneralEstimate, add_point, distances_to_points, end_points, general_distance


cdef struct Chains:
    int count
    int64_t cells[MOST_LISTED]
    double rows[MOST_LISTED + 4]
    double cols[MOST_LISTED + 4]
    double leaving[MOST_LISTED + 4]  # what a unit of length saves on the step out of each
    double onwards[MOST_LISTED + 4]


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


cdef inline void add_cheap_cells(GeneralEstimate* estimate, const Graph* grid) noexcept nogil:
    """To an estimate that has its goals. Only those near the way are worth chaining."""
    cdef double longest = grid.moves.longest
    cdef double most_saved = longest * (
        grid.summary.shortfall / grid.summary.floor + factor_savings(grid)
    )
    cdef double expected = 1.25 * estimate.from_start[0]
    cdef double left_out = INFINITY
    cdef int goals = estimate.count
    cdef double ahead, by_way
    cdef Chains chains
    cdef int64_t cell
    cdef int index
    chains.count = 0
    for index in range(count_cheap(grid)):
        if index >= grid.cheap.count:
            cell = grid.moves.discounted.cells[index - grid.cheap.count]
        elif saving_at(grid, grid.cheap.cells[index]) > 0:
            cell = grid.cheap.cells[index]
        else:
            continue
        ahead = general_distance(estimate, cell)
        by_way = distance_from(estimate.metric, grid, &estimate.starts, cell) + ahead - most_saved
        if by_way > expected:
            left_out = min(left_out, by_way)
            continue
        put_link(&chains, chains.count, grid, cell, ahead)
        chains.onwards[chains.count] -= chains.leaving[chains.count] * min(ahead, longest)
        chains.count += 1
    link_chains(&chains, estimate)
    estimate.beyond, estimate.most_saved = min(estimate.beyond, left_out), most_saved
    for index in range(chains.count):
        cell = chains.cells[index]
        add_point(
            estimate, goals, cell,
            chains.onwards[index] - grid.moves.share_entered * saving_at(grid, cell) * longest,
        )
    end_points(estimate)
