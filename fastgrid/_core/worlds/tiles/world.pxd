# The world whose nodes are tiles, for compass moves.
#
# After Block A* (Yap and others, 2011) and the heap-cell method (Chacon and Vladimirsky, 2012).
# Visiting a tile settles its cells, given its rim. A neighbour is filed if one of its cells would
# improve, under the least key of those cells, so a tile's key is a true lower bound. A tile's label
# is that key, and only while it waits.

from libc.math cimport INFINITY, frexp
from libc.stdint cimport int64_t

from ...base.buffers cimport Cells, append
from ...base.platform cimport bits_of
from ...base.rounding cimport Limit, within
from ...base.vectors cimport f64x4, lesser, load, splat, store
from ...estimates.balanced cimport BalancedEstimate, balanced_as_in_tiles
from ...estimates.landmarks cimport LandmarkEstimate
from ...grid.graph cimport Graph, row_of
from ...grid.steps cimport landing, move_cost
from ...search.frontier cimport clear_frontier
from ...search.labels cimport CHUNK, Labels, reserve_dense, wipe_dense
from ...search.proposals cimport propose, reserve
from ...search.state cimport Meeting, SearchState, reset_search
from .lanes cimport ABREAST, Lanes
from .store cimport SIDE, Tile, TileStore, cost_in, put_cost, tile_at


cdef enum:
    # Work is counted in rows swept.
    LOADING_WORK = 70  # of one set of lanes
    FIRST_WORK = 3000  # the first visits are dear, as they leave lanes empty
    WORK_OF_CELLS = 10  # of expanding SIDE cells one by one
    PATIENCE = 16  # tiles may waste one part in this many of the work so far


cdef struct Tiling:
    TileStore tiles
    Labels waiting
    int64_t spare_work  # what cells would have taken to get as far, less what tiles took
    int64_t earning  # for each SIDE cells reached

cdef struct TileWorld:
    Tiling* tiling
    Lanes* lanes
    int sense
    # A way back is found from the costs alone, so they must fall at every step. If a step could be
    # free, or lost in rounding, each is nudged up by the last bit of its sum.
    bint nudging
    double slack  # a neighbour is not filed for a smaller gain, which may be mere rounding
    const BalancedEstimate* estimate
    double scale  # 0 for none
    const LandmarkEstimate* landmarks  # if not NULL, the estimate is of the cost ahead alone
    const TileStore* opposite  # the search from the other end, or NULL
    Meeting* meeting
    int owner  # when threads share a field: which tiles are this search's,
    Cells* outbox  # and where it mails the others; else NULL


cdef inline int64_t work_of_cells(const Graph* grid) noexcept nogil:
    """The wider the weights range, the less does any one width of bucket suit them."""
    cdef int octaves = 0
    frexp(max(grid.summary.large / <double>grid.summary.small, 1.0), &octaves)
    return WORK_OF_CELLS + 2 * octaves // 3


cdef inline int64_t first_credit(int64_t cells_work) noexcept nogil:
    """For tiles that begin, or begin again after this many cells' expansions."""
    return FIRST_WORK + cells_work * WORK_OF_CELLS // (SIDE * PATIENCE)


cdef inline bint is_balanced(const TileWorld* world) noexcept nogil:
    return world.scale > 0 and world.landmarks == NULL


cdef inline bint mail(Cells* box, int64_t node, double key) noexcept nogil:
    return append(box, node) and append(box, bits_of(key))


cdef inline bint start_tile_search(SearchState* search, Tiling* tiling) noexcept nogil:
    reset_search(search)
    wipe_dense(&tiling.waiting)
    search.labels = &tiling.waiting
    return reserve_dense(&tiling.waiting, tiling.tiles.count, 0, True)


cdef inline bint forget_keys(SearchState* search) noexcept nogil:
    """File every waiting tile again, under a key that is true for any estimate."""
    cdef const Labels* labels = search.labels
    cdef int64_t index, first, node
    for index in range(labels.dirty_count):
        first = <int64_t>labels.dirty[index] * CHUNK
        if not reserve(&search.proposals, CHUNK):
            return False
        for node in range(first, first + CHUNK):
            propose(&search.proposals, node, 0, 0, labels.cost[node] != 0)
            labels.cost[node] = labels.cost[node] != 0  # any key beats it, yet it still waits
    clear_frontier(&search.frontier)
    search.batch_next = search.batch_size = 0
    search.batch_key, search.batch_spread = 0, INFINITY
    return True


cdef inline bint seed_tile(
    SearchState* search, TileWorld* world, int64_t cell, double cost
) noexcept nogil:
    cdef TileStore* tiles = &world.tiling.tiles
    cdef int64_t row = row_of(tiles.grid, cell)
    cdef int64_t col = cell - row * tiles.grid.cols
    cdef int64_t node = tile_at(tiles, row, col)
    cdef double key = 0
    cdef double* held
    if tiles.tiles[node].costs != NULL:  # an earlier seed has filed it
        held = cost_in(&tiles.tiles[node], row, col)
        held[0] = min(held[0], cost)
        return True
    if not reserve(&search.proposals, 1):
        return False
    if is_balanced(world):  # low enough for any other seed in this tile
        key = balanced_as_in_tiles(world.estimate, row, col) - 2 * SIDE * tiles.grid.moves.longest
    propose(&search.proposals, node, 0, max(world.scale * key, 0.0), True)
    return put_cost(tiles, row, col, cost)


cdef inline void key_seeds_by_cost(SearchState* search, const TileStore* tiles) noexcept nogil:
    """For a field whose sources begin at different costs."""
    cdef const Tile* tile
    cdef double[ABREAST] each
    cdef f64x4 least
    cdef int64_t index, row, col
    for index in range(search.proposals.count):
        tile, least = &tiles.tiles[search.proposals.node[index]], splat(INFINITY)
        for row in range(SIDE):
            for col from 0 <= col < SIDE by ABREAST:
                least = lesser(load(cost_in(tile, row, col)), least)
        store(each, least)
        search.proposals.cost[index] = min(each[0], each[1], each[2], each[3])


cdef inline bint seed_beside_wall(
    SearchState* search, TileWorld* world, int64_t wall, double cost
) noexcept nogil:
    """A `closest` path may start on one, but in a tile a wall has no cost."""
    cdef const Graph* grid = world.tiling.tiles.grid
    cdef int64_t row = row_of(grid, wall)
    cdef int64_t cell
    cdef int move
    for move in range(grid.moves.count if world.sense > 0 else 0):
        cell = landing(grid, row, wall - row * grid.cols, move, 1)
        if cell >= 0 and not seed_tile(
            search, world, cell, cost + move_cost(grid, wall, move, 1, cell)
        ):
            return False
    return True


cdef inline void finish_rows(
    const TileStore* tiles, int64_t first, int64_t end, const Limit* limit
) noexcept nogil:
    """Write these rows of a field, as far as they are not in it already."""
    cdef int64_t cols = tiles.grid.cols
    cdef const Tile* tile
    cdef const double* costs
    cdef double* out
    cdef int64_t row, left, col
    for row in range(first, end):
        tile = &tiles.tiles[tile_at(tiles, row, 0)]
        for left from 0 <= left < cols by SIDE:
            out = tiles.field + row * cols + left
            if tile.costs == NULL:
                for col in range(min(SIDE, cols - left)):
                    out[col] = INFINITY
            elif limit.stated < INFINITY or cost_in(tile, row, 0) != out:
                costs = cost_in(tile, row, 0)
                for col in range(min(SIDE, cols - left)):
                    out[col] = within(limit, costs[col])
            tile += 1
