# What a sliced search has explored, noted as it passes from one method to the next.
#
# An entry is a cell, above a bit for each of 32 cells from it. Jumps keep a list of their own.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.buffers cimport Cells, append
from ..search.labels cimport CHUNK, EXPANDED, Labels
from ..search.state cimport SearchState
from ..worlds.tiles.store cimport SIDE, TileStore, cost_in, left_of, top_of
from .launch cimport EIGHT_JUMPS, FOUR_JUMPS, TILE_WORLD, Side


cdef inline bint list_labels(Cells* entries, const Labels* labels) noexcept nogil:
    cdef int64_t index, offset, first, bits
    for index in range(labels.dirty_count):
        first, bits = <int64_t>labels.dirty[index] * CHUNK, 0
        for offset in range(CHUNK):
            bits |= <int64_t>(labels.state[first + offset] & EXPANDED != 0) << offset
        if not append(entries, first << 32 | bits):
            return False
    return True


cdef inline bint list_expanded(Cells* entries, SearchState* search, bint paused) noexcept nogil:
    """The rest of a paused batch has been taken but not yet expanded, so it is hidden meanwhile."""
    cdef int waiting = search.batch_size if paused else 0
    cdef bint had_memory
    cdef int index
    for index in range(search.batch_next, waiting):
        if not search.batch[index].state & EXPANDED:
            search.dense.state[search.batch[index].node] &= ~EXPANDED
    had_memory = list_labels(entries, &search.dense)
    for index in range(search.batch_next, waiting):
        search.dense.state[search.batch[index].node] |= EXPANDED
    return had_memory


cdef inline bint list_tiles(Cells* entries, const TileStore* tiles) noexcept nogil:
    cdef const double* costs
    cdef int64_t index, node, top, left, row, col, bits
    for index in range(tiles.used.size):
        node = tiles.used.items[index]
        top, left = top_of(tiles, node), left_of(tiles, node)
        for row in range(min(SIDE, tiles.grid.rows - top)):
            costs, bits = cost_in(&tiles.tiles[node], row, 0), 0
            for col in range(SIDE):  # past the map's edge, costs are infinite
                bits |= <int64_t>(costs[col] < INFINITY) << col
            if not append(entries, ((top + row) * tiles.grid.cols + left) << 32 | bits):
                return False
    return True


cdef inline bint list_explored(Cells* entries, Side* sides, bint paused) noexcept nogil:
    """Add what the current method has explored."""
    cdef Side* side
    cdef int index
    for index in range(2):
        side = &sides[index]
        if side.search.expanded == 0 or side.world == FOUR_JUMPS or side.world == EIGHT_JUMPS:
            continue
        if side.world == TILE_WORLD:
            if not list_tiles(entries, &side.tiling.tiles):
                return False
        elif not list_expanded(entries, &side.search, paused):
            return False
    return True


cdef inline void paint_explored(char* cells, const Cells* entries) noexcept nogil:
    """There must be room for 32 cells past the map's end."""
    cdef int64_t index, entry, offset
    for index in range(entries.size):
        entry = entries.items[index]
        for offset in range(32):
            cells[(entry >> 32) + offset] |= entry >> offset & 1
