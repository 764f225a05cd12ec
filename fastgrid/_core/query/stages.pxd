from libc.stdint cimport int64_t

from ..base.buffers cimport Cells
from ..base.status cimport Status
from ..estimates.lattice cimport Lattice
from ..grid.graph cimport Graph
from ..search.route cimport Route
from ..search.state cimport SearchState
from .closest cimport Nearest
from .plan cimport Plan, Query


cdef enum Phase:
    SEARCHING
    PICKING_NEAREST
    DONE

# One query from start to end, which may take several searches.
cdef struct Job:
    Graph grid
    Query query
    Phase phase
    Cells targets  # what the current search is after
    int guesses  # how many times a `closest` query has changed its targets
    int64_t earlier_expanded  # by the searches before the current one
    int64_t checkpoint  # at this many expansions, look at how it is going
    bint trying_steps  # before resorting to jumps
    int64_t wasted  # effort spent on goals out of reach, until a caller collects it
    Cells explored  # with single steps, by the searches before the current one; see list_expanded
    Cells pocket
    Nearest nearest
    Lattice lattice
    Plan plan
    SearchState search


cdef Status begin(Job* job, const Graph* grid, const Query* query) noexcept nogil
cdef Status resume(Job* job, int64_t budget) noexcept nogil
cdef int64_t slice_for(const Job* job) noexcept nogil
cdef Status trace(Job* job, Route* route) noexcept nogil
