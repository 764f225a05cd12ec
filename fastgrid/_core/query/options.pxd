# What a caller asks for.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.buffers cimport Cells
from ..grid.graph cimport TIGHTEST, Heuristic


cdef enum Algorithm:
    ASTAR
    DIJKSTRA
    GREEDY


cdef struct Options:
    Algorithm algorithm
    Heuristic heuristic
    double greed
    double max_cost
    bint closest
    bint backwards  # costs are those of going to the starts
    bint sliced  # it may be paused among many others, and what it explores is to be seen

cdef struct Query:
    const int64_t* starts  # for a path: in order, each once, and open unless there is just one
    int64_t start_count
    const int64_t* goals  # NULL for a field, which spreads as far as it can
    int64_t goal_count
    Options options
    double* field  # where the cost of every cell goes, or NULL
    const double* initial  # each start's cost, from 0 up, in a field; NULL for all 0


cdef inline Query between_cells(
    const int64_t* start, const int64_t* goal, Options options
) noexcept nogil:
    return Query(start, 1, goal, 1, options, NULL, NULL)


cdef inline bint is_field(const Query* query) noexcept nogil:
    return query.goals == NULL


cdef inline Cells starts_of(const Query* query) noexcept nogil:
    return Cells(<int64_t*>query.starts, query.start_count, 0)


cdef inline double initial_cost(const Query* query, int64_t index) noexcept nogil:
    return 0 if query.initial == NULL else query.initial[index]


cdef inline Options plain_options(Algorithm algorithm) noexcept nogil:
    return Options(algorithm, TIGHTEST, 1, INFINITY, False, False, False)
