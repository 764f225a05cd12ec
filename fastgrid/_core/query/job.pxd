# One query from start to end, which may take several searches: its state, its work and its memory.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from ..base.buffers cimport Cells
from ..base.rounding cimport Limit, within
from ..grid.graph cimport Graph
from ..search.labels cimport CHUNK, decoded
from ..search.route cimport Route, drop_route
from ..search.state cimport Meeting
from ..worlds.tiles.lanes cimport free_lanes, lanes_bytes
from ..worlds.tiles.world cimport finish_rows
from .closest cimport Nearest, free_nearest
from .launch cimport TILE_WORLD, Leg, Side, free_side, side_bytes
from .options cimport Query, is_field
from .strategy cimport HANDBACK, JUMPS, TILES, Method


cdef enum:
    NEVER = -1
    TILE_EFFORT = 64  # a visit, in cells' expansions

cdef enum Stage:
    SEEKING_GOALS
    # If they are out of reach, a `closest` query goes through these, until one has the answer.
    SEEKING_NEAREST  # the cells nearest to them that might be reached
    FLOODING  # all that can be reached
    PICKING_NEAREST  # among the cells reached
    DONE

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


cdef inline bint has_both_ends(const Job* job) noexcept nogil:
    return not is_field(&job.query) and TILES <= job.method[0] <= HANDBACK


cdef inline int64_t expanded_by(const Job* job) noexcept nogil:
    """A tile counts as the cells that could be expanded in the time of its visit."""
    cdef int64_t nodes = job.sides[0].search.expanded + job.sides[1].search.expanded
    if job.sides[0].world == TILE_WORLD:
        nodes *= TILE_EFFORT
    return job.earlier_expanded + nodes


cdef inline int64_t effort(const Job* job) noexcept nogil:
    """The work of the current search, in cells' expansions."""
    cdef const Side* side = &job.sides[0]
    if job.method[0] == JUMPS:
        return 2 * side.search.expanded + side.jumping.landings + side.jumping.work // 2
    return expanded_by(job) - job.earlier_expanded


cdef inline int64_t cells_covered(const Job* job) noexcept nogil:
    return CHUNK * (
        job.sides[0].search.dense.dirty_count
        + job.sides[1].search.dense.dirty_count * has_both_ends(job)
    )


cdef inline const Method* method_named(const Job* job, Method name) noexcept nogil:
    cdef const Method* method = &job.leg.strategy.methods[0]
    while method[0] != name:
        method += 1
    return method


cdef inline void write_field(const Job* job, int64_t top, int64_t end) noexcept nogil:
    """Complete these rows of a finished job's field."""
    cdef const uint64_t* labels = job.sides[0].search.dense.cost
    cdef double* costs = job.query.field
    cdef Limit limit = job.leg.limit
    cdef int64_t cell
    if job.method[0] == TILES:
        finish_rows(&job.sides[0].tiling.tiles, top, end, &limit)
        return
    for cell in range(top * job.grid.cols, end * job.grid.cols):
        costs[cell] = within(&limit, decoded(labels[cell]))


cdef inline size_t job_bytes(const Job* job) noexcept nogil:
    return sizeof(Job) + side_bytes(&job.sides[0]) + side_bytes(&job.sides[1]) + sizeof(int64_t) * (
        job.leg.targets.capacity + job.enclosure.capacity + job.explored.capacity
    ) + lanes_bytes(job.leg.lanes)


cdef inline void free_job(Job* job) noexcept nogil:
    free_side(&job.sides[0])
    free_side(&job.sides[1])
    free_lanes(job.leg.lanes)
    drop_route(&job.route)
    free(job.leg.targets.items)
    free(job.enclosure.items)
    free(job.explored.items)
    free_nearest(&job.nearest)
    free(job)
