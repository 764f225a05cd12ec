from libc.stdint cimport int64_t

from .guard cimport Guard
from .model cimport Landmarks
from .terrain cimport Terrain


cdef class OwnedTerrain(Terrain):
    cdef Guard guard
    cdef readonly int64_t version  # counts edits
    cdef int64_t odd_cells  # open ones off the floor; -1 unless the last survey found none
    cdef object regions
    cdef bint regions_exact  # False once a new wall may have split one
    cdef int64_t wasted
    cdef Landmarks landmarks
    cdef readonly object landmark_table
    cdef int64_t undercut_cells  # the landmarks are out of use while there are any
    cdef object old_regions  # which running queries may read until the next edit
    cdef int refresh(self) except -1
    cdef int relabel(self) except -1
    cdef void change(self, int64_t cell, float weight) noexcept
    cdef int edit(self, const int64_t* cells, const float* weights, int64_t count) except -1
