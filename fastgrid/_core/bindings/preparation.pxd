from libc.stdint cimport int64_t

from ..grid.graph cimport Box, Edit, Graph, Landmarks, Shortcuts
from ..query.job cimport Job
from ..query.options cimport Query
from .terrain cimport Terrain


cdef class Preparation:
    cdef Landmarks landmarks
    cdef Shortcuts shortcuts
    cdef Terrain baseline  # the least that each cell has cost since it was last raised
    cdef float ceiling  # dearer weights would use up the potentials' range
    cdef double dearness  # the sum of the cells' excesses
    cdef object sources, table  # the arrays behind the pointers
    cdef const int64_t* source_cells
    cdef int64_t regions  # each has a source for every lane
    cdef bint is_symmetric  # for any weights
    cdef bint both_ways  # for the lane that is being measured
    cdef float uniform_weight  # that of every open cell in the baseline, or NaN
    cdef float first_weight  # and what that was at first
    cdef int64_t cheapened  # cells in this edit
    cdef bint is_unlinked  # the bounds between shortcuts are out of date
    cdef int64_t failures  # to mend, since the last success
    # Measuring again.
    cdef int64_t staleness  # the shortcuts that resist, summed over the edits that make any
    cdef int64_t field_work  # the most that a landmark took
    cdef Job* job  # NULL while there is no need
    cdef double* field
    cdef int lane
    cdef int64_t top  # of the next row to write, or -1 while the field is searched
    cdef bint was_rounded
    cdef void on_edit(self, const Edit* edit) noexcept
    cdef void after_edit(self, const Graph* edited, int64_t cells) noexcept
    cdef void mend(self, int64_t budget) noexcept
    cdef bint is_lopsided(self, const Box* box) noexcept
    cdef double excess(self, float weight, float least) noexcept
    cdef void start_afresh(self, const float* weights) noexcept
    cdef void fit_quantum(self, const double* costs) noexcept
    cdef void fit_to_first_lane(self) noexcept
    cdef bint begin_lane(self, int lane) noexcept
    cdef void start_measuring(self) noexcept
    cdef void measure(self, int64_t budget) noexcept
    cdef void stop_measuring(self) noexcept
    cdef void use_lane(self, int lane, bint used) noexcept
    cdef Query query_for(self, int lane, double* field) noexcept
    cdef int64_t rewrite_row(self) noexcept
    cdef size_t size(self) except? 0
