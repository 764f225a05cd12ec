# Where a `closest` path should end when no goal can be reached.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from .cells cimport Cells, append
from .labels cimport CHUNK, EXPANDED, FLOODED, Labels, decoded
from .model cimport Map, gap, is_open, row_of, wrapped


cdef enum:
    WIDEST_GUESS = 256


cdef struct Nearest:
    int64_t cell
    double squared_distance
    double cost


cdef inline double squared_distance(const Map* grid, int64_t a, int64_t b) noexcept nogil:
    cdef int64_t a_row = row_of(grid, a)
    cdef int64_t b_row = row_of(grid, b)
    cdef double rows = grid.moves.row_height * gap(a_row, b_row, grid.rows, grid.moves.wrap_rows)
    cdef double cols = grid.moves.col_width * gap(
        a - a_row * grid.cols, b - b_row * grid.cols, grid.cols, grid.moves.wrap_cols
    )
    return rows * rows + cols * cols


cdef inline bint is_nearer(double squared, double other) noexcept nogil:
    """With cell sizes such as 0.1, equal distances may round differently."""
    return squared < other * (1 - 1e-14)


cdef inline bint guess_nearest(
    Cells* guesses, const Map* grid, const uint8_t* states, int64_t start, int64_t goal
) noexcept nogil:
    """List the cells nearest to the goal that are not known to be out of reach.

    If a search reaches any of them, that settles it without flooding the map. The list stays
    empty if they are too far away to find quickly. False when memory runs out.
    """
    cdef int64_t goal_row = row_of(grid, goal)
    cdef int64_t goal_col = goal - goal_row * grid.cols
    cdef double cell_side = min(grid.moves.row_height, grid.moves.col_width)
    cdef double least = INFINITY
    cdef double squared
    cdef int64_t radius, drow, dcol, row, col, cell
    guesses.size = 0
    for radius in range(1, WIDEST_GUESS):
        if is_nearer(least, (radius * cell_side) * (radius * cell_side)):
            return True
        for drow in range(-radius, radius + 1):
            row = wrapped(goal_row + drow, grid.rows, grid.moves.wrap_rows)
            dcol = -radius
            while row >= 0 and dcol <= radius:
                col = wrapped(goal_col + dcol, grid.cols, grid.moves.wrap_cols)
                dcol += 1 if drow == radius or drow == -radius else 2 * radius
                cell = row * grid.cols + col
                if col < 0 or cell != start and (
                    not is_open(grid.weights[cell]) or states != NULL and states[cell] & FLOODED
                ):
                    continue
                squared = squared_distance(grid, cell, goal)
                if is_nearer(squared, least):
                    least = squared
                    guesses.size = 0
                if not is_nearer(least, squared) and not append(guesses, cell):
                    return False
    guesses.size = 0
    return True


cdef inline bint is_surrounded(const Labels* labels, const Map* grid, int64_t cell) noexcept nogil:
    cdef int64_t row = row_of(grid, cell)
    return 0 < row < grid.rows - 1 and 0 < cell - row * grid.cols < grid.cols - 1 and (
        labels.state[cell - 1] & labels.state[cell + 1]
        & labels.state[cell - grid.cols] & labels.state[cell + grid.cols] & EXPANDED
    )


cdef inline int64_t compare_chunk(
    Nearest* nearest, const Labels* labels, const Map* grid, int64_t chunk,
    const int64_t* goals, int64_t goal_count,
) noexcept nogil:
    """Consider the reached cells of one chunk, and return how many distances that took."""
    cdef int64_t measured = 0
    cdef int64_t cell, index
    cdef double squared, cost
    for cell in range(chunk * CHUNK, (chunk + 1) * CHUNK):
        # A surrounded cell has a reached neighbour that is nearer to any goal.
        if not labels.state[cell] & EXPANDED or is_surrounded(labels, grid, cell):
            continue
        squared = INFINITY
        for index in range(goal_count):
            squared = min(squared, squared_distance(grid, cell, goals[index]))
        measured += goal_count
        cost = decoded(labels.cost[cell])
        if is_nearer(squared, nearest.squared_distance) or (
            cost < nearest.cost and not is_nearer(nearest.squared_distance, squared)
        ):
            nearest[0] = Nearest(cell, squared, cost)
    return measured
