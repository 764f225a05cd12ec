# How a piece of work without the GIL has ended.


cdef enum Status:
    RUNNING
    PAUSED  # as RUNNING, but its caller has something to do first
    FINISHED
    NO_MEMORY
    CALLBACK_FAILED
    WEIGHTS_CHANGED
