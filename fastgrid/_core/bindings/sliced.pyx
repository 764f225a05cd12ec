"""A search that runs a slice at a time."""

cimport cython
from cpython.number cimport PyNumber_Index
from libc.stdint cimport INT64_MAX, int64_t
from libc.stdlib cimport free

import numpy as np

from ..base.buffers cimport Cells, append, data_of
from ..base.slices cimport raise_for
from ..base.status cimport NO_MEMORY, Status
from ..query.options cimport Algorithm, Options, Query
from ..query.stages cimport DONE, Job, begin, expanded_by
from ..search.labels cimport CHUNK, EXPANDED, list_expanded
from ..search.state cimport SearchState
from .arguments cimport read_cell, read_cells, read_options
from .editable_terrain cimport EditableTerrain
from .path cimport adopt
from .workspace cimport Workspace


cdef enum:
    CHUNKS_WITH_GIL = 4096  # too few to be worth handing the GIL over


cdef bint list_explored(Cells* chunks, Job* job) noexcept nogil:
    """What all of a job's searches have expanded, in the form of list_expanded."""
    cdef SearchState* search = &job.sides[0].search
    # The rest of the batch has been taken but not yet expanded: hide it while reading.
    cdef int waiting = 0 if job.stage == DONE else search.batch_size
    cdef bint had_memory = True
    cdef int64_t index
    chunks.size = 0
    for index in range(job.explored.size):
        had_memory &= append(chunks, job.explored.items[index])
    for index in range(search.batch_next, waiting):
        if not search.batch[index].state & EXPANDED:
            search.dense.state[search.batch[index].node] &= ~EXPANDED
    had_memory &= list_expanded(chunks, &search.dense)
    for index in range(search.batch_next, waiting):
        search.dense.state[search.batch[index].node] |= EXPANDED
    return had_memory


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

    cdef EditableTerrain terrain
    cdef int64_t version
    cdef int64_t start
    cdef object goals
    cdef object preparation
    cdef Workspace workspace  # None once it has finished or failed
    cdef bint failed  # running out of memory loses nodes, so it must not go on
    cdef bint busy
    cdef Cells explored_chunks
    cdef readonly object path
    """The result once the search has finished; None before that, or if there is no route."""
    cdef readonly int64_t expanded
    """How many nodes it has expanded so far."""

    def __init__(
        self, EditableTerrain terrain not None, start, goal, Algorithm algorithm, heuristic, greed,
        max_cost, bint closest,
    ):
        self.terrain = terrain
        self.start = read_cell(start, terrain.grid.rows, terrain.grid.cols, "start")
        self.goals = read_cells(goal, terrain.grid.rows, terrain.grid.cols, "goal")
        cdef Options options = read_options(algorithm, heuristic, greed, max_cost, closest)
        options.single_steps = True
        cdef Query query = Query(
            &self.start, 1, <const int64_t*>data_of(self.goals), len(self.goals), options, NULL
        )
        cdef Status status
        terrain.enter()
        try:
            terrain.check_start(self.start, closest, "start")
            self.version = terrain.version
            self.workspace = terrain.pool.take()
            self.preparation = terrain.preparation  # prepare() may replace it between steps
            with nogil:
                status = begin(self.workspace.job, &terrain.grid, &query)
            raise_for(status)
        finally:
            terrain.leave()

    def __dealloc__(self):
        free(self.explored_chunks.items)

    def step(self, budget=1000):
        """Expand at most `budget` nodes, and return True once the search has finished."""
        cdef Workspace workspace = self.workspace
        budget = PyNumber_Index(budget)
        if budget < 0:
            raise ValueError(f"a step's budget must be 0 or more nodes, not {budget}")
        if self.failed:
            raise MemoryError("this search has run out of memory; start a new one")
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
                self.expanded = expanded_by(workspace.job)
                if workspace.job.stage != DONE:
                    return False
                self.note_explored()
                self.path = adopt(
                    &workspace.job.route, self.terrain.moves, self.terrain.grid.rows,
                    self.terrain.grid.cols,
                )
            self.workspace = None
            self.terrain.pool.give_back(workspace)
            return True
        except MemoryError:
            self.failed = self.workspace is not None
            self.workspace = None
            raise
        finally:
            self.busy = False

    cdef refuse_if_busy(self):
        if self.busy:
            raise RuntimeError("this search is in the middle of a step; use it from one thread")

    cdef int note_explored(self) except -1:
        cdef Job* job = self.workspace.job
        cdef bint had_memory
        if job.sides[0].search.dense.dirty_count + job.explored.size <= CHUNKS_WITH_GIL:
            had_memory = list_explored(&self.explored_chunks, job)
        else:
            with nogil:
                had_memory = list_explored(&self.explored_chunks, job)
        return 0 if had_memory else raise_for(NO_MEMORY)

    @property
    def explored(self):
        """A new bool array, True at the cells expanded so far."""
        cdef int64_t index, entry, offset
        self.refuse_if_busy()
        weights = self.terrain.weights
        cells = np.zeros(weights.size + CHUNK, bool)
        cdef char* out = <char*>data_of(cells)
        self.busy = True
        try:
            if self.workspace is not None:
                self.note_explored()
            with nogil:
                for index in range(self.explored_chunks.size):
                    entry = self.explored_chunks.items[index]
                    for offset in range(CHUNK):
                        out[(entry >> CHUNK) * CHUNK + offset] |= entry >> offset & 1
        finally:
            self.busy = False
        return cells[:weights.size].reshape(weights.shape)
