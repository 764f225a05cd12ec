"""A search that runs a slice at a time."""

cimport cython
from cpython.number cimport PyNumber_Index
from libc.stdint cimport INT64_MAX, int64_t, uint32_t

import numpy as np

from .arguments cimport read_cell, read_cells, read_options
from .buffers cimport data_of
from .engine cimport DONE, begin, trace
from .labels cimport CHUNK, EXPANDED, Labels
from .owned cimport OwnedTerrain
from .path cimport adopt
from .plan cimport Algorithm, Options, Query
from .route cimport Route
from .state cimport Search as SearchState
from .workspace cimport Workspace, raise_for


@cython.final
cdef class Search:
    """A search in slices, from `Grid.search`. Between steps it holds no lock.

    >>> import fastgrid
    >>> search = fastgrid.Grid([[1, 1, 1, 1]]).search((0, 0), (0, 3))
    >>> search.step(2), search.explored.tolist(), search.path
    (False, [[True, True, False, False]], None)
    >>> search.step(1000), search.path.cost
    (True, 3.0)
    """

    cdef OwnedTerrain terrain
    cdef int64_t version
    cdef int64_t start
    cdef object goals
    cdef object landmark_table
    cdef Workspace workspace  # None once finished
    cdef bint busy
    cdef object final_chunks
    cdef readonly object path
    """The result once the search has finished; None before that, or if there is no route."""
    cdef readonly int64_t expanded
    """How many nodes it has expanded so far."""

    def __init__(
        self, OwnedTerrain terrain not None, start, goal, Algorithm algorithm, heuristic, greed,
        max_cost, bint closest,
    ):
        self.terrain = terrain
        self.start = read_cell(start, terrain.grid.rows, terrain.grid.cols, "start")
        self.goals = read_cells(goal, terrain.grid.rows, terrain.grid.cols, "goal")
        cdef Options options = read_options(algorithm, heuristic, greed, max_cost, closest)
        options.single_steps = True
        cdef Query query = Query(
            &self.start, 1, <const int64_t*>data_of(self.goals), len(self.goals), options
        )
        terrain.enter()
        try:
            terrain.check_start(self.start, closest, "start")
            self.version = terrain.version
            self.workspace = terrain.pool.take()
            self.landmark_table = terrain.landmark_table  # prepare() may replace it between steps
            raise_for(begin(self.workspace.job, &terrain.grid, &query))
        finally:
            terrain.leave()

    def step(self, budget=1000):
        """Expand at most `budget` nodes, and return True once the search has finished."""
        cdef Workspace workspace = self.workspace
        cdef Route route
        budget = PyNumber_Index(budget)
        if budget < 0:
            raise ValueError(f"a step's budget must be 0 or more nodes, not {budget}")
        if workspace is None:
            return True
        self.refuse_if_busy()
        self.busy = True
        try:
            with self.terrain:
                if self.terrain.version != self.version:
                    raise RuntimeError(
                        "the Grid was edited after this search began; start a new search"
                    )
                workspace.run(min(budget, INT64_MAX))
                self.expanded = workspace.job.earlier_expanded + workspace.job.search.expanded
                if workspace.job.phase != DONE:
                    return False
                raise_for(trace(workspace.job, &route))
                self.path = adopt(
                    &route, self.terrain.moves, self.terrain.grid.rows, self.terrain.grid.cols
                )
            self.final_chunks = self.explored_chunks()
            self.workspace = None
            self.terrain.pool.give_back(workspace)
            return True
        finally:
            self.busy = False

    cdef refuse_if_busy(self):
        if self.busy:
            raise RuntimeError("this search is in the middle of a step; use it from one thread")

    cdef explored_chunks(self):
        """The chunks that the search has touched, and which of their cells it has expanded."""
        cdef const SearchState* search = &self.workspace.job.search
        cdef const Labels* labels = &search.dense
        chunks = np.empty(labels.dirty_count, np.uint32)
        expanded = np.empty((labels.dirty_count, CHUNK), bool)
        cdef uint32_t* chunks_out = <uint32_t*>data_of(chunks)
        cdef char* expanded_out = <char*>data_of(expanded)
        cdef int64_t index, offset
        # The rest of the batch has been taken but not yet expanded: hide it while reading.
        cdef int waiting = 0 if self.workspace.job.phase == DONE else search.batch_size
        for index in range(search.batch_next, waiting):
            if not search.batch[index].state & EXPANDED:
                labels.state[search.batch[index].node] &= ~EXPANDED
        for index in range(labels.dirty_count):
            chunks_out[index] = labels.dirty[index]
            for offset in range(CHUNK):
                expanded_out[index * CHUNK + offset] = (
                    labels.state[<int64_t>labels.dirty[index] * CHUNK + offset] & EXPANDED != 0
                )
        for index in range(search.batch_next, waiting):
            labels.state[search.batch[index].node] |= EXPANDED
        return chunks, expanded

    @property
    def explored(self):
        """A new bool array, True at the cells expanded so far."""
        self.refuse_if_busy()
        chunks, expanded = self.final_chunks if self.workspace is None else self.explored_chunks()
        weights = self.terrain.weights
        cells = np.zeros((weights.size // CHUNK + 1, CHUNK), bool)
        cells[chunks] = expanded
        return cells.ravel()[:weights.size].reshape(weights.shape)
