"""Packs landmarks' distance fields into the table that the landmark estimate reads."""

from libc.stdint cimport INT32_MAX, int64_t

from ..base.buffers cimport data_of


def quantise(field, plane, double quantum, bint backwards):
    """Write a float64 field to an int32 plane, and return whether no rounding was needed.

    Capping a potential leaves it valid. Costs to a landmark fall along a step where costs from it
    rise, so they are turned over.
    """
    cdef const double* costs = <const double*>data_of(field)
    cdef int* out = <int*>data_of(plane)
    cdef int64_t size = field.size
    cdef double per_quantum = 1 / quantum
    cdef int flip = INT32_MAX if backwards else 0
    cdef int rounded = 0
    cdef int64_t cell
    cdef double quanta
    with nogil:
        for cell in range(size):
            quanta = min(costs[cell] * per_quantum, <double>INT32_MAX)
            out[cell] = <int>quanta ^ flip
            rounded |= <int>quanta != quanta
    return not rounded


def interleave(planes, table, int64_t first_lane, int64_t count, int64_t first):
    """Copy `count` cells of 8 planes into 8 lanes of the table."""
    cdef const int* source = <const int*>data_of(planes)
    cdef int* target = <int*>data_of(table) + first_lane
    cdef int64_t size = table.shape[0]
    cdef int64_t lanes = table.shape[1]
    cdef int64_t cell, lane
    with nogil:
        for cell in range(first, min(first + count, size)):
            for lane in range(8):
                target[cell * lanes + lane] = source[lane * size + cell]
