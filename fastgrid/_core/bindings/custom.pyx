"""The search loop for worlds that are not arrays. They name their nodes by 64-bit keys."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t

from ..base.status cimport CALLBACK_FAILED, FINISHED, NO_MEMORY, RUNNING, Status
from ..estimates.dispatch cimport StoredEstimate
from ..search.state cimport Entry, reset_search, seed_sparse
from ..search.table cimport Table, fill_slots, resize_table, room_in
from ..worlds.custom_loop cimport CustomWorld, advance
from ..worlds.jumps_loop cimport run
from .workspace cimport Workspace, raise_for


cdef enum:
    SLICE = 1024
    LARGE_TABLE = 1 << 18


cdef Status expand_node(void* context, const Entry* entry) noexcept nogil:
    return (<CustomSearch>context).expand(entry)


cdef class CustomSearch:
    """A* in strict order. A subclass supplies expand(), and each node's `remaining` estimate."""

    def __cinit__(self, *args, **kwargs):
        self.workspace = Workspace()
        self.search = &self.workspace.job.search

    cdef int start(self, uint64_t key) except -1:
        """Begin afresh from this key, which becomes node 0."""
        reset_search(self.search)
        self.search.first_goal_wins = True
        if not seed_sparse(self.search, key):
            raise_for(NO_MEMORY)
        self.search.table.nodes[0].remaining = 0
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
            fill_slots(table, 32 * SLICE)
            PyErr_CheckSignals()
        return 0

    cdef bint run(self, int64_t budget, bint keep_gil) except -1:
        """Expand up to `budget` nodes, and say whether the search has ended."""
        cdef CustomWorld world = CustomWorld(expand_node, <void*>self)
        cdef StoredEstimate estimate = StoredEstimate(&self.search.table)
        cdef int64_t allowed
        cdef Status status
        while True:
            self.grow_early()
            allowed = min(budget, SLICE)
            budget -= allowed
            if keep_gil:
                status = advance(self.search, &world, &estimate, allowed)
                with nogil:
                    pass  # other threads get a turn even if no Python code has run
            else:
                with nogil:
                    status = advance(self.search, &world, &estimate, allowed)
            if status == CALLBACK_FAILED:
                try:
                    raise self.error
                finally:
                    self.error = None
            raise_for(status)
            if status == FINISHED or budget == 0:
                return status == FINISHED
            PyErr_CheckSignals()
