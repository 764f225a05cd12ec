"""The memory that queries run in, and keeping it for the next."""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t
from libc.stdlib cimport calloc

from ..base.slices cimport raise_for, run_to_end
from ..base.status cimport NO_MEMORY, PAUSED, RUNNING, Status
from ..query.job cimport Job, free_job, job_bytes
from ..query.launch cimport Side
from ..query.stages cimport resume, slice_for
from ..search.labels cimport CHUNK, free_dense, wipe_dense
from ..worlds.tiles.store cimport free_chunks

from ..base.crew import count_workers


cdef enum:
    EXPANSIONS_WITH_GIL = 256  # too few to be worth handing the GIL over
    CHUNKS_WITH_GIL = 4096  # likewise, to wipe
    MOST_CELLS_WIPED = 1 << 23  # more are slower than fresh pages, if the next query is short

cdef Py_ssize_t CORES = count_workers()


cdef struct Run:
    Job* job
    int64_t budget


cdef Status run_slice(void* context) noexcept nogil:
    cdef Run* run = <Run*>context
    cdef int64_t allowed = min(run.budget, slice_for(run.job))
    cdef Status status = resume(run.job, allowed)
    run.budget -= allowed
    return PAUSED if status == RUNNING and run.budget == 0 else status


@cython.final
cdef class Workspace:
    """The memory of one query at a time."""

    def __cinit__(self):
        self.job = <Job*>calloc(1, sizeof(Job))
        if self.job == NULL:
            raise_for(NO_MEMORY)

    def __dealloc__(self):
        if self.job != NULL:
            free_job(self.job)

    cdef int run(self, int64_t budget) except -1:
        """Go on with a job that has begun, without the GIL, heeding signals."""
        cdef int64_t allowed = min(budget, EXPANSIONS_WITH_GIL)
        cdef Status status = resume(self.job, allowed)
        cdef Run rest = Run(self.job, budget - allowed)
        if status == RUNNING and rest.budget > 0:
            return run_to_end(run_slice, &rest)
        return raise_for(status)

    cdef size_t size(self) noexcept:
        return job_bytes(self.job)

    cdef void shrink(self, size_t limit) noexcept nogil:
        """Wipe the labels, and free what does not fit, beginning with what is least often used."""
        cdef Side* sides = self.job.sides
        cdef int index
        for index in range(1, -1, -1):
            if sides[index].search.dense.dirty_count * CHUNK > MOST_CELLS_WIPED or (
                job_bytes(self.job) > limit
                and sides[index].search.dense.bytes > (limit // 8 if index else limit - limit // 8)
            ):
                free_dense(&sides[index].search.dense)
            wipe_dense(&sides[index].search.dense)
        while job_bytes(self.job) > limit:
            index = sides[1].tiling.tiles.chunks.size > sides[0].tiling.tiles.chunks.size
            if sides[index].tiling.tiles.chunks.size == 0:
                break
            free_chunks(&sides[index].tiling.tiles, sides[index].tiling.tiles.chunks.size // 2)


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
        cdef Side* sides = workspace.job.sides
        cdef size_t size = workspace.size() if self.limit != <size_t>INT64_MAX else 0
        if size > self.limit or (
            sides[0].search.dense.dirty_count + sides[1].search.dense.dirty_count > CHUNKS_WITH_GIL
        ):
            with nogil:
                workspace.shrink(self.limit)
            size = workspace.size()
        else:
            wipe_dense(&sides[0].search.dense)
            wipe_dense(&sides[1].search.dense)
        if size + (self.size() if self.idle else 0) <= self.limit:
            if len(self.idle) < CORES:
                self.idle.append(workspace)
        elif size <= self.limit:
            self.idle = [workspace]
        return 0
