# The way back from a search by tiles: downhill through its costs or, where cells have had a turn,
# by the moves that they recorded.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.platform cimport rarely
from ..base.rounding cimport origin_cost
from ..base.status cimport FINISHED, NO_MEMORY, WEIGHTS_CHANGED, Status
from ..grid.graph cimport Graph, Step, gap, is_open, row_of, wrapped
from ..grid.steps cimport has_corners, landing, move_cost
from ..search.labels cimport CHUNK, NO_MOVE, Labels, decoded, move_to
from ..search.route cimport Route, drop_route, extend_route, reverse_route, take_step
from ..worlds.tiles.store cimport stored_cost
from .launch cimport TILE_WORLD, Side


cdef inline double cost_at(const Side* side, const Graph* grid, const int64_t* cell) noexcept nogil:
    if side.world == TILE_WORLD:
        return stored_cost(&side.tiling.tiles, cell[0], cell[1])
    return decoded(side.search.dense.cost[cell[0] * grid.cols + cell[1]])


cdef inline double cost_by(
    const Side* side, const Graph* grid, const int64_t* cell, int move, int sense, double below_cost
) noexcept nogil:
    """The cost of a side's coming to a cell by this move, from one that costs less than this."""
    cdef const Step* step = &grid.moves.steps[move]
    cdef int64_t[2] earlier = [
        wrapped(cell[0] - sense * step.drow, grid.rows, grid.moves.wrap_rows),
        wrapped(cell[1] - sense * step.dcol, grid.cols, grid.moves.wrap_cols),
    ]
    cdef double cost = cost_at(side, grid, earlier) if earlier[0] | earlier[1] >= 0 else INFINITY
    if not cost < below_cost:  # as for any wall
        return INFINITY
    if grid.moves.is_intricate or grid.summary.has_walls and has_corners(grid.moves, move):
        if landing(grid, cell[0], cell[1], move, -sense) < 0:
            return INFINITY
    return cost + move_cost(
        grid, earlier[0] * grid.cols + earlier[1], move, sense, cell[0] * grid.cols + cell[1]
    )


cdef inline int move_downhill(
    const Side* side, const Graph* grid, const int64_t* cell, double cost, int sense, int likely
) noexcept nogil:
    """A move that accounts for the cell's cost, `likely` if it does, or else the cheapest."""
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
    cdef double cost
    cdef bint from_wall = sense > 0 and not is_open(grid.weights[route.row * grid.cols + route.col])
    while True:
        recorded = move_off_wall(route, side, grid, cell) if rarely(from_wall) else -1
        if recorded >= 0:
            return FINISHED if extend_route(route, recorded, 1) else NO_MEMORY
        recorded = recorded_move(side, grid, cell)
        cost = cost_at(side, grid, cell)
        if recorded == NO_MOVE and cost == origin_cost():
            if sense > 0:
                route.row, route.col = cell[0], cell[1]
            return FINISHED
        downhill = -1
        if recorded == NO_MOVE or move < 0:
            downhill = move_downhill(side, grid, cell, cost, sense, move)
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
    cdef int64_t wall = route.row * grid.cols + route.col
    cdef bint is_near = gap(cell[0], route.row, grid.rows, True) <= grid.moves.reach
    cdef int move
    for move in range(grid.moves.count if is_near else 0):
        if landing(grid, route.row, route.col, move, 1) == node:
            if origin_cost() + move_cost(grid, wall, move, 1, node) <= cost_at(side, grid, cell):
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
    return move_to(labels, node) if move_to(labels, node) < grid.moves.count else NO_MOVE


cdef inline double price_route(const Route* route, const Graph* grid) noexcept nogil:
    """Summed from the start, as a search from there would."""
    cdef int64_t[2] cell = [route.row, route.col]
    cdef double cost = 0
    cdef int64_t index, left
    for index in range(route.steps):
        left = cell[0] * grid.cols + cell[1]
        take_step(grid.moves, route.moves[index], 1, grid.rows, grid.cols, cell)
        cost += move_cost(grid, left, route.moves[index], 1, cell[0] * grid.cols + cell[1])
    return cost


cdef inline Status trace_sides(
    Route* route, const Side* sides, const Graph* grid, int64_t end, bint is_meeting
) noexcept nogil:
    """The way from the start to `end` and, if the sides meet there, on to a goal."""
    cdef Status status = follow_side(route, &sides[0], grid, end, 1)
    if status == FINISHED:
        reverse_route(route)
        if is_meeting:
            status = follow_side(route, &sides[1], grid, end, -1)
    if status == FINISHED:
        route.cost = price_route(route, grid)
    return status
