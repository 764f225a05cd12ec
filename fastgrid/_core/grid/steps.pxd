# The rules of movement: which steps are legal, and what they cost. Every world goes by these.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.platform cimport rarely
from ..base.vectors cimport add, f64x4, multiply, splat
from .graph cimport (
    FIRST_LONG, NORTH_EAST, Crossing, Factors, Graph, MoveSet, is_open, row_of, wrapped,
)


cdef inline bint has_corners(const MoveSet* moves, int move) noexcept nogil:
    """Whether it is a diagonal, which passes between two other cells. A listed step jumps."""
    return moves.compass != 0 and NORTH_EAST <= move < FIRST_LONG


cdef inline bint is_long(const MoveSet* moves, int move) noexcept nogil:
    return moves.compass != 0 and move >= FIRST_LONG


cdef inline bint has_long_steps(const MoveSet* moves) noexcept nogil:
    return moves.compass > FIRST_LONG


cdef inline const float* factor_at(
    const Factors* factors, int move, int64_t row, int64_t col
) noexcept nogil:
    return factors.values + move * factors.per_move + row * factors.per_row + col * factors.per_col


cdef inline double factor_of(
    const MoveSet* moves, int move, int64_t row, int64_t col
) noexcept nogil:
    return 1 if moves.factors.values == NULL else factor_at(&moves.factors, move, row, col)[0]


cdef inline bint has_odd_factors(const MoveSet* moves, int64_t row, int64_t col) noexcept nogil:
    cdef const Factors* factors = &moves.factors
    cdef int64_t bit = row * (factors.rows > 1) * factors.cols + col * (factors.cols > 1)
    return factors.odd_cells != NULL and factors.odd_cells[bit >> 6] >> (bit & 63) & 1


cdef inline void crossed_cells(
    int64_t* out, const MoveSet* moves, int64_t row, int64_t col, int move, int pair, int64_t rows,
    int64_t cols,
) noexcept nogil:
    """The rows and columns of a pair that a long step out of this cell crosses."""
    cdef const Crossing* crossing = &moves.crossings[move]
    out[0] = wrapped(row + crossing.rows[pair], rows, True)
    out[1] = wrapped(col + crossing.cols[pair], cols, True)
    out[2] = wrapped(row + moves.steps[move].drow - crossing.rows[pair], rows, True)
    out[3] = wrapped(col + moves.steps[move].dcol - crossing.cols[pair], cols, True)


cdef inline bint may_pass(const MoveSet* moves, int walls) noexcept nogil:
    """The corner rule: whether such a step is legal if this many of the two are walls."""
    return walls <= moves.corner_walls


cdef inline int64_t cell_at(const Graph* grid, int64_t row, int64_t col) noexcept nogil:
    """-1 if it is off the map."""
    row = wrapped(row, grid.rows, grid.moves.wrap_rows)
    col = wrapped(col, grid.cols, grid.moves.wrap_cols)
    return row * grid.cols + col if row >= 0 and col >= 0 else -1


cdef inline float weight_at(const Graph* grid, int64_t row, int64_t col) noexcept nogil:
    return grid.weights[row * grid.cols + col]


cdef inline int walls_at_corner(
    const Graph* grid, int64_t row, int64_t col, int64_t to_row, int64_t to_col
) noexcept nogil:
    """Of the two cells that a diagonal passes between."""
    cdef int walls = not is_open(weight_at(grid, row, to_col))
    return walls + (not is_open(weight_at(grid, to_row, col)))


cdef inline bint passes_corner(
    const Graph* grid, int64_t row, int64_t col, int64_t to_row, int64_t to_col
) noexcept nogil:
    return may_pass(grid.moves, walls_at_corner(grid, row, col, to_row, to_col))


cdef inline bint is_clear(const Graph* grid, int64_t row, int64_t col, int move) noexcept nogil:
    """Whether neither a factor nor a wall between its ends bars a step out of this cell."""
    cdef const MoveSet* moves = grid.moves
    cdef int64_t[4] at = [0, 0, 0, 0]
    cdef int pair
    if moves.has_bars and factor_of(moves, move, row, col) == INFINITY:
        return False
    if not (is_long(moves, move) and grid.summary.has_walls):
        return True
    for pair in range(moves.crossings[move].pairs):
        crossed_cells(at, moves, row, col, move, pair, grid.rows, grid.cols)
        if not (is_open(weight_at(grid, at[0], at[1])) and is_open(weight_at(grid, at[2], at[3]))):
            return False
    return not moves.crossings[move].meets_corner or passes_corner(grid, at[0], at[1], at[2], at[3])


cdef inline int64_t landing(
    const Graph* grid, int64_t row, int64_t col, int move, int sense
) noexcept nogil:
    """The open cell that a move leads to, or comes from if `sense` is -1. -1 if there is none."""
    cdef const MoveSet* moves = grid.moves
    cdef int64_t to_row = wrapped(row + sense * moves.steps[move].drow, grid.rows, moves.wrap_rows)
    cdef int64_t to_col = wrapped(col + sense * moves.steps[move].dcol, grid.cols, moves.wrap_cols)
    if to_row < 0 or to_col < 0 or not is_open(weight_at(grid, to_row, to_col)):
        return -1
    if has_corners(moves, move) and not passes_corner(grid, row, col, to_row, to_col):
        return -1
    if rarely(moves.is_intricate) and not is_clear(
        grid, row if sense > 0 else to_row, col if sense > 0 else to_col, move
    ):
        return -1
    return to_row * grid.cols + to_col


cdef inline bint has_seams(const MoveSet* moves) noexcept nogil:
    return moves.wrap_rows or moves.wrap_cols


cdef inline bint is_on_seam(const Graph* grid, int64_t row, int64_t col) noexcept nogil:
    """Whether a compass move from the cell can wrap."""
    cdef int64_t reach = grid.moves.reach
    return grid.moves.wrap_rows and not reach <= row < grid.rows - reach or (
        grid.moves.wrap_cols and not reach <= col < grid.cols - reach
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
    """How many of the moves decide what is connected: one past open cells adds nothing."""
    if moves.compass == 0 or moves.has_bars:
        return moves.count
    return min(moves.count, FIRST_LONG) if may_pass(moves, 2) else 4


cdef inline double share_entered(const MoveSet* moves, int sense) noexcept nogil:
    """The share of a step that the later cell pays, in the order in which a search meets them."""
    return moves.share_entered if sense > 0 else 1 - moves.share_entered


cdef inline double step_cost(double length, float left, float entered, double share) noexcept nogil:
    if not is_open(left):  # a `closest` path may start on a wall
        return length * entered
    return length * ((1 - share) * left + share * entered)


cdef inline double long_step_weight(
    const Crossing* crossing, double of_ends, const float* crossed
) noexcept nogil:
    """From that of its ends, and those of its pairs. The sums are the same either way round."""
    cdef double weight = of_ends * crossing.ends
    cdef int pair
    for pair in range(crossing.pairs):
        weight += crossing.shares[pair] * (<double>crossed[2 * pair] + crossed[2 * pair + 1])
    return weight


cdef inline double intricate_cost(
    const Graph* grid, int64_t source, int move, int64_t target
) noexcept nogil:
    cdef const MoveSet* moves = grid.moves
    cdef int64_t row = row_of(grid, source)
    cdef int64_t col = source - row * grid.cols
    cdef double weight = step_cost(
        1, grid.weights[source], grid.weights[target], moves.share_entered
    )
    cdef int64_t[4] at
    cdef float[4] crossed
    cdef int pair
    if is_long(moves, move):
        for pair in range(moves.crossings[move].pairs):
            crossed_cells(at, moves, row, col, move, pair, grid.rows, grid.cols)
            crossed[2 * pair] = weight_at(grid, at[0], at[1])
            crossed[2 * pair + 1] = weight_at(grid, at[2], at[3])
        weight = long_step_weight(&moves.crossings[move], weight, crossed)
    return moves.steps[move].length * factor_of(moves, move, row, col) * weight


cdef inline double move_cost(
    const Graph* grid, int64_t cell, int move, int sense, int64_t other
) noexcept nogil:
    """Of a legal move from the cell to the other or, if `sense` is -1, from the other to it."""
    cdef int64_t source = cell if sense > 0 else other
    cdef int64_t target = other if sense > 0 else cell
    if rarely(grid.moves.is_intricate):
        return intricate_cost(grid, source, move, target)
    return step_cost(
        grid.moves.steps[move].length, grid.weights[source], grid.weights[target],
        grid.moves.share_entered,
    )


cdef inline f64x4 step_costs(f64x4 lengths, f64x4 left, f64x4 entered, double share) noexcept nogil:
    """step_cost, to the same bits, for four steps between open cells."""
    if share == 1:
        return multiply(lengths, entered)
    return multiply(
        lengths, add(multiply(splat(1 - share), left), multiply(splat(share), entered))
    )
