# The graph that is searched: weights, moves, and what is known about them. Searches only read them.

from libc.float cimport FLT_MAX
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t


cdef enum:
    CELL_LIMIT = 0x7FFFFFFF
    MAX_FACETS = 12
    MAX_LANES = 16  # of the landmarks' table; twice as many would save a tenth of the nodes
    MOST_SHORTCUTS = 128  # every query looks at each, and at each pair
    MOST_LISTED = 1024  # of a map's cheap cells

# The order of the compass moves.
cdef enum:
    NORTH
    EAST
    SOUTH
    WEST
    NORTH_EAST
    SOUTH_EAST
    SOUTH_WEST
    NORTH_WEST
    FIRST_LONG  # the steps of 16 and 32 moves that cross other cells
    MOST_COMPASS = 32

cdef enum Heuristic:
    TIGHTEST
    MANHATTAN
    EUCLIDEAN
    CHEBYSHEV
    OCTILE


cdef struct Step:
    int64_t drow
    int64_t dcol
    double length
    double least  # its length times the factor that nearly every cell has, or else its least

# The cells that a long step crosses. They come in pairs, mirrored about its middle.
cdef struct Crossing:
    int pairs
    int rows[2]  # of the first of each, from the step's start
    int cols[2]
    double shares[2]  # of the step's length, in each of the two,
    double ends  # and in its first and last cells together
    bint meets_corner  # between the two of its last pair

# The factor of each step out of each cell; infinite where it is barred. One cell's are together.
cdef struct Factors:
    const float* values  # NULL if there are none
    int64_t rows  # 1 on an axis that is broadcast,
    int64_t cols
    int64_t per_move  # whose stride is 0
    int64_t per_row
    int64_t per_col
    const uint64_t* odd_cells  # a bit for each of those whose factors are not the common; or NULL

# A lower bound on the length of any route across (|drow|, |dcol|): the greatest of some linear
# functions or, with none, the Euclidean length under the first pair of factors.
cdef struct Metric:
    int facets
    double per_row[MAX_FACETS]
    double per_col[MAX_FACETS]

# Where some cheap cells are. They may be listed twice, or be cheap no longer.
cdef struct CheapCells:
    int count  # more than MOST_LISTED if some are missing
    int cells[MOST_LISTED]

cdef struct MoveSet:
    const Step* steps  # `count` of them, and then one that stays put
    int count
    int compass  # 4, 8, 16 or 32, or 0 for listed steps
    int corner_walls  # how many walls a compass step may pass at a corner
    Crossing crossings[MOST_COMPASS]
    uint8_t mirror_images[4][MOST_COMPASS]  # of each move: in no axis, across, down, and in both
    Factors factors
    # A few cells' factors may undercut the common ones, and so the steps' `least` and the metrics.
    # Estimates may allow for those cells as they do for cheap weights.
    double discount  # the least share of a common factor that any has
    double savings  # the sum of the greatest share that each saves,
    CheapCells discounted  # and where they are, among the factors
    bint has_bars  # some factor bars a step
    bint is_intricate  # it has factors or long steps
    uint8_t lane_moves[8]  # up to 8 compass moves, four at a time, by the cells they lead to
    uint8_t legal_lanes[256]  # from a bit for each of those that is open, one for each legal one
    double share_entered  # of a step's weight; the rest is that of the cell that it leaves
    bint wrap_rows
    bint wrap_cols
    double row_height
    double col_width
    double shortest  # of the steps' `least`
    double longest
    double usual  # a short step's length times a common factor
    double dearest  # no length times a factor is more, unless it is barred
    int64_t reach  # the most rows or columns that a step crosses
    bint whole_lengths
    bint is_even  # a step has one factor nearly everywhere that it is not barred
    bint two_way  # every legal step can be taken back,
    bint is_symmetric  # with the same length and factor
    bint is_mirrored  # compass moves with no factors, whose lengths no flip of the map would change
    bint suits_jumps  # 4 or 8, with common lengths by which no detour pays
    Metric metrics[5]  # by Heuristic

# What the survey learns. Edits may loosen these, but never make a bound false.
cdef struct Summary:
    float lowest  # no open cell is cheaper
    float least_positive  # no open cell lies between 0 and this
    float floor  # a higher bound, which a few cells undercut by `shortfall` in all
    double shortfall
    int64_t cheap_cells  # how many
    float highest  # no open cell is dearer
    float small  # a small but common positive weight
    float large  # a large but common one
    bint has_walls
    bint ties_likely  # many cells cost exactly `floor`
    bint mostly_floor  # so many do, and so few are walls, that a route seldom has to turn aside

# The rows of a map, or its columns, as bits, with a margin of walls all round.
cdef struct Lines:
    uint64_t* open
    uint64_t* border  # see borders.pxd; NULL if there can be none
    uint64_t* stop_ahead  # where a run towards higher positions must stop
    uint64_t* stop_behind
    uint64_t* dead_ahead  # see dead_ends.pxd; NULL unless the map is prepared
    uint64_t* dead_behind
    int64_t stride  # bits from one line to the next, a multiple of 64
    int64_t words
    bint cuts_corners

cdef struct JumpBits:
    uint64_t* packed  # the survey's bit for each cell; NULL unless jumping pays on this map
    uint64_t* storage  # of the lines; NULL until they are built
    uint64_t* dead_ends  # of those planes, or NULL
    bint has_borders  # or has had
    Lines rows
    Lines cols

cdef struct Box:
    int64_t top
    int64_t bottom
    int64_t left
    int64_t right

# For each landmark, the range of some cells' potentials, in quanta.
cdef struct Span:
    uint16_t low[MAX_LANES]
    uint16_t high[MAX_LANES]

# A shortcut, or one end of a query.
cdef struct Place:
    Span span  # for a shortcut, with the cells a step away
    Box box
    bint by_pocket  # see take_in_cell
    # Of a shortcut.
    bint was_wall  # some of it
    bint resisted  # mending it took too long
    int64_t cells  # that have been made cheaper

cdef struct Shortcuts:  # see shortcuts.pxd
    int count
    int old_count  # the first so many are known to the landmarks that are being measured again
    Place places[MOST_SHORTCUTS]
    uint16_t apart[MOST_SHORTCUTS][MOST_SHORTCUTS]  # a bound from each to each, in quanta

cdef struct Landmarks:  # see landmark_table.pxd
    uint16_t* table  # `lanes` entries for each cell; MAX_LANES can be read at any
    int lanes
    bint is_ready  # enough of them have been measured
    uint16_t rounding[MAX_LANES]  # 1 where entries were rounded down
    uint16_t rises[MAX_LANES]  # masks: whether a rise in each lane is a bound,
    uint16_t falls[MAX_LANES]  # and a fall
    double per_quantum  # a power of two, by which entries are measured
    double quantum  # what one counts for: a little less once the table has been mended
    double end_share  # of the end cells' weights, when the potentials are of mean costs
    float lowest  # no cell has been cheaper
    Shortcuts* shortcuts

cdef struct Graph:
    const float* weights
    int64_t rows
    int64_t cols
    uint64_t reciprocal  # with `shift`, divides a cell by `cols`
    int shift
    const MoveSet* moves
    bint is_private  # nobody else can write to the weights
    Summary summary
    JumpBits* jumps
    CheapCells* cheap  # the summary's
    const Landmarks* landmarks  # NULL unless it is prepared
    const int* regions  # see regions.pxd; may be NULL

# One cell's change, already made. Whatever hangs on a graph follows it in an on_edit function.
cdef struct Edit:
    int64_t cell
    float old
    float new


cdef inline bint is_open(float weight) noexcept nogil:
    return weight < FLT_MAX  # False for NaN


cdef inline void set_shape(Graph* grid, int64_t rows, int64_t cols) noexcept nogil:
    # Granlund and Montgomery, "Division by Invariant Integers using Multiplication", PLDI 1994.
    # Exact for 31-bit cells, and the product fits 64 bits.
    grid.rows = rows
    grid.cols = cols
    grid.shift = 31
    while (<int64_t>1 << (grid.shift - 31)) < cols:
        grid.shift += 1
    grid.reciprocal = (<uint64_t>1 << grid.shift) // <uint64_t>cols + 1


cdef inline int64_t row_of(const Graph* grid, uint32_t cell) noexcept nogil:
    return (cell * grid.reciprocal) >> grid.shift


cdef inline int64_t wrapped(int64_t position, int64_t size, bint wraps) noexcept nogil:
    """The position on an axis of this size, or -1 if it falls off."""
    if <uint64_t>position < <uint64_t>size:
        return position
    if not wraps:
        return -1
    position %= size
    return position + size if position < 0 else position


cdef inline int64_t gap(int64_t a, int64_t b, int64_t size, bint wraps) noexcept nogil:
    """How far apart two positions on an axis are."""
    cdef int64_t apart = a - b if a > b else b - a
    return min(apart, size - apart) if wraps else apart


cdef inline int64_t gap_between(
    int64_t first, int64_t last, int64_t other_first, int64_t other_last, int64_t size, bint wraps
) noexcept nogil:
    """How far apart two spans of an axis are."""
    cdef int64_t apart = max(other_first - last, first - other_last, 0)
    if wraps and apart:
        return min(apart, size - (last - first) - (other_last - other_first) - apart)
    return apart


cdef inline Box box_with(Box box, int64_t row, int64_t col) noexcept nogil:
    return Box(min(box.top, row), max(box.bottom, row), min(box.left, col), max(box.right, col))


cdef inline double measure(const Metric* metric, double rows, double cols) noexcept nogil:
    cdef double most = 0
    cdef int facet
    if metric.facets == 0:
        rows *= metric.per_row[0]
        cols *= metric.per_col[0]
        return sqrt(rows * rows + cols * cols)
    for facet in range(metric.facets):
        most = max(most, metric.per_row[facet] * rows + metric.per_col[facet] * cols)
    return most
