# A search from both ends: the two sides take turns, and each notes where it meets the other.
#
# With the balanced estimate, no route is cheaper than the best meeting once the two sides' least
# keys add up to its cost. If one side runs out of nodes first, that settles it too, which is how a
# walled-in goal is noticed.

from libc.math cimport INFINITY

from ..base.buffers cimport Cells
from ..base.rounding cimport limit_margin, origin_cost, step_margin, tie_share
from ..estimates.balanced cimport init_balanced
from ..grid.graph cimport Graph
from ..grid.landmark_table cimport is_rounded
from ..grid.steps cimport has_seams
from ..grid.summary cimport usual_step
from ..search.state cimport Meeting
from ..worlds.tiles.store cimport SIDE
from ..worlds.tiles.world cimport TileWorld, forget_keys
from .launch cimport Leg, Side, init_straight_part, launch_handover, launch_tiles, metric_of
from .options cimport ASTAR, starts_of
from .strategy cimport leave_landmarks


cdef enum:
    MOST_TILT = 32  # one part in so many; more would blunt the estimate


cdef inline double balanced_scale(const Leg* leg) noexcept nogil:
    """That estimate does not wrap."""
    return leg.strategy.scale * (leg.options.algorithm == ASTAR and not has_seams(leg.grid.moves))


cdef inline void tilt_keys(Side* side, const Graph* grid) noexcept nogil:
    """On nearly even ground, keys that differ by the table's rounding would have tiles visited in
    no order, again and again. With a slightly weaker estimate they rise by a quantum a tile."""
    cdef double tilt = 0
    if is_rounded(grid.landmarks):
        tilt = min(grid.landmarks.quantum / (SIDE * usual_step(grid)), 1.0 / MOST_TILT)
    side.landmarks.quantum *= 1 - tilt
    side.tile_world.scale *= 1 - tilt


cdef inline bint launch_both_ends(Side* sides, Leg* leg, Meeting* meeting) noexcept nogil:
    cdef Cells starts = starts_of(leg.query)
    cdef const Cells* goals = &leg.targets
    # Half a least step's margin, as the estimate's cheap cells can save a route half its cost.
    cdef double slack = 0.5 * (step_margin() - 1) * leg.strategy.scale * leg.grid.moves.shortest
    cdef TileWorld* world
    cdef int index
    meeting[0] = Meeting(INFINITY, -1)
    init_balanced(&sides[0].balanced, &sides[1].balanced, leg.grid, metric_of(leg), &starts, goals)
    for index in range(2):
        world = &sides[index].tile_world
        world.nudging = leg.strategy.free_steps
        world.slack = slack
        world.estimate = &sides[index].balanced
        world.scale = balanced_scale(leg)
        world.opposite = &sides[1 - index].tiling.tiles
        world.meeting = meeting
        world.landmarks = NULL
    if leg.strategy.one_ended:
        init_straight_part(&sides[0], leg)
        sides[0].tile_world.landmarks = &sides[0].landmarks
        sides[1].tile_world.scale = 0
        tilt_keys(&sides[0], leg.grid)
    else:
        leave_landmarks(&leg.strategy)
    return (
        launch_tiles(&sides[0], leg, 1, starts.items, starts.size, origin_cost())
        and launch_tiles(&sides[1], leg, -1, goals.items, goals.size, origin_cost())
    )


cdef inline bint give_up_landmarks(Side* sides, Leg* leg) noexcept nogil:
    """Go on from both ends, with the costs found so far."""
    cdef int index
    leave_landmarks(&leg.strategy)
    leg.strategy.even_turns = True
    for index in range(2):
        sides[index].tile_world.landmarks = NULL
        sides[index].tile_world.scale = balanced_scale(leg)
        if not forget_keys(&sides[index].search):
            return False
    return True


cdef inline bint hand_over_both_ends(Side* sides, const Leg* leg, Meeting* meeting) noexcept nogil:
    # On a large map each side would touch most huge pages, and so double the memory.
    cdef bint huge_pages = leg.grid.rows * leg.grid.cols <= 1 << 22 and not leg.options.sliced
    cdef int index
    for index in range(2):
        if not launch_handover(&sides[index], leg, huge_pages):
            return False
    for index in range(2):
        sides[index].stepping.opposite = sides[1 - index].search.dense.cost
        sides[index].stepping.meeting = meeting
    return True


cdef inline double dearest_meeting(const Leg* leg) noexcept nogil:
    """One that costs more is over the limit, even without its nudges."""
    return leg.limit.allowed * limit_margin() + 4 * origin_cost()


cdef inline double cutoff(const Leg* leg, const Meeting* meeting, bint on_tiles) noexcept nogil:
    """The sum of the sides' keys at which nothing better is left."""
    cdef double cost = dearest_meeting(leg)
    if meeting.cost <= leg.limit.allowed:
        cost = meeting.cost * (1 - tie_share())
    return cost + leg.strategy.overestimate * on_tiles
