# The loop over a world outside the core, which puts an estimate in each node of the table.

from libc.stdint cimport uint32_t

from ..base.status cimport RUNNING, Status
from ..estimates.dispatch cimport (
    StoredEstimate, completed, look_up_all, make_consistent, remaining_cost, settled_key,
)
from ..search.labels cimport GOAL
from ..search.state cimport Entry, SearchState
from .sparse cimport note_way_back, way_back


# `expand` proposes one node's successors.
cdef struct CustomWorld:
    Status (*expand)(void* context, const Entry* entry) noexcept nogil
    void* context

cdef enum:
    ABREAST = 1

ctypedef CustomWorld World
ctypedef StoredEstimate Estimate


cdef inline Status relax(
    SearchState* _search, World* world, const Entry* entries, int count
) noexcept nogil:
    cdef Status status
    cdef int index
    for index in range(count):
        if not entries[index].state & GOAL:
            status = world.expand(world.context, &entries[index])
            if status != RUNNING:
                return status
    return RUNNING


cdef inline uint32_t cell_of(const SearchState* _search, uint32_t node) noexcept nogil:
    """The stored estimate is looked up by node."""
    return node


cdef inline const uint32_t* proposed_cells(SearchState* search) noexcept nogil:
    return search.proposals.node


include "../search/loop.pxi"
