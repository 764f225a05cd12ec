# How to search: a pure function of the map's summary and the query, never of earlier queries.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t

from ..base.buffers cimport Cells
from ..base.rounding cimport few_roundings, limit_margin
from ..estimates.cheap_cells cimport count_cheap, factor_savings
from ..estimates.distance cimport box_round, distance_from
from ..estimates.landmarks cimport Outlook, landmarks_serve
from ..grid.graph cimport (
    MOST_LISTED, TIGHTEST, Box, Graph, MoveSet, Summary, gap, is_open, measure, row_of,
)
from ..grid.steps cimport has_long_steps
from ..grid.summary cimport least_scale
from ..worlds.tiles.store cimport SIDE
from .options cimport ASTAR, GREEDY, Options


cdef enum:
    # Up to this many steps apart, cells are done before jumps, tiles or landmarks would pay off.
    SHORT_FOR_JUMPS = 24
    SHORT_FOR_TILES = 40
    SHORT_FOR_LANDMARKS = 3
    CHEAPEST_TILES = 700  # the least that a search by tiles costs, in cells' expansions
    NARROWEST_TILED = 2 * SIDE  # on a narrower map, tiles would be mostly margin
    SHORTCUTS_FOR_JUMPS = 48  # with more, jumps are quicker without the landmarks
    FEW_CHEAP_CELLS = 64  # that any search can afford to measure
    CELLS_FOR_A_GOAL = 1024  # jumps take each goal in; closer together, one is soon met anyway

cdef enum Method:
    NO_METHOD
    HASTY_STEPS  # cells, each once, in an order that greed has bent
    FEW_STEPS  # cells, for a trial
    STEPS
    JUMPS
    TILES  # from both ends, unless it is a field
    HANDOVER  # of the tiles' costs
    STEPS_AFTER_TILES
    HANDBACK  # of the cells' costs, for TILES to try again

cdef enum EstimateKind:
    NO_ESTIMATE
    PLANAR
    GENERAL
    LANDMARKS
    BALANCED


cdef struct Strategy:
    Method methods[8]  # each gives way to the next, if it stops paying or cannot answer
    int64_t haste  # expansions for HASTY_STEPS,
    int64_t trial  # and for FEW_STEPS
    int64_t nearest  # of the targets, on open ground,
    int64_t steps  # and how far it is
    double scale  # what a unit of length is estimated to cost,
    double overestimate  # and by how much in all that may be too high
    bint chains_cheap_cells  # in place of those two, for cells and jumps
    bint uses_landmarks
    double dearest_proven  # a search that finds no cheaper route may have missed the best
    bint one_ended  # tiles search from the start by the landmarks, and a little from the goals,
    double poor_cost  # until a route this dear shows that those are out of date
    bint even_turns  # after which the start's side is too far ahead to go by the frontiers
    bint dives  # so many routes tie that it pays to follow the newest
    bint exact_sums  # no cost within `max_cost` is rounded
    bint free_steps  # a step may add nothing to a sum


cdef inline int64_t steps_apart(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    """The steps between two cells on open ground."""
    cdef int64_t a_row = row_of(grid, a)
    cdef int64_t b_row = row_of(grid, b)
    cdef int64_t rows = gap(a_row, b_row, grid.rows, grid.moves.wrap_rows)
    cdef int64_t cols = gap(
        a - a_row * grid.cols, b - b_row * grid.cols, grid.cols, grid.moves.wrap_cols
    )
    return rows + cols if grid.moves.compass == 4 else max(rows, cols)


cdef inline double distance_between(const Graph* grid, int64_t a, int64_t b) noexcept nogil:
    cdef Box box = box_round(grid, &a, 1)
    return distance_from(&grid.moves.metrics[<int>TIGHTEST], grid, &box, b)


cdef inline int64_t nearest_of(const Graph* grid, const Cells* cells, int64_t cell) noexcept nogil:
    cdef int64_t nearest = cells.items[0]
    cdef int64_t least = INT64_MAX
    cdef int64_t index, steps
    for index in range(cells.size if cells.size > 1 else 0):
        steps = steps_apart(grid, cell, cells.items[index])
        if steps < least:
            nearest, least = cells.items[index], steps
    return nearest


cdef inline int64_t likely_start(
    const Graph* grid, const Cells* starts, const Cells* targets
) noexcept nogil:
    """One that is near a target; the nearest, if there is just one target."""
    if starts.size == 1 or targets.size == 0:
        return starts.items[0]
    return nearest_of(grid, starts, nearest_of(grid, targets, starts.items[0]))


cdef inline bint has_tiles(const Graph* grid) noexcept nogil:
    return grid.moves.compass != 0 and min(grid.rows, grid.cols) >= NARROWEST_TILED


cdef inline void judge_costs(
    Strategy* strategy, const Graph* grid, const Options* options, bint from_wall
) noexcept nogil:
    cdef const Summary* summary = &grid.summary
    cdef const MoveSet* moves = grid.moves
    cdef double floor = summary.floor, lowest = least_scale(grid)
    cdef double overestimate = summary.shortfall * moves.longest
    cdef double dearest_path = <double>summary.highest * moves.dearest * grid.rows * grid.cols
    cdef bint ties = (
        options.algorithm == ASTAR and summary.ties_likely and floor * moves.shortest > 0
        and moves.is_even
    )
    if has_long_steps(moves):  # many may cross one cell, but they all begin and end near it
        overestimate = summary.cheap_cells * floor * measure(
            &moves.metrics[<int>TIGHTEST], 2 * moves.reach, 2 * moves.reach
        )
    overestimate += floor * factor_savings(grid) * moves.longest
    overestimate *= limit_margin()
    if from_wall:  # that step is paid for by the cell that it enters alone
        overestimate *= 2 - moves.share_entered
    strategy.scale, strategy.overestimate = lowest, 0
    if options.algorithm == ASTAR and (
        2 * overestimate < (floor - lowest) * moves.shortest * strategy.steps
    ):
        strategy.scale, strategy.overestimate = floor, overestimate
    # Each of them is measured, which is not worth it for a search that would be over as soon.
    cdef double most_cheap = min(MOST_LISTED, FEW_CHEAP_CELLS + <double>strategy.steps ** 2)
    strategy.chains_cheap_cells = ties and 0 < count_cheap(grid) <= most_cheap and (
        moves.share_entered == 1 or not from_wall
    ) and not has_long_steps(moves)
    strategy.dives = strategy.chains_cheap_cells or ties and strategy.scale == floor
    # Every weight is a multiple of the least positive one's last bit, and a double has 29 more.
    strategy.exact_sums = moves.whole_lengths and (
        options.max_cost <= summary.least_positive * 2.0 ** 28
    )
    strategy.free_steps = lowest * moves.shortest <= dearest_path * few_roundings()


cdef inline Strategy choose_strategy(
    const Graph* grid, const Options* options, int64_t start, int64_t start_count,
    const Cells* targets, const Outlook* outlook,
) noexcept nogil:
    """`start` is the likely one, or -1 for a field. With no targets, it covers all it can reach.

    `outlook` is that of the landmarks, or NULL.
    """
    cdef const Summary* summary = &grid.summary
    cdef bint is_blank = (
        summary.lowest == summary.highest and not summary.has_walls
        and grid.moves.is_even and not grid.moves.has_bars and grid.moves.factors.odd_cells == NULL
    )
    cdef Strategy strategy
    cdef Method* method = &strategy.methods[0]
    cdef int64_t short_for_tiles = SHORT_FOR_TILES // (2 if has_long_steps(grid.moves) else 1)
    cdef bint jumps = (
        options.algorithm == ASTAR and grid.jumps.packed != NULL
        and 0 < targets.size <= 17 - start_count + grid.rows * grid.cols // CELLS_FOR_A_GOAL
    )
    cdef bint tiles = (
        options.algorithm != GREEDY and (start < 0 or targets.size > 0) and has_tiles(grid)
    )
    strategy.steps = strategy.nearest = 0
    if targets.size:
        strategy.nearest = nearest_of(grid, targets, start)
        strategy.steps = steps_apart(grid, start, strategy.nearest)
    strategy.even_turns = False
    judge_costs(&strategy, grid, options, start >= 0 and not is_open(grid.weights[start]))
    strategy.uses_landmarks = outlook != NULL and not is_blank
    # Tiles do better from both ends if shortcuts weaken the bound, or the distance is as good.
    strategy.one_ended = strategy.uses_landmarks and outlook.bound >= max(
        0.92 * outlook.bound_before,
        1.03 * strategy.scale * distance_between(grid, start, strategy.nearest),
    )
    strategy.dearest_proven = outlook.holds_up_to if strategy.uses_landmarks else INFINITY
    if strategy.uses_landmarks:
        strategy.poor_cost = 1.25 * outlook.bound + 4 * SIDE * summary.large * grid.moves.usual

    # Haste pays where greed lifts the estimate to the weights. The optimum keeps its promise too.
    strategy.haste = INT64_MAX
    if options.algorithm == GREEDY or (
        not (jumps or tiles and strategy.uses_landmarks) and options.greed >= 1.2
        and options.greed * least_scale(grid) >= summary.large > 0
        and grid.moves.is_even
    ):
        method = then(method, HASTY_STEPS)
        if tiles:  # a trap may cost it a fraction of what tiles would take
            strategy.haste = CHEAPEST_TILES + 4 * strategy.steps
    strategy.trial = 0
    if jumps:
        if outlook == NULL and strategy.steps <= SHORT_FOR_JUMPS or (
            is_blank and not grid.is_private  # where it saves building the lines
        ):
            strategy.trial = 4 * strategy.steps + 8
    elif tiles and start >= 0 and strategy.steps <= short_for_tiles << strategy.uses_landmarks:
        # Enough for every cell that is as near to the start.
        strategy.trial = CHEAPEST_TILES + 4 * strategy.steps * strategy.steps
    elif tiles and start >= 0 and strategy.dives and (
        summary.mostly_floor or strategy.steps <= 2 * SHORT_FOR_TILES
    ):
        strategy.trial = CHEAPEST_TILES + 4 * strategy.steps
    if strategy.trial:
        method = then(method, FEW_STEPS)
    if jumps:
        method = then(method, JUMPS)
    if tiles:
        method = then(then(then(then(method, TILES), HANDOVER), STEPS_AFTER_TILES), HANDBACK)
    then(then(method, STEPS), NO_METHOD)
    return strategy


cdef inline void leave_landmarks(Strategy* strategy) noexcept nogil:
    strategy.one_ended = strategy.uses_landmarks = False
    strategy.dearest_proven = INFINITY


cdef inline bint is_near(const Graph* grid, int64_t start, const Cells* targets) noexcept nogil:
    """Whether a trial by cells comes first, and is over before the landmarks would be ready."""
    cdef int64_t steps = steps_apart(grid, start, targets.items[0])
    if grid.jumps.packed != NULL:
        return targets.size == 1 and steps <= SHORT_FOR_JUMPS
    return steps <= SHORT_FOR_LANDMARKS and has_tiles(grid)


cdef inline bint wants_landmarks(
    const Graph* grid, const Options* options, int64_t start, int64_t start_count,
    const Cells* targets,
) noexcept nogil:
    return (  # the potentials of a start that is now a wall could put it over a limit
        landmarks_serve(grid.landmarks, start_count, targets.size) and options.algorithm == ASTAR
        and options.heuristic == TIGHTEST
        and (grid.jumps.packed == NULL or grid.landmarks.shortcuts.count <= SHORTCUTS_FOR_JUMPS)
        and (is_open(grid.weights[start]) or options.max_cost == INFINITY)
    )


cdef inline Method* then(Method* place, Method method) noexcept nogil:
    place[0] = method
    return place + 1
