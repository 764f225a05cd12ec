from libc.stdint cimport int64_t

from ..query.job cimport Job


cdef class Workspace:
    cdef Job* job
    cdef int run(self, int64_t budget) except -1
    cdef size_t size(self) noexcept
    cdef void shrink(self, size_t limit) noexcept nogil


cdef class Pool:
    cdef list idle
    cdef size_t limit
    cdef Workspace take(self)
    cdef size_t size(self) noexcept
    cdef int give_back(self, Workspace workspace) except -1
