# The rules of movement: which steps are legal, and what they cost. Every world goes by these.

from libc.stdint cimport int64_t

from ..base.vectors cimport add, f64x4, multiply, splat
from .graph cimport NORTH_EAST, Graph, MoveSet, is_open, wrapped


cdef inline bint has_corners(const MoveSet* moves, int move) noexcept nogil:
    """Whether the step passes between two other cells. A listed step jumps."""
    return moves.compass == 8 and move >= NORTH_EAST


cdef inline bint may_pass(const MoveSet* moves, int walls) noexcept nogil:
    """The corner rule: whether such a step is legal if this many of the two are walls."""
    return walls <= moves.corner_walls


cdef inline int64_t cell_at(const Graph* grid, int64_t row, int64_t col) noexcept nogil:
    """-1 if it is off the map."""
    row = wrapped(row, grid.rows, grid.moves.wrap_rows)
    col = wrapped(col, grid.cols, grid.moves.wrap_cols)
    return row * grid.cols + col if row >= 0 and col >= 0 else -1


cdef inline int64_t landing(
    const Graph* grid, int64_t row, int64_t col, int move, int sense
) noexcept nogil:
    """The open cell that a move leads to, or comes from if `sense` is -1. -1 if there is none."""
    cdef const MoveSet* moves = grid.moves
    cdef int64_t to_row = wrapped(row + sense * moves.steps[move].drow, grid.rows, moves.wrap_rows)
    cdef int64_t to_col = wrapped(col + sense * moves.steps[move].dcol, grid.cols, moves.wrap_cols)
    cdef int walls
    if to_row < 0 or to_col < 0 or not is_open(grid.weights[to_row * grid.cols + to_col]):
        return -1
    if has_corners(moves, move):
        walls = not is_open(grid.weights[row * grid.cols + to_col])
        walls += not is_open(grid.weights[to_row * grid.cols + col])
        if not may_pass(moves, walls):
            return -1
    return to_row * grid.cols + to_col


cdef inline bint has_seams(const MoveSet* moves) noexcept nogil:
    return moves.wrap_rows or moves.wrap_cols


cdef inline bint is_on_seam(const Graph* grid, int64_t row, int64_t col) noexcept nogil:
    """Whether a compass move from the cell can wrap."""
    return grid.moves.wrap_rows and (row == 0 or row == grid.rows - 1) or (
        grid.moves.wrap_cols and (col == 0 or col == grid.cols - 1)
    )


cdef inline bint wraps(
    const Graph* grid, int64_t row, int64_t col, int move, int sense
) noexcept nogil:
    """Whether a move goes over the map's edge."""
    return not (
        0 <= row + sense * grid.moves.steps[move].drow < grid.rows
        and 0 <= col + sense * grid.moves.steps[move].dcol < grid.cols
    )


cdef inline int joining_moves(const MoveSet* moves) noexcept nogil:
    """How many of the moves decide what is connected: a diagonal past an open cell adds nothing."""
    return 4 if moves.compass == 8 and not may_pass(moves, 2) else moves.count


cdef inline double share_entered(const MoveSet* moves, int sense) noexcept nogil:
    """The share of a step that the later cell pays, in the order in which a search meets them."""
    return moves.share_entered if sense > 0 else 1 - moves.share_entered


cdef inline double step_cost(double length, float left, float entered, double share) noexcept nogil:
    if not is_open(left):  # a `closest` path may start on a wall
        return length * entered
    return length * ((1 - share) * left + share * entered)


cdef inline f64x4 step_costs(f64x4 lengths, f64x4 left, f64x4 entered, double share) noexcept nogil:
    """step_cost, to the same bits, for four steps between open cells."""
    if share == 1:
        return multiply(lengths, entered)
    return multiply(
        lengths, add(multiply(splat(1 - share), left), multiply(splat(share), entered))
    )
