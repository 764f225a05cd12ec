# Settling the costs within the lanes: raster sweeps, as in a chamfer distance transform, forwards
# and backwards in turn until nothing changes. A cell takes the least over the neighbours that the
# sweep has passed.
#
# Comparisons are exact and rounded addition is monotone, so the costs in which a search ends do not
# depend on the order of its work.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from ...base.platform cimport double_of
from ...base.vectors cimport (
    add, add_bits, any_bit, differing, either, f64x4, lesser, load, splat, store,
)
from .lanes cimport ACROSS, DOWN, WIDEST_RIM, Lanes, LongStep, cell_in_lanes
from .pricing cimport long_arrival
from .store cimport SIDE


cdef enum:
    EVERY_ROW = ((1 << SIDE) - 1) << WIDEST_RIM  # a bit for each, but for those of the rim


# Types that stand for constants, so that a row is compiled for each combination.
cdef struct Straight:
    char unused

cdef struct Diagonal:
    char unused

cdef struct DiagonalPastWalls:
    char unused

ctypedef fused Neighbours:
    Straight
    Diagonal
    DiagonalPastWalls

cdef struct Exact:
    char unused

cdef struct Nudged:
    char unused

ctypedef fused Sums:
    Exact
    Nudged

cdef struct Forwards:
    char unused

cdef struct Backwards:
    char unused

ctypedef fused Direction:
    Forwards
    Backwards


cdef inline f64x4 nudged(f64x4 costs) noexcept nogil:
    """The next greater doubles. Infinity becomes NaN, which `lesser` passes over."""
    return add_bits(costs, splat(double_of(1)))


cdef inline bint sweep_row(
    Lanes* lanes, int row, Neighbours* _neighbours, Sums* _sums, Direction* _direction
) noexcept nogil:
    """`arrival` from behind and from the last row, with the costs kept in registers. Says whether
    any changed."""
    cdef int way = 1
    if Direction is Backwards:
        way = -1
    cdef int64_t ahead = way * ACROSS
    cdef int64_t first = cell_in_lanes(row, 0 if way > 0 else SIDE - 1)
    cdef double* costs = &lanes.costs[first]
    cdef const double* last_row = costs - way * DOWN
    # The corner ahead, between the two rows.
    cdef const double* barred = &lanes.barred[first - (DOWN if way > 0 else ACROSS)]
    cdef const double* from_behind = lanes.steps_from[1][1 - way] + first
    cdef const double* from_last = lanes.steps_from[1 - way][1] + first
    cdef const double* from_last_behind
    cdef const double* from_last_ahead
    cdef f64x4 behind = load(costs - ahead), changes = splat(0)
    cdef f64x4 last_behind = load(last_row - ahead), last = load(last_row)
    cdef f64x4 here, last_ahead, least, a, b
    cdef int64_t index, at
    if Neighbours is not Straight:
        from_last_behind = lanes.steps_from[1 - way][1 - way] + first
        from_last_ahead = lanes.steps_from[1 - way][1 + way] + first
    for index in range(SIDE):
        at = index * ahead
        least = here = load(costs + at)
        last_ahead = load(last_row + at + ahead)
        if Sums is Nudged:
            least = splat(INFINITY)
        least = lesser(add(last, load(from_last + at)), least)
        if Neighbours is not Straight:
            a = add(last_behind, load(from_last_behind + at))
            b = add(last_ahead, load(from_last_ahead + at))
            if Neighbours is DiagonalPastWalls:
                a, b = either(a, load(barred + at - ahead)), either(b, load(barred + at))
            least = lesser(b, lesser(a, least))
        # The cell just written comes last, as each cell has to wait for it.
        behind = lesser(add(behind, load(from_behind + at)), least)
        if Sums is Nudged:
            behind = lesser(nudged(behind), here)
        store(costs + at, behind)
        changes = either(changes, differing(behind, here))
        last_behind, last = last, last_ahead
    return any_bit(changes)


cdef inline bint take_long_steps(
    Lanes* lanes, int row, const LongStep* steps, Sums* _sums
) noexcept nogil:
    """Four of them, into a row from those that the sweep has passed. Says whether any gained."""
    cdef LongStep[4] local = [steps[0], steps[1], steps[2], steps[3]]
    cdef f64x4 changes = splat(0)
    cdef f64x4 here, least
    cdef int64_t col, index, at
    for col in range(SIDE):
        at = cell_in_lanes(row, col)
        least = here = load(&lanes.costs[at])
        if Sums is Nudged:
            least = splat(INFINITY)
        for index in range(4):
            least = lesser(long_arrival(lanes, at, &local[index]), least)
        if Sums is Nudged:
            least = lesser(nudged(least), here)
        store(&lanes.costs[at], least)
        changes = either(changes, differing(least, here))
    return any_bit(changes)


cdef inline uint32_t sweep(
    Lanes* lanes, uint32_t due, int64_t* rows_swept, Neighbours* neighbours, Sums* sums,
    Direction* direction,
) noexcept nogil:
    """Sweep the rows that are due or fall due. Returns those due in the opposite direction."""
    cdef int way = 1
    if Direction is Backwards:
        way = -1
    cdef uint32_t due_next = 0
    # Beside the bit of a row that changes, those of the rows ahead of it, and of all within a step.
    cdef uint32_t near = ((2 << 2 * lanes.rim) - 1) << (WIDEST_RIM - lanes.rim)
    cdef uint32_t ahead = ((1 << lanes.rim) - 1) << (WIDEST_RIM + (1 if way > 0 else -lanes.rim))
    cdef uint32_t changed
    cdef int index, row, first
    for index in range(SIDE):
        row = index if way > 0 else SIDE - 1 - index
        if due >> (row + WIDEST_RIM) & 1:
            changed = 0
            if Neighbours is not Straight:
                for first from 0 <= first < lanes.long_count by 4:
                    changed |= take_long_steps(lanes, row, &lanes.long_steps[way < 0][first], sums)
            changed = -(changed | sweep_row(lanes, row, neighbours, sums, direction))
            due |= changed & ahead << row
            due_next |= changed & (near ^ ahead) << row
            rows_swept[0] += 1
    return due_next & EVERY_ROW


cdef inline int64_t settle_as(Lanes* lanes, Neighbours* neighbours, Sums* sums) noexcept nogil:
    cdef uint32_t due = EVERY_ROW
    cdef uint32_t never_backwards = EVERY_ROW
    cdef int64_t rows_swept = 0
    while due:
        due = sweep(lanes, due, &rows_swept, neighbours, sums, <Forwards*>NULL) | never_backwards
        due = sweep(lanes, due, &rows_swept, neighbours, sums, <Backwards*>NULL)
        never_backwards = 0
    return rows_swept


cdef inline int64_t settle_with(Lanes* lanes, Sums* sums) noexcept nogil:
    if not lanes.diagonals:
        return settle_as(lanes, <Straight*>NULL, sums)
    if lanes.any_barred:
        return settle_as(lanes, <DiagonalPastWalls*>NULL, sums)
    return settle_as(lanes, <Diagonal*>NULL, sums)


cdef inline int64_t settle(Lanes* lanes, bint nudging) noexcept nogil:
    """Returns how many rows it swept."""
    if nudging:
        return settle_with(lanes, <Nudged*>NULL)
    return settle_with(lanes, <Exact*>NULL)
