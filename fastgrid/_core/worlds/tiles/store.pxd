# The costs of cells, kept by tile. A tile gets memory when it is first visited, so nothing is wiped
# and memory follows the area searched. A field's whole tiles live in its result.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ...base.buffers cimport Cells, append
from ...base.platform cimport allocate_pages, free_pages
from ...grid.graph cimport Graph


cdef enum:
    SIDE = 16  # 8 spends too much on rims, and 32 on sweeps
    TILE_CELLS = SIDE * SIDE
    FIRST_CHUNK = 32  # tiles; each chunk is twice the last, until it fills a huge page
    DOUBLINGS = 5
    KEPT_CHUNKS = 8  # for the next query, when the others go back as they are emptied


cdef struct Tile:
    double* costs  # NULL until it has any
    int stride
    uint8_t owner  # when threads share a field: on a stripe's border, its part's number from 1
    uint8_t on_frontier  # see mark_frontier
    uint8_t is_unsettled  # its costs were put in from outside, and it has not been visited since

# Tiles are numbered row by row, with a border of ones that never get costs.
cdef struct TileStore:
    const Graph* grid
    double* field  # or NULL
    Tile* tiles
    int64_t capacity
    int64_t across
    int64_t count
    Cells used  # the tiles that have costs, oldest first
    Cells chunks  # addresses
    int64_t chunk  # the one that is being handed out
    int64_t taken  # from it


cdef inline Tile no_tile() noexcept nogil:
    return Tile(NULL, 0, 0, 0, 0)


cdef inline int64_t chunk_tiles(int64_t chunk) noexcept nogil:
    return FIRST_CHUNK << min(chunk, DOUBLINGS)


cdef inline size_t chunk_bytes(int64_t chunk) noexcept nogil:
    return chunk_tiles(chunk) * TILE_CELLS * sizeof(double)


cdef inline void free_chunks(TileStore* tiles, int64_t kept) noexcept nogil:
    while tiles.chunks.size > kept:
        tiles.chunks.size -= 1
        free_pages(<void*>tiles.chunks.items[tiles.chunks.size], chunk_bytes(tiles.chunks.size))


cdef inline bint reset_store(TileStore* tiles, const Graph* grid, double* field) noexcept nogil:
    cdef int64_t index
    for index in range(tiles.used.size):
        tiles.tiles[tiles.used.items[index]] = no_tile()
    tiles.used.size = tiles.chunk = tiles.taken = 0
    tiles.grid = grid
    tiles.field = field
    tiles.across = (grid.cols - 1) // SIDE + 3
    tiles.count = ((grid.rows - 1) // SIDE + 3) * tiles.across
    if tiles.count > tiles.capacity:
        free(tiles.tiles)
        tiles.tiles = <Tile*>calloc(tiles.count, sizeof(Tile))
        tiles.capacity = tiles.count if tiles.tiles != NULL else 0
    return tiles.tiles != NULL


cdef inline int64_t tile_at(const TileStore* tiles, int64_t row, int64_t col) noexcept nogil:
    return (<uint64_t>row // SIDE + 1) * tiles.across + <uint64_t>col // SIDE + 1


cdef inline int64_t top_of(const TileStore* tiles, uint32_t tile) noexcept nogil:
    return (<int64_t>(tile // <uint32_t>tiles.across) - 1) * SIDE


cdef inline int64_t left_of(const TileStore* tiles, uint32_t tile) noexcept nogil:
    return (<int64_t>(tile % <uint32_t>tiles.across) - 1) * SIDE


cdef inline double* cost_in(const Tile* tile, int64_t row, int64_t col) noexcept nogil:
    return tile.costs + (row & (SIDE - 1)) * tile.stride + (col & (SIDE - 1))


cdef inline double stored_cost(const TileStore* tiles, int64_t row, int64_t col) noexcept nogil:
    cdef const Tile* tile = &tiles.tiles[tile_at(tiles, row, col)]
    return INFINITY if tile.costs == NULL else cost_in(tile, row, col)[0]


cdef inline bint is_in_field(const TileStore* tiles, int64_t top, int64_t left) noexcept nogil:
    return tiles.field != NULL and top + SIDE <= tiles.grid.rows and left + SIDE <= tiles.grid.cols


cdef inline Tile find_room(TileStore* tiles, uint32_t tile) noexcept nogil:
    """Unwritten memory for a tile that has none. Its `costs` are NULL if memory has run out."""
    cdef const Graph* grid = tiles.grid
    cdef int64_t top = top_of(tiles, tile)
    cdef int64_t left = left_of(tiles, tile)
    cdef void* memory
    if not append(&tiles.used, tile):
        return no_tile()
    if is_in_field(tiles, top, left):
        return Tile(tiles.field + top * grid.cols + left, grid.cols, 0, 0, 0)
    if tiles.taken == chunk_tiles(tiles.chunk):
        tiles.chunk += 1
        tiles.taken = 0
    if tiles.chunk == tiles.chunks.size:
        memory = allocate_pages(chunk_bytes(tiles.chunk), True)
        if memory == NULL:
            return no_tile()
        if not append(&tiles.chunks, <int64_t>memory):
            free_pages(memory, chunk_bytes(tiles.chunk))
            return no_tile()
    tiles.taken += 1
    return Tile(
        <double*>tiles.chunks.items[tiles.chunk] + (tiles.taken - 1) * TILE_CELLS, SIDE, 0, 0, 0
    )


cdef inline Tile* blank_tile(TileStore* tiles, uint32_t node) noexcept nogil:
    """Give a tile that has no costs infinite ones. NULL if memory has run out."""
    cdef Tile* tile = &tiles.tiles[node]
    cdef int row, col
    tile[0] = find_room(tiles, node)
    if tile.costs == NULL:
        return NULL
    for row in range(SIDE):
        for col in range(SIDE):
            cost_in(tile, row, 0)[col] = INFINITY
    return tile


cdef inline bint put_cost(TileStore* tiles, int64_t row, int64_t col, double cost) noexcept nogil:
    """From outside a visit. False if memory has run out."""
    cdef int64_t node = tile_at(tiles, row, col)
    if tiles.tiles[node].costs == NULL and blank_tile(tiles, node) == NULL:
        return False
    cost_in(&tiles.tiles[node], row, col)[0] = cost
    tiles.tiles[node].is_unsettled = True
    return True


cdef inline void forget_newest(TileStore* tiles) noexcept nogil:
    tiles.used.size -= 1
    tiles.tiles[tiles.used.items[tiles.used.size]] = no_tile()
    if tiles.field == NULL:
        tiles.taken -= 1
        if tiles.taken == 0 and tiles.chunk > 0:
            free_chunks(tiles, max(tiles.chunk, KEPT_CHUNKS))
            tiles.chunk -= 1
            tiles.taken = chunk_tiles(tiles.chunk)


cdef inline size_t store_bytes(const TileStore* tiles) noexcept nogil:
    cdef size_t total = tiles.capacity * sizeof(Tile) + tiles.used.capacity * sizeof(int64_t)
    cdef int64_t chunk
    for chunk in range(tiles.chunks.size):
        total += chunk_bytes(chunk)
    return total


cdef inline void free_store(TileStore* tiles) noexcept nogil:
    free_chunks(tiles, 0)
    free(tiles.chunks.items)
    free(tiles.used.items)
    free(tiles.tiles)
    memset(tiles, 0, sizeof(TileStore))
