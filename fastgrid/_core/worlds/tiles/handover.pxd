# Turning the costs of tiles into the labels of cells, for a search that goes on a cell at a time.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t, uint8_t

from ...grid.graph cimport Graph
from ...search.labels cimport EXPANDED, NO_MOVE, Labels, encoded, touch
from ...search.proposals cimport propose, reserve
from ...search.state cimport SearchState
from .store cimport SIDE, TILE_CELLS, Tile, TileStore, cost_in, forget_newest, left_of, top_of


cdef inline void mark_frontier(TileStore* tiles, const Labels* waiting) noexcept nogil:
    """Mark the tiles that may have something to pass on: those at or beside one that waits."""
    cdef int64_t index, node, part
    for index in range(tiles.used.size):
        node = tiles.used.items[index]
        for part in range(9):
            if waiting.cost[node + (part // 3 - 1) * tiles.across + part % 3 - 1] != 0:
                tiles.tiles[node].on_frontier = True


cdef inline bint pour_newest(SearchState* search, TileStore* tiles, double origin) noexcept nogil:
    """Move one tile. `origin` is the cost of the cells from which the search began."""
    cdef const Graph* grid = tiles.grid
    cdef int64_t node = tiles.used.items[tiles.used.size - 1]
    cdef Tile tile = tiles.tiles[node]
    cdef int64_t top = top_of(tiles, node)
    cdef int64_t left = left_of(tiles, node)
    cdef int64_t width = min(SIDE, grid.cols - left)
    cdef uint64_t* labels
    cdef uint8_t* states
    cdef const double* costs
    cdef int64_t row, col, first
    if not reserve(&search.proposals, TILE_CELLS):
        return False
    for row in range(min(SIDE, grid.rows - top)):
        first = (top + row) * grid.cols + left
        costs = cost_in(&tile, row, 0)
        labels, states = search.dense.cost + first, search.dense.state + first
        touch(&search.dense, first)
        touch(&search.dense, first + width - 1)
        for col in range(width):
            labels[col] = encoded(costs[col])
            states[col] = (EXPANDED | NO_MOVE) * (costs[col] < INFINITY)
        for col in range(width if tile.on_frontier else 0):
            if costs[col] < INFINITY and (
                row % (SIDE - 1) == 0 or col % (SIDE - 1) == 0 or costs[col] == origin
            ):
                propose(&search.proposals, first + col, NO_MOVE, costs[col], True)
                labels[col] = states[col] = 0
    forget_newest(tiles)
    return True
