# Where a `closest` path should end when no goal can be reached.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free, malloc

from ..base.buffers cimport Cells, append, sort_cells
from ..base.parabolas cimport Parabola, add_parabola
from ..base.rounding cimport few_roundings
from ..grid.graph cimport Box, Graph, gap, is_open, row_of, wrapped
from ..search.labels cimport CHUNK, EXPANDED, Labels, decoded


cdef enum:
    MOST_CELLS_GUESSED = 1 << 19  # a few milliseconds, which cannot be interrupted


cdef struct Nearest:
    int64_t cell
    double squared_distance
    double cost
    Box reached  # round the cells that may be picked
    int64_t col  # the next column to go through
    Cells lines  # for each row with goals, the index of its first, and then their number
    Cells cursors  # and of its goal that is nearest to the column
    Parabola* envelope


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


cdef inline Box box_of_labels(const Labels* labels, const Graph* grid) noexcept nogil:
    cdef Box box = Box(grid.rows, 0, grid.cols, 0)
    cdef int64_t index, first, top, bottom, left
    for index in range(labels.dirty_count):
        first = <int64_t>labels.dirty[index] * CHUNK
        top, bottom = row_of(grid, first), min(row_of(grid, first + CHUNK - 1), grid.rows - 1)
        left = first - top * grid.cols
        box = Box(
            min(box.top, top), max(box.bottom, bottom), min(box.left, left if top == bottom else 0),
            max(box.right, min(left + CHUNK, grid.cols) - 1),
        )
    return box


cdef inline bint start_picking(
    Nearest* nearest, Cells* sorted_goals, const Labels* labels, const Graph* grid,
    const int64_t* goals, int64_t count,
) noexcept nogil:
    cdef int64_t row_end = 0
    cdef int64_t index
    sorted_goals.size = nearest.lines.size = nearest.cursors.size = 0
    for index in range(count):
        if not append(sorted_goals, goals[index]):
            return False
    sort_cells(sorted_goals)
    for index in range(count):
        if sorted_goals.items[index] >= row_end:
            row_end = (row_of(grid, sorted_goals.items[index]) + 1) * grid.cols
            if not (append(&nearest.lines, index) and append(&nearest.cursors, index)):
                return False
    nearest.cell, nearest.squared_distance, nearest.cost = -1, INFINITY, INFINITY
    nearest.reached = box_of_labels(labels, grid)
    nearest.col = nearest.reached.left
    free(nearest.envelope)
    nearest.envelope = <Parabola*>malloc(3 * nearest.cursors.size * sizeof(Parabola))
    return nearest.envelope != NULL and append(&nearest.lines, count)


cdef inline void free_nearest(Nearest* nearest) noexcept nogil:
    free(nearest.lines.items)
    free(nearest.cursors.items)
    free(nearest.envelope)


cdef inline Parabola parabola_for(
    Nearest* nearest, const Graph* grid, const Cells* goals, int64_t line
) noexcept nogil:
    """That of a row's goal which is nearest to the column. Distances are in rows."""
    cdef int64_t first = nearest.lines.items[line]
    cdef int64_t last = nearest.lines.items[line + 1] - 1
    cdef int64_t* cursor = &nearest.cursors.items[line]
    cdef int64_t row = row_of(grid, goals.items[first])
    cdef int64_t here = row * grid.cols + nearest.col
    cdef int64_t goal, other
    cdef double apart
    while cursor[0] < last and goals.items[cursor[0] + 1] - here <= here - goals.items[cursor[0]]:
        cursor[0] += 1
    goal = goals.items[cursor[0]]
    if grid.moves.wrap_cols:
        other = goals.items[last if 2 * nearest.col < grid.cols else first]
        if gap(other, here, grid.cols, True) < gap(goal, here, grid.cols, True):
            goal = other
    apart = gap(goal, here, grid.cols, grid.moves.wrap_cols)
    apart *= grid.moves.col_width / grid.moves.row_height
    return Parabola(goal, row, apart * apart, -INFINITY)


cdef inline int64_t build_envelope(
    Nearest* nearest, const Graph* grid, const Cells* goals
) noexcept nogil:
    """Which goal is nearest to each cell of the column. Returns how many are to any."""
    cdef Parabola new
    cdef int64_t count = 0
    cdef int64_t lap, line
    for lap in range(-grid.moves.wrap_rows, 1 + grid.moves.wrap_rows):
        for line in range(nearest.cursors.size):
            new = parabola_for(nearest, grid, goals, line)
            new.position += lap * grid.rows
            count = add_parabola(nearest.envelope, count, new)
    return count


cdef inline bint pick_nearest(
    Nearest* nearest, const Labels* labels, const Graph* grid, const Cells* goals, int64_t budget
) noexcept nogil:
    """Go through the reached cells for about as long as `budget` expansions. True at the end."""
    cdef int64_t row, cell, count, index
    cdef double squared, cost
    while nearest.col <= nearest.reached.right and budget > 0:
        count = index = 0
        for row in range(nearest.reached.top, nearest.reached.bottom + 1):
            cell = row * grid.cols + nearest.col
            # A surrounded cell has a reached neighbour that is nearer to any goal.
            if not labels.state[cell] & EXPANDED or is_surrounded(labels, grid, cell):
                continue
            count = count or build_envelope(nearest, grid, goals)
            while index + 1 < count and nearest.envelope[index + 1].first <= row:
                index += 1
            squared = squared_distance(grid, cell, nearest.envelope[index].cell)
            if is_nearer(nearest.squared_distance, squared):
                continue
            cost = decoded(labels.cost[cell])
            if is_nearer(squared, nearest.squared_distance) or cost < nearest.cost:
                nearest.cell, nearest.squared_distance, nearest.cost = cell, squared, cost
        budget -= 1 + (nearest.reached.bottom - nearest.reached.top + nearest.cursors.size) // 4
        nearest.col += 1
    return nearest.col > nearest.reached.right
