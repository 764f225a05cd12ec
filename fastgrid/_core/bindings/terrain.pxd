from libc.stdint cimport int64_t

from ..grid.graph cimport CheapCells, Graph, JumpBits
from ..grid.moves cimport MoveTable
from ..query.job cimport Job
from ..query.options cimport Query
from .workspace cimport Pool


cdef class Terrain:
    cdef Graph grid
    cdef JumpBits jumps
    cdef CheapCells cheap
    cdef readonly object weights
    cdef readonly MoveTable moves
    cdef Pool pool
    cdef int survey(self) except -1
    cdef void drop_jumps(self) noexcept
    cdef int enter(self) except -1
    cdef void leave(self) noexcept
    cdef int collect_waste(self, Job* job) except -1
    cdef int check_start(self, int64_t start, bint closest, str role) except -1
    cdef object read_starts(self, Query* query, int64_t* sole, object cells)
