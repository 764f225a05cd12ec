# Searching a Grid from Cython, Numba or C, without Python. See docs/c-interface.md.

from libc.stdint cimport int64_t


cdef enum:
    FASTGRID_FOUND = 0
    FASTGRID_NO_ROUTE = 1
    FASTGRID_BUFFER_TOO_SMALL = 2  # `count` and `cost` are set, and the buffer has the first cells
    FASTGRID_OUTSIDE_GRID = 3
    FASTGRID_START_ON_WALL = 4
    FASTGRID_NO_MEMORY = 5

# Opaque. One thread at a time may use a handle; open one for each thread.
ctypedef void* fastgrid_handle


# These two need the GIL. A handle keeps its Grid alive, and sees its edits.
cdef fastgrid_handle fastgrid_open(object grid) except NULL
cdef void fastgrid_close(fastgrid_handle handle) noexcept

# Finds the cheapest path, and returns a status. `cells` has room for `capacity` cells, each a row
# and then a column. `count` receives the number of cells in the path, ends included.
cdef int fastgrid_astar(
    fastgrid_handle handle,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    int64_t* cells, int64_t capacity, int64_t* count, double* cost,
) noexcept nogil
