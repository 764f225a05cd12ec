"""The map inside a Grid: its own weights, and what is known about them, kept true across edits."""

cimport cython
from cpython.pythread cimport WAIT_LOCK, PyThread_acquire_lock, PyThread_release_lock
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.slices cimport raise_for
from ..grid.dead_ends cimport add_dead_ends
from ..grid.graph cimport Edit, Graph, is_open
from ..grid.jump_bits cimport jump_bits_bytes, jump_bits_on_edit
from ..grid.regions cimport label_cells, region_of, regions_on_edit
from ..grid.summary cimport summary_on_edit
from ..grid.watch cimport needs_survey, start_watch, watch_on_edit
from ..query.job cimport Job, expanded_by
from ..query.kernels cimport Kernels, best_kernels
from ..query.options cimport ASTAR, Query, between_cells, plain_options
from ..query.stages cimport begin
from .arguments cimport read_cell
from .guard cimport Guard
from .preparation cimport Preparation
from .terrain cimport Terrain
from .workspace cimport Pool, Workspace


cdef enum:
    CHEAPEST_SEARCH = 100  # in cells' expansions

cdef const Kernels* kernels = best_kernels()
cdef tuple INTEGERS = (int, np.integer)
cdef tuple NUMBERS = (float, int, np.floating, np.integer, np.bool_)
cdef object NUMPY_FALSE = np.False_


def label_regions(Terrain terrain not None):
    """The forest that regions.pxd describes, with every cell one step from its root."""
    cdef const Graph* grid = &terrain.grid
    cdef int64_t size = grid.rows * grid.cols
    cdef int64_t piece = (1 << 22) // grid.moves.count
    cdef int64_t first, cell
    forest = np.full(size, -1, np.intc)
    cdef int* regions = <int*>data_of(forest)
    for first in range(0, size, piece):
        with nogil:
            label_cells(regions, grid, first, min(first + piece, size))
        heed_interrupts()
    for first in range(0, size, piece):
        with nogil:
            for cell in range(first, min(first + piece, size)):
                if regions[cell] >= 0:
                    regions[cell] = region_of(regions, cell)
        heed_interrupts()
    return forest


@cython.final
cdef class EditableTerrain(Terrain):
    """Takes over an array that nobody else holds."""

    def __cinit__(self, weights, moves):
        self.grid.is_private = True
        self.guard = Guard()
        self.pool = Pool()
        self.refresh()

    cdef int refresh(self) except -1:
        """Follow a survey. Lines are built now, as queries share them."""
        start_watch(&self.watch, &self.grid)
        if self.jumps.packed != NULL and not kernels.build_lines(&self.grid):
            self.drop_jumps()
        if self.preparation is not None:
            add_dead_ends(&self.grid)
        return 0

    cdef int enter(self) except -1:
        return self.guard.begin_query()

    cdef void leave(self) noexcept:
        self.guard.end_query()

    cdef int collect_waste(self, Job* job) except -1:
        """Label the regions once doing without has cost a fair part of what that takes."""
        self.wasted += 0 if self.regions_exact else job.wasted
        job.wasted = 0
        if self.wasted < self.grid.rows * self.grid.cols // 32:
            return 0
        self.wasted = 0
        try:
            return self.relabel()
        except MemoryError:  # the query has its answer; labels would only speed up the next
            return 0

    cdef int relabel(self) except -1:
        """Make the regions exact. Only within a query."""
        if self.regions_exact:
            return 0
        forest = label_regions(self)
        cdef const int* regions = <const int*>data_of(forest)
        if not self.regions_exact:  # unless another thread was quicker
            self.old_regions = self.regions
            self.regions = forest
            self.regions_exact = True
            PyThread_acquire_lock(self.guard.native.mutex, WAIT_LOCK)
            self.grid.regions = regions
            PyThread_release_lock(self.guard.native.mutex)
        return 0

    def connected(self, a, b):
        """The regions' answer or, where they have none, a search's."""
        cdef int64_t first = read_cell(a, self.grid.rows, self.grid.cols, "a")
        cdef int64_t second = read_cell(b, self.grid.rows, self.grid.cols, "b")
        cdef Query query = between_cells(&first, &second, plain_options(ASTAR))
        cdef Workspace workspace
        cdef bint found
        self.enter()
        try:
            if not is_open(self.grid.weights[first]) or not is_open(self.grid.weights[second]):
                return False
            if self.regions_exact and self.grid.moves.two_way:
                return region_of(self.grid.regions, first) == region_of(self.grid.regions, second)
            workspace = self.pool.take()
            raise_for(begin(workspace.job, &self.grid, &query))
            workspace.run(INT64_MAX)
            found = workspace.job.route.moves != NULL
            if found and self.grid.moves.two_way:  # labelling costs what a few such floods do
                self.searched += expanded_by(workspace.job) + CHEAPEST_SEARCH
            if self.searched > self.grid.rows * self.grid.cols // 8:
                workspace.job.wasted += self.searched
                self.searched = 0
            self.collect_waste(workspace.job)
        finally:
            self.leave()
        self.pool.give_back(workspace)
        return found

    def bytes_held(self):
        cdef size_t total = self.pool.size() + jump_bits_bytes(&self.grid)
        arrays = self.weights, self.regions, self.old_regions
        if self.preparation is not None:
            total += self.preparation.size()
        return total + sum([array.nbytes for array in arrays if array is not None])

    def __enter__(self):
        """Hold off edits, as a query does."""
        self.enter()

    def __exit__(self, *_):
        self.leave()

    cdef void change(self, int64_t cell, float weight) noexcept:
        cdef Edit edit = Edit(cell, self.grid.weights[cell], weight)
        if weight == edit.old:
            return
        (<float*>self.grid.weights)[cell] = weight
        summary_on_edit(&self.grid, &edit)
        watch_on_edit(&self.watch, &self.grid, &edit)
        if self.preparation is not None:
            self.preparation.on_edit(&edit)
        jump_bits_on_edit(&self.grid, &edit)
        regions_on_edit(&self.grid, &self.regions_exact, &edit)
        if is_open(edit.old) and not is_open(edit.new):  # labels would not have lasted
            self.searched = 0

    cdef int edit(self, const int64_t* cells, const float* weights, int64_t count) except -1:
        cdef int64_t size = self.grid.rows * self.grid.cols
        # After an edit this large, a new survey is cheaper than following each cell.
        cdef bint sweeping = count > 16 + size // (16 if self.jumps.storage == NULL else 256)
        cdef int64_t index
        self.guard.begin_edit()
        try:
            self.version += 1
            if sweeping:
                self.drop_jumps()
            if count > 16 + size // 16:
                self.grid.regions = NULL
                self.regions = None
                self.regions_exact = False
            for index in range(count):
                self.change(cells[index], weights[index])
            self.old_regions = None
            if self.preparation is not None:
                self.preparation.after_edit(&self.grid, count)
            if sweeping or needs_survey(&self.watch, &self.grid):
                try:
                    self.survey()
                except MemoryError:  # the edit stands, and the summary is still true
                    return 0
                self.refresh()
        finally:
            self.guard.end_edit()
        return 0

    def set_simple(self, key, value):
        """Make an edit if it is the common kind, a number for one cell, and say whether it was."""
        cdef double weight
        cdef float narrow
        cdef int64_t cell
        if type(key) is not tuple or len(key) != 2 or not isinstance(value, NUMBERS) or value < 0:
            return False
        if not isinstance(key[0], INTEGERS) or not isinstance(key[1], INTEGERS):
            return False
        is_wall = value is False or value is NUMPY_FALSE or type(value) is int and value > FLT_MAX
        weight = INFINITY if is_wall else value
        narrow = INFINITY if weight > FLT_MAX else <float>weight
        cell = read_cell(key, self.grid.rows, self.grid.cols, "cell")
        self.edit(&cell, &narrow, 1)
        return True

    def set_cells(self, cells, weights):
        """Make an edit from checked, C-ordered flat indices (int64) and weights (float32)."""
        self.edit(<const int64_t*>data_of(cells), <const float*>data_of(weights), cells.size)

    def adopt(self, Preparation preparation, int64_t version):
        """Take over what has been measured on the map as of `version`, or None."""
        cdef Edit edit
        cdef int64_t cell
        replaced = self.preparation  # so that it is freed after the edit
        self.guard.begin_edit()
        self.preparation = preparation
        self.grid.landmarks = NULL if preparation is None else &preparation.landmarks
        if preparation is not None and version != self.version:
            for cell in range(self.grid.rows * self.grid.cols):
                edit = Edit(cell, INFINITY, self.grid.weights[cell])
                preparation.on_edit(&edit)
            preparation.after_edit(&self.grid, 0)
        if preparation is not None:
            add_dead_ends(&self.grid)
        self.guard.end_edit()
        del replaced
