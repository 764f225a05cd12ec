"""The search loop for worlds that are not arrays. They name their nodes by 64-bit keys."""

from libc.stdint cimport int64_t, uint64_t

from ..base.crew cimport heed_interrupts
from ..base.slices cimport SLICE, raise_for, run_for
from ..base.status cimport CALLBACK_FAILED, FINISHED, NO_MEMORY, PAUSED, RUNNING, Status
from ..estimates.dispatch cimport StoredEstimate
from ..search.state cimport Entry, SearchState, reset_search, seed_sparse, use_sparse
from ..search.table cimport Table, fill_slots, resize_table, room_in
from ..worlds.custom_loop cimport CustomWorld, advance
from .workspace cimport Workspace


cdef enum:
    NODES_AT_A_TIME = 1024  # callbacks make nodes dear
    LARGE_TABLE = 1 << 18  # a smaller one grows within a few milliseconds


cdef Status expand_node(void* context, const Entry* entry) noexcept nogil:
    return (<CustomSearch>context).expand(entry)


cdef struct CustomRun:
    SearchState* search
    CustomWorld world
    int64_t budget


cdef Status expand_some(void* context) noexcept nogil:
    cdef CustomRun* run = <CustomRun*>context
    cdef StoredEstimate estimate = StoredEstimate(&run.search.table)
    cdef int64_t allowed = min(run.budget, NODES_AT_A_TIME)
    cdef Status status = advance(run.search, &run.world, &estimate, allowed)
    run.budget -= allowed
    return PAUSED if status == RUNNING and run.budget == 0 else status


cdef class CustomSearch:
    """A* in strict order. A subclass supplies expand(), and each node's `remaining` estimate."""

    def __cinit__(self, *args, **kwargs):
        self.workspace = Workspace()
        self.search = &self.workspace.job.sides[0].search

    cdef int start(self, uint64_t key) except -1:
        """Begin afresh from this key, which becomes node 0."""
        reset_search(self.search)
        self.search.first_goal_wins = True
        if not (use_sparse(self.search) and seed_sparse(self.search, key)):
            raise_for(NO_MEMORY)
        return 0

    cdef Status expand(self, const Entry* entry) noexcept nogil:
        """Propose a node's successors. To raise, set `error` and return CALLBACK_FAILED."""
        return RUNNING

    cdef int grow_early(self) except -1:
        """A large table takes a while to grow, so do that here, where signals can be heeded."""
        cdef Table* table = &self.search.table
        if table.size > LARGE_TABLE and 8 * room_in(table) < table.size:
            if not resize_table(table, table.bits + 1):
                raise_for(NO_MEMORY)
        while table.slotted < table.size:
            fill_slots(table, 8 * SLICE)
            heed_interrupts()
        return 0

    cdef bint run(self, int64_t budget, bint keep_gil) except -1:
        """Expand up to `budget` nodes, and say whether the search has ended."""
        cdef Status status = RUNNING
        cdef CustomRun rest = CustomRun(self.search, CustomWorld(expand_node, <void*>self), budget)
        while status == RUNNING:
            self.grow_early()
            if keep_gil:
                status = expand_some(&rest)
                if status == CALLBACK_FAILED:
                    try:
                        raise self.error
                    finally:
                        self.error = None
                raise_for(status)
                with nogil:
                    pass  # other threads get a turn even if no Python code has run
                heed_interrupts()
            else:
                status = run_for(expand_some, &rest, 0)
        return status == FINISHED
