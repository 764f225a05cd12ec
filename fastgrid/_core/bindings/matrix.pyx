"""The costs between one cell and many: a field that stops once those are settled."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.buffers cimport data_of
from ..base.rounding cimport limit_of
from ..base.slices cimport raise_for, run_to_end
from ..base.status cimport Status
from ..grid.graph cimport is_open, row_of
from ..query.downhill cimport cost_at
from ..query.job cimport Job
from ..query.launch cimport limit_cost
from ..query.options cimport DIJKSTRA, Query, plain_options
from ..query.stages cimport begin, resume, slice_for
from .terrain cimport Terrain
from .workspace cimport Workspace


cdef enum:
    FIRST_SLICE = 256  # expansions; they double from there, so that near goals are not overshot


cdef struct Spread:
    Job* job
    const int64_t* goals
    int64_t count
    int64_t reached  # the first so many have costs, or are walls
    int64_t budget
    int64_t unchecked  # expansions since the limit was last lowered


cdef double cost_so_far(const Job* job, int64_t cell) noexcept nogil:
    cdef int64_t row = row_of(&job.grid, cell)
    cdef int64_t[2] at = [row, cell - row * job.grid.cols]
    return cost_at(&job.sides[0], &job.grid, at)


cdef void lower_limit(Spread* spread) noexcept nogil:
    """Once every goal has a cost, nothing that is dearer than them all can matter."""
    cdef Job* job = spread.job
    cdef double most = 0
    cdef int64_t index, goal
    while spread.reached < spread.count:
        goal = spread.goals[spread.reached]
        if is_open(job.grid.weights[goal]) and cost_so_far(job, goal) == INFINITY:
            return
        spread.reached += 1
    spread.unchecked = 0
    for index in range(spread.count):
        if is_open(job.grid.weights[spread.goals[index]]):
            most = max(most, cost_so_far(job, spread.goals[index]))
    if most < job.leg.limit.allowed:
        job.leg.limit = limit_of(most, True)
        limit_cost(&job.sides[0].search, &job.leg)


cdef Status spread_awhile(void* context) noexcept nogil:
    cdef Spread* spread = <Spread*>context
    if spread.unchecked >= spread.count:
        lower_limit(spread)
    spread.budget = min(2 * spread.budget, slice_for(spread.job))
    spread.unchecked += spread.budget
    return resume(spread.job, spread.budget)


def fill_costs(Terrain terrain not None, int64_t source, goals, bint backwards, out):
    """From a flat index to others, or from them if `backwards`. The caller holds off edits."""
    cdef Query query = Query(&source, 1, NULL, 0, plain_options(DIJKSTRA), NULL, NULL)
    cdef Workspace workspace = terrain.pool.take()
    cdef Spread spread = Spread(
        workspace.job, <const int64_t*>data_of(goals), len(goals), 0, FIRST_SLICE // 2, 0
    )
    cdef double* costs = <double*>data_of(out)
    cdef int64_t index
    query.options.backwards = backwards
    raise_for(begin(workspace.job, &terrain.grid, &query))
    run_to_end(spread_awhile, &spread)
    for index in range(spread.count):
        costs[index] = cost_so_far(workspace.job, spread.goals[index])
    terrain.pool.give_back(workspace)
