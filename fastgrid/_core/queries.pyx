"""Queries that run to their end in one call: a path, or a field."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t

import numpy as np

from .arguments cimport is_one_cell, read_cell, read_cells, read_options
from .buffers cimport data_of
from .engine cimport Workspace, begin, raise_for, trace
from .labels cimport EXPANDED, Labels, decoded, move_to
from .path cimport adopt
from .plan cimport DIJKSTRA, Algorithm, Query
from .route cimport Route
from .terrain cimport Terrain

ALGORITHMS = {"astar": 0, "dijkstra": 1, "greedy": 2}


def find(
    Terrain terrain not None, start, goal, Algorithm algorithm, heuristic, greed, max_cost,
    bint closest,
):
    """The path from `start` to one goal or to the cheapest of many, or None."""
    cdef int64_t start_cell = read_cell(start, terrain.grid.rows, terrain.grid.cols, "start")
    cdef int64_t goal_cell
    cdef Query query = Query(
        &start_cell, 1, &goal_cell, 1, read_options(algorithm, heuristic, greed, max_cost, closest)
    )
    cdef Workspace workspace
    cdef Route route
    if is_one_cell(goal):
        goal_cell = read_cell(goal, terrain.grid.rows, terrain.grid.cols, "goal")
    else:
        goals = read_cells(goal, terrain.grid.rows, terrain.grid.cols, "goal")
        query.goal_count = len(goals)
        if query.goal_count:
            query.goals = <const int64_t*>data_of(goals)
    _in_use = terrain.enter()
    try:
        terrain.check_start(start_cell, closest, "start")
        workspace = terrain.pool.take()
        workspace.complete(begin(workspace.job, &terrain.grid, &query))
        raise_for(trace(workspace.job, &route))
        path = adopt(&route, terrain.moves, terrain.grid.rows, terrain.grid.cols)
        if workspace.job.flooded_map:
            terrain.note_flood()
    finally:
        terrain.leave()
    terrain.pool.give_back(workspace)
    return path


cdef void copy_field(
    const Labels* labels, int64_t first, int64_t end, int move_count, double max_cost,
    double* costs, uint16_t* moves,
) noexcept nogil:
    cdef int64_t cell
    for cell in range(first, end):
        costs[cell] = decoded(labels.cost[cell])
    if max_cost < INFINITY:
        for cell in range(first, end):
            costs[cell] = min(costs[cell], max_cost) if labels.state[cell] & EXPANDED else INFINITY
    if moves != NULL:
        for cell in range(first, end):
            moves[cell] = (
                move_to(labels, cell, move_count) if labels.state[cell] & EXPANDED else move_count
            )


def field(Terrain terrain not None, cells, role, max_cost, *, bint backwards, bint with_moves):
    """The cost from the nearest of `cells`, or to it if `backwards`, and the moves that lead there.

    The moves are None unless asked for; a cell that has none holds the number of moves.
    """
    cdef int64_t size = terrain.grid.rows * terrain.grid.cols
    cdef int move_count = terrain.moves.set.count
    cdef Workspace workspace
    cdef uint16_t* moves_out = NULL
    cdef int64_t first = 0
    sources = read_cells(cells, terrain.grid.rows, terrain.grid.cols, role)
    cdef Query query = Query(
        <const int64_t*>data_of(sources), len(sources), NULL, 0,
        read_options(DIJKSTRA, None, 1.0, max_cost, False),
    )
    query.options.backwards = backwards
    costs = np.empty((terrain.grid.rows, terrain.grid.cols))
    moves = np.empty(size, np.uint16) if with_moves else None
    cdef double* costs_out = <double*>data_of(costs)
    if with_moves:
        moves_out = <uint16_t*>data_of(moves)
    _in_use = terrain.enter()
    try:
        workspace = terrain.pool.take()
        workspace.complete(begin(workspace.job, &terrain.grid, &query))
    finally:
        terrain.leave()
    while first < size:
        with nogil:
            copy_field(
                &workspace.job.search.dense, first, min(first + (1 << 22), size), move_count,
                query.options.max_cost, costs_out, moves_out,
            )
        first += 1 << 22
        PyErr_CheckSignals()
    terrain.pool.give_back(workspace)
    if with_moves:
        moves[sources] = move_count
    return costs, moves
