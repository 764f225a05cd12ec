# A growable list of cells.

from libc.stdint cimport int64_t

from .platform cimport grown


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
