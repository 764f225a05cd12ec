from .model cimport MoveSet


cdef class MoveTable:
    cdef MoveSet set
