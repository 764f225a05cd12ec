"""A search for a path, run to its end in one call."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t

from ..base.buffers cimport Cells, data_of
from ..base.slices cimport raise_for
from ..query.options cimport ASTAR, DIJKSTRA, GREEDY, Algorithm, Options, Query, between_cells
from ..query.stages cimport begin
from ..query.strategy cimport (
    FEW_STEPS, HANDBACK, HANDOVER, HASTY_STEPS, JUMPS, NO_METHOD, STEPS, STEPS_AFTER_TILES, TILES,
    Strategy, choose_strategy,
)
from .arguments cimport is_one_cell, read_cell, read_cells, read_options
from .path cimport adopt
from .terrain cimport Terrain
from .workspace cimport Workspace

ALGORITHMS = {"astar": <int>ASTAR, "dijkstra": <int>DIJKSTRA, "greedy": <int>GREEDY}
METHODS = {
    HASTY_STEPS: "hasty steps", FEW_STEPS: "few steps", STEPS: "steps", JUMPS: "jumps",
    TILES: "tiles", HANDOVER: "handover", STEPS_AFTER_TILES: "steps after tiles",
    HANDBACK: "handback",
}


def find(
    Terrain terrain not None, start, goal, Algorithm algorithm, heuristic, greed, max_cost,
    bint closest,
):
    """The cheapest path from any start to any goal, or None."""
    cdef int64_t start_cell, goal_cell
    cdef Options options = read_options(algorithm, heuristic, greed, max_cost, closest)
    cdef Query query = between_cells(&start_cell, &goal_cell, options)
    cdef Workspace workspace
    if is_one_cell(goal):
        goal_cell = read_cell(goal, terrain.grid.rows, terrain.grid.cols, "goal")
    else:
        goals = read_cells(goal, terrain.grid.rows, terrain.grid.cols, "goal")
        query.goal_count = len(goals)
        if query.goal_count:
            query.goals = <const int64_t*>data_of(goals)
    terrain.enter()
    try:
        _starts = terrain.read_starts(&query, &start_cell, start)
        workspace = terrain.pool.take()
        raise_for(begin(workspace.job, &terrain.grid, &query))
        workspace.run(INT64_MAX)
        path = adopt(&workspace.job.route, terrain.moves, terrain.grid.rows, terrain.grid.cols)
        if workspace.job.wasted:
            terrain.collect_waste(workspace.job)
    finally:
        terrain.leave()
    terrain.pool.give_back(workspace)
    return path


def strategy_for(
    Terrain terrain not None, start, goal, Algorithm algorithm=ASTAR, greed=1.0
):
    """The names of the methods that a query would try, in order. `start` is None for a field."""
    cdef int64_t rows = terrain.grid.rows
    cdef int64_t cols = terrain.grid.cols
    cdef Options options = read_options(algorithm, None, greed, INFINITY, False)
    goals = read_cells(goal, rows, cols, "goal")
    cdef Cells targets = Cells(<int64_t*>data_of(goals), len(goals), 0)
    cdef int64_t first = -1 if start is None else read_cell(start, rows, cols, "start")
    cdef Strategy strategy = choose_strategy(&terrain.grid, &options, first, 1, &targets, NULL)
    names = []
    while strategy.methods[len(names)] != NO_METHOD:
        names.append(METHODS[strategy.methods[len(names)]])
    return names
