"""Queries that run to their end in one call: a path, or a field."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint16_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..grid.graph cimport is_open
from ..query.plan cimport ASTAR, DIJKSTRA, GREEDY, Algorithm, Options, Query
from ..query.stages cimport Job, begin, trace
from ..search.labels cimport EXPANDED, Labels, decoded, move_to
from ..search.route cimport Route
from .arguments cimport is_one_cell, read_cell, read_cells, read_options
from .path cimport adopt
from .terrain cimport Terrain
from .workspace cimport Workspace, raise_for

ALGORITHMS = {"astar": <int>ASTAR, "dijkstra": <int>DIJKSTRA, "greedy": <int>GREEDY}


def find(
    Terrain terrain not None, start, goal, Algorithm algorithm, heuristic, greed, max_cost,
    bint closest,
):
    """The path from `start` to one goal or to the cheapest of many, or None."""
    cdef int64_t start_cell = read_cell(start, terrain.grid.rows, terrain.grid.cols, "start")
    cdef int64_t goal_cell
    cdef Options options = read_options(algorithm, heuristic, greed, max_cost, closest)
    cdef Query query = Query(&start_cell, 1, &goal_cell, 1, options)
    cdef Workspace workspace
    cdef Route route
    if is_one_cell(goal):
        goal_cell = read_cell(goal, terrain.grid.rows, terrain.grid.cols, "goal")
    else:
        goals = read_cells(goal, terrain.grid.rows, terrain.grid.cols, "goal")
        query.goal_count = len(goals)
        if query.goal_count:
            query.goals = <const int64_t*>data_of(goals)
    terrain.enter()
    try:
        terrain.check_start(start_cell, closest, "start")
        workspace = terrain.pool.take()
        raise_for(begin(workspace.job, &terrain.grid, &query))
        workspace.run(INT64_MAX)
        raise_for(trace(workspace.job, &route))
        path = adopt(&route, terrain.moves, terrain.grid.rows, terrain.grid.cols)
        if workspace.job.wasted:
            terrain.collect_waste(workspace.job)
    finally:
        terrain.leave()
    terrain.pool.give_back(workspace)
    return path


cdef void copy_field(
    const Job* job, int64_t first, int64_t end, double* costs, uint16_t* moves
) noexcept nogil:
    cdef const Labels* labels = &job.search.dense
    cdef double max_cost = job.query.options.max_cost
    cdef int move_count = job.grid.moves.count
    cdef int64_t cell
    for cell in range(first, end):
        costs[cell] = decoded(labels.cost[cell])
    if max_cost < INFINITY:
        for cell in range(first, end):
            costs[cell] = min(costs[cell], max_cost) if labels.state[cell] & EXPANDED else INFINITY
    if moves != NULL:
        for cell in range(first, end):
            if labels.state[cell] & EXPANDED:
                moves[cell] = move_to(labels, cell)
            else:
                moves[cell] = move_count + (not is_open(job.grid.weights[cell]))


def field(Terrain terrain not None, cells, role, max_cost, *, bint backwards, bint with_moves):
    """The cost from the nearest of `cells`, or to it if `backwards`, and the moves that lead there.

    The moves are None unless asked for. With n moves, an open cell that has none holds n, and a
    wall n + 1.
    """
    cdef int64_t size = terrain.grid.rows * terrain.grid.cols
    cdef Workspace workspace
    cdef int64_t first, index
    sources = read_cells(cells, terrain.grid.rows, terrain.grid.cols, role)
    cdef Options options = read_options(DIJKSTRA, None, 1.0, max_cost, False)
    options.backwards = backwards
    cdef Query query = Query(<const int64_t*>data_of(sources), len(sources), NULL, 0, options)
    costs = np.empty(terrain.weights.shape)
    moves = np.empty(terrain.weights.shape, np.uint16) if with_moves else None
    cdef double* costs_out = <double*>data_of(costs)
    cdef uint16_t* moves_out = <uint16_t*>data_of(moves) if with_moves else NULL
    terrain.enter()
    try:
        workspace = terrain.pool.take()
        raise_for(begin(workspace.job, &terrain.grid, &query))
        workspace.run(INT64_MAX)
        for first in range(0, size, 1 << 21):
            with nogil:
                copy_field(workspace.job, first, min(first + (1 << 21), size), costs_out, moves_out)
            heed_interrupts()
        for index in range(query.start_count if with_moves else 0):
            if costs_out[query.starts[index]] == 0:
                moves_out[query.starts[index]] = terrain.moves.set.count
    finally:
        terrain.leave()
    terrain.pool.give_back(workspace)
    return costs, moves
