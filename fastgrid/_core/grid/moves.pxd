from libc.stdint cimport int64_t

from .graph cimport MoveSet


cdef class MoveTable:
    cdef MoveSet set
    cdef object factor_array, odd_bits  # behind the pointers
    cdef lay_out_lanes(self, tuple lane_moves)
    cdef int check_fits(self, int64_t rows, int64_t cols) except -1
