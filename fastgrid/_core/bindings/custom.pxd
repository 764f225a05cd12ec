from libc.stdint cimport int64_t, uint64_t

from ..base.status cimport Status
from ..search.state cimport Entry, SearchState
from .workspace cimport Workspace


cdef class CustomSearch:
    cdef Workspace workspace
    cdef SearchState* search
    cdef object error
    cdef int start(self, uint64_t key) except -1
    cdef Status expand(self, const Entry* entry) noexcept nogil
    cdef int grow_early(self) except -1
    cdef bint run(self, int64_t budget, bint keep_gil) except -1
