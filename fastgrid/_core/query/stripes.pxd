# One field's tiles, shared among threads.
#
# The map is cut into stripes, which are dealt in turn to a few parts. Each part is a search of its
# own over its own tiles, and posts to the others what it finds for theirs. One shared frontier
# would be simpler, but where cores share no cache, passing it to and fro costs all that is gained.
# A part with nothing urgent runs ahead, and is put right by the post.
#
# A visit may read a rim while another part writes it. Any cost that it sees is true, and whoever
# lowers one posts the neighbour afterwards, so the result is the same to the bit.

from cpython.pythread cimport PyThread_allocate_lock, PyThread_free_lock, PyThread_type_lock
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from ..base.buffers cimport Cells, append
from ..base.locks cimport lock, unlock
from ..base.platform cimport double_of
from ..base.status cimport FINISHED, NO_MEMORY, PAUSED, RUNNING, Status
from ..search.labels cimport CHUNK, decoded, free_dense
from ..search.proposals cimport propose, reserve
from ..search.state cimport SearchState, free_search, least_key
from ..worlds.tiles.lanes cimport Lanes
from ..worlds.tiles.store cimport (
    SIDE, TileStore, blank_tile, find_room, is_in_field, tile_at, top_of,
)
from ..worlds.tiles.world cimport TileWorld, Tiling, mail, start_tile_search
from .kernels cimport Kernels
from .launch cimport Side


cdef enum:
    THINNEST_STRIPE = 8 * SIDE  # rows; borders are dear, as two cores share their memory
    STRIPES_EACH = 8  # for a part, where they fit; fewer leave the parts uneven
    MOST_PARTS = 64  # each is looked at under the lock
    VISITS_BETWEEN_POSTS = 32  # about twenty times what taking the lock costs


cdef struct Part:
    SearchState search
    Tiling tiling  # its store is a copy, but for the list of tiles that it has given room
    Cells outbox
    Cells inbox  # the lock guards this and the rest
    double least_key  # of what it has to do, or infinity
    bint in_hand

cdef struct Stripes:
    Side* side
    Part* parts
    int count
    int64_t height
    PyThread_type_lock lock
    int threads  # that have come to work
    int64_t spare_work  # of the side and all its parts
    Status status  # RUNNING until all is done, or tiles have stopped paying, or nodes are lost

# What one thread needs.
cdef struct Sweeper:
    Stripes* stripes
    const Kernels* kernels
    Lanes* lanes
    int number


cdef inline int64_t stripe_height(int64_t rows, int parts) noexcept nogil:
    return max(rows // (STRIPES_EACH * parts * SIDE) * SIDE, THINNEST_STRIPE)


cdef inline int part_at(const Stripes* stripes, int64_t row) noexcept nogil:
    return row // stripes.height % stripes.count


cdef inline bint house_shared_tiles(Stripes* stripes, TileStore* tiles) noexcept nogil:
    """Give room now to the tiles that two parts read, and to those that take it from the chunks.
    Then a part changes nothing that another looks at, but for costs."""
    cdef int64_t top, left, node
    cdef bint on_border, in_field
    for top from 0 <= top < tiles.grid.rows by SIDE:
        on_border = top > 0 and (top + SIDE) % stripes.height < 2 * SIDE
        for left from 0 <= left < tiles.grid.cols by SIDE:
            node, in_field = tile_at(tiles, top, left), is_in_field(tiles, top, left)
            if in_field and not on_border:
                continue
            if tiles.tiles[node].costs == NULL and in_field:
                tiles.tiles[node] = find_room(tiles, node)
            elif tiles.tiles[node].costs == NULL:
                blank_tile(tiles, node)
            if tiles.tiles[node].costs == NULL:
                return False
            tiles.tiles[node].owner = 1 + part_at(stripes, top)
    return True


cdef inline bint post(Stripes* stripes, Cells* outbox) noexcept nogil:
    cdef Part* part
    cdef int64_t index, node
    cdef double key
    for index from 0 <= index < outbox.size by 2:
        node, key = outbox.items[index], double_of(outbox.items[index + 1])
        part = &stripes.parts[part_at(stripes, top_of(&stripes.side.tiling.tiles, node))]
        part.least_key = min(part.least_key, key)
        if not mail(&part.inbox, node, key):
            return False
    outbox.size = 0
    return True


cdef inline bint collect(SearchState* search, Cells* inbox) noexcept nogil:
    cdef int64_t index
    if not reserve(&search.proposals, inbox.size // 2):
        return False
    for index from 0 <= index < inbox.size by 2:
        propose(&search.proposals, inbox.items[index], 0, double_of(inbox.items[index + 1]), True)
    inbox.size = 0
    return True


cdef inline bint mail_waiting(Cells* box, const SearchState* search) noexcept nogil:
    """Every tile that waits in a search whose proposals are all filed."""
    cdef const uint64_t* labels = search.labels.cost
    cdef int64_t index, first, node
    for index in range(search.labels.dirty_count):
        first = <int64_t>search.labels.dirty[index] * CHUNK
        for node in range(first, first + CHUNK):
            if labels[node] != 0 and not mail(box, node, decoded(labels[node])):
                return False
    return True


cdef inline bint deal_stripes(Stripes* stripes, Side* side, int count) noexcept:
    """Take over a side's search, in whose field the stripes' borders are written."""
    cdef TileStore* tiles = &side.tiling.tiles
    cdef int index
    cdef Part* part
    stripes[0] = Stripes(
        side, <Part*>calloc(count, sizeof(Part)), count, stripe_height(tiles.grid.rows, count),
        PyThread_allocate_lock(), 0, side.tiling.spare_work, RUNNING,
    )
    if stripes.parts == NULL or stripes.lock == NULL or not house_shared_tiles(stripes, tiles):
        return False
    for index in range(count):
        part = &stripes.parts[index]
        part.tiling.tiles, part.tiling.earning = tiles[0], side.tiling.earning
        part.tiling.tiles.used = Cells(NULL, 0, 0)
        part.least_key = INFINITY
        if not start_tile_search(&part.search, &part.tiling):
            return False
        part.search.bound, part.search.max_cost = side.search.bound, side.search.max_cost
    part = &stripes.parts[0]
    return mail_waiting(&part.outbox, &side.search) and post(stripes, &part.outbox)


cdef inline bint return_stripes(Stripes* stripes) noexcept nogil:
    """Give the side back whatever is left to do."""
    cdef Side* side = stripes.side
    cdef double bound = side.search.bound, max_cost = side.search.max_cost
    cdef Part* part
    cdef int64_t index, tile
    if not start_tile_search(&side.search, &side.tiling):
        return False
    side.search.bound, side.search.max_cost = bound, max_cost
    side.tiling.spare_work = stripes.spare_work
    for index in range(stripes.count):
        part = &stripes.parts[index]
        for tile in range(part.tiling.tiles.used.size):
            if not append(&side.tiling.tiles.used, part.tiling.tiles.used.items[tile]):
                return False
        if not (mail_waiting(&part.inbox, &part.search) and collect(&side.search, &part.inbox)):
            return False
    return True


cdef inline void free_stripes(Stripes* stripes) noexcept:
    cdef int index
    for index in range(stripes.count if stripes.parts != NULL else 0):
        free_search(&stripes.parts[index].search)
        free_dense(&stripes.parts[index].tiling.waiting)
        free(stripes.parts[index].tiling.tiles.used.items)
        free(stripes.parts[index].outbox.items)
        free(stripes.parts[index].inbox.items)
    free(stripes.parts)
    if stripes.lock != NULL:
        PyThread_free_lock(stripes.lock)


cdef inline int take_part_in_hand(Stripes* stripes, int thread) noexcept nogil:
    """The most urgent of a thread's parts, or -1. If threads are short, each has several."""
    cdef double least = INFINITY
    cdef bint any_left = False
    cdef int chosen = -1
    cdef const Part* part
    cdef int index
    for index in range(stripes.count):
        part = &stripes.parts[index]
        any_left |= part.in_hand or part.least_key < INFINITY
        if index % stripes.threads == thread and not part.in_hand and part.least_key < least:
            least, chosen = part.least_key, index
    if not any_left or stripes.spare_work <= 0:
        stripes.status = FINISHED if stripes.status == RUNNING else stripes.status
    if stripes.status != RUNNING or chosen < 0:
        return -1
    stripes.parts[chosen].in_hand = True
    stripes.parts[chosen].least_key = INFINITY
    if not collect(&stripes.parts[chosen].search, &stripes.parts[chosen].inbox):
        stripes.status = NO_MEMORY
    return chosen


cdef inline Status sweep_stripes(void* context) noexcept nogil:
    """One slice. PAUSED means that this thread has nothing to do until another posts it some."""
    cdef Sweeper* sweeper = <Sweeper*>context
    cdef Stripes* stripes = sweeper.stripes
    cdef TileWorld world = stripes.side.tile_world
    cdef Part* part
    cdef Status status
    cdef int number
    lock(stripes.lock)
    number = take_part_in_hand(stripes, sweeper.number)
    status = stripes.status
    unlock(stripes.lock)
    if number < 0:
        return PAUSED if status == RUNNING else FINISHED
    part = &stripes.parts[number]
    world.owner = 1 + number
    world.tiling, world.lanes, world.outbox = &part.tiling, sweeper.lanes, &part.outbox
    part.tiling.spare_work = 0
    status = sweeper.kernels.visit_tiles(&part.search, &world, VISITS_BETWEEN_POSTS)
    if status == RUNNING:  # so that all proposals are filed
        status = sweeper.kernels.visit_tiles(
            &part.search, &world, part.search.batch_size - part.search.batch_next
        )
    lock(stripes.lock)
    if status == NO_MEMORY or not post(stripes, &part.outbox):
        stripes.status = NO_MEMORY
    if status == RUNNING:
        part.least_key = min(part.least_key, least_key(&part.search))
    stripes.spare_work += part.tiling.spare_work
    part.in_hand = False
    unlock(stripes.lock)
    return RUNNING
