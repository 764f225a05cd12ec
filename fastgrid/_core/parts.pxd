# The worlds and the estimates that the loop is compiled for, and what it asks of each.

from libc.stdint cimport uint32_t

from .estimates cimport (
    GeneralEstimate, LandmarkEstimate, NoEstimate, PlanarEstimate, StoredEstimate,
    general_distance, landmark_cost, planar_distance,
)
from .jumps cimport EightJumps, FourJumps, relax_jumps
from .labels cimport GOAL
from .lattice cimport LatticeEstimate, lattice_cost
from .model cimport NO_MEMORY, RUNNING, Status
from .neighbours cimport EightSteps, FourSteps, ListedSteps, relax_compass, relax_listed
from .state cimport Entry, Search


# A world outside the core, with sparse labels. `expand` offers one node's successors.
cdef struct CustomWorld:
    Status (*expand)(void* context, const Entry* entry) noexcept nogil
    void* context

ctypedef fused World:
    FourSteps
    EightSteps
    ListedSteps
    FourJumps
    EightJumps
    CustomWorld

ctypedef fused Estimate:
    NoEstimate
    PlanarEstimate
    GeneralEstimate
    LatticeEstimate
    LandmarkEstimate
    StoredEstimate


cdef inline uint32_t cell_of(const Search* search, World* world, uint32_t node) noexcept nogil:
    """What the estimate is asked about."""
    if World is FourJumps or World is EightJumps:
        return search.table.nodes[node].key
    else:
        return node


cdef inline double looked_up(Estimate* estimate, double scale, uint32_t cell) noexcept nogil:
    """The part of an estimate that reads memory or loops."""
    if Estimate is GeneralEstimate:
        return scale * general_distance(estimate, cell)
    elif Estimate is LatticeEstimate:
        return scale * lattice_cost(estimate, cell)
    elif Estimate is LandmarkEstimate:
        return landmark_cost(estimate, cell)
    elif Estimate is StoredEstimate:
        return estimate.table.nodes[cell].remaining
    else:
        return 0


cdef inline double completed(
    Estimate* estimate, double scale, uint32_t cell, double lookup
) noexcept nogil:
    """The whole estimate, from the lookup and arithmetic that compilers vectorise."""
    if Estimate is NoEstimate:
        return 0
    elif Estimate is PlanarEstimate:
        return scale * planar_distance(estimate, cell)
    elif Estimate is LandmarkEstimate:
        return max(scale * planar_distance(&estimate.planar, cell), lookup)
    else:
        return lookup


cdef inline double remaining_cost(Estimate* estimate, double scale, uint32_t cell) noexcept nogil:
    return completed(estimate, scale, cell, looked_up(estimate, scale, cell))


cdef inline Status relax(
    Search* search, World* world, const Entry* entries, int count
) noexcept nogil:
    cdef bint had_memory = True
    cdef Status status
    cdef int index
    if World is FourSteps or World is EightSteps:
        had_memory = relax_compass(search, world, entries, count)
    elif World is ListedSteps:
        had_memory = relax_listed(search, &world.stepping, entries, count)
    elif World is FourJumps:
        had_memory = relax_jumps(search, &world.jumping, entries, count, 4)
    elif World is EightJumps:
        had_memory = relax_jumps(search, &world.jumping, entries, count, 8)
    else:
        for index in range(count):
            if not entries[index].state & GOAL:
                status = world.expand(world.context, &entries[index])
                if status != RUNNING:
                    return status
    return RUNNING if had_memory else NO_MEMORY
