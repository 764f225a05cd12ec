# Plain memory: that of an array which the caller keeps alive, and lists that grow.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t
from libc.stdlib cimport qsort, realloc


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


cdef inline int compare_cells(const void* a, const void* b) noexcept nogil:
    return ((<int64_t*>a)[0] > (<int64_t*>b)[0]) - ((<int64_t*>a)[0] < (<int64_t*>b)[0])


cdef inline void sort_cells(Cells* cells) noexcept nogil:
    """They are often in order already, as from a mask."""
    cdef int64_t index
    for index in range(1, cells.size):
        if cells.items[index] < cells.items[index - 1]:
            qsort(cells.items, cells.size, sizeof(int64_t), compare_cells)
            return


cdef inline int64_t first_from(const Cells* cells, int64_t least) noexcept nogil:
    """Among sorted cells, the index of the first that is at least this, or their number."""
    cdef int64_t low = 0
    cdef int64_t high = cells.size
    while low < high:
        if cells.items[(low + high) // 2] < least:
            low = (low + high) // 2 + 1
        else:
            high = (low + high) // 2
    return low


cdef inline bint is_among(const Cells* cells, int64_t cell) noexcept nogil:
    """They are sorted."""
    cdef int64_t index = first_from(cells, cell)
    return index < cells.size and cells.items[index] == cell
