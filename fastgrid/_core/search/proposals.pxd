# The steps that a world proposes from one batch. Each field has its own array, so that the passes
# over them can work on several proposals at once.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset


cdef enum:
    LANES = 8  # passes may read and write up to this many entries past the last proposal
    PROPOSAL_BYTES = 2 * 8 + 5 * 4


cdef struct Proposals:
    double* cost
    uint32_t* node
    uint32_t* move
    uint32_t* parent  # with sparse labels only
    uint32_t* cell  # the loop fills these three in
    double* lookup
    int* bucket
    int64_t count
    int64_t capacity


cdef inline bint grow_proposals(Proposals* proposals, int64_t needed) noexcept nogil:
    cdef Proposals old = proposals[0]
    cdef int64_t capacity = needed + needed // 2 + 40
    cdef double* memory = <double*>calloc(capacity, PROPOSAL_BYTES)
    if memory == NULL:
        return False
    proposals.capacity = capacity
    proposals.cost = memory
    proposals.lookup = memory + capacity
    proposals.node = <uint32_t*>(memory + 2 * capacity)
    proposals.move = proposals.node + capacity
    proposals.parent = proposals.move + capacity
    proposals.cell = proposals.parent + capacity
    proposals.bucket = <int*>(proposals.cell + capacity)
    if old.count > 0:
        memcpy(proposals.cost, old.cost, 8 * old.count)
        memcpy(proposals.node, old.node, 4 * old.count)
        memcpy(proposals.move, old.move, 4 * old.count)
        memcpy(proposals.parent, old.parent, 4 * old.count)
    free(old.cost)
    return True


cdef inline bint reserve(Proposals* proposals, int64_t more) noexcept nogil:
    cdef int64_t needed = proposals.count + more + LANES
    return needed <= proposals.capacity or grow_proposals(proposals, needed)


cdef inline void propose(
    Proposals* proposals, uint32_t node, uint32_t move, double cost, bint keep
) noexcept nogil:
    """Add one, without a branch, if `keep`. Room must have been reserved."""
    proposals.cost[proposals.count] = cost
    proposals.node[proposals.count] = node
    proposals.move[proposals.count] = move
    proposals.count += keep


cdef inline void free_proposals(Proposals* proposals) noexcept nogil:
    free(proposals.cost)
    memset(proposals, 0, sizeof(Proposals))
