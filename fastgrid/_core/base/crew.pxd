cdef int heed_interrupts() except -1
