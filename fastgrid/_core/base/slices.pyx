"""Running long work without the GIL, a slice at a time, so that Ctrl-C gets in."""

from cpython.time cimport monotonic

from .crew cimport heed_interrupts
from .status cimport CALLBACK_FAILED, FINISHED, NO_MEMORY, RUNNING, WEIGHTS_CHANGED, Status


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


cdef Status run_for(Slice work, void* context, double seconds) except CALLBACK_FAILED:
    """Run slices while they return RUNNING, for about this long. Failures and interrupts raise."""
    cdef Status status
    cdef double deadline
    with nogil:
        deadline = monotonic() + seconds
        status = work(context)
        while status == RUNNING and monotonic() < deadline:
            status = work(context)
    raise_for(status)
    if status != FINISHED:
        heed_interrupts()
    return status


cdef Status run_awhile(Slice work, void* context) except CALLBACK_FAILED:
    # Getting the GIL back from a busy thread takes 5 ms, so do that rarely.
    return run_for(work, context, 0.025)


cdef int run_to_end(Slice work, void* context) except -1:
    while run_awhile(work, context) == RUNNING:
        pass
    return 0
