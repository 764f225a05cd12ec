# What the loop asks of every world whose labels are in the hash table.

from libc.stdint cimport int64_t, uint32_t

from ..search.labels cimport Labels
from ..search.proposals cimport Proposals
from ..search.state cimport SearchState


cdef inline void note_way_back(
    SearchState* search, Labels* _labels, const Proposals* proposals, int64_t index, bint better
) noexcept nogil:
    if better:
        search.table.nodes[proposals.node[index]].parent = proposals.parent[index]
        search.table.nodes[proposals.node[index]].move = proposals.move[index]


cdef inline uint32_t way_back(SearchState* search, uint32_t node) noexcept nogil:
    search.proposals.parent[search.proposals.count] = search.table.nodes[node].parent
    return search.table.nodes[node].move
