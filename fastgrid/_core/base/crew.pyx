"""Running work on several cores, so that none of it outlives the call.

This is compiled because Ctrl-C can strike between any two bytecodes, as inside `Thread.start` or
`join`, and lose track of a thread. Here it strikes only in the work and in heed_interrupts().
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)

import _thread
import collections
import numbers
import os
import threading

from .locks cimport PyThread_acquire_lock_timed


cdef enum:
    MICROSECONDS_BETWEEN_SIGNALS = 10000

cdef object this_thread = threading.local()


class CalledOff(BaseException):
    """Unwinds a helper whose crew has failed or been interrupted."""


cdef int heed_interrupts() except -1:
    """Raise for Ctrl-C or, on a helper, if its work has been called off."""
    PyErr_CheckSignals()
    cdef Crew crew = this_thread.__dict__.get("crew")
    if crew is not None and crew.error is not None:
        raise CalledOff
    return 0


@cython.final
cdef class Crew:
    """The threads that share one piece of work. The GIL guards the fields."""

    cdef object work  # None once the leader is done: a helper that starts that late leaves again
    cdef int helpers  # those that are working
    cdef PyThread_type_lock last_helper_left
    cdef object error  # the first; it stops everyone
    cdef bint short_of_memory

    def __cinit__(self, work):
        self.work = work
        self.last_helper_left = PyThread_allocate_lock()
        if self.last_helper_left == NULL:
            raise MemoryError
        PyThread_acquire_lock(self.last_helper_left, WAIT_LOCK)

    def __dealloc__(self):
        if self.last_helper_left != NULL:
            PyThread_free_lock(self.last_helper_left)

    cdef void fail(self, error) noexcept:
        if self.error is None:
            self.error = error

    cdef void take_part(self, bint helping) noexcept:
        work = self.work
        try:
            if helping:
                this_thread.crew = self
            work()
        except MemoryError:
            self.short_of_memory = True
        except BaseException as error:
            self.fail(error)

    def help(self):
        if self.work is not None:
            self.helpers += 1
            self.take_part(True)
            self.helpers -= 1
            if self.helpers == 0 and self.work is None:
                PyThread_release_lock(self.last_helper_left)

    cdef void call_helpers(self, Py_ssize_t count) noexcept:
        try:
            for _ in range(count):
                _thread.start_new_thread(self.help, ())
        except (RuntimeError, MemoryError):
            pass  # the system has no more threads to give, so those there are do the work
        except BaseException as error:
            self.fail(error)

    cdef void wait_for_helpers(self) noexcept:
        self.work = None
        while self.helpers > 0:
            with nogil:
                PyThread_acquire_lock_timed(self.last_helper_left, MICROSECONDS_BETWEEN_SIGNALS, 0)
            try:
                PyErr_CheckSignals()
            except BaseException as error:
                self.fail(error)


def run_on_cores(work, Py_ssize_t workers):
    """Call `work()` on up to `workers` threads, this one among them, and wait for them all.

    Each call takes pieces from a shared supply until none is left, and heeds interrupts. One that
    raises MemoryError must first put its piece back: what is left is then done here, alone.
    """
    cdef Crew crew
    if workers > 1:
        crew = Crew(work)
        crew.call_helpers(workers - 1)
        crew.take_part(False)
        crew.wait_for_helpers()
        if crew.error is not None:
            try:
                raise crew.error
            finally:
                crew.error = None  # its traceback would keep the work's memory alive
        if not crew.short_of_memory:
            return
    work()


def for_each(function, items, Py_ssize_t workers):
    """Call `function` on each item, in no set order, and again if it ran short of memory."""
    waiting = collections.deque(items)

    def work():
        while waiting:
            item = waiting.popleft()
            try:
                heed_interrupts()
                function(item)
            except MemoryError:
                waiting.appendleft(item)
                raise

    run_on_cores(work, min(workers, len(waiting)))


def count_workers(workers=None):
    """What a `workers` argument stands for. None is every core that this process may use."""
    if workers is None:
        return os.process_cpu_count() or 1
    if not (isinstance(workers, numbers.Integral) and workers >= 1):
        raise ValueError(f"workers must be 1 or more, or None for all cores, not {workers!r}")
    return min(int(workers), 1 << 16)
