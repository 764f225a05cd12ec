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

import threading

from .arguments cimport read_options
from .buffers cimport data_of
from .engine cimport Job, begin, resume, slice_for, trace
from .model cimport FINISHED, NO_MEMORY, RUNNING, Map, Status, is_open
from .path cimport adopt
from .plan cimport ASTAR, Options, Query
from .route cimport Route
from .terrain cimport Terrain
from .workspace cimport Workspace, raise_for


cdef struct Worker:
    Job* job
    Map grid
    int64_t next  # the queries from here to `end` are this worker's
    int64_t end
    bint in_query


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
    cdef list threads
    cdef object error  # the first; it stops every worker

    def __dealloc__(self):
        cdef int64_t index
        if self.routes != NULL:
            for index in range(self.count):
                free(self.routes[index].moves)
            free(self.routes)
        if self.mutex != NULL:
            PyThread_free_lock(self.mutex)

    cdef bint claim(self, Worker* worker) noexcept nogil:
        PyThread_acquire_lock(self.mutex, WAIT_LOCK)
        worker.next = self.claimed
        self.claimed += min((self.count - self.claimed) // (32 * self.workers) + 1, 16)
        self.claimed = worker.end = min(self.claimed, self.count)
        PyThread_release_lock(self.mutex)
        return worker.next < worker.end

    cdef Status run_for(self, Worker* worker, double seconds) noexcept nogil:
        cdef double deadline = monotonic() + seconds
        cdef Query query = Query(NULL, 1, NULL, 1, self.options)
        cdef int64_t much_waste = worker.grid.rows * worker.grid.cols // 32 + 100000
        cdef Status status
        while worker.next < worker.end or self.claim(worker):
            status = RUNNING
            if not worker.in_query:
                query.starts, query.goals = self.starts + worker.next, self.goals + worker.next
                status = begin(worker.job, &worker.grid, &query)
            if status == RUNNING:
                status = resume(worker.job, slice_for(worker.job))
            worker.in_query = status == RUNNING
            if status == FINISHED:
                status = trace(worker.job, self.routes + worker.next)
                worker.next += 1
            if status != RUNNING and status != FINISHED:
                return status
            if monotonic() > deadline or worker.job.wasted > much_waste:
                return RUNNING
        return FINISHED

    def work(self, bint leading):
        """Answer queries until none is left. The leader calls helpers once they would pay."""
        cdef Workspace workspace
        cdef Worker worker
        cdef Status status = RUNNING
        cdef double seconds = 0.0002 if leading else 0.025
        try:
            workspace = self.terrain.pool.take()
            worker = Worker(workspace.job, self.terrain.grid, 0, 0, False)
            while status == RUNNING and self.error is None:
                worker.grid = self.terrain.grid
                with nogil:
                    status = self.run_for(&worker, seconds)
                raise_for(status)
                PyErr_CheckSignals()
                self.terrain.collect_waste(worker.job)
                seconds = 0.025
                while leading and len(self.threads) < min(
                    self.workers - 1, self.count - self.claimed
                ):
                    thread = threading.Thread(target=self.work, args=(False,), daemon=True)
                    self.threads.append(thread)
                    thread.start()
            self.terrain.pool.give_back(workspace)
        except BaseException as error:
            self.error = self.error or error

    cdef int wait_for_helpers(self) except -1:
        # They read the map, so it stays held until the last has stopped, whatever interrupts.
        while self.threads:
            try:
                if self.threads[-1].ident is not None:
                    self.threads[-1].join()
                self.threads.pop()
            except BaseException as error:
                self.error = self.error or error
        return 0


def find_many(
    Terrain terrain not None, starts, goals, int64_t workers, heuristic, greed, max_cost,
    bint closest,
):
    """A path or None for each pair of flat indices, in order."""
    cdef Batch batch = Batch()
    cdef int64_t index
    batch.options = read_options(ASTAR, heuristic, greed, max_cost, closest)
    batch.terrain = terrain
    batch.starts = <const int64_t*>data_of(starts)
    batch.goals = <const int64_t*>data_of(goals)
    batch.count = len(starts)
    batch.workers = min(workers, batch.count + 1)
    batch.threads = []
    batch.routes = <Route*>calloc(batch.count + 1, sizeof(Route))
    batch.mutex = PyThread_allocate_lock()
    if batch.routes == NULL or batch.mutex == NULL:
        raise_for(NO_MEMORY)
    terrain.enter()
    try:
        for index in range(batch.count):
            if not closest and not is_open(terrain.grid.weights[batch.starts[index]]):
                terrain.check_start(batch.starts[index], False, f"starts[{index}]")
        batch.work(True)
        batch.wait_for_helpers()
    finally:
        terrain.leave()
    if batch.error is not None:
        try:
            raise batch.error
        finally:
            batch.error = None  # its traceback would keep the batch alive
    paths = []
    for index in range(batch.count):
        PyErr_CheckSignals()
        path = adopt(batch.routes + index, terrain.moves, terrain.grid.rows, terrain.grid.cols)
        paths.append(path)
    return paths
