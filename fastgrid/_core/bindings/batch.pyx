"""Many queries on one map, shared out among threads."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.slices cimport raise_for, run_awhile, run_for
from ..base.status cimport FINISHED, NO_MEMORY, PAUSED, RUNNING, Status
from ..grid.graph cimport Graph, is_open
from ..query.job cimport Job
from ..query.options cimport ASTAR, Options, Query, between_cells
from ..query.stages cimport begin, resume, slice_for
from ..search.route cimport Route
from .arguments cimport read_options
from .path cimport adopt
from .terrain cimport Terrain
from .workspace cimport Workspace

from ..base.crew import run_on_cores

cdef double SECONDS_ALONE = 0.0002  # a batch that is over this soon would not repay a thread
cdef int64_t MUCH_WASTE = 100000  # expansions: a few milliseconds, and so worth taking the GIL for


# A thread's work on a share, with the map as it was when it last held the GIL.
cdef struct Attendance:
    void* batch
    void* share
    Job* job
    Graph grid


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

    cdef Status answer(self, Share share, Job* job, const Graph* grid) noexcept nogil:
        """One slice of one query. PAUSED lets the map hear of much effort on goals out of reach."""
        cdef Status status = RUNNING
        cdef Query query
        if share.next == share.end and not self.claim(share):
            return FINISHED
        if not share.in_query:
            query = between_cells(self.starts + share.next, self.goals + share.next, self.options)
            status = begin(job, grid, &query)
        if status == RUNNING:
            status = resume(job, slice_for(job))
        share.in_query = status == RUNNING
        if status != FINISHED:
            return status
        self.routes[share.next] = job.route
        job.route.moves = NULL
        share.next += 1
        return PAUSED if job.wasted > grid.rows * grid.cols // 32 + MUCH_WASTE else RUNNING

    cdef bint work_on(self, Share share, bint briefly) except -1:
        """Answer queries for a while, and say whether any may be left."""
        cdef Attendance attendance = Attendance(<void*>self, <void*>share, NULL, self.terrain.grid)
        cdef Status status
        try:
            if share.workspace is None:
                share.workspace = self.terrain.pool.take()
            attendance.job = share.workspace.job
            if briefly:
                status = run_for(answer_queries, &attendance, SECONDS_ALONE)
            else:
                status = run_awhile(answer_queries, &attendance)
        except MemoryError:
            share.workspace = None
            share.in_query = False
            self.unattended.append(share)
            raise
        self.terrain.collect_waste(attendance.job)
        if status == FINISHED:
            self.terrain.pool.give_back(share.workspace)
            share.workspace = None
        return status != FINISHED

    def work(self):
        cdef Share share
        while self.unattended or self.claimed < self.count:
            share = self.unattended.pop() if self.unattended else Share()
            heed_interrupts()
            while self.work_on(share, False):
                pass


cdef Status answer_queries(void* context) noexcept nogil:
    cdef Attendance* at = <Attendance*>context
    return (<Batch>at.batch).answer(<Share>at.share, at.job, &at.grid)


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
        if batch.work_on(first, True):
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
