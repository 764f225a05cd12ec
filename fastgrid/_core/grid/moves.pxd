from .graph cimport MoveSet


cdef class MoveTable:
    cdef MoveSet set
    cdef lay_out_lanes(self, tuple lane_moves)
