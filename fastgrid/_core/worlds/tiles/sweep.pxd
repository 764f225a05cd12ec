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
from .lanes cimport ACROSS, DOWN, Lanes
from .store cimport SIDE


cdef enum:
    EVERY_ROW = ((1 << SIDE) - 1) << 1  # a bit for each, but for those of the rim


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
    cdef int64_t first = row * DOWN + (ACROSS if way > 0 else SIDE * ACROSS)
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


cdef inline uint32_t sweep(
    Lanes* lanes, uint32_t due, int64_t* rows_swept, Neighbours* neighbours, Sums* sums,
    Direction* direction,
) noexcept nogil:
    """Sweep the rows that are due or fall due. Returns those due in the opposite direction."""
    cdef int way = 1
    if Direction is Backwards:
        way = -1
    cdef uint32_t due_next = 0
    cdef uint32_t changed
    cdef int index, row
    for index in range(SIDE):
        row = 1 + index if way > 0 else SIDE - index
        if due >> row & 1:
            changed = sweep_row(lanes, row, neighbours, sums, direction)
            due |= changed << (row + way)
            due_next |= changed << row | changed << (row - way)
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
