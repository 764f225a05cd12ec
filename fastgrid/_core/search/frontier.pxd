# The nodes that wait to be expanded: a window of buckets in front of a binary heap.
#
# Keys in [origin, origin + BUCKETS * width) go to the buckets, which hand out unsorted batches.
# Later keys wait in the heap until the window is spent and moves on to them. A strict frontier
# has no window, and hands out one node at a time in exact order.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove, memset

from ..base.buffers cimport grown
from ..base.heap cimport Heap, HeapItem, heap_pop
from ..base.platform cimport rarely, trailing_zeros


cdef enum:
    BUCKETS = 1024  # a window spans weights a thousand times the small one
    EXHAUSTED = 0
    OUT_OF_MEMORY = -1


cdef struct Bucket:
    uint32_t* top
    uint32_t* limit
    uint32_t* base  # NULL while the bucket is empty
    void* padding  # to a size that is quick to index

cdef struct Frontier:
    double origin
    double width  # 0 when strict
    double per_width
    int64_t current  # no earlier bucket holds anything
    int64_t taken  # from the front of the current bucket
    int64_t opened  # a count of buckets, which the loop reads and resets
    bint keys_fall  # keys before the current bucket go to the heap, to be handed out first
    double level  # the last key handed out singly
    uint32_t single
    Heap heap
    uint64_t in_use[BUCKETS >> 6]
    int in_use_count
    # Emptied buckets pass their storage on, so that it stays in the cache.
    int spare_count
    int64_t stored  # how many nodes all that storage could hold
    Bucket buckets[BUCKETS]
    Bucket spares[BUCKETS]


cdef inline void place_window(Frontier* frontier, double first_key) noexcept nogil:
    # Whole multiples of the width fall mid-bucket, where rounding cannot part equal keys.
    if frontier.width > 0:
        frontier.origin = first_key - 0.5 * frontier.width
        frontier.current = 0
        frontier.taken = 0


cdef inline void set_width(Frontier* frontier, double width) noexcept nogil:
    """Choose the order of an empty frontier. A width of 0 makes it strict."""
    frontier.width = width
    frontier.per_width = 1 / width if width > 0 else 0
    frontier.origin = -INFINITY  # until it is placed, every key lies beyond the window


cdef inline double current_key(const Frontier* frontier) noexcept nogil:
    """Where the current bucket begins."""
    return frontier.origin + frontier.current * frontier.width


cdef inline bint window_is_empty(const Frontier* frontier) noexcept nogil:
    cdef const Bucket* bucket = &frontier.buckets[frontier.current]
    cdef bint spent = bucket.base != NULL and bucket.base + frontier.taken == bucket.top
    return frontier.in_use_count == spent


cdef inline void retire(Frontier* frontier, int64_t index) noexcept nogil:
    cdef Bucket* bucket = &frontier.buckets[index]
    frontier.spares[frontier.spare_count] = Bucket(bucket.base, bucket.limit, bucket.base, NULL)
    frontier.spare_count += 1
    bucket[0] = Bucket(NULL, NULL, NULL, NULL)
    frontier.in_use[index >> 6] &= ~(<uint64_t>1 << (index & 63))
    frontier.in_use_count -= 1


cdef inline int64_t first_in_use(const Frontier* frontier) noexcept nogil:
    cdef int64_t word = frontier.current >> 6
    while frontier.in_use[word] == 0:
        word += 1
    return 64 * word + trailing_zeros(frontier.in_use[word])


cdef inline bint make_room(Frontier* frontier, int64_t index) noexcept nogil:
    cdef Bucket* bucket = &frontier.buckets[index]
    cdef int64_t size = bucket.top - bucket.base
    cdef int64_t capacity = size
    cdef uint32_t* base = bucket.base
    if size == 0 and frontier.spare_count > 0:
        frontier.spare_count -= 1
        bucket[0] = frontier.spares[frontier.spare_count]
    elif index == frontier.current and 2 * frontier.taken > size:
        memmove(base, base + frontier.taken, (size - frontier.taken) * sizeof(uint32_t))
        bucket.top -= frontier.taken
        frontier.taken = 0
    else:
        base = <uint32_t*>grown(base, &capacity, size + 1, sizeof(uint32_t))
        if base == NULL:
            return False
        bucket[0] = Bucket(base + size, base + capacity, base, NULL)
        frontier.stored += capacity - size
    if size == 0:
        frontier.in_use[index >> 6] |= <uint64_t>1 << (index & 63)
        frontier.in_use_count += 1
    return True


cdef inline int bucket_for(
    double key, double origin, double per_width, double current, double early
) noexcept nogil:
    """The bucket for a key, or BUCKETS for the heap. One before the current goes to `early`."""
    cdef double position = (key - origin) * per_width  # NaN or inf when there is no window
    position = position if position < <double>BUCKETS else <double>BUCKETS
    return <int>(position if position >= current else early)


cdef inline bint push_bucket(
    Frontier* frontier, int64_t index, uint32_t node, int64_t wanted
) noexcept nogil:
    """Add the node, without a branch, if `wanted` is 1, or if the bucket is not in use."""
    cdef Bucket* bucket = &frontier.buckets[index]
    cdef uint32_t* top = bucket.top
    if rarely(top == bucket.limit):
        wanted |= top == NULL  # a bucket in use is never empty
        if not make_room(frontier, index):
            return False
        top = bucket.top
    top[0] = node
    bucket.top = top + wanted
    return True


cdef inline bint move_window(Frontier* frontier, double first_key) noexcept nogil:
    """Place an empty window, and fill it from the heap."""
    cdef Heap* heap = &frontier.heap
    cdef int index
    place_window(frontier, first_key)
    while heap.size > 0:
        index = bucket_for(heap.items[0].key, frontier.origin, frontier.per_width, 0, 0)
        if index == BUCKETS:
            break
        if not push_bucket(frontier, index, heap_pop(heap).node, 1):
            return False
    return True


cdef inline int64_t pop_single(Frontier* frontier, const uint32_t** nodes) noexcept nogil:
    cdef HeapItem item = heap_pop(&frontier.heap)
    frontier.level = item.key
    frontier.single = item.node
    nodes[0] = &frontier.single
    return 1


cdef inline int64_t pop_nodes(
    Frontier* frontier, const uint32_t** nodes, int64_t most, bint newest, double bound
) noexcept nogil:
    """Point `nodes` at up to `most` of the least, valid until the next push, and count them.

    EXHAUSTED means that no key below `bound` is left.
    """
    cdef Bucket* bucket = &frontier.buckets[frontier.current]
    cdef int64_t count = bucket.top - bucket.base - frontier.taken
    if rarely(frontier.keys_fall) and frontier.heap.size > 0:
        if frontier.heap.items[0].key < current_key(frontier):
            return pop_single(frontier, nodes)
    if count == 0:
        if bucket.base != NULL:
            retire(frontier, frontier.current)
            frontier.taken = 0
        if frontier.in_use_count == 0:
            if frontier.heap.size == 0 or frontier.heap.items[0].key >= bound:
                return EXHAUSTED
            if frontier.width == 0:
                return pop_single(frontier, nodes)
            if not move_window(frontier, frontier.heap.items[0].key):
                return OUT_OF_MEMORY
        frontier.current = first_in_use(frontier)
        frontier.opened += 1
        if frontier.current > 0 and current_key(frontier) > bound:
            return EXHAUSTED
        bucket = &frontier.buckets[frontier.current]
        count = bucket.top - bucket.base
    count = min(count, most)
    if newest:
        bucket.top -= count
        nodes[0] = bucket.top
    else:
        nodes[0] = bucket.base + frontier.taken
        frontier.taken += count
    return count


cdef inline void clear_window(Frontier* frontier) noexcept nogil:
    while frontier.in_use_count > 0:
        frontier.current = first_in_use(frontier)
        retire(frontier, frontier.current)
    frontier.current = 0
    frontier.taken = 0


cdef inline void clear_frontier(Frontier* frontier) noexcept nogil:
    clear_window(frontier)
    frontier.heap.size = 0
    frontier.heap.next_age = 0


cdef inline size_t frontier_bytes(const Frontier* frontier) noexcept nogil:
    return frontier.stored * sizeof(uint32_t) + frontier.heap.capacity * sizeof(HeapItem)


cdef inline void free_frontier(Frontier* frontier) noexcept nogil:
    clear_frontier(frontier)
    while frontier.spare_count > 0:
        frontier.spare_count -= 1
        free(frontier.spares[frontier.spare_count].base)
    frontier.stored = 0
    free(frontier.heap.items)
    memset(&frontier.heap, 0, sizeof(Heap))
