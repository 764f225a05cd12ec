# What a caller asks for.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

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
    const int64_t* starts
    int64_t start_count
    const int64_t* goals
    int64_t goal_count
    Options options
    double* field  # where the cost of every cell goes, in place of goals; else NULL


cdef inline Options plain_options(Algorithm algorithm) noexcept nogil:
    return Options(algorithm, TIGHTEST, 1, INFINITY, False, False, False)
