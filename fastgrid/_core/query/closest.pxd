# Where a `closest` path should end when no goal can be reached.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t

from ..base.buffers cimport Cells, append, sort_cells
from ..base.rounding cimport few_roundings
from ..estimates.distance cimport box_round, gap_to_span
from ..grid.graph cimport Box, Graph, MoveSet, gap, is_open, row_of, wrapped
from ..search.labels cimport CHUNK, EXPANDED, Labels, decoded


cdef enum:
    MOST_CELLS_GUESSED = 1 << 19  # a few milliseconds, which cannot be interrupted


cdef struct Nearest:
    int64_t cell
    double squared_distance
    double cost
    Box round_goals
    int64_t chunks_seen
    int64_t measured


cdef inline double squared_distance(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    cdef int64_t a_row = row_of(grid, a)
    cdef int64_t b_row = row_of(grid, b)
    cdef double rows = grid.moves.row_height * gap(a_row, b_row, grid.rows, grid.moves.wrap_rows)
    cdef double cols = grid.moves.col_width * gap(
        a - a_row * grid.cols, b - b_row * grid.cols, grid.cols, grid.moves.wrap_cols
    )
    return rows * rows + cols * cols


cdef inline bint is_nearer(double squared, double other) noexcept nogil:
    """With cell sizes such as 0.1, equal distances may round differently."""
    return squared < other * (1 - 10 * few_roundings())


cdef inline bint guess_on_ring(
    Cells* guesses, double* least, const Graph* grid, const uint8_t* states, int enclosed,
    int64_t start, int64_t goal, int64_t radius,
) noexcept nogil:
    cdef int64_t goal_row = row_of(grid, goal)
    cdef int64_t goal_col = goal - goal_row * grid.cols
    cdef int64_t drow, dcol, row, col, cell
    cdef double squared
    for drow in range(-radius, radius + 1):
        row = wrapped(goal_row + drow, grid.rows, grid.moves.wrap_rows)
        dcol = -radius
        while row >= 0 and dcol <= radius:
            col = wrapped(goal_col + dcol, grid.cols, grid.moves.wrap_cols)
            dcol += 1 if drow == radius or drow == -radius else 2 * radius
            cell = row * grid.cols + col
            if col < 0 or cell != start and (
                not is_open(grid.weights[cell]) or states != NULL and states[cell] & enclosed
            ):
                continue
            squared = squared_distance(grid, cell, goal)
            if is_nearer(squared, least[0]):
                least[0] = squared
                guesses.size = 0
            if not is_nearer(least[0], squared) and not append(guesses, cell):
                return False
    return True


cdef inline bint guess_nearest(
    Cells* guesses, const Graph* grid, const uint8_t* states, int enclosed,
    int64_t start, const int64_t* goals, int64_t goal_count,
) noexcept nogil:
    """List the cells nearest to any goal that are not known to be out of reach.

    If a search reaches any of them, that settles it without flooding the map. The list stays
    empty if they are too far away to find quickly. False when memory runs out.
    """
    cdef double cell_side = min(grid.moves.row_height, grid.moves.col_width)
    cdef double least = INFINITY
    cdef int64_t radius = 1
    cdef int64_t index
    guesses.size = 0
    while not is_nearer(least, (radius * cell_side) * (radius * cell_side)):
        if 4 * radius * radius * goal_count > MOST_CELLS_GUESSED:
            guesses.size = 0
            break
        for index in range(goal_count):
            if not guess_on_ring(
                guesses, &least, grid, states, enclosed, start, goals[index], radius
            ):
                return False
        radius += 1
    return True


cdef inline bint is_surrounded(
    const Labels* labels, const Graph* grid, int64_t cell
) noexcept nogil:
    cdef int64_t row = row_of(grid, cell)
    return 0 < row < grid.rows - 1 and 0 < cell - row * grid.cols < grid.cols - 1 and (
        labels.state[cell - 1] & labels.state[cell + 1]
        & labels.state[cell - grid.cols] & labels.state[cell + grid.cols] & EXPANDED
    )


cdef inline bint start_picking(
    Nearest* nearest, Cells* sorted_goals, const Graph* grid, const int64_t* goals, int64_t count
) noexcept nogil:
    cdef int64_t index
    sorted_goals.size = 0
    for index in range(count):
        if not append(sorted_goals, goals[index]):
            return False
    sort_cells(sorted_goals)
    nearest[0] = Nearest(-1, INFINITY, INFINITY, box_round(grid, goals, count), 0, 0)
    return True


cdef inline double measure_to_goals(
    Nearest* nearest, const Graph* grid, int64_t cell, const Cells* goals
) noexcept nogil:
    """The squared distance to the nearest goal, or anything larger if that cannot be a record."""
    cdef const MoveSet* moves = grid.moves
    cdef const Box* box = &nearest.round_goals
    cdef int64_t row = row_of(grid, cell)
    cdef double rows = moves.row_height * gap_to_span(
        row, box.top, box.bottom, grid.rows, moves.wrap_rows
    )
    cdef double cols = moves.col_width * gap_to_span(
        cell - row * grid.cols, box.left, box.right, grid.cols, moves.wrap_cols
    )
    cdef double record_rows = sqrt(nearest.squared_distance) / moves.row_height
    cdef int64_t reach = <int64_t>min(record_rows, <double>grid.rows) + 1
    cdef int64_t low = 0
    cdef int64_t high = goals.size
    cdef double least = INFINITY
    if is_nearer(nearest.squared_distance, rows * rows + cols * cols):
        return INFINITY
    if moves.wrap_rows and not reach <= row < grid.rows - reach:
        reach = grid.rows
    while low < high:
        if goals.items[(low + high) // 2] < (row - reach) * grid.cols:
            low = (low + high) // 2 + 1
        else:
            high = (low + high) // 2
    while low < goals.size and goals.items[low] < (row + reach + 1) * grid.cols:
        least = min(least, squared_distance(grid, cell, goals.items[low]))
        nearest.measured += 1
        low += 1
    return least


cdef inline bint pick_nearest(
    Nearest* nearest, const Labels* labels, const Graph* grid, const Cells* goals, int64_t budget
) noexcept nogil:
    """Go through the reached cells for about as long as `budget` expansions. True at the end."""
    cdef int64_t first, cell
    cdef double squared, cost
    nearest.measured = 0
    while nearest.chunks_seen < labels.dirty_count and nearest.measured // 16 < budget:
        first = <int64_t>labels.dirty[nearest.chunks_seen] * CHUNK
        nearest.chunks_seen += 1
        nearest.measured += 16
        for cell in range(first, first + CHUNK):
            # A surrounded cell has a reached neighbour that is nearer to any goal.
            if not labels.state[cell] & EXPANDED or is_surrounded(labels, grid, cell):
                continue
            squared = measure_to_goals(nearest, grid, cell, goals)
            cost = decoded(labels.cost[cell])
            if is_nearer(squared, nearest.squared_distance) or (
                cost < nearest.cost and not is_nearer(nearest.squared_distance, squared)
            ):
                nearest.cell, nearest.squared_distance, nearest.cost = cell, squared, cost
    return nearest.chunks_seen == labels.dirty_count
