from libc.stdint cimport int64_t

from ..base.status cimport Status
from ..grid.graph cimport Graph
from .job cimport Job
from .options cimport Query


cdef Status begin(Job* job, const Graph* grid, const Query* query) noexcept nogil
cdef Status resume(Job* job, int64_t budget) noexcept nogil
cdef int64_t slice_for(const Job* job) noexcept nogil
