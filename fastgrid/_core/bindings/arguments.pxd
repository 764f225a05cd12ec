from libc.stdint cimport int64_t

from ..grid.graph cimport Heuristic
from ..query.options cimport Algorithm, Options


cdef int64_t read_cell(object cell, int64_t rows, int64_t cols, str role) except -1
cdef object read_cells(object cells, int64_t rows, int64_t cols, str role)
cdef bint is_one_cell(object cells) except -1
cdef Heuristic read_heuristic(object name) except *
cdef Options read_options(
    Algorithm algorithm, object heuristic, object greed, object max_cost, bint closest
) except *
cdef object read_initial(object initial, object sources, int64_t rows, int64_t cols)
