# What a caller asks for.

from libc.stdint cimport int64_t

from ..grid.graph cimport Heuristic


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
    bint single_steps  # every cell that is explored is to be seen

cdef struct Query:
    const int64_t* starts
    int64_t start_count
    const int64_t* goals
    int64_t goal_count
    Options options
    double* field  # where the cost of every cell goes, in place of goals; else NULL
