# Passing a search from tiles to cells, and back.
#
# Cells keep their labels while tiles go on. A cell's way back holds for as long as its cost does.

from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from ...estimates.balanced cimport balanced_as_in_tiles
from ...grid.graph cimport Graph, row_of
from ...search.labels cimport (
    CHUNK, EXPANDED, MOVE_BITS, MOVE_MASK, NO_MOVE, PENDING, Labels, decoded, encoded, move_to,
    touch,
)
from ...search.proposals cimport propose, reserve
from ...search.state cimport SearchState
from .store cimport (
    SIDE, TILE_CELLS, Tile, TileStore, blank_tile, cost_in, forget_newest, left_of, tile_at, top_of,
)
from .world cimport TileWorld, is_balanced


cdef inline void mark_frontier(TileStore* tiles, const Labels* waiting) noexcept nogil:
    """Mark the tiles that may have something to pass on: those at or beside one that waits."""
    cdef int64_t index, node, part
    for index in range(tiles.used.size):
        node = tiles.used.items[index]
        for part in range(9):
            if waiting.cost[node + (part // 3 - 1) * tiles.across + part % 3 - 1] != 0:
                tiles.tiles[node].on_frontier = True


cdef inline bint pour_newest(SearchState* search, TileStore* tiles) noexcept nogil:
    """Move one tile's costs into the cells' labels."""
    cdef const Graph* grid = tiles.grid
    cdef int64_t node = tiles.used.items[tiles.used.size - 1]
    cdef Tile tile = tiles.tiles[node]
    cdef int64_t top = top_of(tiles, node)
    cdef int64_t left = left_of(tiles, node)
    cdef int64_t width = min(SIDE, grid.cols - left)
    cdef uint64_t* labels
    cdef uint8_t* states
    cdef const double* costs
    cdef int64_t rim = grid.moves.reach
    cdef uint16_t[SIDE] ways
    cdef int64_t row, col, first, last
    cdef uint64_t label
    cdef bint was_used
    if not reserve(&search.proposals, TILE_CELLS):
        return False
    for row in range(min(SIDE, grid.rows - top)):
        first = (top + row) * grid.cols + left
        last = first + width - 1
        costs = cost_in(&tile, row, 0)
        labels, states = search.dense.cost + first, search.dense.state + first
        was_used = search.dense.is_dirty[first // CHUNK] | search.dense.is_dirty[last // CHUNK]
        touch(&search.dense, first)
        touch(&search.dense, last)
        for col in range(SIDE):
            ways[col] = NO_MOVE
        for col in range(width if was_used else 0):  # a new page that is read first faults twice
            if labels[col] == encoded(costs[col]):
                ways[col] = move_to(&search.dense, first + col)
        for col in range(width):
            label = labels[col] = encoded(costs[col])
            states[col] = (EXPANDED | ways[col] & MOVE_MASK) & -<int64_t>label >> 63  # no branch
        for col in range(width if search.dense.many_moves else 0):
            search.dense.high_move[first + col] = ways[col] >> MOVE_BITS
        for col in range(width if tile.on_frontier else 0):
            if tile.is_unsettled or not (rim <= row < SIDE - rim and rim <= col < SIDE - rim):
                propose(&search.proposals, first + col, ways[col], costs[col], labels[col] != 0)
                labels[col] = states[col] = 0
    forget_newest(tiles)
    return True


cdef inline void put_batch_back(SearchState* search) noexcept nogil:
    """Its cells count as expanded, but their proposals may be neither made nor filed."""
    cdef int index
    for index in range(search.batch_size):
        search.dense.state[search.batch[index].node] |= PENDING


cdef inline bint pour_chunk_back(
    SearchState* search, const TileWorld* world, int64_t chunk
) noexcept nogil:
    """Copy a chunk of the cells' labels into tiles, and file those whose cells wait."""
    cdef TileStore* tiles = &world.tiling.tiles
    cdef const Graph* grid = tiles.grid
    cdef const uint64_t* labels = search.dense.cost
    cdef const uint8_t* states = search.dense.state
    cdef int64_t first = chunk * CHUNK
    cdef int64_t chunk_end = min(first + CHUNK, grid.rows * grid.cols)
    cdef int64_t row, col, end, cell, node
    cdef uint8_t any_state
    cdef uint64_t any_label
    cdef double* costs
    cdef double key
    if not reserve(&search.proposals, CHUNK):
        return False
    while first < chunk_end:
        row = row_of(grid, first)
        col = first - row * grid.cols
        end = min(first + min(SIDE - col % SIDE, grid.cols - col), chunk_end)
        node = tile_at(tiles, row, col)
        any_label = any_state = 0
        for cell in range(first, end):
            any_label |= labels[cell]
            any_state |= states[cell]
        if any_label:
            if tiles.tiles[node].costs == NULL and blank_tile(tiles, node) == NULL:
                return False
            costs = cost_in(&tiles.tiles[node], row, col)
            for cell in range(first, end):
                costs[cell - first] = decoded(labels[cell])
        if any_state & PENDING:
            tiles.tiles[node].is_unsettled = True
            for cell in range(first, end):
                key = decoded(labels[cell])
                if is_balanced(world):
                    key += world.scale * balanced_as_in_tiles(
                        world.estimate, row, col + cell - first
                    )
                propose(&search.proposals, node, 0, max(key, 0.0), states[cell] & PENDING != 0)
        first = end
    return True
