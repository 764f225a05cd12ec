# Plain memory: that of an array which the caller keeps alive, and lists that grow.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t
from libc.stdlib cimport realloc


cdef inline void* data_of(object array) except? NULL:
    """The first byte of a C-ordered array."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void* data = view.buf
    PyBuffer_Release(&view)
    return data


cdef inline void* grown(
    void* items, int64_t* capacity, int64_t needed, size_t item_size
) noexcept nogil:
    """The array with room for `needed` items, or NULL, which leaves it as it was."""
    cdef int64_t larger = max(needed, 2 * capacity[0], 64)
    items = realloc(items, larger * item_size)
    if items != NULL:
        capacity[0] = larger
    return items


cdef struct Cells:
    int64_t* items
    int64_t size
    int64_t capacity


cdef inline bint append(Cells* cells, int64_t cell) noexcept nogil:
    cdef void* larger
    if cells.size == cells.capacity:
        larger = grown(cells.items, &cells.capacity, cells.size + 1, sizeof(int64_t))
        if larger == NULL:
            return False
        cells.items = <int64_t*>larger
    cells.items[cells.size] = cell
    cells.size += 1
    return True
