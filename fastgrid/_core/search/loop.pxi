# The one best-first loop: take a batch from the frontier, relax it, file what improved.
#
# A bucket is not sorted, so a node may be improved after it was expanded and be expanded again; the
# search ends only when nothing that waits can beat the best goal. That is exact in any order, and
# reorder() bounds the repeats.
#
# This is a template. A file in worlds/ names these, and then includes it:
#   World, Estimate          types, or fused lists of them: the loop is compiled for each pair
#   ABREAST                  in strict order, a batch is this many of the least nodes
#   relax(search, world, entries, count)   proposes the successors of a batch
#   cell_of(search, node), proposed_cells(search)   what the estimate is asked about
#   note_way_back(search, labels, proposals, index, better), way_back(search, node)
# with the functions of estimates/dispatch.pxd.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastgrid._core.base.heap cimport heap_push
from fastgrid._core.base.platform cimport rarely
from fastgrid._core.base.rounding cimport tie_share
from fastgrid._core.base.status cimport FINISHED, NO_MEMORY, RUNNING, Status
from fastgrid._core.search.bucket_tuning cimport CARRY_ON, GO_STRICT, NARROW, Verdict, is_due, judge
from fastgrid._core.search.frontier cimport (
    BUCKETS, EXHAUSTED, OUT_OF_MEMORY, Frontier, bucket_for, clear_window, current_key, move_window,
    place_window, pop_nodes, push_bucket, set_width, window_is_empty,
)
from fastgrid._core.search.labels cimport (
    EXPANDED, GOAL, MOVE_MASK, PENDING, Labels, decoded, encoded,
)
from fastgrid._core.search.proposals cimport LANES, Proposals, propose, reserve
from fastgrid._core.search.state cimport BATCH, Entry, SearchState


cdef inline void rank_proposals(SearchState* search, Estimate* estimate) noexcept nogil:
    """Give each proposal its bucket, in short passes, which processors overlap best."""
    cdef Proposals proposals = search.proposals
    cdef double scale = search.scale * search.greed
    cdef double early = BUCKETS if search.frontier.keys_fall else search.frontier.current
    cdef double origin = search.frontier.origin
    cdef double per_width = search.frontier.per_width
    cdef double current = search.frontier.current
    cdef const uint32_t* cells = proposed_cells(search)
    cdef Estimate local = estimate[0]
    cdef int64_t index
    cdef double remaining
    look_up_all(estimate, scale, cells, proposals.count, proposals.lookup)
    for index in range((proposals.count + LANES - 1) & -LANES):  # past the end, in whole vectors
        remaining = completed(&local, scale, cells[index], proposals.lookup[index])
        proposals.bucket[index] = bucket_for(
            proposals.cost[index] + remaining, origin, per_width, current, early
        )


cdef inline uint64_t accept(
    SearchState* search, Labels* labels, const Proposals* proposals, int64_t index
) noexcept nogil:
    """Label a node if the proposal still improves it, as several may be for one node. 1 if so."""
    cdef uint32_t node = proposals.node[index]
    cdef uint32_t move = proposals.move[index]
    cdef uint32_t state = labels.state[node]
    cdef uint64_t old = labels.cost[node]
    cdef uint64_t new = encoded(proposals.cost[index])
    cdef uint64_t better = new > old
    labels.cost[node] = max(new, old)
    labels.state[node] = state ^ (state ^ (move | PENDING)) & (MOVE_MASK | PENDING) & -better
    note_way_back(search, labels, proposals, index, better)
    return better


cdef inline double heap_key(
    const SearchState* search, Estimate* estimate, int64_t index
) noexcept nogil:
    cdef const Proposals* proposals = &search.proposals
    cdef double key = search.cost_factor * proposals.cost[index] + completed(
        estimate, search.scale * search.greed, cell_of(search, proposals.node[index]),
        proposals.lookup[index],
    )
    return settled_key(estimate, search, index, key)


cdef inline bint file_proposals(SearchState* search, Estimate* estimate) noexcept nogil:
    """Put the nodes that improve on the frontier."""
    rank_proposals(search, estimate)
    # Local copies: a store to a state byte might otherwise alias every field.
    cdef Labels labels = search.labels[0]
    cdef Proposals proposals = search.proposals
    cdef Frontier* frontier = &search.frontier
    cdef uint32_t frozen = search.frozen
    cdef int64_t index, bucket
    cdef uint32_t node
    cdef double key
    cdef bint filed = True
    for index in range(proposals.count):
        node = proposals.node[index]
        bucket = proposals.bucket[index]
        if rarely(labels.state[node] & frozen):
            continue
        if not rarely(bucket == BUCKETS):
            filed &= push_bucket(
                frontier, bucket, node, accept(search, &labels, &proposals, index)
            )
        elif accept(search, &labels, &proposals, index):
            key = heap_key(search, estimate, index)
            filed &= heap_push(&frontier.heap, key, node)
    search.labels.dirty_count = labels.dirty_count
    search.proposals.count = 0
    return filed


cdef inline void reach_goal(SearchState* search, uint32_t node, double cost) noexcept nogil:
    if cost < search.best_cost and cost <= search.max_cost:
        search.best_cost = cost
        search.best_node = node
        # The margin lets go of the routes that tie with this one but for rounding.
        search.bound = min(
            search.bound, cost * (1 - tie_share()) + search.overestimate - search.goal_surcharge
        )


cdef inline Status take_nodes(SearchState* search, Estimate* estimate) noexcept nogil:
    """Add to the batch those of the next few nodes that still matter."""
    cdef Labels labels = search.labels[0]
    cdef const uint32_t* nodes = NULL
    cdef bint diving = search.dive_rate > 0
    cdef bint bounded
    cdef double most = BATCH
    cdef int64_t size = search.batch_size
    cdef int64_t repeats = 0
    cdef int64_t count, index
    cdef uint32_t node, state, pending
    cdef double cost
    if search.first_goal_wins and search.best_node >= 0:
        return FINISHED
    if search.watched_goal >= 0 and rarely(labels.cost[search.watched_goal] != 0):
        reach_goal(search, search.watched_goal, decoded(labels.cost[search.watched_goal]))
    bounded = search.bound < INFINITY
    if diving:
        most = min(most, 1 + max(search.expanded - search.dive_steps, 0) * search.dive_rate)
    count = pop_nodes(
        &search.frontier, &nodes, <int64_t>most, diving,
        INFINITY if search.first_goal_wins else search.bound,
    )
    if count <= 0:
        return FINISHED if count == EXHAUSTED else NO_MEMORY
    for index in range(count):
        node = nodes[index]
        state = labels.state[node]
        if rarely(bounded):
            cost = decoded(labels.cost[node])
            if cost > search.max_cost or search.bound <= cost + remaining_cost(
                estimate, search.scale, cell_of(search, node)
            ):
                labels.state[node] = state & ~PENDING
                continue
        pending = state & PENDING  # if not, another entry for this node has been taken already
        labels.state[node] = (state ^ pending) | pending << 1
        search.batch[size] = Entry(node, state)
        size += pending // PENDING
        repeats += (pending << 1 & state) // EXPANDED
        if rarely(state & GOAL) and pending:
            reach_goal(search, node, decoded(labels.cost[node]))
    search.tuning.taken += size - search.batch_size
    search.tuning.repeats += repeats
    search.batch_size = size
    return RUNNING


cdef inline Status take_batch(SearchState* search, Estimate* estimate) noexcept nogil:
    """The batch may come out empty."""
    cdef Status status
    cdef bint is_first
    search.batch_next = search.batch_size = 0
    while True:
        is_first = search.batch_size == 0
        status = take_nodes(search, estimate)
        if status != RUNNING:
            return RUNNING if search.batch_size > 0 else status
        if is_first:
            search.batch_key = search.frontier.level
        if ABREAST == 1 or search.batch_size >= ABREAST:
            return RUNNING
        if search.batch_size > 0 and search.frontier.heap.size > 0 and (
            search.frontier.heap.items[0].key > search.batch_key * search.batch_spread
        ):
            return RUNNING


cdef inline void propose_again(SearchState* search, uint32_t node) noexcept nogil:
    """Take back a pending node's label, so that it is filed afresh."""
    cdef Labels* labels = search.labels
    cdef uint32_t move = way_back(search, node)
    propose(&search.proposals, node, move, decoded(labels.cost[node]), True)
    labels.cost[node] = 0
    labels.state[node] ^= PENDING


cdef inline bint reorder(SearchState* search, Estimate* estimate) noexcept nogil:
    """Judge the work. If it calls for another order, turn the frontier back into proposals."""
    cdef Frontier* frontier = &search.frontier
    cdef const uint32_t* nodes = NULL
    cdef double first_key = current_key(frontier)
    cdef Verdict verdict = judge(&search.tuning, frontier.opened)
    # Repeats may be the work of the cheap cells that the estimate passes over.
    cdef bint new_keys = verdict == GO_STRICT or verdict == NARROW and search.overestimate > 0
    cdef int64_t count, index
    frontier.opened = 0
    if verdict == NARROW and search.dive_rate > 0:
        search.dive_rate = 0  # keys in a bucket are not all ties after all
        return True
    if verdict == CARRY_ON:
        return True
    while not window_is_empty(frontier) or new_keys and frontier.heap.size > 0:
        count = pop_nodes(frontier, &nodes, BATCH, False, INFINITY)
        if count == EXHAUSTED:
            break
        if count == OUT_OF_MEMORY or not reserve(&search.proposals, count):
            return False
        for index in range(count):
            if search.labels.state[nodes[index]] & PENDING:
                propose_again(search, nodes[index])
    frontier.opened = 0
    clear_window(frontier)
    if not new_keys:
        set_width(frontier, frontier.width * (0.25 if verdict == NARROW else 4))
        return move_window(frontier, first_key)
    search.scale = search.safe_scale
    search.overestimate = 0
    set_width(frontier, 0 if verdict == GO_STRICT else frontier.width)
    if verdict == GO_STRICT:  # which expands a node once only if the estimate is consistent
        make_consistent(estimate)
    return True


cdef inline double first_key_of(SearchState* search, Estimate* estimate) noexcept nogil:
    """The least key among the proposals from which a search begins."""
    cdef double least = INFINITY
    cdef int64_t index
    for index in range(search.proposals.count if search.frontier.width > 0 else 0):
        least = min(least, search.proposals.cost[index] + remaining_cost(
            estimate, search.scale * search.greed, cell_of(search, search.proposals.node[index])
        ))
    return least


cdef inline Status advance(
    SearchState* search, World* world, Estimate* estimate, int64_t budget
) noexcept nogil:
    """Expand up to `budget` nodes. How the work is cut into calls does not change the result."""
    cdef Status status
    cdef int count
    if search.frontier.origin == -INFINITY and search.proposals.count > 0:
        place_window(&search.frontier, first_key_of(search, estimate))
    while True:
        if search.batch_next == search.batch_size:
            if not file_proposals(search, estimate):
                return NO_MEMORY
            if search.frontier.width > 0 and rarely(is_due(&search.tuning)):
                if not reorder(search, estimate):
                    return NO_MEMORY
                continue
            status = take_batch(search, estimate)
            if status != RUNNING:
                return status
            continue
        if budget <= 0:
            return RUNNING
        count = min(search.batch_size - search.batch_next, budget)
        status = relax(search, world, search.batch + search.batch_next, count)
        search.batch_next += count
        search.expanded += count
        budget -= count
        if status != RUNNING:
            return status
