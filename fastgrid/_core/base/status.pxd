# How a piece of work without the GIL has ended.


cdef enum Status:
    RUNNING
    FINISHED
    NO_MEMORY
    CALLBACK_FAILED
    WEIGHTS_CHANGED
