"""Weights and moves, surveyed and ready to be searched."""

cimport cython
from cpython.buffer cimport PyBUF_ND, PyBUF_STRIDED, PyBuffer_Release, PyObject_GetBuffer
from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport free, malloc

import math

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.slices cimport raise_for
from ..base.status cimport NO_MEMORY
from ..grid.borders cimport is_even
from ..grid.graph cimport CELL_LIMIT, Graph, is_open, row_of, set_shape
from ..grid.jump_bits cimport free_jump_bits, jumping_pays
from ..grid.moves cimport MoveTable
from ..grid.steps cimport landing
from ..grid.summary cimport summarise
from ..grid.survey cimport Survey, start_survey
from ..query.job cimport Job
from ..query.kernels cimport Kernels, best_kernels
from ..query.options cimport Query
from .arguments cimport is_one_cell, read_cell, read_cells
from .workspace cimport Pool


cdef enum:
    NARROWEST_JUMPING = 16  # narrower maps gain nothing, and their lines would be mostly border
    LARGEST_JUMPING = 1 << 27  # building the lines cannot be interrupted
    CELLS_WITH_GIL = 1 << 16  # too few to be worth handing the GIL over
    CELLS_BETWEEN_SIGNALS = 1 << 24  # a few milliseconds

cdef const Kernels* kernels = best_kernels()
cdef Pool SHARED_POOL = Pool(60 << 20)  # 64 MB, less what rounding to pages may add


def check_size(shape):
    """Refuse a shape with more cells than can be searched."""
    cells = math.prod(shape)
    if cells > CELL_LIMIT:
        raise ValueError(
            f"a grid of shape {tuple(shape)} has {cells:,} cells, and the limit is "
            f"{CELL_LIMIT:,}; crop it, or describe it to astar_implicit"
        )


def check_shape(shape):
    """Refuse a shape that cannot be searched."""
    if len(shape) != 2:
        hint = ""
        if len(shape) == 1:
            hint = "; give it rows with reshape(rows, cols)"
        elif len(shape) == 3 and (shape[2] < shape[0] or 1 < shape[0] and shape[2] <= 4):
            hint = "; pick one channel, as in weights[:, :, 0]"
        elif len(shape) == 3:
            hint = "; pick one band, as in weights[0]"
        raise ValueError(f"weights must be 2D, with rows and columns, not of shape {shape}{hint}")
    if shape[0] == 0 or shape[1] == 0:
        raise ValueError(f"weights of shape {shape} have no cells")
    if shape[0] * shape[1] > CELL_LIMIT:
        check_size(shape)


def weigh_mask(mask, weights):
    """In a third of NumPy's time. The mask is C-ordered, and so is each row of the weights."""
    cdef const uint8_t* flags = <const uint8_t*>data_of(mask)
    cdef Py_buffer view
    cdef int64_t row
    PyObject_GetBuffer(weights, &view, PyBUF_STRIDED)
    for row in range(view.shape[0]):
        kernels.weigh_flags(
            flags + row * view.shape[1], <float*>(<char*>view.buf + row * view.strides[0]),
            view.shape[1],
        )
    PyBuffer_Release(&view)


@cython.freelist(4)
@cython.no_gc
cdef class Terrain:
    """A view of a caller's C-ordered, aligned float32 array, for the length of one call."""

    def __cinit__(self, weights, MoveTable moves not None):
        cdef Py_buffer view
        PyObject_GetBuffer(weights, &view, PyBUF_ND)
        try:
            if view.ndim != 2 or view.len == 0 or view.len // 4 > CELL_LIMIT:
                check_shape(weights.shape)
            if <size_t>view.buf % sizeof(float):
                raise BufferError("the weights are not aligned")
            self.grid.weights = <const float*>view.buf
            set_shape(&self.grid, view.shape[0], view.shape[1])
        finally:
            PyBuffer_Release(&view)
        moves.check_fits(self.grid.rows, self.grid.cols)
        self.weights = weights
        self.moves = moves
        self.grid.moves = &moves.set
        self.grid.jumps = &self.jumps
        self.grid.cheap = &self.cheap
        self.pool = SHARED_POOL
        self.survey()

    def __dealloc__(self):
        free_jump_bits(&self.jumps)

    @property
    def lowest(self):
        """No open cell is cheaper than this."""
        return self.grid.summary.lowest

    cdef void drop_jumps(self) noexcept:
        free_jump_bits(&self.jumps)

    cdef int survey(self) except -1:
        cdef Graph* grid = &self.grid
        cdef int64_t cells = grid.rows * grid.cols
        cdef Survey survey
        cdef uint64_t* packed = NULL
        cdef int64_t until_signals
        cdef bint more = True
        if (
            grid.moves.suits_jumps and cells <= LARGEST_JUMPING
            and min(grid.rows, grid.cols) > NARROWEST_JUMPING
        ):
            packed = <uint64_t*>malloc(8 * (cells // 64 + 3))
            if packed == NULL:
                raise_for(NO_MEMORY)
            packed[cells // 64] = packed[cells // 64 + 1] = packed[cells // 64 + 2] = 0
        start_survey(&survey, cells)
        try:
            while more and (cells <= CELLS_WITH_GIL or grid.is_private):
                more = kernels.survey_part(&survey, grid, packed)
            while more:
                until_signals = CELLS_BETWEEN_SIGNALS
                with nogil:
                    while more and until_signals > 0:
                        more = kernels.survey_part(&survey, grid, packed)
                        until_signals -= survey.part_size
                heed_interrupts()
            if survey.lowest < 0:
                raise ValueError("a weight is negative; make it 0 or more, or fastgrid.WALL")
            summarise(&survey, grid)
            self.drop_jumps()
            if packed != NULL and (survey.highest <= survey.lowest or is_even(grid)):
                if jumping_pays(grid, packed):
                    self.jumps.packed, packed = packed, NULL
        finally:
            free(packed)
        return 0

    cdef int enter(self) except -1:
        """Begin a query. Until it ends, whatever `grid` points to now stays as it is."""
        return 0

    cdef void leave(self) noexcept:
        """End a query."""

    cdef int collect_waste(self, Job* job) except -1:
        """Hear, within a query, how much effort has gone on goals out of reach."""
        job.wasted = 0
        return 0

    cdef int check_start(self, int64_t start, bint closest, str role) except -1:
        cdef int64_t row, col
        cdef int move
        if closest or is_open(self.grid.weights[start]):
            return 0
        row = row_of(&self.grid, start)
        col = start - row * self.grid.cols
        message = f"{role} ({row}, {col}) is a wall; start on an open cell"
        for move in range(self.grid.moves.count):
            if landing(&self.grid, row, col, move, 1) >= 0:
                raise ValueError(
                    f"{message}, or pass closest=True to astar or dijkstra to step out of it"
                )
        raise ValueError(message)

    cdef object read_starts(self, Query* query, int64_t* sole, object cells):
        """Point the query at one start, put in `sole`, or at many, in the array returned."""
        if is_one_cell(cells):
            sole[0] = read_cell(cells, self.grid.rows, self.grid.cols, "start")
            query.starts, query.start_count = sole, 1
            self.check_start(sole[0], query.options.closest, "start")
            return None
        starts = np.sort(read_cells(cells, self.grid.rows, self.grid.cols, "start"))
        if len(starts) == 0:
            raise ValueError("start has no cells; give one, or many")
        is_kept = self.weights.ravel()[starts] < FLT_MAX
        is_kept[1:] &= starts[1:] != starts[:-1]
        kept = starts[is_kept]
        if len(kept) == 0:
            raise ValueError(
                f"every start is a wall, such as {divmod(int(starts[0]), self.grid.cols)}; give an "
                "open one, as fastgrid.nearest_open finds"
            )
        query.starts, query.start_count = <const int64_t*>data_of(kept), len(kept)
        return kept
