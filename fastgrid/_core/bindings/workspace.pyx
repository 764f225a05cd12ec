"""The memory that queries run in, and running them from Python: the GIL, signals and errors."""

cimport cython
from cpython.time cimport monotonic
from libc.stdint cimport INT64_MAX, int64_t
from libc.stdlib cimport calloc, free

from ..base.crew cimport heed_interrupts
from ..base.status cimport NO_MEMORY, RUNNING, WEIGHTS_CHANGED, Status
from ..query.stages cimport Job, resume, slice_for
from ..search.labels cimport CHUNK, free_dense, wipe_dense
from ..search.state cimport SearchState, free_search, search_bytes
from ..worlds.jumps_loop cimport run

from ..base.crew import count_workers

cdef Py_ssize_t CORES = count_workers()


cdef int raise_for(Status status) except -1:
    if status == NO_MEMORY:
        raise MemoryError(
            "not enough memory for this search; use a smaller grid, or bound it with max_cost"
        )
    if status == WEIGHTS_CHANGED:
        raise RuntimeError(
            "the weights changed during the search; search a copy, or edit them through a Grid"
        )
    return 0


@cython.final
cdef class Workspace:
    """The memory of one query at a time."""

    def __cinit__(self):
        self.job = <Job*>calloc(1, sizeof(Job))
        if self.job == NULL:
            raise_for(NO_MEMORY)

    def __dealloc__(self):
        if self.job != NULL:
            free_search(&self.job.search)
            free(self.job.targets.items)
            free(self.job.lattice.storage)
            free(self.job.pocket.items)
            free(self.job.explored.items)
            free(self.job)

    cdef int run(self, int64_t budget) except -1:
        """Expand up to `budget` nodes of a job that has begun, without the GIL, heeding signals."""
        cdef int64_t allowed = min(budget, 256)  # too little to be worth handing the GIL over
        cdef Status status = resume(self.job, allowed)
        cdef double deadline
        budget -= allowed
        while status == RUNNING and budget > 0:
            with nogil:
                # Getting the GIL back from a busy thread takes 5 ms, so do that rarely.
                deadline = monotonic() + 0.025
                while status == RUNNING and budget > 0 and monotonic() < deadline:
                    allowed = min(budget, slice_for(self.job))
                    status = resume(self.job, allowed)
                    budget -= allowed
            heed_interrupts()
        return raise_for(status)

    cdef size_t size(self) noexcept:
        return sizeof(Job) + search_bytes(&self.job.search) + sizeof(int64_t) * (
            self.job.targets.capacity + self.job.pocket.capacity + self.job.explored.capacity
            + 3 * self.job.lattice.capacity
        )


@cython.final
cdef class Pool:
    """Idle workspaces: one for each core, and up to `limit` bytes in all. The GIL guards it."""

    def __cinit__(self, size_t limit=INT64_MAX):
        self.idle = []
        self.limit = limit

    cdef Workspace take(self):
        return self.idle.pop() if self.idle else Workspace.__new__(Workspace)

    cdef size_t size(self) noexcept:
        cdef size_t total = 0
        cdef Workspace workspace
        for workspace in self.idle:
            total += workspace.size()
        return total

    cdef int give_back(self, Workspace workspace) except -1:
        cdef SearchState* search = &workspace.job.search
        if search.dense.dirty_count <= 4096:  # too little to be worth handing the GIL over
            wipe_dense(&search.dense)
        else:
            with nogil:
                # Wiping takes longer than fresh pages would, if the next query is short.
                if search.dense.dirty_count * CHUNK > 1 << 23:
                    free_dense(&search.dense)
                else:
                    wipe_dense(&search.dense)
        if workspace.size() + self.size() <= self.limit:
            if len(self.idle) < CORES:
                self.idle.append(workspace)
        elif workspace.size() <= self.limit:
            self.idle = [workspace]
        return 0
