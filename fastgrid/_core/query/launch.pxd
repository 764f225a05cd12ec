# Setting a search up for one of a strategy's methods: its world, its estimate and its order.

from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.buffers cimport Cells
from ..base.rounding cimport Limit, tie_share
from ..estimates.balanced cimport BalancedEstimate
from ..estimates.cheap_cells cimport add_cheap_cells
from ..estimates.distance cimport PlanarEstimate, box_round, init_planar, is_planar
from ..estimates.general cimport GeneralEstimate, init_general
from ..estimates.landmarks cimport LandmarkEstimate, Targets, keep_few_targets
from ..grid.graph cimport Box, Graph, Metric, is_open
from ..grid.steps cimport has_long_steps
from ..grid.summary cimport least_scale
from ..search.bucket_tuning cimport no_tuning, start_tuning
from ..search.frontier cimport set_width
from ..search.labels cimport EXPANDED, GOAL, PENDING, free_dense, reserve_dense, touch, wipe_dense
from ..search.proposals cimport propose, reserve
from ..search.state cimport (
    SearchState, free_search, reset_search, search_bytes, seed_sparse, use_sparse,
)
from ..search.table cimport intern
from ..worlds.cells cimport Stepping, init_stepping
from ..worlds.jumps cimport Jumping, free_jumping, init_jumping
from ..worlds.tiles.handover cimport mark_frontier, put_batch_back
from ..worlds.tiles.lanes cimport Lanes, lanes_for
from ..worlds.tiles.store cimport SIDE, free_store, reset_store, store_bytes
from ..worlds.tiles.world cimport (
    TileWorld, Tiling, first_credit, key_seeds_by_cost, seed_beside_wall, seed_tile,
    start_tile_search, work_of_cells,
)
from .options cimport DIJKSTRA, GREEDY, Options, Query, initial_cost, is_field, starts_of
from .strategy cimport BALANCED, GENERAL, LANDMARKS, NO_ESTIMATE, PLANAR, EstimateKind, Strategy


cdef enum WorldKind:
    FOUR_STEPS
    EIGHT_STEPS
    LISTED_STEPS
    FOUR_JUMPS
    EIGHT_JUMPS
    TILE_WORLD


# A search, and all that the loop may be given with it.
cdef struct Side:
    WorldKind world
    EstimateKind estimate
    Stepping stepping
    Jumping jumping
    TileWorld tile_world
    Tiling tiling
    int64_t expanded_before  # when the ground was last judged,
    int64_t chunks_before  # and the labels in use then
    int64_t chunks_to_pour  # back into tiles
    PlanarEstimate planar
    GeneralEstimate general
    LandmarkEstimate landmarks
    BalancedEstimate balanced
    SearchState search

# One search for some targets, with the options that hold for it.
cdef struct Leg:
    const Graph* grid
    const Query* query
    Options options
    Cells targets
    int64_t start  # the likely one
    bint landmarks_wait  # until a trial without them has failed
    Targets landmark_targets
    Strategy strategy
    Limit limit
    Lanes* lanes  # the sides take turns with them, which spares the cache


cdef inline void order_hastily(SearchState* search, const Leg* leg) noexcept nogil:
    cdef double lowest = least_scale(leg.grid)
    search.first_goal_wins = True
    if leg.options.algorithm == GREEDY:
        search.cost_factor = 0
        search.frozen = PENDING | EXPANDED
        return
    search.scale = lowest
    search.greed = min(leg.options.greed, 1e9)  # keys must stay finite
    search.frozen = EXPANDED
    # The bound survives disorder of up to (greed - 1) times the cheapest step, and no more.
    set_width(&search.frontier, min(search.greed - 1, 1) * lowest * leg.grid.moves.shortest)
    search.frontier.keys_fall = True
    search.tuning = no_tuning()


cdef inline void order_by_buckets(
    SearchState* search, const Graph* grid, double share
) noexcept nogil:
    """They begin at this share of a small step, and are tuned from there."""
    search.scale = search.safe_scale = least_scale(grid)
    set_width(&search.frontier, share * grid.summary.small * grid.moves.usual)
    search.tuning = start_tuning(grid.rows * grid.cols)


cdef inline void order_optimally(SearchState* search, const Leg* leg) noexcept nogil:
    cdef const Strategy* strategy = &leg.strategy
    # The better the estimate, the closer the keys.
    order_by_buckets(search, leg.grid, 1.0 / ((1 + strategy.dives) * (1 + strategy.uses_landmarks)))
    search.scale, search.overestimate = strategy.scale, strategy.overestimate
    if strategy.chains_cheap_cells:
        search.scale, search.overestimate = leg.grid.summary.floor, 0
    if strategy.dives:
        # If the newest route is blocked, batches grow with the work, which keeps the ties followed
        # in vain in proportion to it.
        search.dive_steps = strategy.steps
        search.dive_rate = 3.0 / (strategy.steps + 1)


cdef inline void limit_cost(SearchState* search, const Leg* leg) noexcept nogil:
    if leg.grid.moves.whole_lengths:
        search.margin = 1
    if leg.limit.allowed < INFINITY:
        search.max_cost = leg.limit.allowed
        search.bound = nextafter(
            search.max_cost * (1 + tie_share()) + search.overestimate, INFINITY
        )


cdef inline const Metric* metric_of(const Leg* leg) noexcept nogil:
    return &leg.grid.moves.metrics[<int>leg.options.heuristic]


cdef inline bint are_clustered(const Leg* leg) noexcept nogil:
    """Whether the targets fill the box round them."""
    cdef Box box = box_round(leg.grid, leg.targets.items, leg.targets.size)
    return (box.bottom - box.top + 1) * (box.right - box.left + 1) <= leg.targets.size


cdef inline EstimateKind init_distance(Side* side, const Leg* leg, bint hasty) noexcept nogil:
    """A point for each goal is slow, and only worth it where a search can dive or is hasty."""
    cdef const Metric* metric = metric_of(leg)
    cdef const Cells* targets = &leg.targets
    cdef Cells starts = starts_of(leg.query)
    cdef bint chains = leg.strategy.chains_cheap_cells and not hasty
    init_planar(&side.planar, leg.grid, metric, targets.items, targets.size)
    if is_planar(leg.grid, metric) and not chains and (
        targets.size == 1 or not (hasty or leg.strategy.dives) or are_clustered(leg)
    ):
        return PLANAR
    init_general(&side.general, leg.grid, metric, &starts, targets)
    if chains:
        add_cheap_cells(&side.general, leg.grid)
    return GENERAL


cdef inline void init_straight_part(Side* side, const Leg* leg) noexcept nogil:
    """The distance, to go with the landmarks: where it is exact, their rounding would hide ties."""
    cdef bint is_general = init_distance(side, leg, False) == GENERAL and leg.strategy.dives
    side.landmarks.planar = side.planar
    side.landmarks.general = &side.general if is_general else NULL
    if is_general:
        memset(&side.landmarks.planar, 0, sizeof(PlanarEstimate))


cdef inline void init_estimate(Side* side, const Leg* leg) noexcept nogil:
    cdef bint hasty = side.search.first_goal_wins
    if leg.options.algorithm == DIJKSTRA:
        side.estimate = NO_ESTIMATE
    elif leg.strategy.uses_landmarks and not hasty:
        side.estimate = LANDMARKS
        keep_few_targets(side.landmarks.targets)
        init_straight_part(side, leg)
    else:
        side.estimate = init_distance(side, leg, hasty)


cdef inline void watch_goal(Side* side, const Graph* grid, int64_t goal) noexcept nogil:
    """Every route pays for a sole goal's cell, so a dear one need not hold up the search."""
    cdef SearchState* search = &side.search
    cdef double share = grid.moves.share_entered / (3 if has_long_steps(grid.moves) else 1)
    cdef double excess = grid.weights[goal] * grid.moves.discount - search.scale
    search.watched_goal = goal
    if (side.estimate == PLANAR or side.estimate == GENERAL) and excess > 0:
        search.goal_surcharge = excess * share * grid.moves.shortest


cdef inline void init_search(Side* side, const Leg* leg, bint hasty) noexcept nogil:
    wipe_dense(&side.search.dense)
    reset_search(&side.search)
    if hasty:
        order_hastily(&side.search, leg)
    else:
        order_optimally(&side.search, leg)
    limit_cost(&side.search, leg)
    init_estimate(side, leg)


cdef inline bint use_cells(
    Side* side, const Leg* leg, bint backwards, bint huge_pages
) noexcept nogil:
    cdef const Graph* grid = leg.grid
    if grid.moves.compass == 0 or leg.options.algorithm == GREEDY:  # it tries moves in order
        side.world = LISTED_STEPS
    else:
        side.world = FOUR_STEPS if grid.moves.compass == 4 else EIGHT_STEPS
    init_stepping(&side.stepping, grid, backwards, side.search.margin, side.world != LISTED_STEPS)
    side.search.labels = &side.search.dense
    return reserve_dense(&side.search.dense, grid.rows * grid.cols, grid.moves.count, huge_pages)


cdef inline bint launch_steps(Side* side, const Leg* leg, bint hasty) noexcept nogil:
    """False, here and below, when memory runs out."""
    cdef SearchState* search = &side.search
    cdef const Query* query = leg.query
    cdef int64_t index
    cdef double cost
    init_search(side, leg, hasty)
    if leg.targets.size == 1 and leg.strategy.steps > 0 and not hasty:
        watch_goal(side, leg.grid, leg.targets.items[0])
    # Many sliced searches may be paused at once, so theirs is to follow the area closely.
    if not use_cells(side, leg, leg.options.backwards, not leg.options.sliced):
        return False
    if not reserve(&search.proposals, query.start_count):
        return False
    for index in range(query.start_count):
        if leg.options.closest or is_open(leg.grid.weights[query.starts[index]]):
            cost = initial_cost(query, index)
            propose(&search.proposals, query.starts[index], 0, cost, cost < INFINITY)
    for index in range(leg.targets.size):
        touch(search.labels, leg.targets.items[index])
        search.labels.state[leg.targets.items[index]] = GOAL
    return True


cdef inline bint launch_jumps(Side* side, const Leg* leg) noexcept nogil:
    cdef int64_t index, node
    init_search(side, leg, False)
    if not use_sparse(&side.search):
        return False
    for index in range(leg.query.start_count):
        if not seed_sparse(&side.search, leg.query.starts[index]):
            return False
    side.world = FOUR_JUMPS if leg.grid.moves.compass == 4 else EIGHT_JUMPS
    for index in range(leg.targets.size):
        node = intern(&side.search.table, leg.targets.items[index])
        if node < 0:
            return False
        side.search.labels.state[node] = GOAL
    return init_jumping(
        &side.jumping, leg.grid, &leg.targets, leg.strategy.nearest, leg.strategy.steps,
        leg.options.sliced,
    )


cdef inline bint use_tiles(Side* side, const Leg* leg, int64_t cells_work) noexcept nogil:
    """Empty ones, with the credit that this much work by cells has earned them."""
    side.world = TILE_WORLD
    side.tiling.spare_work = first_credit(cells_work)
    if not reset_store(&side.tiling.tiles, leg.grid, leg.query.field):
        return False
    if not start_tile_search(&side.search, &side.tiling):
        return False
    if is_field(leg.query):
        limit_cost(&side.search, leg)
    if side.tile_world.landmarks != NULL:
        side.search.batch_spread = 1.005  # the estimate is so close that the rest are seldom needed
    return True


cdef inline bint launch_tiles(
    Side* side, Leg* leg, int sense, const int64_t* seeds, int64_t count, double origin
) noexcept nogil:
    """The side's tile world must already say how it meets another, and with what estimate."""
    cdef SearchState* search = &side.search
    cdef TileWorld* world = &side.tile_world
    cdef int64_t index
    wipe_dense(&search.dense)
    side.tiling.earning = work_of_cells(leg.grid)
    world.tiling = &side.tiling
    world.sense = sense
    world.lanes = leg.lanes = lanes_for(leg.grid.moves, leg.lanes)
    if world.lanes == NULL or not use_tiles(side, leg, 0):
        return False
    for index in range(count):
        if is_open(leg.grid.weights[seeds[index]]):
            if not seed_tile(search, world, seeds[index], origin + initial_cost(leg.query, index)):
                return False
        elif leg.options.closest and not seed_beside_wall(search, world, seeds[index], origin):
            return False
    side.tiling.spare_work += side.tiling.earning * count // SIDE  # cells would expand each seed
    if leg.query.initial != NULL:
        key_seeds_by_cost(search, &side.tiling.tiles)
    return True


cdef inline bint launch_field_tiles(Side* side, Leg* leg) noexcept nogil:
    cdef const Query* query = leg.query
    cdef int sense = -1 if leg.options.backwards else 1
    side.tile_world.nudging = False
    side.tile_world.scale = side.tile_world.slack = 0
    side.tile_world.opposite = NULL
    side.tile_world.landmarks = NULL
    return launch_tiles(side, leg, sense, query.starts, query.start_count, 0)


cdef inline bint launch_handover(Side* side, const Leg* leg, bint huge_pages) noexcept nogil:
    """Make ready for cells to take the tiles' costs."""
    cdef SearchState* search = &side.search
    mark_frontier(&side.tiling.tiles, &side.tiling.waiting)
    reset_search(search)
    order_by_buckets(search, leg.grid, 1)
    side.estimate = BALANCED if side.tile_world.scale > 0 else NO_ESTIMATE
    if side.tile_world.landmarks != NULL:
        side.estimate = LANDMARKS
    if is_field(leg.query):
        limit_cost(search, leg)
    # A field's costs are to be those that tiles would have reached, to the bit.
    if is_field(leg.query) or leg.grid.moves.whole_lengths:
        search.margin = 1
    return use_cells(side, leg, side.tile_world.sense < 0, huge_pages)


cdef inline bint launch_handback(Side* side, const Leg* leg, int64_t cells_work) noexcept nogil:
    """Make ready for tiles to take the cells' costs."""
    put_batch_back(&side.search)
    side.chunks_to_pour = side.search.dense.dirty_count
    return use_tiles(side, leg, cells_work)


cdef inline size_t side_bytes(const Side* side) noexcept nogil:
    return search_bytes(&side.search) + store_bytes(&side.tiling.tiles) + side.tiling.waiting.bytes


cdef inline void free_side(Side* side) noexcept nogil:
    free_search(&side.search)
    free_jumping(&side.jumping)
    free_store(&side.tiling.tiles)
    free_dense(&side.tiling.waiting)
