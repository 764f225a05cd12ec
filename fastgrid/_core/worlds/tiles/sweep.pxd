# Settling the costs within the lanes: Gauss-Seidel sweeps, each cell taking the least over its
# neighbours, until nothing changes.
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

cdef struct Rightwards:
    char unused

cdef struct Leftwards:
    char unused

ctypedef fused Direction:
    Rightwards
    Leftwards


cdef inline f64x4 nudged(f64x4 costs) noexcept nogil:
    """The next greater doubles. Infinity becomes NaN, which `lesser` passes over."""
    return add_bits(costs, splat(double_of(1)))


cdef inline bint sweep_row(
    Lanes* lanes, int row, Neighbours* _neighbours, Sums* _sums, Direction* _direction
) noexcept nogil:
    """`arrival` from every side, with the costs kept in registers. Says whether any changed."""
    cdef int dcol = 1
    if Direction is Leftwards:
        dcol = -1
    cdef int64_t ahead = dcol * ACROSS
    cdef int64_t first = row * DOWN + (ACROSS if dcol > 0 else SIDE * ACROSS)
    cdef double* costs = &lanes.costs[first]
    cdef const double* barred = &lanes.barred[first + min(ahead, 0)]  # the corner ahead and below
    cdef const double* from_up = lanes.steps_from[0][1] + first
    cdef const double* from_down = lanes.steps_from[2][1] + first
    cdef const double* from_behind = lanes.steps_from[1][1 - dcol] + first
    cdef const double* from_ahead = lanes.steps_from[1][1 + dcol] + first
    cdef const double* from_up_behind
    cdef const double* from_up_ahead
    cdef const double* from_down_behind
    cdef const double* from_down_ahead
    cdef f64x4 behind = load(costs - ahead), here = load(costs), changes = splat(0)
    cdef f64x4 up_behind = load(costs - DOWN - ahead), up = load(costs - DOWN)
    cdef f64x4 down_behind = load(costs + DOWN - ahead), down = load(costs + DOWN)
    cdef f64x4 following, up_ahead, down_ahead, least, a, b, c, d
    cdef int64_t index, at
    if Neighbours is not Straight:
        from_up_behind = lanes.steps_from[0][1 - dcol] + first
        from_up_ahead = lanes.steps_from[0][1 + dcol] + first
        from_down_behind = lanes.steps_from[2][1 - dcol] + first
        from_down_ahead = lanes.steps_from[2][1 + dcol] + first
    for index in range(SIDE):
        at = index * ahead
        following = load(costs + at + ahead)
        up_ahead, down_ahead = load(costs + at + ahead - DOWN), load(costs + at + ahead + DOWN)
        least = here
        if Sums is Nudged:
            least = splat(INFINITY)
        least = lesser(add(up, load(from_up + at)), least)
        least = lesser(add(down, load(from_down + at)), least)
        least = lesser(add(following, load(from_ahead + at)), least)
        if Neighbours is not Straight:
            a = add(up_behind, load(from_up_behind + at))
            b = add(up_ahead, load(from_up_ahead + at))
            c = add(down_behind, load(from_down_behind + at))
            d = add(down_ahead, load(from_down_ahead + at))
            if Neighbours is DiagonalPastWalls:
                a = either(a, load(barred + at - DOWN - ahead))
                b = either(b, load(barred + at - DOWN))
                c = either(c, load(barred + at - ahead))
                d = either(d, load(barred + at))
            least = lesser(d, lesser(c, lesser(b, lesser(a, least))))
        # The cell just written comes last, as each cell has to wait for it.
        behind = lesser(add(behind, load(from_behind + at)), least)
        if Sums is Nudged:
            behind = lesser(nudged(behind), here)
        store(costs + at, behind)
        changes = either(changes, differing(behind, here))
        here, up_behind, up, down_behind, down = following, up, up_ahead, down, down_ahead
    return any_bit(changes)


cdef inline int64_t settle_as(Lanes* lanes, Neighbours* neighbours, Sums* sums) noexcept nogil:
    cdef uint32_t every_row = ((1 << SIDE) - 1) << 1
    cdef uint32_t unsettled = every_row  # a bit for each row in or beside which a cost has changed
    cdef int64_t rows_swept = 0
    # A digit for each sweep, from the right: 2 for upwards, plus 1 for leftwards. Every other one
    # goes the way that the search came.
    cdef uint32_t order = 0x20103020
    cdef int index, row
    cdef bint changed
    while unsettled:
        for index in range(SIDE):
            row = SIDE - index if order & 2 else 1 + index
            if unsettled >> row & 1:
                if order & 1:
                    changed = sweep_row(lanes, row, neighbours, sums, <Leftwards*>NULL)
                else:
                    changed = sweep_row(lanes, row, neighbours, sums, <Rightwards*>NULL)
                unsettled &= ~(1 << row)
                unsettled |= 7 * changed << (row - 1) & every_row
                rows_swept += 1
        order = order >> 4 | order << 28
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
