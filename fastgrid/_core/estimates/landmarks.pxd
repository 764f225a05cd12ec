# A lower bound from the potentials that prepare() has measured.
#
# Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", SODA 2005.
#
# It is the least over some targets: the goals, and the shortcuts that may lead to them. The fewer
# those are the better, so it leaves out whatever only a route dearer than expected could use. If
# the route found is that dear, the search is made again.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint32_t

from ..base.buffers cimport Cells
from ..base.vectors cimport add16, excess16, greatest16, lesser16, load16, splat16, u16x16
from ..grid.graph cimport MOST_SHORTCUTS, Graph, Landmarks, Place, Shortcuts, Span, is_open
from ..grid.landmark_table cimport (
    NO_BOUND, empty_span, potentials, quanta_from_cell, quanta_to, ready_target, widen_span,
)
from ..grid.shortcuts cimport added, lead_on, place_cell, quanta_apart
from .distance cimport PlanarEstimate
from .general cimport GeneralEstimate


cdef enum:
    MOST_TARGETS = 32  # for tiles, which choose among them once for a side
    FEW_TARGETS = 6  # for cells and jumps, which measure to each from every node
    MOST_PAIRS = 4096  # of a goal and a shortcut, or a start; each is measured for every query
    EXPECTED_EXCESS = 5  # a route seldom costs more than the bound and one part in this many


# The goals, and the shortcuts that may lead to them. Those that do not fit share the last entry.
cdef struct Targets:
    int count
    Span spans[MOST_TARGETS]
    uint16_t onwards[MOST_TARGETS]  # a bound from each to the goals

cdef struct LandmarkEstimate:
    Targets* targets
    PlanarEstimate planar
    const GeneralEstimate* general  # or NULL
    const Graph* grid
    const Landmarks* landmarks
    double quantum
    double end_share
    double offset

# What an estimate makes of its query.
cdef struct Outlook:
    double bound  # on the cost from the start,
    double bound_before  # and what that was without the shortcuts
    double holds_up_to  # the estimate is admissible for routes that cost no more than this


cdef inline bint landmarks_serve(
    const Landmarks* landmarks, int64_t starts, int64_t goals
) noexcept nogil:
    return landmarks != NULL and landmarks.is_ready and (
        goals > 0 and (starts + landmarks.shortcuts.count) * (goals + starts - 1) <= MOST_PAIRS
    )


cdef inline uint16_t quanta_to_goals(const Targets* targets, const uint16_t* cell) noexcept nogil:
    cdef int least = quanta_from_cell(cell, &targets.spans[0]) + targets.onwards[0]
    cdef int index
    for index in range(1, targets.count):
        least = min(least, quanta_from_cell(cell, &targets.spans[index]) + targets.onwards[index])
    return min(least, NO_BOUND)


cdef inline double landmark_cost(const LandmarkEstimate* estimate, uint32_t cell) noexcept nogil:
    cdef double cost = estimate.offset + estimate.quantum * quanta_to_goals(
        estimate.targets, potentials(estimate.landmarks, cell)
    )
    if estimate.end_share != 0:
        cost -= estimate.end_share * estimate.grid.weights[cell]
    return cost


cdef inline void cover(Span* target, const Span* span, uint16_t onwards) noexcept nogil:
    """Make one target stand for another place too, from which the goals are this much further."""
    widen_span(
        target, add16(load16(span.low), splat16(onwards)),
        excess16(load16(span.high), splat16(onwards)),
    )


cdef inline void aim_at(Targets* targets, const Span* span, uint16_t onwards) noexcept nogil:
    if targets.count == MOST_TARGETS - 1:
        empty_span(&targets.spans[targets.count])
        targets.onwards[targets.count] = 0
        targets.count += 1
    if targets.count == MOST_TARGETS:
        cover(&targets.spans[MOST_TARGETS - 1], span, onwards)
    else:
        targets.spans[targets.count], targets.onwards[targets.count] = span[0], onwards
        targets.count += 1


cdef inline void keep_few_targets(Targets* targets) noexcept nogil:
    cdef Span rest
    cdef int index
    if targets.count > FEW_TARGETS:
        empty_span(&rest)
        for index in range(FEW_TARGETS - 1, targets.count):
            cover(&rest, &targets.spans[index], targets.onwards[index])
        targets.spans[FEW_TARGETS - 1], targets.onwards[FEW_TARGETS - 1] = rest, 0
        targets.count = FEW_TARGETS


cdef inline void target_for(Span* merged, const Targets* targets, const Span* cells) noexcept nogil:
    """One target in place of those that may be the nearest to any of some cells."""
    cdef u16x16 low = load16(cells.low)
    cdef u16x16 high = load16(cells.high)
    cdef int furthest = 2 * NO_BOUND
    cdef int index
    for index in range(targets.count):
        furthest = min(
            furthest, quanta_to(&targets.spans[index], high, low) + targets.onwards[index]
        )
    empty_span(merged)
    for index in range(targets.count):
        if quanta_to(&targets.spans[index], low, high) + targets.onwards[index] <= furthest:
            cover(merged, &targets.spans[index], targets.onwards[index])


cdef inline void chain_to_goals(
    const Shortcuts* shortcuts, uint16_t* bounds, const uint16_t* from_start, double furthest
) noexcept nogil:
    """Lower the bound of each shortcut within reach to that by way of the others."""
    cdef u16x16 least
    cdef int source, middle
    for source in range(shortcuts.count):
        if from_start[source] > furthest:
            continue
        least = splat16(NO_BOUND)
        for middle from 0 <= middle < shortcuts.count by 16:
            least = lesser16(
                least, add16(load16(&shortcuts.apart[source][middle]), load16(bounds + middle))
            )
        bounds[source] = NO_BOUND - greatest16(excess16(splat16(NO_BOUND), least))


cdef inline double expected_quanta(uint16_t bound, double known) noexcept nogil:
    return max(bound + bound // EXPECTED_EXCESS, known)


cdef inline double set_units(
    LandmarkEstimate* estimate, const Graph* grid, const Cells* starts, const int64_t* goals,
    int64_t count,
) noexcept nogil:
    """Returns what the ends add to a route's quanta.

    With steps of one length, the cost of entering cells is their mean cost plus half a step on the
    last cell, less half a step on the first.
    """
    cdef float lightest = FLT_MAX
    cdef float heaviest = 0
    cdef int64_t index
    estimate.grid, estimate.landmarks = grid, grid.landmarks
    estimate.quantum, estimate.end_share = grid.landmarks.quantum, grid.landmarks.end_share
    if estimate.end_share == 0:
        estimate.offset = 0
        return 0
    for index in range(count):
        lightest = min(lightest, grid.weights[goals[index]])
    estimate.offset = estimate.end_share * lightest if is_open(lightest) else 0
    for index in range(starts.size):
        if is_open(grid.weights[starts.items[index]]):
            heaviest = max(heaviest, grid.weights[starts.items[index]])
    return estimate.offset - estimate.end_share * heaviest


cdef inline Outlook init_landmarks(
    LandmarkEstimate* estimate, Targets* targets, const Graph* grid, const Cells* starts,
    const int64_t* goals, int64_t count, double known_cost,
) noexcept nogil:
    """All but the straight part. Routes are expected to cost little more than their bound, or else
    up to `known_cost`."""
    cdef const Landmarks* landmarks = grid.landmarks
    cdef const Shortcuts* shortcuts = landmarks.shortcuts
    cdef double ends = set_units(estimate, grid, starts, goals, count)
    cdef double known = (known_cost - ends) / landmarks.quantum + 1
    cdef uint16_t[MOST_SHORTCUTS] from_start, to_goals
    cdef uint16_t[MOST_PAIRS] to_each
    cdef uint16_t direct = NO_BOUND
    cdef uint16_t bound = NO_BOUND
    cdef double left_out = INFINITY
    cdef double expected
    cdef uint16_t last_leg, by_way
    cdef Place origin, goal
    cdef int64_t index, start
    cdef int shortcut
    for shortcut in range((shortcuts.count + 15) & -16):
        from_start[shortcut] = to_goals[shortcut] = NO_BOUND
    for index in range(count):
        to_each[index] = NO_BOUND
    for start in range(starts.size):
        place_cell(&origin, landmarks, grid, starts.items[start])
        for index in range(count):
            place_cell(&goal, landmarks, grid, goals[index])
            to_each[index] = min(to_each[index], quanta_apart(landmarks, grid, &origin, &goal))
            direct = min(direct, to_each[index])
        for shortcut in range(shortcuts.count):
            by_way = quanta_apart(landmarks, grid, &origin, &shortcuts.places[shortcut])
            from_start[shortcut] = min(from_start[shortcut], by_way)
    expected = expected_quanta(direct, known)

    for shortcut in range(shortcuts.count):
        if from_start[shortcut] <= expected:
            lead_on(from_start, from_start[shortcut], shortcuts, shortcut)
    for index in range(count):
        if count > 1 and shortcuts.count:
            place_cell(&goal, landmarks, grid, goals[index])
        for shortcut in range(shortcuts.count):
            if from_start[shortcut] <= expected:
                last_leg = quanta_apart(landmarks, grid, &shortcuts.places[shortcut], &goal)
                to_goals[shortcut] = min(to_goals[shortcut], last_leg)
                to_each[index] = min(to_each[index], added(from_start[shortcut], last_leg))
        bound = min(bound, to_each[index])
    chain_to_goals(shortcuts, to_goals, from_start, expected)
    for shortcut in range(shortcuts.count):
        if from_start[shortcut] > expected:
            to_goals[shortcut] = 0

    expected = expected_quanta(bound, known)
    estimate.targets, targets.count = targets, 0
    for index in range(count):
        if to_each[index] > expected:
            left_out = min(left_out, to_each[index])
            continue
        if count > 1:
            place_cell(&goal, landmarks, grid, goals[index])
        aim_at(targets, &goal.span, 0)
    for shortcut in range(shortcuts.count):
        by_way = added(from_start[shortcut], to_goals[shortcut])
        if by_way > expected:
            left_out = min(left_out, by_way)
        else:
            aim_at(targets, &shortcuts.places[shortcut].span, to_goals[shortcut])
    for index in range(targets.count):
        ready_target(&targets.spans[index], landmarks)
    return Outlook(
        bound * landmarks.quantum + ends, direct * landmarks.quantum + ends,
        left_out * landmarks.quantum + ends,
    )
