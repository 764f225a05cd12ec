# The one best-first loop: take a batch from the frontier, relax it, file what improved.
#
# It is compiled for each pair of a world, which finds successors, and an estimate. A bucket is not
# sorted, so a node may be improved after it was expanded and be expanded again; the search ends
# only when nothing that waits can beat the best goal. That is exact in any order, and reorder()
# bounds the repeats.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t, uint32_t, uint64_t

from .estimates cimport LandmarkEstimate, NoEstimate, PlanarEstimate, StoredEstimate
from .frontier cimport (
    BUCKETS, EXHAUSTED, OUT_OF_MEMORY, Frontier,
    bucket_for, clear_window, current_key, move_window, place_window, pop_nodes, push_bucket,
    set_width, window_is_empty,
)
from .heap cimport heap_push
from .jumps cimport EightJumps, FourJumps
from .labels cimport (
    EXPANDED, GOAL, MOVE_BITS, MOVE_MASK, PENDING, Labels, decoded, encoded, move_to, touch,
)
from .model cimport FINISHED, NO_MEMORY, RUNNING, Status, potentials
from .neighbours cimport EightSteps, FourSteps, ListedSteps
from .parts cimport Estimate, World, cell_of, completed, looked_up, relax, remaining_cost
from .platform cimport prefetch, rarely
from .proposals cimport LANES, Proposals, propose, reserve
from .review cimport CARRY_ON, GO_STRICT, NARROW, Verdict, is_due, judge
from .state cimport BATCH, Entry, Search


cdef inline void rank_proposals(Search* search, World* world, Estimate* estimate) noexcept nogil:
    """Give each proposal its bucket, in short passes, which processors overlap best."""
    cdef Proposals proposals = search.proposals
    cdef double scale = search.scale * search.greed
    cdef double early = BUCKETS if search.frontier.keys_fall else search.frontier.current
    cdef double origin = search.frontier.origin
    cdef double per_width = search.frontier.per_width
    cdef double current = search.frontier.current
    cdef const uint32_t* cells = proposals.node
    cdef Estimate local = estimate[0]
    cdef int64_t index
    cdef double remaining
    if World is FourJumps or World is EightJumps:
        cells = proposals.cell
        for index in range(proposals.count):
            proposals.cell[index] = cell_of(search, world, proposals.node[index])
    if Estimate is LandmarkEstimate:
        for index in range(proposals.count):
            prefetch(potentials(&estimate.landmarks, cells[index]))
            prefetch(potentials(&estimate.landmarks, cells[index]) + 16)
    if Estimate is not NoEstimate and Estimate is not PlanarEstimate:
        for index in range(proposals.count):
            proposals.lookup[index] = looked_up(&local, scale, cells[index])
    for index in range((proposals.count + LANES - 1) & -LANES):  # past the end, in whole vectors
        remaining = completed(&local, scale, cells[index], proposals.lookup[index])
        proposals.bucket[index] = bucket_for(
            proposals.cost[index] + remaining, origin, per_width, current, early
        )


cdef inline uint64_t accept(
    Search* search, World* world, Labels* labels, const Proposals* proposals, int64_t index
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
    if World is FourSteps or World is EightSteps or World is ListedSteps:
        touch(labels, node)
        if World is ListedSteps:
            if better and labels.high_move != NULL:
                labels.high_move[node] = move >> MOVE_BITS
    elif better:
        search.table.nodes[node].parent = proposals.parent[index]
        search.table.nodes[node].move = move
    return better


cdef inline double heap_key(
    const Search* search, World* world, Estimate* estimate, int64_t index
) noexcept nogil:
    cdef const Proposals* proposals = &search.proposals
    cdef double key = search.cost_factor * proposals.cost[index] + completed(
        estimate, search.scale * search.greed, cell_of(search, world, proposals.node[index]),
        proposals.lookup[index],
    )
    cdef uint32_t parent
    if Estimate is StoredEstimate:
        # A step that keeps its parent's key but for rounding keeps its place, so ties go deep.
        parent = proposals.parent[index]
        if parent != proposals.node[index] and 1e-15 * key >= fabs(
            decoded(search.labels.cost[parent]) + estimate.table.nodes[parent].remaining - key
        ) and key < INFINITY:
            return search.frontier.level
    return key


cdef inline bint file_proposals(Search* search, World* world, Estimate* estimate) noexcept nogil:
    """Put the nodes that improve on the frontier."""
    rank_proposals(search, world, estimate)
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
                frontier, bucket, node, accept(search, world, &labels, &proposals, index)
            )
        elif accept(search, world, &labels, &proposals, index):
            key = heap_key(search, world, estimate, index)
            filed &= heap_push(&frontier.heap, key, node)
    search.labels.dirty_count = labels.dirty_count
    search.proposals.count = 0
    return filed


cdef inline void reach_goal(Search* search, uint32_t node, double cost) noexcept nogil:
    if cost < search.best_cost and cost <= search.max_cost:
        search.best_cost = cost
        search.best_node = node
        # The margin lets go of the routes that tie with this one but for rounding.
        search.bound = min(search.bound, cost * (1 - 1e-11) + search.credit - search.toll)


cdef inline Status take_batch(Search* search, World* world, Estimate* estimate) noexcept nogil:
    """Fill the batch with nodes that still matter, if the next few have any."""
    cdef Labels labels = search.labels[0]
    cdef const uint32_t* nodes = NULL
    cdef bint diving = search.dive_rate > 0
    cdef bint bounded
    cdef double most = BATCH
    cdef int64_t size = 0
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
                estimate, search.scale, cell_of(search, world, node)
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
    search.batch_next = 0
    search.batch_size = size
    search.review.taken += size
    search.review.repeats += repeats
    return RUNNING


cdef inline void propose_again(Search* search, World* world, uint32_t node) noexcept nogil:
    """Take back a pending node's label, so that it is filed afresh."""
    cdef Labels* labels = search.labels
    cdef Proposals* proposals = &search.proposals
    cdef uint32_t move
    if World is FourSteps or World is EightSteps or World is ListedSteps:
        move = move_to(labels, node, world.stepping.grid.moves.count)
    else:
        move = search.table.nodes[node].move
        proposals.parent[proposals.count] = search.table.nodes[node].parent
    propose(proposals, node, move, decoded(labels.cost[node]), True)
    labels.cost[node] = 0
    labels.state[node] ^= PENDING


cdef inline bint reorder(Search* search, World* world, Estimate* estimate) noexcept nogil:
    """Review the work. If it calls for another order, turn the frontier back into proposals."""
    cdef Frontier* frontier = &search.frontier
    cdef const uint32_t* nodes = NULL
    cdef double first_key = current_key(frontier)
    cdef Verdict verdict = judge(&search.review, frontier.opened)
    # Repeats may be the work of the cells that the credit is for.
    cdef bint new_keys = verdict == GO_STRICT or verdict == NARROW and search.credit > 0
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
                propose_again(search, world, nodes[index])
    frontier.opened = 0
    clear_window(frontier)
    if not new_keys:
        set_width(frontier, frontier.width * (0.25 if verdict == NARROW else 4))
        return move_window(frontier, first_key)
    search.scale = search.safe_scale
    search.credit = 0
    set_width(frontier, 0 if verdict == GO_STRICT else frontier.width)
    if Estimate is LandmarkEstimate:
        if verdict == GO_STRICT:  # which expands a node once only if the estimate is consistent
            estimate.landmarks.quantum = estimate.landmarks.end_share = estimate.offset = 0
    return True


cdef inline Status advance(
    Search* search, World* world, Estimate* estimate, int64_t budget
) noexcept nogil:
    """Expand up to `budget` nodes. How the work is cut into calls does not change the result."""
    cdef Status status
    cdef int count
    if search.frontier.origin == -INFINITY and search.proposals.count > 0:  # the starts, at cost 0
        place_window(&search.frontier, remaining_cost(
            estimate, search.scale * search.greed, cell_of(search, world, search.proposals.node[0])
        ))
    while True:
        if search.batch_next == search.batch_size:
            if not file_proposals(search, world, estimate):
                return NO_MEMORY
            if search.frontier.width > 0 and rarely(is_due(&search.review)):
                if not reorder(search, world, estimate):
                    return NO_MEMORY
                continue
            status = take_batch(search, world, estimate)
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
