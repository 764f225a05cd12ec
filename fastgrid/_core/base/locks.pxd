# A lock that is held for microseconds, so a thread spins before it sleeps.

from cpython.pythread cimport (
    NOWAIT_LOCK, WAIT_LOCK, PyThread_acquire_lock, PyThread_release_lock, PyThread_type_lock,
)


cdef enum:
    SPINS = 1000  # about as long as sleeping and waking would take


cdef extern from "pythread.h" nogil:
    int PyThread_acquire_lock_timed(PyThread_type_lock mutex, long long microseconds, int signals)


cdef inline void lock(PyThread_type_lock mutex) noexcept nogil:
    cdef int _
    for _ in range(SPINS):
        if PyThread_acquire_lock(mutex, NOWAIT_LOCK):
            return
    PyThread_acquire_lock(mutex, WAIT_LOCK)


cdef inline void unlock(PyThread_type_lock mutex) noexcept nogil:
    PyThread_release_lock(mutex)
