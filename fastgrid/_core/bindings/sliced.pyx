"""A search that runs a slice at a time."""

cimport cython
from cpython.number cimport PyNumber_Index
from libc.stdint cimport INT64_MAX, int64_t
from libc.stdlib cimport free

import numpy as np

from ..base.buffers cimport Cells, append, data_of
from ..base.slices cimport raise_for
from ..base.status cimport NO_MEMORY, Status
from ..query.explored cimport list_explored, paint_explored
from ..query.job cimport DONE, Job, expanded_by
from ..query.options cimport Algorithm, Options, Query
from ..query.stages cimport begin
from ..worlds.jumps cimport paint_scans
from .arguments cimport read_cells, read_options
from .editable_terrain cimport EditableTerrain
from .path cimport adopt
from .workspace cimport Workspace


cdef enum:
    EXPANDED_WITH_GIL = 1 << 16  # too few to be worth handing the GIL over


cdef bint copy_cells(Cells* copy, const Cells* cells) noexcept nogil:
    cdef bint had_memory = True
    cdef int64_t index
    copy.size = 0
    for index in range(cells.size):
        had_memory &= append(copy, cells.items[index])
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
    cdef object starts, goals
    cdef object preparation
    cdef Workspace workspace  # None once it has finished or failed
    cdef bint failed  # running out of memory loses nodes, so it must not go on
    cdef bint busy
    cdef Cells entries  # see explored.pxd
    cdef Cells scans  # see jumps.pxd
    cdef readonly object path
    """The result once the search has finished; None before that, or if there is no route."""
    cdef readonly int64_t expanded
    """How many nodes it has expanded so far."""

    def __init__(
        self, EditableTerrain terrain not None, start, goal, Algorithm algorithm, heuristic, greed,
        max_cost, bint closest,
    ):
        self.terrain = terrain
        self.goals = read_cells(goal, terrain.grid.rows, terrain.grid.cols, "goal")
        cdef Options options = read_options(algorithm, heuristic, greed, max_cost, closest)
        options.sliced = True
        cdef Query query = Query(
            &self.start, 1, <const int64_t*>data_of(self.goals), len(self.goals), options, NULL,
            NULL,
        )
        cdef Status status
        terrain.enter()
        try:
            self.starts = terrain.read_starts(&query, &self.start, start)
            self.version = terrain.version
            self.workspace = terrain.pool.take()
            self.preparation = terrain.preparation  # prepare() may replace it between steps
            with nogil:
                status = begin(self.workspace.job, &terrain.grid, &query)
            raise_for(status)
        finally:
            terrain.leave()

    def __dealloc__(self):
        free(self.entries.items)
        free(self.scans.items)

    def step(self, budget=1000):
        """Expand at most `budget` nodes, and return True once the search has finished."""
        cdef Workspace workspace = self.workspace
        cdef int64_t allowed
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
                # Tiles come in lumps, so work may run ahead. The next steps pay for it.
                allowed = min(<object>self.expanded + budget, INT64_MAX)
                if allowed >= expanded_by(workspace.job):
                    workspace.run(allowed - expanded_by(workspace.job))
                self.expanded = min(allowed, expanded_by(workspace.job))
                if workspace.job.stage != DONE or self.expanded < expanded_by(workspace.job):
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

    cdef bint copy_explored(self, Job* job) noexcept nogil:
        return (
            copy_cells(&self.scans, &job.sides[0].jumping.scans)
            and copy_cells(&self.entries, &job.explored)
            and list_explored(&self.entries, job.sides, job.stage != DONE)
        )

    cdef int note_explored(self) except -1:
        cdef Job* job = self.workspace.job
        cdef bint had_memory
        if expanded_by(job) <= EXPANDED_WITH_GIL:
            had_memory = self.copy_explored(job)
        else:
            with nogil:
                had_memory = self.copy_explored(job)
        return 0 if had_memory else raise_for(NO_MEMORY)

    @property
    def explored(self):
        """A new bool array, True at the cells that it has expanded or jumped over so far."""
        self.refuse_if_busy()
        weights = self.terrain.weights
        cells = np.zeros(weights.size + 32, bool)
        cdef char* out = <char*>data_of(cells)
        self.busy = True
        try:
            if self.workspace is not None:
                self.note_explored()
            with nogil:
                paint_explored(out, &self.entries)
                paint_scans(out, &self.scans, self.terrain.grid.cols)
        finally:
            self.busy = False
        cells = cells[:weights.size].reshape(weights.shape)
        if self.path is not None:
            cells[self.path.rows, self.path.cols] = True
        return cells
