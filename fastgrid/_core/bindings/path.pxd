from libc.stdint cimport int64_t

from ..grid.moves cimport MoveTable
from ..search.route cimport Route


cdef class Path:
    cdef Route route
    cdef MoveTable moves
    cdef int64_t grid_rows
    cdef int64_t grid_cols
    cdef int64_t* cells  # rows and columns in turn; NULL until they are asked for
    cdef Py_ssize_t shape[2]
    cdef Py_ssize_t strides[2]
    cdef const int64_t* listed_cells(self) except NULL


cdef Path adopt(Route* route, MoveTable moves, int64_t rows, int64_t cols)
