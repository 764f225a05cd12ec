# What the loop asks of an estimate, answered for each at compile time.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint32_t

from ..base.platform cimport prefetch
from ..base.rounding cimport few_roundings
from ..grid.landmark_table cimport potentials
from ..search.labels cimport decoded
from ..search.state cimport SearchState
from ..search.table cimport Table
from .balanced cimport BalancedEstimate, balanced_distance
from .distance cimport PlanarEstimate, planar_distance
from .general cimport GeneralEstimate, general_distance
from .landmarks cimport LandmarkEstimate, landmark_cost


cdef struct NoEstimate:
    char unused

# The world has put an estimate in each node of the table.
cdef struct StoredEstimate:
    const Table* table

ctypedef fused AnyEstimate:
    NoEstimate
    PlanarEstimate
    GeneralEstimate
    BalancedEstimate
    LandmarkEstimate
    StoredEstimate


cdef inline double looked_up(AnyEstimate* estimate, double scale, uint32_t cell) noexcept nogil:
    """The part of an estimate that reads memory or loops."""
    if AnyEstimate is GeneralEstimate:
        return scale * general_distance(estimate, cell)
    elif AnyEstimate is LandmarkEstimate:
        if estimate.general != NULL:
            return max(
                scale * general_distance(estimate.general, cell), landmark_cost(estimate, cell)
            )
        return landmark_cost(estimate, cell)
    elif AnyEstimate is StoredEstimate:
        return estimate.table.nodes[cell].remaining
    else:
        return 0


cdef inline double completed(
    AnyEstimate* estimate, double scale, uint32_t cell, double lookup
) noexcept nogil:
    """The whole estimate, from the lookup and arithmetic that compilers vectorise."""
    if AnyEstimate is NoEstimate:
        return 0
    elif AnyEstimate is PlanarEstimate:
        return scale * planar_distance(estimate, cell)
    elif AnyEstimate is BalancedEstimate:
        return scale * balanced_distance(estimate, cell)
    elif AnyEstimate is LandmarkEstimate:
        return max(scale * planar_distance(&estimate.planar, cell), lookup)
    else:
        return lookup


cdef inline double remaining_cost(
    AnyEstimate* estimate, double scale, uint32_t cell
) noexcept nogil:
    return completed(estimate, scale, cell, looked_up(estimate, scale, cell))


cdef inline void look_up_all(
    AnyEstimate* estimate, double scale, const uint32_t* cells, int64_t count, double* lookups
) noexcept nogil:
    cdef int64_t index
    if AnyEstimate is LandmarkEstimate:
        for index in range(count):
            prefetch(potentials(estimate.landmarks, cells[index]))
    if (
        AnyEstimate is GeneralEstimate or AnyEstimate is LandmarkEstimate
        or AnyEstimate is StoredEstimate
    ):
        for index in range(count):
            lookups[index] = looked_up(estimate, scale, cells[index])


cdef inline double settled_key(
    AnyEstimate* estimate, const SearchState* search, int64_t index, double key
) noexcept nogil:
    """The heap's key for a proposal."""
    cdef uint32_t parent
    if AnyEstimate is StoredEstimate:
        # A step that keeps its parent's key but for rounding keeps its place, so ties go deep.
        parent = search.proposals.parent[index]
        if parent != search.proposals.node[index] and few_roundings() * key >= fabs(
            decoded(search.labels.cost[parent]) + estimate.table.nodes[parent].remaining - key
        ) and key < INFINITY:
            return search.frontier.level
    return key


cdef inline void make_consistent(AnyEstimate* estimate) noexcept nogil:
    if AnyEstimate is LandmarkEstimate:
        estimate.quantum = estimate.end_share = estimate.offset = 0
