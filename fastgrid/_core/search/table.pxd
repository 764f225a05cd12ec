# Sparse labels: nodes are numbered as they are met, and a hash table finds them by key.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from .labels cimport Labels


cdef enum:
    FIRST_TABLE_BITS = 9  # small, since every search clears it


cdef struct Node:
    uint64_t key
    double remaining  # the estimate, for worlds that supply their own
    uint32_t parent  # a start is its own
    uint32_t move

cdef struct Table:
    Labels labels  # only `cost`, `state` and `capacity` are used
    Node* nodes
    int64_t size
    int64_t starts  # how many nodes, from the first, are
    uint32_t* slots  # a node + 1, or 0; the first 2**bits are in use, at most a quarter full
    int bits
    int64_t slotted  # nodes that have a slot; all of them, whenever a key is looked up


cdef inline uint32_t* slot_of(const Table* table, uint64_t key) noexcept nogil:
    cdef uint64_t index = (key * 0x9E3779B97F4A7C15ULL) >> (64 - table.bits)
    while table.slots[index] != 0 and table.nodes[table.slots[index] - 1].key != key:
        index = (index + 1) & ((<uint64_t>1 << table.bits) - 1)
    return &table.slots[index]


cdef inline bint resize_table(Table* table, int bits) noexcept nogil:
    """Make room. The slots are left empty, for fill_slots()."""
    cdef int64_t capacity = <int64_t>1 << (bits - 2)
    cdef void* memory
    if bits > 33:
        return False
    if capacity > table.labels.capacity:
        memory = realloc(table.nodes, capacity * sizeof(Node))
        if memory == NULL:
            return False
        table.nodes = <Node*>memory
        memory = realloc(table.labels.cost, capacity * sizeof(uint64_t))
        if memory == NULL:
            return False
        table.labels.cost = <uint64_t*>memory
        memory = realloc(table.labels.state, capacity)
        if memory == NULL:
            return False
        table.labels.state = <uint8_t*>memory
        memory = calloc(<size_t>1 << bits, sizeof(uint32_t))
        if memory == NULL:
            return False
        free(table.slots)
        table.slots = <uint32_t*>memory
        table.labels.capacity = capacity
    else:
        memset(table.slots, 0, sizeof(uint32_t) << bits)
    table.bits = bits
    table.slotted = 0
    return True


cdef inline void fill_slots(Table* table, int64_t most) noexcept nogil:
    cdef int64_t end = min(table.slotted + most, table.size)
    cdef int64_t node
    for node in range(table.slotted, end):
        slot_of(table, table.nodes[node].key)[0] = node + 1
    table.slotted = end


cdef inline int64_t room_in(const Table* table) noexcept nogil:
    return (<int64_t>1 << (table.bits - 2)) - table.size


cdef inline bint restart_table(Table* table) noexcept nogil:
    """Empty it, in a time that does not depend on how large it has been."""
    table.size = table.starts = 0
    return resize_table(table, FIRST_TABLE_BITS)


cdef inline int64_t intern(Table* table, uint64_t key) noexcept nogil:
    """The node with this key, made unreached if it is new. -1 when memory runs out."""
    cdef uint32_t* slot = slot_of(table, key)
    cdef int64_t node = table.size
    if slot[0] != 0:
        return slot[0] - 1
    if room_in(table) == 0:
        if not resize_table(table, table.bits + (2 if table.bits < 18 else 1)):
            return -1
        fill_slots(table, table.size)
        slot = slot_of(table, key)
    slot[0] = node + 1
    table.nodes[node].key = key
    table.labels.cost[node] = 0
    table.labels.state[node] = 0
    table.slotted = table.size = node + 1
    return node


cdef inline size_t table_bytes(const Table* table) noexcept nogil:
    return table.labels.capacity * (sizeof(Node) + 9 + 4 * sizeof(uint32_t))


cdef inline void free_table(Table* table) noexcept nogil:
    free(table.nodes)
    free(table.labels.cost)
    free(table.labels.state)
    free(table.slots)
    memset(table, 0, sizeof(Table))
