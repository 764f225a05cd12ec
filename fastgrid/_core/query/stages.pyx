"""Runs a query on an array: its searches, and the decisions between them."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t

from ..base.buffers cimport Cells, append
from ..base.status cimport FINISHED, NO_MEMORY, RUNNING, WEIGHTS_CHANGED, Status
from ..estimates.lattice cimport corners_of, init_lattice, is_cut_off, lattice_pays
from ..grid.graph cimport TIGHTEST, Graph, is_open, row_of
from ..grid.landmark_table cimport landmarks_hold
from ..grid.regions cimport region_of
from ..search.labels cimport decoded, list_expanded
from ..search.route cimport Route, start_route
from ..search.state cimport SearchState
from ..worlds.cells cimport trace_steps
from ..worlds.jumps cimport trace_jumps
from .closest cimport guess_nearest, pick_nearest, start_picking
from .enclosed_goal cimport CONNECTED, ENCLOSED, FLOOD_NO_MEMORY, Enclosure, flood_back, flood_cell
from .kernels cimport Kernels, best_kernels
from .plan cimport (
    ASTAR, DIJKSTRA, EIGHT_JUMPS, FOUR_JUMPS, Options, Query, follow_lattice, launch, may_jump,
    steps_apart,
)


cdef enum:
    NEVER = -1
    SLICE = 4096
    SHORT_QUERY = 24  # steps; single steps usually get there before jumps have paid off
    POCKET_INTERVAL = 512  # expansions between turns of the backward flood
    POCKET_TURN = 32
    JUMP_INTERVAL = 1024  # expansions between looks at whether jumping still pays
    MAX_GUESSES = 4


cdef const Kernels* kernels = best_kernels()


cdef inline bint is_jumping(const Job* job) noexcept nogil:
    return job.plan.world == FOUR_JUMPS or job.plan.world == EIGHT_JUMPS


cdef int64_t effort(const Job* job) noexcept nogil:
    """The work of the current search, in single steps' expansions."""
    if is_jumping(job):
        return 2 * job.search.expanded + job.plan.jumping.landings + job.plan.jumping.work // 2
    return job.search.expanded


cdef bint wants_lattice(const Job* job) noexcept nogil:
    cdef const Options* options = &job.query.options
    return (
        job.targets.size == 1 and not job.grid.summary.uniform and not landmarks_hold(&job.grid.landmarks)
        and options.algorithm == ASTAR and options.heuristic == TIGHTEST and options.greed == 1
        and not options.single_steps
        and is_open(job.grid.weights[job.query.starts[0]])
        and lattice_pays(&job.grid, job.query.starts[0], job.targets.items[0])
    )


cdef bint solve_lattice(Job* job) noexcept nogil:
    """Aim the plan's lattice estimate, borrowing the job's search for the coarse field."""
    cdef Graph* coarse = &job.lattice.grid
    cdef int64_t[4] corners
    cdef Query field = Query(
        &corners[0], 4, NULL, 0, Options(DIJKSTRA, TIGHTEST, 1, INFINITY, False, False, False)
    )
    cdef Cells no_targets = Cells(NULL, 0, 0)
    if not kernels.weigh_lattice(&job.lattice, &job.grid):
        return False
    coarse.summary = job.grid.summary
    corners_of(&job.lattice, &job.grid, job.targets.items[0], corners)
    if not launch(&job.plan, &job.search, coarse, &field, &no_targets, False):
        return False
    if kernels.advance(&job.search, &job.plan, INT64_MAX) != FINISHED:
        return False
    init_lattice(&job.plan.lattice, &job.lattice, &job.grid, job.search.dense.cost)
    return True


cdef Status start_search(Job* job, bint jumping) noexcept nogil:
    cdef const Graph* grid = &job.grid
    cdef bint on_lattice = wants_lattice(job)
    if job.query.options.single_steps and job.search.expanded > 0:
        if not list_expanded(&job.explored, &job.search.dense):
            return NO_MEMORY
    job.earlier_expanded += job.search.expanded
    job.phase = SEARCHING
    job.trying_steps = False
    job.checkpoint = JUMP_INTERVAL if jumping else NEVER
    if not jumping and job.targets.size and (grid.summary.has_walls or grid.moves.compass == 0):
        job.checkpoint = POCKET_INTERVAL
    if jumping and grid.jumps.storage == NULL and not kernels.build_lines(grid):
        return NO_MEMORY
    if on_lattice:
        if not solve_lattice(job):
            return NO_MEMORY
        if is_cut_off(&job.plan.lattice, job.query.starts[0]):
            job.wasted += grid.rows * grid.cols // 32
            job.search.expanded = 0
            job.search.best_node = -1
            job.guesses = MAX_GUESSES if job.query.options.closest else 0
            return give_up(job, False)
    if not launch(&job.plan, &job.search, grid, &job.query, &job.targets, jumping):
        return NO_MEMORY
    if on_lattice:
        follow_lattice(&job.plan, &job.search)
    return RUNNING


cdef bint is_out_of_region(const Job* job) noexcept nogil:
    """Whether the regions rule out every target.

    They exist or not according to earlier queries, so they may never affect which path is found.
    """
    cdef const int* regions = job.grid.regions
    cdef int64_t index
    if regions == NULL or job.query.options.closest:
        return False
    for index in range(job.targets.size):
        if region_of(regions, job.targets.items[index]) == region_of(regions, job.query.starts[0]):
            return False
    return True


cdef Status begin(Job* job, const Graph* grid, const Query* query) noexcept nogil:
    """Start a query. Its cells and the map's arrays must outlive the job's run."""
    cdef int64_t index, goal, steps
    cdef Status status
    job.grid = grid[0]
    job.query = query[0]
    job.targets.size = job.guesses = job.earlier_expanded = job.search.expanded = 0
    job.explored.size = 0
    job.search.best_node = -1
    for index in range(query.goal_count):
        goal = query.goals[index]
        if is_open(grid.weights[goal]) or goal == query.starts[0]:
            if not append(&job.targets, goal):
                return NO_MEMORY
    if query.goals != NULL and (job.targets.size == 0 or is_out_of_region(job)):
        return give_up(job, False)
    if job.targets.size != 1 or not may_jump(grid, &query.options):
        return start_search(job, False)
    steps = steps_apart(grid, query.starts[0], job.targets.items[0])
    if not is_open(grid.weights[query.starts[0]]):
        return start_search(job, False)
    if steps > SHORT_QUERY:
        return start_search(job, True)
    status = start_search(job, False)
    job.trying_steps = True
    job.checkpoint = 4 * steps + 8
    return status


cdef Status give_up(Job* job, bint pocket_is_marked) noexcept nogil:
    """No target can be reached. For `closest`, try the next best, or else flood what can be."""
    job.phase = DONE
    if not job.query.options.closest or job.query.goal_count == 0:
        return FINISHED
    job.guesses += 1
    job.query.options.greed = 1  # the nearest cell is to be the cheapest among ties
    job.targets.size = 0
    if job.guesses <= MAX_GUESSES:
        if not guess_nearest(
            &job.targets, &job.grid, job.search.dense.state if pocket_is_marked else NULL,
            job.query.starts[0], job.query.goals, job.query.goal_count,
        ):
            return NO_MEMORY
    if job.targets.size == 0:
        job.query.options.algorithm = DIJKSTRA
    return start_search(job, False)


cdef Status check_on_search(Job* job) noexcept nogil:
    cdef int64_t index
    cdef Enclosure pocket
    if job.trying_steps:
        return start_search(job, True)
    if is_jumping(job):
        job.checkpoint += JUMP_INTERVAL
        # Past this, single steps over the whole map would soon be quicker.
        if 4 * effort(job) > 3 * job.grid.rows * job.grid.cols + 4 * SLICE:
            return start_search(job, False)
        return RUNNING
    if job.checkpoint == POCKET_INTERVAL:
        job.pocket.size = 0
        for index in range(job.targets.size):
            if not flood_cell(&job.search.dense, &job.pocket, job.targets.items[index]):
                return NO_MEMORY
    pocket = flood_back(&job.search.dense, &job.pocket, &job.grid, job.query.starts[0], POCKET_TURN)
    if pocket == FLOOD_NO_MEMORY:
        return NO_MEMORY
    if pocket == ENCLOSED:
        job.wasted += effort(job)
        return give_up(job, True)
    job.checkpoint = NEVER if pocket == CONNECTED else job.checkpoint + POCKET_INTERVAL
    return RUNNING


cdef Status conclude_search(Job* job) noexcept nogil:
    cdef Options* options = &job.query.options
    cdef bint limited = options.max_cost < INFINITY
    job.phase = DONE
    if job.search.best_node >= 0 or job.query.goals == NULL:
        return FINISHED
    if job.search.greed > 1 and (limited or options.closest):
        # Without reopening, costs may be too high: over the limit, or wrong for ranking cells.
        options.greed = 1
        return start_search(job, False)
    job.wasted += effort(job)
    if not options.closest:
        return FINISHED
    if is_jumping(job):
        return start_search(job, False)
    if limited and options.algorithm != DIJKSTRA:  # the estimate has hidden cells within the limit
        job.guesses = MAX_GUESSES
        return give_up(job, False)
    job.guesses += 1
    job.phase = PICKING_NEAREST
    if not start_picking(
        &job.nearest, &job.targets, &job.grid, job.query.goals, job.query.goal_count
    ):
        return NO_MEMORY
    return RUNNING


cdef Status resume(Job* job, int64_t budget) noexcept nogil:
    """Expand up to `budget` nodes."""
    cdef SearchState* search = &job.search
    cdef int64_t before, allowed
    cdef Status status
    while job.phase == SEARCHING:
        before = search.expanded
        allowed = budget if job.checkpoint == NEVER else min(budget, job.checkpoint - before)
        status = kernels.advance(search, &job.plan, allowed)
        budget -= search.expanded - before
        if status == FINISHED:
            status = conclude_search(job)
        elif status == RUNNING and search.expanded == job.checkpoint:
            status = check_on_search(job)
        elif status == RUNNING:
            # Fixed weights never need a third of this; a writer could keep a search going forever.
            if not job.grid.is_private and search.expanded > 10 * job.grid.rows * job.grid.cols + SLICE:
                return WEIGHTS_CHANGED
            return RUNNING
        if status != RUNNING:
            return status
    if job.phase == PICKING_NEAREST:
        if not pick_nearest(&job.nearest, &search.dense, &job.grid, &job.targets, budget):
            return RUNNING
        search.best_node = job.nearest.cell
        job.phase = DONE
    return FINISHED


cdef int64_t slice_for(const Job* job) noexcept nogil:
    """How many expansions to make between looks at the clock."""
    return 8 * SLICE // max(job.grid.moves.count, 8)


cdef Status trace(Job* job, Route* route) noexcept nogil:
    """Read out a finished job. The route's moves are NULL if it found nothing."""
    cdef SearchState* search = &job.search
    cdef int64_t start = job.query.starts[0]
    cdef int64_t row = row_of(&job.grid, start)
    route.moves = NULL
    if search.best_node < 0:
        return FINISHED
    if not start_route(
        route, row, start - row * job.grid.cols,
        min(decoded(search.labels.cost[search.best_node]), job.query.options.max_cost),
    ):
        return NO_MEMORY
    route.expanded = job.earlier_expanded + search.expanded
    route.reached = job.guesses == 0
    if is_jumping(job):
        return trace_jumps(route, &search.table, &job.grid, search.best_node)
    return trace_steps(route, &search.dense, &job.grid, start, search.best_node)
