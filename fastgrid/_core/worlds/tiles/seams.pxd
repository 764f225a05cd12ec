# The steps that wrap round the map's edges. The lanes know nothing of them, so they are taken one
# by one after a visit.

from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int64_t

from ...estimates.landmarks cimport landmark_cost
from ...grid.graph cimport Graph, row_of
from ...grid.steps cimport is_on_seam, landing, move_cost, wraps
from ...search.proposals cimport propose, reserve
from ...search.state cimport Meeting, SearchState
from .store cimport SIDE, TileStore, left_of, put_cost, stored_cost, tile_at, top_of
from .world cimport TileWorld


cdef inline bint lower_cost(
    SearchState* search, const TileWorld* world, int64_t cell, double cost
) noexcept nogil:
    cdef TileStore* tiles = &world.tiling.tiles
    cdef int64_t row = row_of(tiles.grid, cell)
    cdef int64_t col = cell - row * tiles.grid.cols
    cdef double through = INFINITY
    cdef double key = cost
    if not cost + world.slack < stored_cost(tiles, row, col):
        return True
    if not (put_cost(tiles, row, col, cost) and reserve(&search.proposals, 1)):
        return False
    if world.opposite != NULL:
        through = cost + stored_cost(world.opposite, row, col)
    if through < INFINITY and through < world.meeting.cost:
        world.meeting[0] = Meeting(through, cell)
    if world.landmarks != NULL:
        key += max(0.0, landmark_cost(world.landmarks, cell))
    propose(&search.proposals, tile_at(tiles, row, col), 0, key, True)
    return True


cdef inline bint cross_from(
    SearchState* search, const TileWorld* world, int64_t row, int64_t col
) noexcept nogil:
    cdef const Graph* grid = world.tiling.tiles.grid
    cdef double cost = stored_cost(&world.tiling.tiles, row, col)
    cdef double arrival
    cdef int64_t cell
    cdef int move
    for move in range(grid.moves.count if cost < INFINITY else 0):
        if not wraps(grid, row, col, move, world.sense):
            continue
        cell = landing(grid, row, col, move, world.sense)
        if cell < 0:
            continue
        arrival = cost + move_cost(grid, row * grid.cols + col, move, world.sense, cell)
        if world.nudging:
            arrival = nextafter(arrival, INFINITY)
        if arrival >= cost and not lower_cost(search, world, cell, arrival):
            return False
    return True


cdef inline bint cross_seams(
    SearchState* search, const TileWorld* world, int64_t node
) noexcept nogil:
    """From a tile that has just been visited. False when memory runs out."""
    cdef const TileStore* tiles = &world.tiling.tiles
    cdef const Graph* grid = tiles.grid
    cdef int64_t top = top_of(tiles, node)
    cdef int64_t left = left_of(tiles, node)
    cdef int64_t bottom = min(top + SIDE, grid.rows) - 1
    cdef int64_t right = min(left + SIDE, grid.cols) - 1
    cdef int64_t row, col
    if not (is_on_seam(grid, top, left) or is_on_seam(grid, bottom, right)):
        return True
    for row in range(top, bottom + 1):
        for col in range(left, right + 1):
            if is_on_seam(grid, row, col) and not cross_from(search, world, row, col):
                return False
    return True
