# The state of one search: all that the loop needs to stop after any node and go on later.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from ..base.rounding cimport step_margin
from .bucket_tuning cimport BucketTuning
from .frontier cimport (
    Frontier, clear_frontier, current_key, free_frontier, frontier_bytes, set_width,
)
from .labels cimport Labels, decoded, free_dense, improves
from .proposals cimport PROPOSAL_BYTES, Proposals, free_proposals, propose, reserve
from .table cimport Table, free_table, intern, restart_table, table_bytes


cdef enum:
    BATCH = 128  # nodes: enough for the passes to overlap, while their proposals fit the cache


cdef struct Entry:
    uint32_t node
    uint32_t state  # as it was before the node was taken

# The cheapest way found between two searches from opposite ends.
cdef struct Meeting:
    double cost
    int64_t cell  # or -1

cdef struct SearchState:
    # The order. A node's key is cost_factor * cost + greed * estimate.
    double cost_factor
    double greed
    double scale  # what a unit of length is estimated to cost
    double overestimate  # how far that may overestimate
    double safe_scale  # one that never does, for strict order
    double margin  # see step_margin()
    uint8_t frozen  # nodes in these states are never filed again
    # While the rate is above 0, a batch is the newest node, and this many more for each expansion
    # past the first `dive_steps`.
    double dive_rate
    int64_t dive_steps

    # The end.
    bint first_goal_wins
    double max_cost
    double bound  # nodes with cost + estimate at or above it cannot matter
    int64_t watched_goal  # a sole goal to be noticed as soon as it has a label, or -1
    double goal_surcharge  # what entering it costs at least, beyond the estimate
    double best_cost
    int64_t best_node  # -1 until a goal is taken

    # The work, and the watch on it.
    int64_t expanded
    BucketTuning tuning

    int batch_next
    int batch_size
    double batch_key  # in strict order, the least,
    double batch_spread  # and how many times that the others may be
    Proposals proposals

    Labels* labels  # &dense, &table.labels, or a world's own
    Labels dense
    Table table
    Entry batch[BATCH]
    Frontier frontier


cdef inline void reset_search(SearchState* search) noexcept nogil:
    """Forget the last search, and default to plain A* in strict order with no limits.

    The labels are left as they are.
    """
    clear_frontier(&search.frontier)
    set_width(&search.frontier, 0)
    search.frontier.level = 0
    search.frontier.keys_fall = False
    search.cost_factor = search.greed = search.scale = search.safe_scale = 1
    search.overestimate = search.dive_rate = search.goal_surcharge = 0
    search.margin = step_margin()
    search.frozen = 0
    search.first_goal_wins = False
    search.max_cost = search.bound = search.best_cost = search.batch_spread = INFINITY
    search.best_node = search.watched_goal = -1
    search.expanded = search.frontier.opened = 0
    search.batch_next = search.batch_size = search.proposals.count = 0


cdef inline double least_key(const SearchState* search) noexcept nogil:
    """No node has a lower one, in the batch or waiting, provided that all proposals are filed."""
    return current_key(&search.frontier) if search.frontier.width > 0 else search.batch_key


cdef inline bint use_sparse(SearchState* search) noexcept nogil:
    search.labels = &search.table.labels
    return restart_table(&search.table)


cdef inline bint seed_sparse(SearchState* search, uint64_t start) noexcept nogil:
    """Start from this key too. The starts come before any other node."""
    cdef int64_t node = intern(&search.table, start)
    if node < 0 or not reserve(&search.proposals, 1):
        return False
    search.table.starts, search.table.nodes[node].remaining = node + 1, 0
    search.proposals.parent[search.proposals.count] = node
    propose(&search.proposals, node, 0, 0, True)
    return True


cdef inline void propose_sparse(
    SearchState* search, uint32_t parent, uint32_t node, uint32_t move, double step
) noexcept nogil:
    cdef const uint64_t* labels = search.table.labels.cost
    cdef double cost = decoded(labels[parent])
    search.proposals.parent[search.proposals.count] = parent
    propose(
        &search.proposals, node, move, cost + step,
        improves(cost, step, search.margin, labels[node]),
    )


cdef inline size_t search_bytes(const SearchState* search) noexcept nogil:
    return (
        search.dense.bytes
        + table_bytes(&search.table)
        + frontier_bytes(&search.frontier)
        + search.proposals.capacity * PROPOSAL_BYTES
    )


cdef inline void free_search(SearchState* search) noexcept nogil:
    free_dense(&search.dense)
    free_table(&search.table)
    free_frontier(&search.frontier)
    free_proposals(&search.proposals)
