# Shortcuts: the places that have become cheaper since the landmarks were measured.
#
# Away from them a route costs no less than it did, so the landmarks still bound each stretch from
# one to the next. Crossing one is taken to be free. That holds for any edit, and it weakens only
# the estimates of the queries that pass nearby.

from libc.stdint cimport INT64_MAX, int64_t, uint16_t
from libc.string cimport memset

from ..base.vectors cimport add16, lesser16, load16, splat16, store16, u16x16
from .graph cimport (
    CELL_LIMIT, MOST_SHORTCUTS, TIGHTEST, Box, Graph, Landmarks, MoveSet, Place, Shortcuts, Step,
    box_with, gap_between, is_open, measure, row_of,
)
from .landmark_table cimport NO_BOUND, empty_span, quanta_between, take_in_cell, widen_span
from .steps cimport cell_at, has_corners, has_long_steps, landing, step_cost, weight_at


cdef enum:
    TOUCHING = 2  # a diagonal step


cdef inline uint16_t added(uint16_t a, uint16_t b) noexcept nogil:
    return a + min(b, <uint16_t>~a)


cdef inline uint16_t in_quanta(const Landmarks* landmarks, double cost) noexcept nogil:
    return <uint16_t>min(cost * landmarks.per_quantum, <double>NO_BOUND)


cdef inline void place_cell(
    Place* place, const Landmarks* landmarks, const Graph* grid, int64_t cell
) noexcept nogil:
    cdef int64_t row = row_of(grid, cell)
    cdef int64_t col = cell - row * grid.cols
    cdef int move
    empty_span(&place.span)
    place.box = Box(row, row, col, col)
    place.by_pocket = take_in_cell(&place.span, landmarks, grid, cell, 0)
    for move in range(0 if is_open(grid.weights[cell]) else grid.moves.count):  # a start on a wall
        cell = landing(grid, row, col, move, 1)
        if cell >= 0:
            place.by_pocket |= take_in_cell(&place.span, landmarks, grid, cell, 0)


cdef inline int64_t rows_between(const Graph* grid, const Box* a, const Box* b) noexcept nogil:
    return gap_between(a.top, a.bottom, b.top, b.bottom, grid.rows, grid.moves.wrap_rows)


cdef inline int64_t cols_between(const Graph* grid, const Box* a, const Box* b) noexcept nogil:
    return gap_between(a.left, a.right, b.left, b.right, grid.cols, grid.moves.wrap_cols)


cdef inline uint16_t quanta_apart(
    const Landmarks* landmarks, const Graph* grid, const Place* source, const Place* target
) noexcept nogil:
    """A bound on a stretch from one place to another that takes no shortcut on the way."""
    cdef int64_t margins = 2 * grid.moves.reach  # a shortcut takes in the steps to and from it
    cdef int64_t rows = rows_between(grid, &source.box, &target.box)
    cdef int64_t cols = cols_between(grid, &source.box, &target.box)
    cdef uint16_t straight
    if max(rows, cols) <= margins:
        return 0
    straight = in_quanta(landmarks, landmarks.lowest * grid.moves.discount * measure(
        &grid.moves.metrics[<int>TIGHTEST], max(rows - margins, 0), max(cols - margins, 0)
    ))
    if source.by_pocket and target.by_pocket:  # it may be the same pocket
        return straight
    return max(straight, quanta_between(landmarks, &source.span, &target.span))


cdef inline void lead_on(
    uint16_t* bounds, uint16_t first_leg, const Shortcuts* shortcuts, int middle
) noexcept nogil:
    """Lower a bound for each shortcut to that by way of one which is this far."""
    cdef u16x16 by_way
    cdef int target
    for target from 0 <= target < shortcuts.count by 16:
        by_way = add16(splat16(first_leg), load16(&shortcuts.apart[middle][target]))
        store16(bounds + target, lesser16(load16(bounds + target), by_way))


cdef inline void link_shortcuts(const Landmarks* landmarks, const Graph* grid) noexcept nogil:
    """Work out the bounds between them, by way of each other, with Floyd and Warshall's method."""
    cdef Shortcuts* shortcuts = landmarks.shortcuts
    cdef int count = shortcuts.count
    cdef int source, middle, target
    for source in range(count):
        for target in range(count):
            shortcuts.apart[source][target] = quanta_apart(
                landmarks, grid, &shortcuts.places[source], &shortcuts.places[target]
            )
    for middle in range(count):
        for source in range(count):
            lead_on(shortcuts.apart[source], shortcuts.apart[source][middle], shortcuts, middle)


cdef inline int64_t growth_for(const Box* box, int64_t row, int64_t col) noexcept nogil:
    """How much wider and higher a box would be with this cell in it."""
    return max(box.top - row, row - box.bottom, 0) + max(box.left - col, col - box.right, 0)


cdef inline int shortcut_for(Shortcuts* shortcuts, int64_t row, int64_t col) noexcept nogil:
    """A new one, unless a recent one touches the cell or, for lack of room, is to grow to it."""
    cdef int nearest = shortcuts.count - 1
    cdef int64_t least = INT64_MAX
    cdef int64_t growth
    cdef int index
    for index in range(shortcuts.count - 1, shortcuts.old_count - 1, -1):
        growth = growth_for(&shortcuts.places[index].box, row, col)
        if growth <= TOUCHING:
            return index
        if growth < least:
            nearest, least = index, growth
    if shortcuts.count - shortcuts.old_count >= MOST_SHORTCUTS // 2:
        return nearest
    memset(&shortcuts.places[shortcuts.count], 0, sizeof(Place))
    empty_span(&shortcuts.places[shortcuts.count].span)
    shortcuts.places[shortcuts.count].box = Box(row, row, col, col)
    shortcuts.count += 1
    return shortcuts.count - 1


cdef inline double least_step(
    const Graph* grid, int64_t cell, int64_t other, int move
) noexcept nogil:
    """What it costs at least to go between a shortcut's cell and one that is a move away."""
    cdef const MoveSet* moves = grid.moves
    cdef double length = moves.steps[move].least * moves.discount
    cdef float first = grid.weights[cell]
    cdef float second = grid.weights[other] if is_open(grid.weights[other]) else 0
    return min(
        step_cost(length, first, second, moves.share_entered),
        step_cost(length, second, first, moves.share_entered),
    )


cdef inline int64_t take_in_line(
    Place* place, const Landmarks* landmarks, const Graph* grid, int64_t row, int64_t left,
    int64_t right,
) noexcept nogil:
    """Some columns of a row, and those within a step of them. Returns how many."""
    cdef int64_t reach = min(grid.moves.reach, max(grid.rows, grid.cols))
    cdef int64_t col, cell
    for col in range(left - reach, right + reach + 1):
        cell = cell_at(grid, row, col)
        if cell >= 0:
            place.by_pocket |= take_in_cell(&place.span, landmarks, grid, cell, 0)
    return right - left + 2 * reach + 1


cdef inline void take_in_shortcut_cell(
    Place* place, const Landmarks* landmarks, const Graph* grid, int64_t row, int64_t col,
    bint was_wall,
) noexcept nogil:
    cdef int64_t cell = row * grid.cols + col
    cdef const Step* step
    cdef int64_t other, near_row
    cdef double away
    cdef int move, sense
    if has_long_steps(grid.moves):  # one may cross it, or its corner, between any cells so near
        for near_row in range(row - grid.moves.reach, row + grid.moves.reach + 1):
            take_in_line(place, landmarks, grid, near_row, col, col)
        return
    place.by_pocket |= take_in_cell(&place.span, landmarks, grid, cell, 0)
    for sense in range(1 if grid.moves.is_symmetric else -1, 2, 2):
        for move in range(grid.moves.count):
            step = &grid.moves.steps[move]
            other = cell_at(grid, row + sense * step.drow, col + sense * step.dcol)
            if other < 0:
                continue
            away = least_step(grid, cell, other, move)
            if was_wall and grid.moves.compass == 8 and not has_corners(grid.moves, move):
                # A route may now cut its corner, from one such cell to the next.
                away = min(away, 0.5 * grid.moves.shortest * grid.moves.discount * landmarks.lowest)
            place.by_pocket |= take_in_cell(
                &place.span, landmarks, grid, other, in_quanta(landmarks, away)
            )


cdef inline void add_to_shortcuts(
    const Landmarks* landmarks, const Graph* grid, int64_t cell, bint was_wall
) noexcept nogil:
    """link_shortcuts must follow."""
    cdef int64_t row = row_of(grid, cell)
    cdef int64_t col = cell - row * grid.cols
    cdef Place* place = &landmarks.shortcuts.places[shortcut_for(landmarks.shortcuts, row, col)]
    place.box = box_with(place.box, row, col)
    place.was_wall |= was_wall
    place.cells += 1
    take_in_shortcut_cell(place, landmarks, grid, row, col, was_wall)


cdef inline int64_t area_of(const Box* box, int64_t margin) noexcept nogil:
    margin = min(margin, CELL_LIMIT // 4)
    return (box.bottom - box.top + 1 + 2 * margin) * (box.right - box.left + 1 + 2 * margin)


cdef inline bint are_within_a_step(const Graph* grid, const Box* a, const Box* b) noexcept nogil:
    return max(rows_between(grid, a, b), cols_between(grid, a, b)) <= grid.moves.reach


cdef inline int64_t area_to_renew(
    const Shortcuts* shortcuts, const Graph* grid, const Box* changed
) noexcept nogil:
    cdef int64_t area = 0
    cdef int index
    for index in range(shortcuts.count):
        if are_within_a_step(grid, &shortcuts.places[index].box, changed):
            area += area_of(&shortcuts.places[index].box, 0)
    return area


cdef inline void renew_spans(
    const Landmarks* landmarks, const Graph* grid, const Box* changed
) noexcept nogil:
    """Follow a change to the entries, or the steps, of cells in this box."""
    cdef Place* place
    cdef int64_t row, col
    cdef int index
    for index in range(landmarks.shortcuts.count):
        place = &landmarks.shortcuts.places[index]
        if not are_within_a_step(grid, &place.box, changed):
            continue
        empty_span(&place.span)
        place.by_pocket = False
        for row in range(place.box.top, place.box.bottom + 1):
            for col in range(place.box.left, place.box.right + 1):
                if is_open(weight_at(grid, row, col)):
                    take_in_shortcut_cell(place, landmarks, grid, row, col, place.was_wall)


cdef inline void cover_the_map(Shortcuts* shortcuts, const Graph* grid) noexcept nogil:
    """One shortcut in place of all, which leaves the landmarks nothing to say."""
    shortcuts.count, shortcuts.old_count = 1, 0
    shortcuts.places[0].box = Box(0, grid.rows - 1, 0, grid.cols - 1)
    shortcuts.places[0].cells, shortcuts.places[0].was_wall = grid.rows * grid.cols, True
    widen_span(&shortcuts.places[0].span, splat16(0), splat16(NO_BOUND))


cdef inline int64_t take_in_row(
    const Landmarks* landmarks, const Graph* grid, int64_t row
) noexcept nogil:
    """Follow a change to a row of the table. Returns how many cells it read."""
    cdef int64_t count = 0
    cdef Place* place
    cdef int index
    for index in range(landmarks.shortcuts.count):
        place = &landmarks.shortcuts.places[index]
        if grid.moves.reach >= gap_between(
            row, row, place.box.top, place.box.bottom, grid.rows, grid.moves.wrap_rows
        ):
            count += take_in_line(place, landmarks, grid, row, place.box.left, place.box.right)
    return count


cdef inline void forget_lane(Shortcuts* shortcuts, int lane) noexcept nogil:
    cdef int index
    for index in range(shortcuts.count):
        shortcuts.places[index].span.low[lane] = NO_BOUND
        shortcuts.places[index].span.high[lane] = 0


cdef inline void drop_old_shortcuts(Shortcuts* shortcuts) noexcept nogil:
    cdef int index
    shortcuts.count -= shortcuts.old_count
    for index in range(shortcuts.count):
        shortcuts.places[index] = shortcuts.places[shortcuts.old_count + index]
    shortcuts.old_count = 0
