# Straight lines between cell centres, and what they cost.

from libc.math cimport INFINITY, fmod, hypot, sqrt
from libc.stdint cimport int64_t

from .graph cimport Graph, MoveSet, is_open, row_of, wrapped
from .steps cimport factor_of, walls_at_corner, weight_at


# The moves whose factors a line takes: the nearest in angle on each side of it.
cdef struct Heading:
    int moves[2]
    double turns[2]  # to them, as differences of bearings
    int unit_moves[3][3]  # to each neighbour, or -1

cdef struct Segment:
    int64_t row
    int64_t col
    int64_t drow
    int64_t dcol
    double length
    bint ambiguous  # it goes exactly half way round, so either way is as short


cdef inline int64_t shortest_way(int64_t delta, int64_t size, bint wraps) noexcept nogil:
    if wraps and 2 * delta > size:
        return delta - size
    return delta + size if wraps and -2 * delta > size else delta


cdef inline Segment segment_between(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    cdef int64_t row = row_of(grid, a)
    cdef int64_t rows = row_of(grid, b) - row
    cdef int64_t drow = shortest_way(rows, grid.rows, grid.moves.wrap_rows)
    cdef int64_t dcol = shortest_way(b - a - rows * grid.cols, grid.cols, grid.moves.wrap_cols)
    return Segment(
        row, a - row * grid.cols, drow, dcol,
        hypot(drow * grid.moves.row_height, dcol * grid.moves.col_width),
        grid.moves.wrap_rows and 2 * max(drow, -drow) == grid.rows
        or grid.moves.wrap_cols and 2 * max(dcol, -dcol) == grid.cols,
    )


cdef inline double bearing_of(const MoveSet* moves, int64_t drow, int64_t dcol) noexcept nogil:
    """From 0 to 4 all round. In a quadrant it goes as a squared sine, and so do the squared factors
    of cells that are stretched along an axis."""
    cdef double down = (drow * moves.row_height) ** 2
    cdef double share = down / (down + (dcol * moves.col_width) ** 2)
    if drow >= 0:
        return share if dcol > 0 else 2 - share
    return 2 + share if dcol < 0 else 4 - share


cdef inline Heading heading_of(const MoveSet* moves, const Segment* segment) noexcept nogil:
    cdef double bearing = bearing_of(moves, segment.drow, segment.dcol)
    cdef Heading heading
    cdef int64_t drow, dcol
    cdef double turn
    cdef int move, side
    for side in range(9):
        heading.unit_moves[side // 3][side % 3] = -1
    heading.turns = [INFINITY, INFINITY]
    for move in range(moves.count):
        drow, dcol = moves.steps[move].drow, moves.steps[move].dcol
        if -1 <= drow <= 1 and -1 <= dcol <= 1:
            heading.unit_moves[drow + 1][dcol + 1] = move
        for side in range(2):
            turn = fmod(4 + (1 - 2 * side) * (bearing_of(moves, drow, dcol) - bearing), 4)
            if drow * segment.dcol == dcol * segment.drow and not 1 < turn < 3:
                turn = 0  # whatever the rounding
            if turn < heading.turns[side]:
                heading.moves[side], heading.turns[side] = move, turn
    return heading


cdef inline bint is_barred(
    const Graph* grid, const Heading* heading, int64_t row, int64_t col, int drow, int dcol
) noexcept nogil:
    """Whether the move to a neighbour is or, for a diagonal that is no move, either way round."""
    cdef int move = heading.unit_moves[drow + 1][dcol + 1]
    if move >= 0 or not (drow and dcol):
        return move >= 0 and factor_of(grid.moves, move, row, col) == INFINITY
    return (
        is_barred(grid, heading, row, col, drow, 0) or is_barred(grid, heading, row, col, 0, dcol)
        or is_barred(grid, heading, wrapped(row + drow, grid.rows, True), col, 0, dcol)
        or is_barred(grid, heading, row, wrapped(col + dcol, grid.cols, True), drow, 0)
    )


cdef inline double factor_along(
    const Graph* grid, const Heading* heading, int64_t row, int64_t col, int drow, int dcol
) noexcept nogil:
    """Of the part of a line that passes from a cell to this neighbour."""
    cdef double first = factor_of(grid.moves, heading.moves[0], row, col)
    cdef double second = factor_of(grid.moves, heading.moves[1], row, col)
    if is_barred(grid, heading, row, col, drow, dcol):
        return INFINITY
    if first == second or max(first, second) == INFINITY:
        return min(first, second)
    return sqrt(
        (first ** 2 * heading.turns[1] + second ** 2 * heading.turns[0])
        / (heading.turns[0] + heading.turns[1])
    )


cdef inline double segment_cost(
    const Graph* grid, const Segment* segment, int corner_walls
) noexcept nogil:
    """Its length in each cell times the weight and the factor. It is infinite at a wall, at a bar,
    and at a corner between more than so many walls."""
    cdef int64_t rows = max(segment.drow, -segment.drow)
    cdef int64_t cols = max(segment.dcol, -segment.dcol)
    cdef int64_t row = segment.row
    cdef int64_t col = segment.col
    # In whole units of time, so that a pass exactly through a corner is seen as one.
    cdef int64_t end = 2 * max(rows, 1) * max(cols, 1)
    cdef int64_t leaves_row = max(cols, 1) if rows else end
    cdef int64_t leaves_col = max(rows, 1) if cols else end
    cdef int64_t now = 0
    cdef bint has_factors = grid.moves.factors.values != NULL
    cdef Heading heading
    cdef int64_t leaves, next_row, next_col
    cdef int drow, dcol
    cdef double total = 0, factor = 1
    cdef double within, next_factor
    if has_factors and segment.length > 0:
        heading = heading_of(grid.moves, segment)
    while is_open(weight_at(grid, row, col)):
        leaves = min(leaves_row, leaves_col, end)
        within = <double>(leaves - now) * weight_at(grid, row, col)
        if leaves == end:
            return (total + within * factor) / end * segment.length
        drow = (leaves_row == leaves) * (1 if segment.drow > 0 else -1)
        dcol = (leaves_col == leaves) * (1 if segment.dcol > 0 else -1)
        leaves_row += 2 * max(cols, 1) * (drow != 0)
        leaves_col += 2 * max(rows, 1) * (dcol != 0)
        next_row = wrapped(row + drow, grid.rows, True)
        next_col = wrapped(col + dcol, grid.cols, True)
        if drow and dcol and walls_at_corner(grid, row, col, next_row, next_col) > corner_walls:
            break
        if has_factors:  # half of a cell goes with the way in, and half with the way out
            next_factor = factor_along(grid, &heading, row, col, drow, dcol)
            if next_factor == INFINITY:
                break
            within *= 0.5 * (factor + next_factor) if now else next_factor
            factor = next_factor
        total += within
        row, col, now = next_row, next_col, leaves
    return INFINITY
