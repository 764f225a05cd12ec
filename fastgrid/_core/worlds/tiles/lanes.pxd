# Four tiles side by side, each in its own lane of a vector, with a rim of one cell all round.
#
# Lanes never depend on each other, so the work on them has no branches. A wall's cost is NaN here:
# `lesser` then neither takes a step from it nor lets one into it.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from ...base.platform cimport bits_of
from ...base.vectors cimport f64x4, store
from ...grid.graph cimport MoveSet, Step
from ...grid.steps cimport share_entered
from .store cimport SIDE


cdef enum:
    ABREAST = 4
    SPAN = SIDE + 2
    ACROSS = ABREAST  # doubles from one cell to the next in its row,
    DOWN = SPAN * ABREAST  # and in its column
    PLANE = SPAN * DOWN
    PADDED_PLANE = PLANE + 2 * DOWN  # a step's cost may be worked out from beyond the rim
    MOST_PLANES = 4


# A tile in a lane, which may be mirrored so that the search comes from its top left.
cdef struct Placement:
    int64_t top
    int64_t left
    int64_t down  # 1, or -1 if it is mirrored
    int64_t across

cdef struct Lanes:
    double costs[PADDED_PLANE]
    double weights[PADDED_PLANE]
    double barred[PADDED_PLANE]  # a mask: no diagonal crosses this cell's lower right corner
    double planes[MOST_PLANES][PADDED_PLANE]  # of steps' costs
    double spare[PADDED_PLANE]
    double margins[ABREAST][SPAN * SPAN]  # copies of the tiles whose rims are off the map
    double unreached[SIDE]
    double quanta[SIDE * ABREAST]  # of the landmarks' estimate, along one side of the rim
    # The cost of the step into each cell from its neighbour at [drow + 1][dcol + 1].
    const double* steps_from[3][3]
    int plane_count
    double plane_lengths[MOST_PLANES]
    int plane_offsets[MOST_PLANES]  # from one of a step's cells to the other; 0 if only one pays
    const MoveSet* moves
    int in_use  # a bit for each lane with a tile of its own
    bint diagonals
    bint any_barred
    void* memory


cdef inline Lanes* new_lanes() noexcept nogil:
    cdef void* memory = calloc(1, sizeof(Lanes) + 64)
    cdef Lanes* lanes = <Lanes*>((<size_t>memory + 63) // 64 * 64)
    cdef int index
    if memory == NULL:
        return NULL
    lanes.memory = memory
    for index in range(SIDE):
        lanes.unreached[index] = INFINITY
    return lanes


cdef inline void free_lanes(Lanes* lanes) noexcept nogil:
    if lanes != NULL:
        free(lanes.memory)


cdef inline int64_t total_of(f64x4 counts, int lanes_used) noexcept nogil:
    """The sum of counts that are kept in the lanes' bits."""
    cdef double[ABREAST] each
    cdef int64_t total = 0
    cdef int lane
    store(each, counts)
    for lane in range(lanes_used):
        total += bits_of(each[lane])
    return total


cdef inline const double* plane_for(Lanes* lanes, double length, int offset) noexcept nogil:
    cdef int plane
    if length == 1 and offset == 0:
        return lanes.weights
    for plane in range(lanes.plane_count):
        if lanes.plane_lengths[plane] == length and lanes.plane_offsets[plane] == offset:
            return lanes.planes[plane]
    lanes.plane_lengths[lanes.plane_count] = length
    lanes.plane_offsets[lanes.plane_count] = offset
    lanes.plane_count += 1
    return lanes.planes[lanes.plane_count - 1]


cdef inline void init_lanes(Lanes* lanes, const MoveSet* moves, int sense) noexcept nogil:
    """Steps that cost the same share a plane, which keeps a visit within the cache."""
    cdef double share = share_entered(moves, sense)
    cdef const Step* step
    cdef const double* plane
    cdef int move, offset
    lanes.moves = moves
    lanes.diagonals = moves.compass == 8
    lanes.plane_count = 0
    for move in range(moves.compass):
        step = &moves.steps[move]
        offset = step.drow * DOWN + step.dcol * ACROSS
        if share == 0.5:
            plane = plane_for(lanes, step.length, max(offset, -offset)) + min(offset, 0)
        else:
            plane = plane_for(lanes, step.length, 0) + (offset if share == 0 else 0)
        lanes.steps_from[step.drow + 1][step.dcol + 1] = plane
