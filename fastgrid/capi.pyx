"""The C-level interface. Cython cimports capi.pxd; Numba takes a `Finder`'s handle."""

cimport cython
from cpython.pythread cimport WAIT_LOCK, PyThread_acquire_lock, PyThread_release_lock
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t
from libc.stdlib cimport free

from ._core.base.locks cimport PyThread_acquire_lock_timed
from ._core.base.status cimport FINISHED, RUNNING, Status
from ._core.bindings.editable_terrain cimport EditableTerrain
from ._core.bindings.guard cimport NativeLocks
from ._core.bindings.workspace cimport Workspace
from ._core.grid.graph cimport Graph, is_open
from ._core.query.job cimport Job
from ._core.query.options cimport ASTAR, Query, between_cells, plain_options
from ._core.query.stages cimport begin, resume
from ._core.search.route cimport Route, list_cells

from ._grid import Grid


FOUND = FASTGRID_FOUND
NO_ROUTE = FASTGRID_NO_ROUTE
BUFFER_TOO_SMALL = FASTGRID_BUFFER_TOO_SMALL
OUTSIDE_GRID = FASTGRID_OUTSIDE_GRID
START_ON_WALL = FASTGRID_START_ON_WALL
NO_MEMORY = FASTGRID_NO_MEMORY


@cython.final
cdef class Finder:
    """Owns a handle on a Grid, which is valid for as long as this object lives."""

    cdef EditableTerrain terrain
    cdef Workspace workspace

    def __cinit__(self, grid):
        if not isinstance(grid, Grid):
            raise TypeError(f"a handle needs a fastgrid.Grid, not {type(grid).__name__}")
        self.terrain = grid._terrain
        self.workspace = Workspace()

    @property
    def handle(self):
        """The handle, as an integer."""
        return <size_t><void*>self


cdef fastgrid_handle fastgrid_open(object grid) except NULL:
    finder = Finder(grid)
    Py_INCREF(finder)
    return <void*>finder


cdef void fastgrid_close(fastgrid_handle handle) noexcept:
    if handle != NULL:
        Py_DECREF(<object>handle)


cdef int find_route(
    Job* job, const Graph* grid, int64_t start, int64_t goal, Route* route
) noexcept nogil:
    cdef Query query = between_cells(&start, &goal, plain_options(ASTAR))
    cdef Status status
    if not is_open(grid.weights[start]):
        return FASTGRID_START_ON_WALL
    status = begin(job, grid, &query)
    if status == RUNNING:
        status = resume(job, INT64_MAX)
    if status != FINISHED:
        return FASTGRID_NO_MEMORY
    route[0] = job.route
    job.route.moves = NULL
    return FASTGRID_NO_ROUTE if route.moves == NULL else FASTGRID_FOUND


cdef int fastgrid_astar(
    fastgrid_handle handle,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    int64_t* cells, int64_t capacity, int64_t* count, double* cost,
) noexcept nogil:
    cdef NativeLocks* locks = &(<Finder>handle).terrain.guard.native
    cdef const Graph* shared = &(<Finder>handle).terrain.grid
    cdef Graph grid
    cdef Route route
    cdef int status
    count[0] = 0
    cost[0] = INFINITY
    if not (
        0 <= start_row < shared.rows and 0 <= start_col < shared.cols
        and 0 <= goal_row < shared.rows and 0 <= goal_col < shared.cols
    ):
        return FASTGRID_OUTSIDE_GRID

    # Let a waiting edit go first, but not for long: it needs the GIL, which the caller may hold.
    if PyThread_acquire_lock_timed(locks.courtesy, 20000, 0):
        PyThread_release_lock(locks.courtesy)
    PyThread_acquire_lock(locks.mutex, WAIT_LOCK)
    locks.readers += 1
    grid = shared[0]
    PyThread_release_lock(locks.mutex)
    status = find_route(
        (<Finder>handle).workspace.job, &grid,
        start_row * grid.cols + start_col, goal_row * grid.cols + goal_col, &route,
    )
    PyThread_acquire_lock(locks.mutex, WAIT_LOCK)
    locks.readers -= 1
    PyThread_release_lock(locks.mutex)
    if status != FASTGRID_FOUND:
        return status

    count[0] = route.steps + 1
    cost[0] = route.cost
    if capacity > 0:
        route.steps = min(route.steps, capacity - 1)
        list_cells(&route, grid.moves, grid.rows, grid.cols, cells)
    free(route.moves)
    return FASTGRID_FOUND if count[0] <= capacity else FASTGRID_BUFFER_TOO_SMALL
