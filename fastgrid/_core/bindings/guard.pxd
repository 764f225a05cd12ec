from cpython.pythread cimport PyThread_type_lock

from ..base.buffers cimport Cells


cdef struct NativeLocks:
    PyThread_type_lock mutex  # guards `readers`; held across every change to the map
    PyThread_type_lock courtesy  # held while an edit waits
    int readers


cdef class Guard:
    cdef Cells readers  # thread idents, one for each query under way
    cdef Cells editors
    cdef NativeLocks native
    cdef object __weakref__
    cdef int renew_locks(self) except -1
    cdef int begin_query(self) except -1
    cdef void end_query(self) noexcept
    cdef int begin_edit(self) except -1
    cdef void end_edit(self) noexcept
