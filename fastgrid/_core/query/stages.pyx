"""Runs a query on an array: the stages of the query, and the methods of each stage's search."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from ..base.buffers cimport Cells, append
from ..base.rounding cimport limit_of
from ..base.slices cimport SLICE
from ..base.status cimport FINISHED, NO_MEMORY, PAUSED, RUNNING, WEIGHTS_CHANGED, Status
from ..estimates.landmarks cimport Outlook
from ..grid.graph cimport Graph, is_open, row_of
from ..grid.regions cimport region_of
from ..search.labels cimport CHUNK, EXPANDED, FLOODED, Labels, decoded, reserve_dense
from ..search.route cimport Route, drop_route, start_route
from ..search.state cimport SearchState, least_key
from ..worlds.cells cimport trace_steps
from ..worlds.jumps cimport trace_jumps
from ..worlds.tiles.handover cimport pour_chunk_back, pour_newest
from .both_ends cimport (
    cutoff, dearest_meeting, give_up_landmarks, hand_over_both_ends, launch_both_ends,
)
from .closest cimport guess_nearest, pick_nearest, start_picking
from .downhill cimport trace_sides
from .enclosed_goal cimport CONNECTED, ENCLOSED, FLOOD_NO_MEMORY, Enclosure, flood_back, flood_cell
from .explored cimport list_explored
from .job cimport (
    DONE, FLOODING, NEVER, PICKING_NEAREST, SEEKING_GOALS, SEEKING_NEAREST, TILE_EFFORT, Job, Stage,
    cells_covered, effort, expanded_by, has_both_ends, method_named,
)
from .kernels cimport Kernels, best_kernels
from .launch cimport (
    Leg, Side, launch_field_tiles, launch_handback, launch_handover, launch_jumps, launch_steps,
)
from .options cimport DIJKSTRA, Options, Query, is_field, starts_of
from .strategy cimport (
    FEW_STEPS, HANDBACK, HANDOVER, HASTY_STEPS, JUMPS, STEPS, STEPS_AFTER_TILES, TILES, Method,
    Strategy, choose_strategy, is_near, likely_start, wants_landmarks,
)
from .turns cimport next_turn, take_turn


cdef enum:
    FLOOD_INTERVAL = 512  # expansions between turns of the flood back from the goals,
    FLOOD_SHARE = 64  # which expands one cell for this many; each of its own takes longer
    JUMP_INTERVAL = 128  # expansions between looks at whether jumping still pays
    CHEAPEST_TILING = 4096  # in jumps' effort, which a flood takes to begin too,
    TILING_SHARE = 16  # and one more for so many cells of a square between the ends
    NODES_OF_A_BORDER = 4  # itself, and those where its sweeps end
    MAX_GUESSES = 4  # each may cost a search, and a flood costs only a few
    MAZE_FILL = 21  # of a chunk's 32 cells; one-cell mazes and dense obstacles leave fewer open


cdef const Kernels* kernels = best_kernels()


# The stages.

cdef Status begin(Job* job, const Graph* grid, const Query* query) noexcept nogil:
    """Start a query. Its cells and the map's arrays must outlive the job's run."""
    cdef Cells* targets = &job.leg.targets
    cdef int64_t index, goal
    job.grid = grid[0]
    job.query = query[0]
    job.leg.grid, job.leg.query = &job.grid, &job.query
    drop_route(&job.route)
    targets.size = job.explored.size = job.guesses = job.earlier_expanded = 0
    job.sides[0].search.expanded = job.sides[1].search.expanded = 0
    job.sides[0].jumping.scans.size = 0
    for index in range(query.goal_count):
        goal = query.goals[index]
        if is_open(grid.weights[goal]) or goal == query.starts[0]:
            if not append(targets, goal):
                return NO_MEMORY
    if not is_field(query) and (targets.size == 0 or is_out_of_region(job)):
        return seek_nearest(job, NULL, 0)
    return enter_stage(job, SEEKING_GOALS)


cdef bint is_out_of_region(const Job* job) noexcept nogil:
    """Whether the regions rule out every target.

    They exist or not according to earlier queries, so they may never affect which path is found.
    """
    cdef const int* regions = job.grid.regions
    cdef const Cells* targets = &job.leg.targets
    cdef int64_t index
    if regions == NULL or job.query.options.closest or job.query.start_count > 1:
        return False
    for index in range(targets.size):
        if region_of(regions, targets.items[index]) == region_of(regions, job.query.starts[0]):
            return False
    return True


cdef Status enter_stage(Job* job, Stage stage) noexcept nogil:
    """Begin a search for the leg's targets."""
    cdef Leg* leg = &job.leg
    job.stage = stage
    leg.options = job.query.options
    if stage != SEEKING_GOALS:
        leg.options.greed = 1  # the nearest cell is to be the cheapest among ties
    if stage == FLOODING:
        leg.options.algorithm = DIJKSTRA
        leg.targets.size = 0
    return plan_leg(job, -INFINITY, True)


cdef Status plan_leg(Job* job, double known_cost, bint is_first) noexcept nogil:
    """For routes that cost about what is expected or, if it is more, up to `known_cost`."""
    cdef Leg* leg = &job.leg
    cdef Cells starts = starts_of(&job.query)
    cdef int64_t start = (
        -1 if is_field(leg.query) else likely_start(leg.grid, &starts, &leg.targets)
    )
    cdef bint by_landmarks = wants_landmarks(
        &job.grid, &leg.options, start, starts.size, &leg.targets
    )
    cdef Outlook outlook
    leg.start = start
    leg.landmarks_wait = by_landmarks and is_first and is_near(&job.grid, start, &leg.targets)
    by_landmarks &= not leg.landmarks_wait
    if by_landmarks:
        outlook = kernels.init_landmarks(
            &job.sides[0].landmarks, &leg.landmark_targets, &job.grid, &starts, leg.targets.items,
            leg.targets.size, known_cost,
        )
    leg.strategy = choose_strategy(
        &job.grid, &leg.options, start, starts.size, &leg.targets,
        &outlook if by_landmarks else NULL,
    )
    if known_cost >= 0:
        leg.strategy.dearest_proven = INFINITY
    leg.limit = limit_of(
        leg.options.max_cost, leg.strategy.exact_sums and job.query.initial == NULL
    )
    return use_method(job, &leg.strategy.methods[0])


cdef Status seek_nearest(Job* job, const uint8_t* states, int enclosed) noexcept nogil:
    """No target can be reached, nor any cell that has the bit `enclosed` in `states`."""
    job.stage = DONE
    if not job.query.options.closest or job.query.goal_count == 0:
        return FINISHED
    job.guesses += 1
    job.leg.targets.size = 0
    if job.guesses <= MAX_GUESSES and not guess_nearest(
        &job.leg.targets, &job.grid, states, enclosed, job.query.starts[0], job.query.goals,
        job.query.goal_count,
    ):
        return NO_MEMORY
    return enter_stage(job, SEEKING_NEAREST if job.leg.targets.size else FLOODING)


cdef Status found_no_route(Job* job, bint from_the_start) noexcept nogil:
    """A search has run out of nodes: the one from the start, or else the one from the targets."""
    cdef const Options* options = &job.leg.options
    cdef bint limited = options.max_cost < INFINITY
    cdef Method method = job.method[0]
    if method == HASTY_STEPS and (limited or options.closest):
        # Without reopening, costs may be too high: over the limit, or wrong for ranking cells.
        return give_way(job)
    if limited and job.leg.limit.allowed > job.leg.strategy.dearest_proven:
        return plan_leg(job, job.leg.limit.allowed, False)
    job.wasted += effort(job)
    if not options.closest:
        job.stage = DONE
        return FINISHED
    if limited and (options.algorithm != DIJKSTRA or has_both_ends(job)):
        return enter_stage(job, FLOODING)  # as cells within the limit have been passed over
    if has_both_ends(job) and not is_open(job.grid.weights[job.query.starts[0]]):
        return use_method(job, method_named(job, STEPS))  # tiles have no label for the start
    if method == JUMPS or method == TILES:  # the next stage needs the labels of cells
        return give_way(job)
    if not from_the_start:
        return seek_nearest(job, job.sides[1].search.dense.state, EXPANDED)
    job.stage = PICKING_NEAREST
    if not start_picking(
        &job.nearest, &job.leg.targets, &job.sides[0].search.dense, &job.grid, job.query.goals,
        job.query.goal_count,
    ):
        return NO_MEMORY
    return RUNNING


cdef Status found_route(Job* job, int64_t end) noexcept nogil:
    """`end` is the node of a goal, or the cell where two sides have met."""
    cdef const SearchState* search = &job.sides[0].search
    cdef Route* route = &job.route
    cdef Cells starts = starts_of(&job.query)
    cdef int64_t start = starts.items[0]
    cdef int64_t row = row_of(&job.grid, start)
    cdef Status status
    if end < 0:  # not even the start was reached: it has become a wall
        return WEIGHTS_CHANGED
    if not start_route(route, row, start - row * job.grid.cols, 0):
        return NO_MEMORY
    if has_both_ends(job) and job.stage != PICKING_NEAREST:
        status = trace_sides(route, job.sides, &job.grid, end, True)
        if status == FINISHED and route.cost > job.leg.limit.allowed:
            # It is so near the limit that nudges may have hidden a route within it.
            drop_route(route)
            return use_method(job, method_named(job, STEPS))
    else:
        route.cost = decoded(search.labels.cost[end])
        if job.method[0] == JUMPS:
            status = trace_jumps(route, &search.table, &job.grid, end)
        elif job.method[0] == STEPS_AFTER_TILES:
            status = trace_sides(route, job.sides, &job.grid, end, False)
        else:
            status = trace_steps(route, &search.dense, &job.grid, &starts, end)
    if status == FINISHED and job.stage != PICKING_NEAREST and (
        route.cost > job.leg.strategy.dearest_proven * job.leg.options.greed
    ):
        drop_route(route)
        return plan_leg(job, route.cost, False)
    route.cost = min(route.cost, job.leg.limit.stated)
    route.expanded = expanded_by(job)
    route.reached = job.stage == SEEKING_GOALS
    job.stage = DONE
    return status


# The methods.

cdef Status give_way(Job* job) noexcept nogil:
    if job.leg.landmarks_wait:
        return plan_leg(job, -INFINITY, False)
    return use_method(job, job.method + 1)


cdef Status use_method(Job* job, const Method* method) noexcept nogil:
    cdef const Graph* grid = &job.grid
    cdef Side* side = &job.sides[0]
    cdef bint had_memory = True
    cdef int index
    if job.query.options.sliced and not list_explored(&job.explored, job.sides, False):
        return NO_MEMORY
    job.earlier_expanded = expanded_by(job)
    side.search.expanded = job.sides[1].search.expanded = 0
    job.method = method
    job.checkpoint = job.turn_end = NEVER
    job.flooded = 0
    if method[0] == JUMPS:
        job.checkpoint = JUMP_INTERVAL
        had_memory = grid.jumps.storage != NULL or kernels.build_lines(grid)
        had_memory = had_memory and launch_jumps(side, &job.leg)
    elif method[0] == TILES and is_field(&job.query):
        had_memory = launch_field_tiles(side, &job.leg)
    elif method[0] == TILES:
        had_memory = launch_both_ends(job.sides, &job.leg, &job.meeting)
    elif method[0] == HANDOVER and is_field(&job.query):
        had_memory = launch_handover(side, &job.leg, True)
    elif method[0] == HANDOVER:
        had_memory = hand_over_both_ends(job.sides, &job.leg, &job.meeting)
    elif method[0] == STEPS_AFTER_TILES:
        # Trying tiles again costs in proportion to what is covered, so cells first do as much.
        job.checkpoint = max(cells_covered(job), job.earlier_expanded)
        note_coverage(&job.sides[0])
        note_coverage(&job.sides[1])
    elif method[0] == HANDBACK:
        for index in range(1 + has_both_ends(job)):
            had_memory &= launch_handback(&job.sides[index], &job.leg, job.earlier_expanded)
    else:
        had_memory = launch_steps(side, &job.leg, method[0] == HASTY_STEPS)
        if method[0] == FEW_STEPS:
            job.checkpoint = job.leg.strategy.trial
        elif method[0] == HASTY_STEPS and job.leg.strategy.haste < INT64_MAX:
            job.checkpoint = job.leg.strategy.haste
        elif job.leg.targets.size:
            job.checkpoint = FLOOD_INTERVAL
    return RUNNING if had_memory else NO_MEMORY


cdef Status look_for_enclosure(Job* job) noexcept nogil:
    """Flood back from the targets, for a small share of the effort since last time."""
    cdef const Graph* grid = &job.grid
    cdef Labels* labels = &job.sides[0].search.dense
    cdef Cells starts = starts_of(&job.query)
    cdef int64_t spent = effort(job)
    cdef Enclosure enclosure
    cdef int64_t index
    if job.flooded == NEVER or not (
        grid.summary.has_walls or grid.moves.has_bars or grid.moves.compass == 0
    ):
        return RUNNING
    if job.flooded == 0:
        if not reserve_dense(labels, grid.rows * grid.cols, grid.moves.count, False):
            return NO_MEMORY
        job.enclosure.size = 0
        for index in range(job.leg.targets.size):
            if not flood_cell(labels, &job.enclosure, job.leg.targets.items[index]):
                return NO_MEMORY
    enclosure = flood_back(
        labels, &job.enclosure, grid, &starts, job.leg.start, (spent - job.flooded) // FLOOD_SHARE
    )
    if enclosure == FLOOD_NO_MEMORY:
        return NO_MEMORY
    if enclosure == ENCLOSED:
        job.wasted += spent
        return seek_nearest(job, labels.state, FLOODED)
    job.flooded = NEVER if enclosure == CONNECTED else spent
    return RUNNING


cdef Status look_for_open_ground(Job* job) noexcept nogil:
    """Go back to tiles once each side fills more of what it covers than it could in a maze."""
    cdef int64_t covered = cells_covered(job)
    cdef bint is_open_ground = True
    cdef int64_t filled, chunks
    cdef Side* side
    cdef int index
    # Later there is little to gain, and labels and tiles together would take too much memory.
    if 4 * covered > job.grid.rows * job.grid.cols:
        job.checkpoint = NEVER
        return RUNNING
    for index in range(1 + has_both_ends(job)):
        side = &job.sides[index]
        filled = side.search.expanded - side.expanded_before
        chunks = side.search.dense.dirty_count - side.chunks_before
        is_open_ground &= filled > MAZE_FILL * chunks
        note_coverage(side)
    job.checkpoint = effort(job) + covered // 8 + FLOOD_INTERVAL
    return give_way(job) if is_open_ground else RUNNING


cdef inline void note_coverage(Side* side) noexcept nogil:
    side.expanded_before, side.chunks_before = side.search.expanded, side.search.dense.dirty_count


cdef Status reach_checkpoint(Job* job) noexcept nogil:
    cdef const Side* side = &job.sides[0]
    cdef int64_t steps = job.leg.strategy.steps
    cdef int64_t ample
    cdef double border_share
    if job.method[0] == FEW_STEPS or (
        job.method[0] == HASTY_STEPS and job.leg.strategy.haste < INT64_MAX
    ):
        return give_way(job)
    if job.method[0] == STEPS_AFTER_TILES:
        return look_for_open_ground(job)
    if job.method[0] != JUMPS:
        job.checkpoint += FLOOD_INTERVAL
        return look_for_enclosure(job)
    job.checkpoint += JUMP_INTERVAL
    # Past this, single steps over the whole map would soon be quicker.
    if 4 * effort(job) > 3 * job.grid.rows * job.grid.cols + 4 * SLICE:
        return give_way(job)
    # Once they have taken as long as tiles between the ends would, a search seems lost.
    ample = CHEAPEST_TILING + steps * steps // TILING_SHARE
    border_share = NODES_OF_A_BORDER * side.jumping.borders_met / <double>side.search.expanded
    if effort(job) * min(border_share, 1.0) > ample:
        return give_way(job)
    return look_for_enclosure(job) if effort(job) > ample else RUNNING  # it needs dense labels


cdef Status search_on(Job* job, int64_t* budget) noexcept nogil:
    """Go on with a search from one end."""
    cdef Side* side = &job.sides[0]
    cdef int64_t before = side.search.expanded
    cdef int64_t allowed = budget[0]
    cdef Status status
    if job.checkpoint != NEVER:
        allowed = min(allowed, job.checkpoint - before)
    if job.method[0] == TILES:
        job.turn = 0
        status = take_turn(job, kernels, budget)
        if status == PAUSED:
            return RUNNING
        if status == RUNNING and side.tiling.spare_work <= 0:
            return give_way(job)
    else:
        status = kernels.advance(side, allowed)
        budget[0] -= side.search.expanded - before
    if status == FINISHED and is_field(&job.query):
        job.stage = DONE
    elif status == FINISHED and side.search.best_node >= 0:
        return found_route(job, side.search.best_node)
    elif status == FINISHED:
        return found_no_route(job, True)
    elif status == RUNNING and side.search.expanded == job.checkpoint:
        return reach_checkpoint(job)
    return status


cdef Status search_both_ends(Job* job, int64_t* budget) noexcept nogil:
    cdef Side* sides = job.sides
    cdef const Strategy* strategy = &job.leg.strategy
    cdef bint on_tiles = job.method[0] == TILES
    cdef Status status = RUNNING
    cdef double bound
    cdef int turn
    # Each side must have its labels before the other looks at them.
    for turn in range(2 if effort(job) == 0 else 0):
        if status == RUNNING:
            job.turn, status = turn, kernels.advance(&sides[turn], 0)
    if status == RUNNING:
        if job.turn_end == NEVER or effort(job) == 0:
            job.turn = next_turn(job)
        status = take_turn(job, kernels, budget)
    if status == PAUSED:
        return RUNNING
    turn = job.turn
    if status != RUNNING and status != FINISHED:
        return status
    bound = cutoff(&job.leg, &job.meeting, on_tiles)
    if not strategy.one_ended:
        bound -= least_key(&sides[1].search)
    if status == RUNNING and least_key(&sides[0].search) < bound:
        if on_tiles and sides[turn].tiling.spare_work <= 0:
            return give_way(job)
        if on_tiles and strategy.one_ended and least_key(&sides[0].search) > strategy.poor_cost:
            return RUNNING if give_up_landmarks(sides, &job.leg) else NO_MEMORY
        return reach_checkpoint(job) if NEVER != job.checkpoint <= effort(job) else RUNNING
    if job.meeting.cell >= 0 and job.meeting.cost <= dearest_meeting(&job.leg):
        return found_route(job, job.meeting.cell)
    return found_no_route(job, turn == 0)


cdef Status hand_over(Job* job, int64_t* budget) noexcept nogil:
    cdef Side* side = &job.sides[has_both_ends(job) and job.sides[0].tiling.tiles.used.size == 0]
    if side.tiling.tiles.used.size == 0:
        return give_way(job)
    budget[0] -= TILE_EFFORT
    if not pour_newest(&side.search, &side.tiling.tiles):
        return NO_MEMORY
    return RUNNING


cdef Status hand_back(Job* job, int64_t* budget) noexcept nogil:
    cdef Side* side = &job.sides[has_both_ends(job) and job.sides[0].chunks_to_pour == 0]
    if side.chunks_to_pour == 0:
        job.method = method_named(job, TILES)
        return RUNNING
    budget[0] -= CHUNK // 4
    side.chunks_to_pour -= 1
    if not pour_chunk_back(
        &side.search, &side.tile_world, side.search.dense.dirty[side.chunks_to_pour]
    ):
        return NO_MEMORY
    return RUNNING


cdef Status resume(Job* job, int64_t budget) noexcept nogil:
    """Work for about `budget` cells' expansions. Tiles may do a few more."""
    cdef Status status
    while job.stage != DONE:
        if job.stage == PICKING_NEAREST:
            if not pick_nearest(
                &job.nearest, &job.sides[0].search.dense, &job.grid, &job.leg.targets, budget
            ):
                return RUNNING
            return found_route(job, job.nearest.cell)
        if job.method[0] == HANDOVER:
            status = hand_over(job, &budget)
        elif job.method[0] == HANDBACK:
            status = hand_back(job, &budget)
        elif has_both_ends(job):
            status = search_both_ends(job, &budget)
        else:
            status = search_on(job, &budget)
        if status != RUNNING:
            return status
        # Fixed weights never need a third of this; a writer could keep a search going forever.
        if not job.grid.is_private and (
            expanded_by(job) - job.earlier_expanded > 20 * job.grid.rows * job.grid.cols + SLICE
        ):
            return WEIGHTS_CHANGED
        if budget <= 0:
            return RUNNING
    return FINISHED


cdef int64_t slice_for(const Job* job) noexcept nogil:
    """How many expansions to make between looks at the clock."""
    return 8 * SLICE // max(job.grid.moves.count, 8)
