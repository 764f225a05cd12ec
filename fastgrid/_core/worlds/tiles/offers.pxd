# Stepping out of the tiles in the lanes into their rims, to see which neighbours would gain.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ...base.platform cimport double_of
from ...base.rounding cimport tie_bits
from ...base.vectors cimport (
    add, below, f64x4, from_lanes, greater, lane_bits, lesser, load, multiply, select, splat, store,
    subtract, without,
)
from ...estimates.balanced cimport BalancedEstimate, balanced_distances
from ...grid.graph cimport FIRST_LONG, Step
from .landmark_keys cimport least_by_landmarks
from .lanes cimport (
    ABREAST, ACROSS, DOWN, Lanes, LongStep, Placement, RimLine, arriving_by, cell_in_lanes,
)
from .loading cimport first_of_part, from_tile_edge, neighbour_in
from .pricing cimport arrival, long_arrival
from .store cimport SIDE
from .sweep cimport nudged
from .world cimport TileWorld


cdef inline f64x4 positions(const Placement* places, int index, bint of_rows) noexcept nogil:
    """Where a row or a column of the lanes lies on the map."""
    cdef double[ABREAST] found
    cdef int lane
    for lane in range(ABREAST):
        if of_rows:
            found[lane] = places[lane].top + from_tile_edge(index, places[lane].down)
        else:
            found[lane] = places[lane].left + from_tile_edge(index, places[lane].across)
    return from_lanes(found[0], found[1], found[2], found[3])


cdef inline void arrive_in(
    Lanes* lanes, LongStep step, int top, int end, int left, int right
) noexcept nogil:
    cdef int64_t row, col, at
    for row in range(top, end):
        for col in range(left, right):
            at = cell_in_lanes(row, col)
            store(&lanes.spare[at], lesser(long_arrival(lanes, at, &step), load(&lanes.spare[at])))


cdef inline void step_far_out(Lanes* lanes) noexcept nogil:
    """Put in the spare plane what each cell of the rim costs by a long step from the tile."""
    cdef int rim = lanes.rim
    cdef const Step* move
    cdef LongStep step
    cdef int index, layer, drow, dcol, top, left
    for layer in range(rim):
        for index in range(-rim, SIDE + rim):
            store(&lanes.spare[cell_in_lanes(-1 - layer, index)], splat(INFINITY))
            store(&lanes.spare[cell_in_lanes(SIDE + layer, index)], splat(INFINITY))
            store(&lanes.spare[cell_in_lanes(index, -1 - layer)], splat(INFINITY))
            store(&lanes.spare[cell_in_lanes(index, SIDE + layer)], splat(INFINITY))
    for index in range(FIRST_LONG, lanes.moves.count):
        move = &lanes.moves.steps[index]
        drow, dcol = lanes.sense * move.drow, lanes.sense * move.dcol
        step = arriving_by(lanes, index, lanes.sense)
        top, left = SIDE if drow > 0 else drow, SIDE if dcol > 0 else dcol
        arrive_in(lanes, step, top, top + max(drow, -drow), dcol, SIDE + dcol)
        arrive_in(lanes, step, max(drow, 0), SIDE + min(drow, 0), left, left + max(dcol, -dcol))


cdef inline f64x4 offer(
    const TileWorld* world, const Placement* places, const f64x4* frame, RimLine line, int drow,
    int dcol, bint is_wide,
) noexcept nogil:
    """The least key among the line's cells that improve. It lies in the direction of `drow` and
    `dcol`. `frame` is the row and column of the lanes' first cell, and the steps to the next."""
    cdef Lanes* lanes = world.lanes
    cdef int count = SIDE if line.down or line.across else 1
    cdef int64_t at = cell_in_lanes(line.row, line.col)
    cdef bint is_beside = not is_wide or (
        line.row == first_of_part(drow, 1) and line.col == first_of_part(dcol, 1)
    )
    cdef f64x4 least = splat(INFINITY)
    cdef f64x4 slack = splat(world.slack)
    cdef f64x4 cost, old, rows, cols
    cdef f64x4 improved[SIDE]
    cdef BalancedEstimate estimate
    cdef int index, gaining
    for index in range(count):
        cost = load(&lanes.spare[at]) if is_wide else splat(INFINITY)
        if is_beside:
            cost = lesser(arrival(lanes, at, -drow, -dcol), cost)
        if is_beside and lanes.diagonals and index > 0:
            cost = lesser(arrival(lanes, at, -drow - line.down, -dcol - line.across), cost)
        if is_beside and lanes.diagonals and index < count - 1:
            cost = lesser(arrival(lanes, at, -drow + line.down, -dcol + line.across), cost)
        if world.nudging:
            cost = nudged(cost)
        old = load(&lanes.costs[at])
        store(&lanes.costs[at], lesser(cost, old))  # for note_meeting
        improved[index] = select(below(add(cost, slack), old), cost, splat(INFINITY))
        least = lesser(improved[index], least)
        at += line.down * DOWN + line.across * ACROSS
    gaining = lane_bits(below(least, splat(INFINITY))) & lanes.in_use
    if gaining and world.landmarks != NULL:
        return least_by_landmarks(world, places, frame, improved, gaining, line)
    if not gaining or world.scale == 0:
        return least
    estimate = world.estimate[0]
    rows = add(frame[0], multiply(frame[2], splat(line.row)))
    cols = add(frame[1], multiply(frame[3], splat(line.col)))
    least = splat(INFINITY)
    for index in range(count):
        cost = multiply(splat(world.scale), balanced_distances(&estimate, rows, cols))
        least = lesser(add(improved[index], cost), least)
        if line.down:
            rows = add(rows, frame[2])
        else:
            cols = add(cols, frame[3])
    return greater(least, splat(0))


cdef inline void offer_to(
    const TileWorld* world, const Placement* places, const f64x4* frame, double* offers,
    int drow, int dcol,
) noexcept nogil:
    cdef int rim = world.lanes.rim
    cdef RimLine line = RimLine(
        first_of_part(drow, 1), first_of_part(dcol, 1), drow == 0, dcol == 0
    )
    cdef RimLine layer = line
    cdef f64x4 least = splat(INFINITY)
    cdef double[ABREAST] keys
    cdef int lane, rows_out, cols_out
    if rim == 1:
        least = offer(world, places, frame, line, drow, dcol, False)
    else:
        for rows_out in range(rim if drow else 1):
            for cols_out in range(rim if dcol else 1):
                layer.row, layer.col = line.row + drow * rows_out, line.col + dcol * cols_out
                least = lesser(offer(world, places, frame, layer, drow, dcol, True), least)
    # Keys that differ only by rounding become equal, so that the newest goes first.
    store(keys, without(splat(double_of(tie_bits())), least))
    for lane in range(ABREAST):
        offers[neighbour_in(lane, &places[lane], drow, dcol)] = keys[lane]


cdef inline void make_offers(
    const TileWorld* world, const Placement* places, double* offers
) noexcept nogil:
    """For each lane's 3 x 3 tiles, the key under which to file it, or infinity."""
    cdef f64x4 frame[4]
    cdef int index
    frame[0], frame[1] = positions(places, 0, True), positions(places, 0, False)
    frame[2] = subtract(positions(places, 1, True), frame[0])
    frame[3] = subtract(positions(places, 1, False), frame[1])
    for index in range(ABREAST * 9):
        offers[index] = INFINITY
    if world.lanes.long_count:
        step_far_out(world.lanes)
    offer_to(world, places, frame, offers, -1, 0)
    offer_to(world, places, frame, offers, 0, -1)
    offer_to(world, places, frame, offers, 0, 1)
    offer_to(world, places, frame, offers, 1, 0)
    for index in range(4 if world.lanes.diagonals else 0):
        offer_to(world, places, frame, offers, (index & 2) - 1, 2 * (index & 1) - 1)
