from libc.stdint cimport int64_t

from ..base.buffers cimport Cells
from ..base.status cimport Status
from ..grid.graph cimport Graph
from ..search.route cimport Route
from ..search.state cimport Meeting
from .closest cimport Nearest
from .launch cimport Leg, Side
from .options cimport Query
from .strategy cimport Method


cdef enum Stage:
    SEEKING_GOALS
    # If they are out of reach, a `closest` query goes through these, until one has the answer.
    SEEKING_NEAREST  # the cells nearest to them that might be reached
    FLOODING  # all that can be reached
    PICKING_NEAREST  # among the cells reached
    DONE

# One query from start to end, which may take several searches.
cdef struct Job:
    Graph grid
    Query query
    Stage stage
    Leg leg
    const Method* method  # in the leg's strategy
    Route route  # the answer, until a caller takes it
    int guesses  # at the nearest cells
    int64_t earlier_expanded  # by the searches before the current one
    int64_t checkpoint  # at this many expansions, look at how it is going
    int64_t wasted  # effort spent on goals out of reach, until a caller collects it
    Cells explored  # if sliced, by the methods before the current one; see explored.pxd
    int turn  # the side that is taking one,
    int64_t turn_end  # and at how many expansions it ends, or NEVER between turns
    Cells enclosure
    int64_t flooded  # the effort that the flood from the goals has kept up with, or NEVER
    Nearest nearest
    Meeting meeting
    Side sides[2]  # the second searches back from the goals


cdef Status begin(Job* job, const Graph* grid, const Query* query) noexcept nogil
cdef Status resume(Job* job, int64_t budget) noexcept nogil
cdef int64_t slice_for(const Job* job) noexcept nogil
cdef int64_t expanded_by(const Job* job) noexcept nogil
cdef void write_field(const Job* job, int64_t top, int64_t end) noexcept nogil
cdef size_t job_bytes(const Job* job) noexcept nogil
cdef void free_job(Job* job) noexcept nogil
