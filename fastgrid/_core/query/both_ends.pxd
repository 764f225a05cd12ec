# A search from both ends: the two sides take turns, and each notes where it meets the other.
#
# With the balanced estimate, no route is cheaper than the best meeting once the two sides' least
# keys add up to its cost. If one side runs out of nodes first, that settles it too, which is how a
# walled-in goal is noticed.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.buffers cimport Cells
from ..base.platform cimport rarely
from ..base.rounding cimport limit_margin, step_margin, tie_share
from ..base.status cimport FINISHED, NO_MEMORY, WEIGHTS_CHANGED, Status
from ..estimates.balanced cimport init_balanced
from ..grid.graph cimport Graph, Step, gap, is_open, row_of
from ..grid.steps cimport has_seams, landing, share_entered, step_cost
from ..search.labels cimport CHUNK, NO_MOVE, Labels, decoded, move_to
from ..search.route cimport Route, drop_route, extend_route, reverse_route, take_step
from ..search.state cimport Meeting
from ..worlds.tiles.store cimport stored_cost
from ..worlds.tiles.world cimport TileWorld, forget_keys, step_off_wall
from .launch cimport TILE_WORLD, Leg, Side, init_straight_part, launch_handover, launch_tiles, metric_of
from .options cimport ASTAR


cdef inline double origin_cost() noexcept nogil:
    """What the ends cost: too little to change a sum, but enough that nudges stay clear of the
    subnormal numbers, which some libraries tell the processor to take for 0."""
    return 1e-300


cdef inline double balanced_scale(const Leg* leg) noexcept nogil:
    """That estimate does not wrap."""
    return leg.strategy.scale * (leg.options.algorithm == ASTAR and not has_seams(leg.grid.moves))


cdef inline bint launch_both_ends(Side* sides, Leg* leg, Meeting* meeting) noexcept nogil:
    cdef const int64_t* start = leg.query.starts
    cdef const Cells* goals = &leg.targets
    # Half a least step's margin, as the estimate's cheap cells can save a route half its cost.
    cdef double slack = 0.5 * (step_margin() - 1) * leg.strategy.scale * leg.grid.moves.shortest
    cdef TileWorld* world
    cdef int index
    meeting[0] = Meeting(INFINITY, -1)
    init_balanced(
        &sides[0].balanced, &sides[1].balanced, leg.grid, metric_of(leg), start[0], goals.items,
        goals.size,
    )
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
    return launch_tiles(&sides[0], leg, 1, start, 1, origin_cost()) and launch_tiles(
        &sides[1], leg, -1, goals.items, goals.size, origin_cost()
    )


cdef inline bint give_up_landmarks(Side* sides, Leg* leg) noexcept nogil:
    """Go on from both ends, with the costs found so far."""
    cdef int index
    leg.strategy.one_ended = False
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


cdef inline double cost_at(const Side* side, const Graph* grid, const int64_t* cell) noexcept nogil:
    if side.world == TILE_WORLD:
        return stored_cost(&side.tiling.tiles, cell[0], cell[1])
    return decoded(side.search.dense.cost[cell[0] * grid.cols + cell[1]])


cdef inline double cost_by(
    const Side* side, const Graph* grid, const int64_t* cell, int move, int sense, double below_cost
) noexcept nogil:
    """The cost of a side's coming to a cell by this move, from one that costs less than this."""
    cdef const Step* step = &grid.moves.steps[move]
    cdef int64_t[2] earlier = [cell[0], cell[1]]
    cdef int64_t source = landing(grid, cell[0], cell[1], move, -sense)
    cdef double cost = INFINITY
    if source >= 0:
        take_step(grid.moves, move, -sense, grid.rows, grid.cols, earlier)
        cost = cost_at(side, grid, earlier)
    if not cost < below_cost:
        return INFINITY
    return cost + step_cost(
        step.length, grid.weights[source], grid.weights[cell[0] * grid.cols + cell[1]],
        share_entered(grid.moves, sense),
    )


cdef inline int move_downhill(
    const Side* side, const Graph* grid, const int64_t* cell, int sense, int likely
) noexcept nogil:
    """A move that accounts for the cell's cost, `likely` if it does, or else the cheapest."""
    cdef double cost = cost_at(side, grid, cell)
    cdef double least = INFINITY
    cdef double by_move
    cdef int index, move
    cdef int chosen = -1
    for index in range(grid.moves.count):
        move = (max(likely, 0) + index) & (grid.moves.count - 1)
        by_move = cost_by(side, grid, cell, move, sense, cost)
        if likely >= 0 and by_move <= cost:
            return move
        if by_move < least:
            least, chosen = by_move, move
    return chosen if least <= cost else -1


cdef inline Status follow_side(
    Route* route, const Side* side, const Graph* grid, int64_t meeting, int sense
) noexcept nogil:
    """Add the moves between the meeting and this side's end, nearest the meeting first."""
    cdef int64_t[2] cell = [row_of(grid, meeting), meeting - row_of(grid, meeting) * grid.cols]
    cdef int move = -1  # the meeting may be in a rim, and cheaper than its own label says
    cdef int recorded, downhill
    cdef bint from_wall = sense > 0 and not is_open(grid.weights[route.row * grid.cols + route.col])
    while True:
        recorded = move_off_wall(route, side, grid, cell) if rarely(from_wall) else -1
        if recorded >= 0:
            return FINISHED if extend_route(route, recorded, 1) else NO_MEMORY
        recorded = recorded_move(side, grid, cell)
        if recorded == NO_MOVE and cost_at(side, grid, cell) == origin_cost():
            return FINISHED
        downhill = -1
        if recorded == NO_MOVE or move < 0:
            downhill = move_downhill(side, grid, cell, sense, move)
        move = downhill if downhill >= 0 or recorded == NO_MOVE else recorded
        if move < 0 or route.steps > 2 * grid.rows * grid.cols:
            drop_route(route)
            return WEIGHTS_CHANGED
        if not extend_route(route, move, 1):
            return NO_MEMORY
        take_step(grid.moves, move, -sense, grid.rows, grid.cols, cell)


cdef inline int move_off_wall(
    const Route* route, const Side* side, const Graph* grid, const int64_t* cell
) noexcept nogil:
    """The move from the route's start that accounts for a cell's cost, or -1."""
    cdef int64_t node = cell[0] * grid.cols + cell[1]
    cdef int move
    for move in range(grid.moves.count if gap(cell[0], route.row, grid.rows, True) <= 1 else 0):
        if landing(grid, route.row, route.col, move, 1) == node:
            if origin_cost() + step_off_wall(grid, move, node) <= cost_at(side, grid, cell):
                return move
    return -1


cdef inline int recorded_move(
    const Side* side, const Graph* grid, const int64_t* cell
) noexcept nogil:
    cdef int64_t node = cell[0] * grid.cols + cell[1]
    cdef const Labels* labels = &side.search.dense
    if labels.dirty_count == 0 or not labels.is_dirty[node // CHUNK] or labels.cost[node] == 0:
        return NO_MOVE
    if side.world == TILE_WORLD and decoded(labels.cost[node]) != cost_at(side, grid, cell):
        return NO_MOVE
    return move_to(labels, node)


cdef inline double price_route(const Route* route, const Graph* grid) noexcept nogil:
    """Summed from the start, as a search from there would."""
    cdef int64_t[2] cell = [route.row, route.col]
    cdef float entered = grid.weights[route.row * grid.cols + route.col]
    cdef double cost = 0
    cdef float left
    cdef int64_t index
    for index in range(route.steps):
        take_step(grid.moves, route.moves[index], 1, grid.rows, grid.cols, cell)
        left, entered = entered, grid.weights[cell[0] * grid.cols + cell[1]]
        cost += step_cost(
            grid.moves.steps[route.moves[index]].length, left, entered, grid.moves.share_entered
        )
    return cost


cdef inline Status trace_side(
    Route* route, const Side* side, const Graph* grid, int64_t end
) noexcept nogil:
    """The way from the start."""
    cdef Status status = follow_side(route, side, grid, end, 1)
    if status == FINISHED:
        reverse_route(route)
        route.cost = price_route(route, grid)
    return status


cdef inline Status trace_meeting(
    Route* route, const Side* sides, const Graph* grid, int64_t meeting
) noexcept nogil:
    cdef Status status = trace_side(route, &sides[0], grid, meeting)
    if status == FINISHED:
        status = follow_side(route, &sides[1], grid, meeting, -1)
    if status == FINISHED:
        route.cost = price_route(route, grid)
    return status
