from libc.stdint cimport int64_t

from ..grid.watch cimport Watch
from .guard cimport Guard
from .preparation cimport Preparation
from .terrain cimport Terrain


cdef class EditableTerrain(Terrain):
    cdef Guard guard
    cdef Watch watch
    cdef readonly int64_t version  # counts edits
    cdef object regions
    cdef bint regions_exact  # False once a new wall may have split one
    cdef int64_t wasted  # effort on goals out of reach,
    cdef int64_t searched  # and on connected() since the last new wall
    cdef readonly Preparation preparation
    cdef object old_regions  # which running queries may read until the next edit
    cdef int refresh(self) except -1
    cdef int relabel(self) except -1
    cdef void change(self, int64_t cell, float weight) noexcept
    cdef int edit(self, const int64_t* cells, const float* weights, int64_t count) except -1
