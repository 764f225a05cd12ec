"""Packs landmarks' distance fields into the table that estimates.pxd reads."""

from libc.stdint cimport int64_t, uint16_t

from .buffers cimport data_of


def quantise(field, plane, double quantum, bint backwards):
    """Write a float64 field to a uint16 plane, and return whether no rounding was needed.

    Capping a potential leaves it valid. Costs to a landmark fall along a step where costs from it
    rise, so they are turned over.
    """
    cdef const double* costs = <const double*>data_of(field)
    cdef uint16_t* out = <uint16_t*>data_of(plane)
    cdef int64_t size = field.size
    cdef double per_quantum = 1 / quantum
    cdef int flip = 0xFFFF if backwards else 0
    cdef int rounded = 0
    cdef int64_t cell
    cdef double quanta
    with nogil:
        for cell in range(size):
            quanta = min(costs[cell] * per_quantum, 65535.0)
            out[cell] = <int>quanta ^ flip
            rounded |= <int>quanta != quanta
    return not rounded


def interleave(planes, table, int64_t first_lane, int64_t first, int64_t end):
    """Copy these cells of 8 planes into 8 lanes of the table."""
    cdef const uint16_t* source = <const uint16_t*>data_of(planes)
    cdef uint16_t* target = <uint16_t*>data_of(table) + first_lane
    cdef int64_t size = table.shape[0]
    cdef int64_t lanes = table.shape[1]
    cdef int64_t cell, lane
    with nogil:
        for cell in range(first, min(end, size)):
            for lane in range(8):
                target[cell * lanes + lane] = source[lane * size + cell]
