from .status cimport CALLBACK_FAILED, Status


cdef enum:
    SLICE = 4096  # cells' expansions or the like: about 0.1 ms, so that the clock costs nothing

ctypedef Status (*Slice)(void* context) noexcept nogil

cdef int raise_for(Status status) except -1
cdef Status run_for(Slice work, void* context, double seconds) except CALLBACK_FAILED
cdef Status run_awhile(Slice work, void* context) except CALLBACK_FAILED
cdef int run_to_end(Slice work, void* context) except -1
