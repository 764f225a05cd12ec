# A binary heap of nodes: least key first, and the newest first among equal keys.

from libc.stdint cimport int64_t, uint32_t

from .buffers cimport grown


cdef struct HeapItem:
    double key
    uint32_t age  # falls with each push; running past 0 only changes how ties fall
    uint32_t node

cdef struct Heap:
    HeapItem* items
    int64_t size
    int64_t capacity
    uint32_t next_age


cdef inline bint precedes(HeapItem a, HeapItem b) noexcept nogil:
    return (a.key < b.key) | ((a.key == b.key) & (a.age < b.age))


cdef inline void rise(HeapItem* items, int64_t hole, HeapItem item) noexcept nogil:
    while hole > 0 and precedes(item, items[(hole - 1) >> 1]):
        items[hole] = items[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    items[hole] = item


cdef inline bint heap_push(Heap* heap, double key, uint32_t node) noexcept nogil:
    cdef void* larger
    if heap.size == heap.capacity:
        larger = grown(heap.items, &heap.capacity, heap.size + 1, sizeof(HeapItem))
        if larger == NULL:
            return False
        heap.items = <HeapItem*>larger
    heap.next_age -= 1
    rise(heap.items, heap.size, HeapItem(key, heap.next_age, node))
    heap.size += 1
    return True


cdef inline HeapItem heap_pop(Heap* heap) noexcept nogil:
    # The hole sinks to the bottom with no unpredictable branch; the last item rises from there.
    cdef HeapItem* items = heap.items
    cdef HeapItem top = items[0]
    cdef int64_t last = heap.size - 1
    cdef int64_t hole = 0
    cdef int64_t child = 1
    while child < last:
        child += precedes(items[child + 1], items[child])
        items[hole] = items[child]
        hole = child
        child = 2 * hole + 1
    rise(items, hole, items[last])
    heap.size = last
    return top
