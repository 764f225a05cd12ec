# Four tiles side by side, each in its own lane of a vector, with a rim as wide as a step is long.
#
# Lanes never depend on each other, so the work on them has no branches. A wall's cost is NaN here:
# `lesser` then neither takes a step from it nor lets one into it. Rows and columns are counted from
# the tile's first cell, so those of the near rim are negative.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from ...base.platform cimport bits_of
from ...base.vectors cimport f64x4, store
from ...grid.graph cimport FIRST_LONG, MOST_COMPASS, MoveSet, Step
from .store cimport SIDE


cdef enum:
    ABREAST = 4
    WIDEST_RIM = 3
    SPAN = SIDE + 2 * WIDEST_RIM
    ACROSS = ABREAST  # doubles from one cell to the next in its row,
    DOWN = SPAN * ABREAST  # and in its column
    ORIGIN = WIDEST_RIM * (DOWN + ACROSS)  # the tile's first cell
    PLANE = SPAN * DOWN + 2 * ACROSS  # an odd number of cache lines, so that planes fall apart
    MOST_LONG = (MOST_COMPASS - FIRST_LONG) >> 1  # from the rows on one side


# A tile in a lane, which may be mirrored so that the search comes from its top left.
cdef struct Placement:
    int64_t top
    int64_t left
    int64_t down  # 1, or -1 if it is mirrored
    int64_t across

# The costs of one move out of each cell or, if `move` is -1, a length times each cell's weight.
cdef struct Plane:
    double* costs
    double length
    int move

# Some cells of the rim: a row or a column beside the tile, or one cell of a corner.
cdef struct RimLine:
    int row
    int col
    int down  # 1 if it runs that way, else 0
    int across

cdef struct LongStep:
    int64_t offset  # of the cell that the search comes from
    const double* costs  # by the cell that it comes to

cdef struct Lanes:
    double costs[PLANE]
    double weights[PLANE]
    double barred[PLANE]  # a mask: no step passes this cell's lower right corner
    double spare[PLANE]
    double margins[ABREAST][SPAN * SPAN]  # copies of the tiles whose rims are off the map
    double unreached[SIDE]
    int64_t factor_cols[SPAN][ABREAST]  # where each column's lie, within a row of the map's
    double quanta[SIDE * ABREAST]  # of the landmarks' estimate, along one side of the rim
    # The cost of the step into each cell from its neighbour at [drow + 1][dcol + 1].
    const double* steps_from[3][3]
    LongStep long_steps[2][MOST_LONG]  # from the rows above, and from those below
    int long_count  # on each side
    const double* costs_out[MOST_COMPASS]  # of each move, as a lane that is not mirrored sees it
    Plane planes[MOST_COMPASS]
    int plane_count
    int plane_room  # their memory follows this struct
    const MoveSet* moves
    int sense  # that the steps are laid out for
    int rim
    int in_use  # a bit for each lane with a tile of its own
    bint diagonals
    bint any_barred
    void* memory


cdef inline int64_t cell_in_lanes(int64_t row, int64_t col) noexcept nogil:
    return ORIGIN + row * DOWN + col * ACROSS


cdef inline int offset_of(const Step* step) noexcept nogil:
    return step.drow * DOWN + step.dcol * ACROSS


cdef inline size_t bytes_for(int planes) noexcept nogil:
    return sizeof(Lanes) + planes * PLANE * sizeof(double) + 128


cdef inline size_t lanes_bytes(const Lanes* lanes) noexcept nogil:
    return 0 if lanes == NULL else bytes_for(lanes.plane_room)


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


cdef inline const double* plane_for(Lanes* lanes, int move, double length) noexcept nogil:
    cdef double* room = <double*>((<size_t>(lanes + 1) + 63) // 64 * 64)
    cdef int index
    if move < 0 and length == 1:
        return lanes.weights
    for index in range(lanes.plane_count):
        if lanes.planes[index].move == move and lanes.planes[index].length == length:
            return lanes.planes[index].costs
    lanes.planes[lanes.plane_count] = Plane(room + lanes.plane_count * PLANE, length, move)
    lanes.plane_count += 1
    return lanes.planes[lanes.plane_count - 1].costs


cdef inline void lay_out_planes(Lanes* lanes, const MoveSet* moves) noexcept nogil:
    """Steps that cost the same share a plane, which keeps a visit within the cache."""
    cdef const Step* step
    cdef int move
    lanes.moves, lanes.sense, lanes.plane_count = moves, 0, 0
    lanes.rim, lanes.diagonals = moves.reach, moves.compass > 4
    lanes.long_count = max(moves.compass - FIRST_LONG, 0) // 2
    for move in range(moves.compass):
        step = &moves.steps[move]
        if moves.is_mirrored and moves.share_entered == 1 and move < FIRST_LONG:
            lanes.costs_out[move] = plane_for(lanes, -1, step.length) + offset_of(step)
        elif moves.is_symmetric and moves.share_entered == 0.5 and offset_of(step) < 0:
            lanes.costs_out[move] = offset_of(step) + plane_for(
                lanes, moves.mirror_images[3][move], step.length
            )
        else:
            lanes.costs_out[move] = plane_for(lanes, move, step.length)


cdef inline Lanes* lanes_for(const MoveSet* moves, Lanes* lanes) noexcept nogil:
    """These, or new ones if they are NULL or too small. NULL if memory has run out."""
    cdef int planes = 4 if moves.is_mirrored and moves.compass <= FIRST_LONG else moves.compass
    cdef void* memory
    cdef int index
    if lanes == NULL or lanes.plane_room < planes:
        free_lanes(lanes)
        memory = calloc(1, bytes_for(planes))
        if memory == NULL:
            return NULL
        lanes = <Lanes*>((<size_t>memory + 63) // 64 * 64)
        lanes.memory, lanes.plane_room = memory, planes
        for index in range(SIDE):
            lanes.unreached[index] = INFINITY
    lay_out_planes(lanes, moves)
    return lanes


cdef inline LongStep arriving_by(const Lanes* lanes, int move, int sense) noexcept nogil:
    """Where the move comes from and what it costs, as seen from the cell that a search reaches."""
    cdef int64_t offset = offset_of(&lanes.moves.steps[move])
    return LongStep(-sense * offset, lanes.costs_out[move] - (offset if sense > 0 else 0))


cdef inline void face_lanes(Lanes* lanes, int sense) noexcept nogil:
    """For a search that follows the moves, or goes against them if `sense` is -1."""
    cdef int[2] counts = [0, 0]
    cdef const Step* step
    cdef LongStep arriving
    cdef int move, below
    for move in range(lanes.moves.compass if sense != lanes.sense else 0):
        step = &lanes.moves.steps[move]
        arriving = arriving_by(lanes, move, sense)
        if move < FIRST_LONG:
            lanes.steps_from[1 - sense * step.drow][1 - sense * step.dcol] = arriving.costs
        else:
            below = sense * step.drow < 0
            lanes.long_steps[below][counts[below]] = arriving
            counts[below] += 1
    lanes.sense = sense
