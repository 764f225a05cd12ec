# Turns: the stretches of a search between two looks at how it stands. Where they end depends on the
# work alone, so that pausing within one changes nothing.

from libc.stdint cimport int64_t

from ..base.slices cimport SLICE
from ..base.status cimport PAUSED, RUNNING, Status
from ..search.state cimport SearchState
from ..worlds.tiles.lanes cimport ABREAST
from .job cimport NEVER, TILE_EFFORT, Job
from .kernels cimport Kernels
from .launch cimport TILE_WORLD, Side
from .strategy cimport TILES


cdef enum:
    TURNS = 32  # a turn is this share of a side's work so far, which bounds how far it overshoots
    ONE_ENDED_SHARE = 32  # enough for the goals' side to fill a room before the map is flooded


cdef inline Status take_turn(Job* job, const Kernels* kernels, int64_t* budget) noexcept nogil:
    """It ends with all its proposals filed, and its next batch chosen, or else is PAUSED."""
    cdef Side* side = &job.sides[job.turn]
    cdef SearchState* search = &side.search
    cdef int64_t weight = TILE_EFFORT if side.world == TILE_WORLD else 1
    cdef Status status = RUNNING
    cdef bint is_last = False
    cdef int64_t before, count
    if job.turn_end == NEVER:
        job.turn_end = search.expanded + min(search.expanded // TURNS, SLICE // weight)
    while status == RUNNING and not is_last:
        if budget[0] <= 0:
            return PAUSED
        before, count = search.expanded, search.batch_size - search.batch_next
        is_last = count > 0 and before + count >= job.turn_end
        if weight == 1 and not is_last:  # tiles go by whole batches, which share the lanes
            count = min(job.turn_end - before - 1, budget[0])
        status = kernels.advance(side, max(count, 0))
        budget[0] -= weight * (search.expanded - before)
    job.turn_end = NEVER
    return status


cdef inline int next_turn(const Job* job) noexcept nogil:
    """The side with the shorter frontier or, where that says little, that has done less."""
    cdef const SearchState* forward = &job.sides[0].search
    cdef const SearchState* backward = &job.sides[1].search
    if job.leg.strategy.one_ended:  # the other side only has to notice an enclosed goal
        return ONE_ENDED_SHARE * (backward.expanded + ABREAST) < forward.expanded
    if job.method[0] == TILES and not job.leg.strategy.even_turns:
        return backward.frontier.heap.size < forward.frontier.heap.size
    return backward.expanded < forward.expanded
