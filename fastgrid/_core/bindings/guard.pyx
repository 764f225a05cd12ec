"""Keeps the edits of a Grid apart from its queries.

Python's side rests on the GIL: the lists change only under it, and an edit keeps it from
begin_edit() to end_edit(). Waiting is polling, which signals can interrupt and a fork cannot break.
Queries through the C interface may lack the GIL, so they are counted under a lock.
"""

cimport cython
from cpython.pythread cimport (
    NOWAIT_LOCK, WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_get_thread_ident, PyThread_release_lock, PyThread_type_lock,
)
from libc.stdint cimport int64_t
from libc.stdlib cimport free

import os
import time
import weakref

from ..base.buffers cimport Cells, append

cdef object POLL_SECONDS = 0.0001
cdef object guards = weakref.WeakSet()


cdef bint has_this_thread(const Cells* threads) noexcept:
    cdef int64_t index
    for index in range(threads.size):
        if threads.items[index] == <int64_t>PyThread_get_thread_ident():
            return True
    return False


cdef int add_this_thread(Cells* threads) except -1:
    if not append(threads, <int64_t>PyThread_get_thread_ident()):
        raise MemoryError
    return 0


cdef void remove_this_thread(Cells* threads) noexcept:
    cdef int64_t index = threads.size - 1
    while index > 0 and threads.items[index] != <int64_t>PyThread_get_thread_ident():
        index -= 1
    threads.size -= 1
    threads.items[index] = threads.items[threads.size]


cdef void keep_only_this_thread(Cells* threads) noexcept:
    cdef int64_t index
    cdef int64_t kept = 0
    for index in range(threads.size):
        threads.items[kept] = threads.items[index]
        kept += threads.items[index] == <int64_t>PyThread_get_thread_ident()
    threads.size = kept


@cython.final
cdef class Guard:
    def __cinit__(self):
        self.renew_locks()
        guards.add(self)

    def __dealloc__(self):
        free(self.readers.items)
        free(self.editors.items)
        if self.native.mutex != NULL:
            PyThread_free_lock(self.native.mutex)
        if self.native.courtesy != NULL:
            PyThread_free_lock(self.native.courtesy)

    cdef int renew_locks(self) except -1:
        self.native = NativeLocks(PyThread_allocate_lock(), PyThread_allocate_lock(), 0)
        if self.native.mutex == NULL or self.native.courtesy == NULL:
            raise MemoryError
        return 0

    cdef int begin_query(self) except -1:
        # Waiting edits go first, unless they wait for this thread, which is in a signal handler.
        while self.editors.size and not (
            has_this_thread(&self.readers) or has_this_thread(&self.editors)
        ):
            time.sleep(POLL_SECONDS)
        return add_this_thread(&self.readers)

    cdef void end_query(self) noexcept:
        remove_this_thread(&self.readers)

    cdef int begin_edit(self) except -1:
        cdef PyThread_type_lock courtesy = NULL
        if has_this_thread(&self.readers):
            raise RuntimeError(
                "a Grid cannot be edited from inside one of its own queries, as from a signal "
                "handler; make the edit after the query returns"
            )
        add_this_thread(&self.editors)
        try:
            while True:
                PyThread_acquire_lock(self.native.mutex, WAIT_LOCK)
                if self.readers.size == 0 and self.native.readers == 0:
                    return 0
                PyThread_release_lock(self.native.mutex)
                if courtesy == NULL and PyThread_acquire_lock(self.native.courtesy, NOWAIT_LOCK):
                    courtesy = self.native.courtesy
                time.sleep(POLL_SECONDS)
        finally:
            remove_this_thread(&self.editors)
            if courtesy != NULL:
                PyThread_release_lock(courtesy)

    cdef void end_edit(self) noexcept:
        PyThread_release_lock(self.native.mutex)


def _forget_other_threads():
    """In a forked child, only the forking thread lives on. Locks that others held are left."""
    cdef Guard guard
    for guard in guards:
        keep_only_this_thread(&guard.readers)
        keep_only_this_thread(&guard.editors)
        guard.renew_locks()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
