"""A simulation loop in Cython that searches without the GIL."""

from libc.stdint cimport int64_t

from fastgrid.capi cimport (
    FASTGRID_BUFFER_TOO_SMALL, FASTGRID_FOUND, fastgrid_astar, fastgrid_close, fastgrid_handle,
    fastgrid_open,
)


def chase(grid, int64_t[:, ::1] hunters, int64_t prey_row, int64_t prey_col, int turns):
    """Move each hunter one step towards the prey, `turns` times."""
    cdef fastgrid_handle handle = fastgrid_open(grid)
    cdef int64_t[4] cells  # room for two: where it stands, and its next
    cdef int64_t count, hunter
    cdef double cost
    cdef int status, _
    with nogil:
        for _ in range(turns):
            for hunter in range(hunters.shape[0]):
                status = fastgrid_astar(
                    handle, hunters[hunter, 0], hunters[hunter, 1], prey_row, prey_col,
                    cells, 2, &count, &cost,
                )
                if (status == FASTGRID_FOUND or status == FASTGRID_BUFFER_TOO_SMALL) and count > 1:
                    hunters[hunter, 0], hunters[hunter, 1] = cells[2], cells[3]
    fastgrid_close(handle)
