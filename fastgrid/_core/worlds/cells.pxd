# The world whose nodes are cells, with dense labels. It is right for any moves.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from ..base.buffers cimport Cells, is_among
from ..base.status cimport FINISHED, NO_MEMORY, WEIGHTS_CHANGED, Status
from ..grid.graph cimport FIRST_LONG, MOST_COMPASS, Factors, Graph, MoveSet, Step, row_of
from ..grid.steps cimport has_corners, share_entered
from ..search.labels cimport Labels, move_to
from ..search.route cimport Route, drop_route, extend_route, reverse_route, set_start, take_step
from ..search.state cimport Meeting


# Four of the compass moves.
cdef struct Quad:
    double lengths[4]
    int64_t factors[4]  # of each, from the first step's factor out of the cell in hand
    # For each set of lanes, their moves and how far these go, packed together.
    uint32_t kept_moves[16][4]
    uint32_t kept_offsets[16][4]

# One move of a cell that is well off the edges: how far from it lies each cell that matters.
cdef struct Stride:
    int64_t to
    int64_t crossed[4]
    int64_t sides[2]  # of the corner that it passes
    bint has_sides
    int64_t factor  # from the first step's, out of the cell in hand

cdef struct Stepping:
    const Graph* grid
    double share_entered  # as the search meets the cells, so mirrored when it runs backwards
    double margin
    int sense  # -1 follows the moves backwards
    uint64_t inner_cells  # in all but the first and last rows
    uint64_t column_angle  # 2**64 / cols, rounded up: times a cell, it wraps to about col times it
    const uint64_t* opposite  # the labels of the search from the other end, or NULL
    Meeting* meeting
    int64_t laid_out_for  # the columns and the kind of moves that the quads' tables were made for
    Quad quads[2]  # one with 4 moves
    Stride strides[MOST_COMPASS]  # of the moves that go one at a time, as far as they fit

# The same data under three types, so that the loop is compiled for each.
cdef struct FourSteps:
    Stepping stepping

cdef struct EightSteps:
    Stepping stepping

cdef struct ListedSteps:
    Stepping stepping


cdef inline int quad_moves(const Stepping* stepping) noexcept nogil:
    return min(stepping.grid.moves.compass, FIRST_LONG)


cdef inline int64_t factor_offset(const MoveSet* moves, int move, bint backwards) noexcept nogil:
    cdef const Factors* factors = &moves.factors
    return move * factors.per_move - backwards * (
        moves.steps[move].drow * factors.per_row + moves.steps[move].dcol * factors.per_col
    )


cdef inline void lay_out_stride(
    Stride* stride, const Graph* grid, int move, bint backwards
) noexcept nogil:
    cdef const MoveSet* moves = grid.moves
    cdef const Step* step = &moves.steps[move]
    cdef int64_t whole = step.drow * grid.cols + step.dcol
    cdef int64_t source = -whole * backwards
    cdef int64_t drow = step.drow, dcol = step.dcol
    cdef int64_t before_corner = source
    cdef int64_t row, col
    cdef int pair
    stride.to = -whole if backwards else whole
    stride.factor = factor_offset(moves, move, backwards)
    stride.has_sides = has_corners(moves, move)
    for pair in range(moves.crossings[move].pairs):
        row, col = moves.crossings[move].rows[pair], moves.crossings[move].cols[pair]
        before_corner = stride.crossed[2 * pair] = source + row * grid.cols + col
        stride.crossed[2 * pair + 1] = source + whole - row * grid.cols - col
        stride.has_sides = moves.crossings[move].meets_corner
        drow, dcol = step.drow - 2 * row, step.dcol - 2 * col
    stride.sides = [before_corner + drow * grid.cols, before_corner + dcol]


cdef inline void init_stepping(
    Stepping* stepping, const Graph* grid, bint backwards, double margin, bint in_quads
) noexcept nogil:
    """If not `in_quads`, all the moves go one at a time, in their order."""
    cdef int64_t layout = 128 * grid.cols + 2 * grid.moves.compass + backwards
    cdef int reverse = 2 * backwards  # turns a move into its opposite
    cdef Quad* quad
    cdef int lane, move
    stepping.grid = grid
    stepping.margin = margin
    stepping.opposite = NULL
    stepping.sense = -1 if backwards else 1
    stepping.share_entered = share_entered(grid.moves, stepping.sense)
    stepping.inner_cells = (grid.rows - 2) * grid.cols if min(grid.rows, grid.cols) > 2 else 0
    stepping.column_angle = ~<uint64_t>0 // <uint64_t>grid.cols + 1
    for lane in range(quad_moves(stepping)):
        move, quad = grid.moves.lane_moves[lane] ^ reverse, &stepping.quads[lane >> 2]
        quad.lengths[lane & 3] = grid.moves.steps[move].length
        quad.factors[lane & 3] = factor_offset(grid.moves, move, backwards)
    for move in range(quad_moves(stepping) * in_quads, min(grid.moves.count, MOST_COMPASS)):
        lay_out_stride(&stepping.strides[move], grid, move, backwards)
    if layout != stepping.laid_out_for:
        stepping.laid_out_for = layout
        for lane in range(quad_moves(stepping) // 4):
            pack_lanes(&stepping.quads[lane], grid, &grid.moves.lane_moves[4 * lane], reverse)


cdef inline void pack_lanes(
    Quad* quad, const Graph* grid, const uint8_t* moves, int reverse
) noexcept nogil:
    cdef const Step* step
    cdef int lanes, lane, kept
    for lanes in range(16):
        kept = 0
        for lane in range(4):
            step = &grid.moves.steps[moves[lane]]
            quad.kept_moves[lanes][kept] = moves[lane] ^ reverse
            quad.kept_offsets[lanes][kept] = step.drow * grid.cols + step.dcol
            kept += lanes >> lane & 1


cdef inline Status trace_steps(
    Route* route, const Labels* labels, const Graph* grid, const Cells* starts, int64_t end
) noexcept nogil:
    cdef int64_t[2] cell = [row_of(grid, end), end - row_of(grid, end) * grid.cols]
    cdef int move
    while not is_among(starts, end):
        if route.steps > grid.rows * grid.cols:
            drop_route(route)
            return WEIGHTS_CHANGED
        move = move_to(labels, end)
        if not extend_route(route, move, 1):
            return NO_MEMORY
        take_step(grid.moves, move, -1, grid.rows, grid.cols, cell)
        end = cell[0] * grid.cols + cell[1]
    set_start(route, grid, end)
    reverse_route(route)
    return FINISHED
