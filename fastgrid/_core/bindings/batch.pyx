"""Many queries on one map, shared out among threads."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)
from cpython.time cimport monotonic
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.status cimport FINISHED, NO_MEMORY, RUNNING, Status
from ..grid.graph cimport Graph, is_open
from ..query.plan cimport ASTAR, Options, Query
from ..query.stages cimport Job, begin, resume, slice_for, trace
from ..search.route cimport Route
from .arguments cimport read_options
from .path cimport adopt
from .terrain cimport Terrain
from .workspace cimport Workspace, raise_for

from ..base.crew import run_on_cores

cdef double SECONDS_ALONE = 0.0002  # a batch that is over this soon would not repay a thread
cdef double SECONDS_BETWEEN_SIGNALS = 0.025


@cython.final
cdef class Share:
    """Some queries that have been claimed, which any one thread may carry on with."""

    cdef int64_t next
    cdef int64_t end
    cdef Workspace workspace
    cdef bint in_query


@cython.final
cdef class Batch:
    cdef Terrain terrain
    cdef const int64_t* starts
    cdef const int64_t* goals
    cdef int64_t count
    cdef Options options
    cdef Route* routes
    cdef PyThread_type_lock mutex  # guards `claimed`
    cdef int64_t claimed
    cdef int64_t workers
    cdef list unattended  # shares

    def __dealloc__(self):
        cdef int64_t index
        if self.routes != NULL:
            for index in range(self.count):
                free(self.routes[index].moves)
            free(self.routes)
        if self.mutex != NULL:
            PyThread_free_lock(self.mutex)

    cdef bint claim(self, Share share) noexcept nogil:
        PyThread_acquire_lock(self.mutex, WAIT_LOCK)
        share.next = self.claimed
        self.claimed += min((self.count - self.claimed) // (32 * self.workers) + 1, 16)
        self.claimed = share.end = min(self.claimed, self.count)
        PyThread_release_lock(self.mutex)
        return share.next < share.end

    cdef Status answer(self, Share share, Job* job, const Graph* grid, double seconds) noexcept nogil:
        cdef double deadline = monotonic() + seconds
        cdef Query query = Query(NULL, 1, NULL, 1, self.options)
        cdef int64_t much_waste = grid.rows * grid.cols // 32 + 100000
        cdef Status status
        while share.next < share.end or self.claim(share):
            status = RUNNING
            if not share.in_query:
                query.starts, query.goals = self.starts + share.next, self.goals + share.next
                status = begin(job, grid, &query)
            if status == RUNNING:
                status = resume(job, slice_for(job))
            share.in_query = status == RUNNING
            if status == FINISHED:
                status = trace(job, self.routes + share.next)
                share.next += status == FINISHED
            if status != RUNNING and status != FINISHED:
                return status
            if monotonic() > deadline or job.wasted > much_waste:
                return RUNNING
        return FINISHED

    cdef bint work_for(self, Share share, double seconds) except -1:
        """Answer queries for about this long, and say whether any may be left."""
        cdef Graph grid = self.terrain.grid
        cdef Status status
        try:
            if share.workspace is None:
                share.workspace = self.terrain.pool.take()
            with nogil:
                status = self.answer(share, share.workspace.job, &grid, seconds)
            raise_for(status)
        except MemoryError:
            share.workspace = None
            share.in_query = False
            self.unattended.append(share)
            raise
        self.terrain.collect_waste(share.workspace.job)
        if status == FINISHED:
            self.terrain.pool.give_back(share.workspace)
            share.workspace = None
        return status == RUNNING

    def work(self):
        cdef Share share
        while self.unattended or self.claimed < self.count:
            share = self.unattended.pop() if self.unattended else Share()
            heed_interrupts()
            while self.work_for(share, SECONDS_BETWEEN_SIGNALS):
                heed_interrupts()


def find_many(
    Terrain terrain not None, starts, goals, int64_t workers, heuristic, greed, max_cost,
    bint closest,
):
    """A path or None for each pair of flat indices, in order."""
    cdef Batch batch = Batch()
    cdef Share first = Share()
    cdef int64_t index
    batch.options = read_options(ASTAR, heuristic, greed, max_cost, closest)
    batch.terrain = terrain
    batch.starts = <const int64_t*>data_of(starts)
    batch.goals = <const int64_t*>data_of(goals)
    batch.count = len(starts)
    batch.workers = min(workers, batch.count + 1)
    batch.unattended = []
    batch.routes = <Route*>calloc(batch.count + 1, sizeof(Route))
    batch.mutex = PyThread_allocate_lock()
    if batch.routes == NULL or batch.mutex == NULL:
        raise_for(NO_MEMORY)
    terrain.enter()
    try:
        for index in range(batch.count):
            if not closest and not is_open(terrain.grid.weights[batch.starts[index]]):
                terrain.check_start(batch.starts[index], False, f"starts[{index}]")
        if batch.work_for(first, SECONDS_ALONE):
            batch.unattended.append(first)
            run_on_cores(batch.work, min(workers, 1 + batch.count - batch.claimed))
    finally:
        terrain.leave()
    paths = []
    for index in range(batch.count):
        PyErr_CheckSignals()
        path = adopt(batch.routes + index, terrain.moves, terrain.grid.rows, terrain.grid.cols)
        paths.append(path)
    return paths
