# Setting the loop up for a query: which world, which estimate, what order, where to start.

from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int64_t

from ..base.buffers cimport Cells
from ..base.rounding cimport limit_margin, tie_share
from ..estimates.distance cimport (
    MAX_BOXES, GeneralEstimate, PlanarEstimate, init_general, init_planar, is_planar,
)
from ..estimates.landmarks cimport LandmarkEstimate, init_landmarks
from ..estimates.lattice cimport LatticeEstimate
from ..grid.graph cimport TIGHTEST, Graph, Heuristic, Metric, Summary, gap, is_open, row_of
from ..grid.landmark_table cimport landmarks_hold
from ..search.bucket_tuning cimport no_tuning, start_tuning
from ..search.frontier cimport set_width
from ..search.labels cimport EXPANDED, GOAL, PENDING, reserve_dense, touch
from ..search.proposals cimport propose, reserve
from ..search.state cimport SearchState, reset_search, seed_sparse
from ..search.table cimport intern
from ..worlds.cells cimport Stepping, init_stepping
from ..worlds.jumps cimport Jumping, init_jumping


cdef enum Algorithm:
    ASTAR
    DIJKSTRA
    GREEDY

cdef enum WorldKind:
    FOUR_STEPS
    EIGHT_STEPS
    LISTED_STEPS
    FOUR_JUMPS
    EIGHT_JUMPS

cdef enum EstimateKind:
    NO_ESTIMATE
    PLANAR
    GENERAL
    LATTICE
    LANDMARKS


cdef struct Options:
    Algorithm algorithm
    Heuristic heuristic
    double greed
    double max_cost
    bint closest
    bint backwards  # costs are those of going to the starts
    bint single_steps  # never jump: every cell that is explored is to be seen

# A query with no goals is a field.
cdef struct Query:
    const int64_t* starts
    int64_t start_count
    const int64_t* goals
    int64_t goal_count
    Options options

cdef struct Plan:
    WorldKind world
    EstimateKind estimate
    Stepping stepping
    Jumping jumping
    PlanarEstimate planar
    GeneralEstimate general
    LatticeEstimate lattice
    LandmarkEstimate landmarks


cdef inline int64_t steps_apart(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    """The steps between two cells on open ground."""
    cdef int64_t a_row = row_of(grid, a)
    cdef int64_t b_row = row_of(grid, b)
    cdef int64_t rows = gap(a_row, b_row, grid.rows, grid.moves.wrap_rows)
    cdef int64_t cols = gap(
        a - a_row * grid.cols, b - b_row * grid.cols, grid.cols, grid.moves.wrap_cols
    )
    return rows + cols if grid.moves.compass == 4 else max(rows, cols)


cdef inline bint may_jump(const Graph* grid, const Options* options) noexcept nogil:
    return (
        options.algorithm == ASTAR and not options.single_steps
        and grid.jumps.packed != NULL and grid.summary.uniform and grid.summary.has_walls
    )


cdef inline void choose_order(
    SearchState* search, const Graph* grid, const Options* options, int64_t steps, bint jumping
) noexcept nogil:
    cdef const Summary* summary = &grid.summary
    cdef double width = summary.small * grid.moves.shortest
    cdef double overestimate = summary.shortfall * grid.moves.longest * limit_margin()
    cdef double greedy_scale = options.greed * summary.lowest
    search.scale = search.safe_scale = summary.lowest
    if options.algorithm == GREEDY:
        search.scale = 1
        search.cost_factor = 0
        search.frozen = PENDING | EXPANDED
        search.first_goal_wins = True
        return
    # Where greed would be no quicker, the optimum keeps its promise too.
    if not jumping and options.greed >= 1.05 and greedy_scale >= summary.floor > 0:
        search.greed = min(options.greed, 1e9)  # keys must stay finite
        search.frozen = EXPANDED
        search.first_goal_wins = True
        # The bound survives disorder of up to (greed - 1) times the cheapest step, and no more.
        width = min(options.greed - 1, 1) * summary.lowest * grid.moves.shortest
        set_width(&search.frontier, width)
        search.frontier.keys_fall = True
        search.tuning = no_tuning()
        return
    if options.algorithm == ASTAR:
        if 2 * overestimate < (summary.floor - summary.lowest) * grid.moves.shortest * steps:
            search.scale = summary.floor
            search.overestimate = overestimate
        if summary.ties_likely and summary.lowest == summary.floor > 0:
            # Of all the routes that tie, one will do, so follow the newest. If it is blocked,
            # batches grow with the work, which keeps the ties followed in vain in proportion to it.
            search.dive_steps = steps
            search.dive_rate = 3.0 / (steps + 1)
            width *= 0.5
    set_width(&search.frontier, width)
    search.tuning = start_tuning(grid.rows * grid.cols)


cdef inline void limit_cost(SearchState* search, const Graph* grid, double max_cost) noexcept nogil:
    """Let through any cost that another search might have reported as `max_cost`."""
    # Every weight is a multiple of the least positive one's last bit, so with whole lengths, sums
    # of up to this size are exact.
    cdef double exact_sums = grid.summary.least_positive * 2.0 ** 28
    if grid.moves.whole_lengths:
        search.margin = 1
    if max_cost < INFINITY:
        search.max_cost = max_cost
        if not grid.moves.whole_lengths or max_cost > exact_sums:
            search.max_cost *= limit_margin()
        search.bound = nextafter(search.max_cost * (1 + tie_share()) + search.overestimate, INFINITY)


cdef inline void choose_estimate(
    Plan* plan, SearchState* search, const Graph* grid, const Query* query, const Cells* targets
) noexcept nogil:
    cdef const Options* options = &query.options
    cdef const Metric* metric = &grid.moves.metrics[<int>options.heuristic]
    if options.algorithm == DIJKSTRA:
        plan.estimate = NO_ESTIMATE
    elif (
        landmarks_hold(&grid.landmarks) and options.heuristic == TIGHTEST
        and not search.first_goal_wins and targets.size <= 1024
        and is_open(grid.weights[query.starts[0]])  # a wall has no potentials
    ):
        plan.estimate = LANDMARKS
        init_landmarks(&plan.landmarks, grid, metric, targets.items, targets.size)
        if grid.landmarks.rounding:  # which hides ties
            search.dive_rate = 0
        set_width(&search.frontier, 0.5 * search.frontier.width)
    # A box for each goal is slow, and only worth it where an exact estimate lets the search dive.
    elif is_planar(grid, metric) and not (
        1 < targets.size <= MAX_BOXES and (search.dive_rate > 0 or search.first_goal_wins)
    ):
        plan.estimate = PLANAR
        init_planar(&plan.planar, grid, metric, targets.items, targets.size)
    else:
        plan.estimate = GENERAL
        init_general(&plan.general, grid, metric, targets.items, targets.size)


cdef inline void watch_goal(
    const Plan* plan, SearchState* search, const Graph* grid, int64_t goal
) noexcept nogil:
    """Every route pays for a sole goal's cell, so a dear one need not hold up the search."""
    search.watched_goal = goal
    if (plan.estimate == PLANAR or plan.estimate == GENERAL) and grid.weights[goal] > search.scale:
        search.goal_surcharge = (
            (grid.weights[goal] - search.scale) * grid.moves.share_entered * grid.moves.shortest
        )


cdef inline bint seed_jumps(
    Plan* plan, SearchState* search, const Graph* grid, int64_t start, int64_t goal
) noexcept nogil:
    if not seed_sparse(search, start):
        return False
    plan.world = FOUR_JUMPS if grid.moves.compass == 4 else EIGHT_JUMPS
    init_jumping(&plan.jumping, grid, goal, steps_apart(grid, start, goal))
    search.labels.state[intern(&search.table, goal)] = GOAL
    return True


cdef inline bint seed_steps(
    Plan* plan, SearchState* search, const Graph* grid, const Query* query, const Cells* targets
) noexcept nogil:
    cdef int64_t index
    # Many sliced searches may be paused at once, so theirs is to follow the area closely.
    if not reserve_dense(
        &search.dense, grid.rows * grid.cols, grid.moves.count, not query.options.single_steps
    ):
        return False
    if grid.moves.compass == 0 or query.options.algorithm == GREEDY:  # it tries moves in order
        plan.world = LISTED_STEPS
    else:
        plan.world = FOUR_STEPS if grid.moves.compass == 4 else EIGHT_STEPS
    init_stepping(&plan.stepping, grid, query.options.backwards, search.margin)
    search.labels = &search.dense
    for index in range(query.start_count):
        if query.options.closest or is_open(grid.weights[query.starts[index]]):
            propose(&search.proposals, query.starts[index], 0, 0, True)
    for index in range(targets.size):
        touch(search.labels, targets.items[index])
        search.labels.state[targets.items[index]] = GOAL
    return True


cdef inline bint launch(
    Plan* plan, SearchState* search, const Graph* grid, const Query* query, const Cells* targets,
    bint jumping,
) noexcept nogil:
    """Start a search for the targets, which only Dijkstra may lack. False when memory runs out."""
    cdef int64_t steps = steps_apart(grid, query.starts[0], targets.items[0]) if targets.size else 0
    reset_search(search)
    choose_order(search, grid, &query.options, steps, jumping)
    limit_cost(search, grid, query.options.max_cost)
    choose_estimate(plan, search, grid, query, targets)
    if not reserve(&search.proposals, query.start_count):
        return False
    if jumping:
        return seed_jumps(plan, search, grid, query.starts[0], targets.items[0])
    if targets.size == 1 and steps > 0 and not search.first_goal_wins and not (
        query.options.single_steps
    ):
        watch_goal(plan, search, grid, targets.items[0])
    return seed_steps(plan, search, grid, query, targets)


cdef inline void follow_lattice(Plan* plan, SearchState* search) noexcept nogil:
    """Switch a search that has just been launched to the plan's lattice estimate."""
    plan.estimate = LATTICE
    search.scale = 1
    search.safe_scale = search.overestimate = search.dive_rate = 0
    search.goal_surcharge = 0  # the lattice may have counted part of the last step
