# What a search knows of each node: its cost so far, its state and the move that led to it.
#
# All-zero bytes mean "not reached", so fresh pages need no filling and memory follows the area
# searched. Dense labels have a node for each cell, and are wiped chunk by chunk after use.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from ..base.platform cimport allocate_pages, bits_of, double_of, free_pages, rarely


cdef enum:
    MOVE_BITS = 4
    MOVE_MASK = 0x0F
    NO_MOVE = 0xFFF  # the cost came from a tile, which keeps no way back
    PENDING = 0x10  # improved since it was last taken from the frontier
    EXPANDED = 0x20  # PENDING << 1
    GOAL = 0x40
    FLOODED = 0x80  # known to lead to a goal

    CHUNK = 32  # cells that are wiped together; explored.pxd has a bit for each


cdef struct Labels:
    uint64_t* cost  # see encoded()
    uint8_t* state
    uint8_t* high_move  # the rest of the move's index; only written with 16 moves or more
    bint many_moves
    uint8_t* is_dirty  # for each chunk
    uint32_t* dirty  # the chunks with anything in them
    int64_t dirty_count
    int64_t capacity
    size_t bytes


cdef inline uint64_t encoded(double cost) noexcept nogil:
    """0 for infinity, and greater for less: costs from 0 up order as their bit patterns do."""
    return bits_of(INFINITY) - bits_of(cost)


cdef inline double decoded(uint64_t label) noexcept nogil:
    return double_of(bits_of(INFINITY) - label)


cdef inline bint improves(
    double cost_so_far, double step, double margin, uint64_t label
) noexcept nogil:
    return cost_so_far + step * margin < decoded(label)


cdef inline void touch(Labels* labels, uint32_t node) noexcept nogil:
    if rarely(not labels.is_dirty[node // CHUNK]):
        labels.is_dirty[node // CHUNK] = True
        labels.dirty[labels.dirty_count] = node // CHUNK
        labels.dirty_count += 1


cdef inline int move_to(const Labels* labels, int64_t node) noexcept nogil:
    cdef int move = labels.state[node] & MOVE_MASK
    return move | labels.high_move[node] << MOVE_BITS if labels.many_moves else move


cdef inline void free_dense(Labels* labels) noexcept nogil:
    free_pages(labels.cost, labels.bytes)
    memset(labels, 0, sizeof(Labels))


cdef inline bint reserve_dense(
    Labels* labels, int64_t cells, int move_count, bint huge_pages
) noexcept nogil:
    """Make clean labels large enough for a map."""
    cdef bint many_moves = move_count > MOVE_MASK
    labels.many_moves = many_moves
    if cells <= labels.capacity and (labels.high_move != NULL or not many_moves):
        return True
    cdef int64_t chunks = cells // CHUNK + 1
    cdef size_t size = chunks * (CHUNK * (9 + many_moves) + 5)
    free_dense(labels)
    labels.cost = <uint64_t*>allocate_pages(size, huge_pages)
    if labels.cost == NULL:
        return False
    labels.many_moves = many_moves
    labels.bytes = size
    labels.capacity = chunks * CHUNK
    labels.dirty = <uint32_t*>(labels.cost + labels.capacity)
    labels.state = <uint8_t*>(labels.dirty + chunks)
    labels.is_dirty = labels.state + labels.capacity
    labels.high_move = labels.is_dirty + chunks if many_moves else NULL
    return True


cdef inline void wipe_dense(Labels* labels) noexcept nogil:
    cdef Labels local = labels[0]
    cdef int64_t index, chunk, part
    for index in range(local.dirty_count):
        chunk = local.dirty[index]
        for part in range(CHUNK // 8):  # in pieces that compile to plain stores
            memset(local.cost + chunk * CHUNK + 8 * part, 0, 64)
        memset(local.state + chunk * CHUNK, 0, CHUNK)
        local.is_dirty[chunk] = 0
    labels.dirty_count = 0
