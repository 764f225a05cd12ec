# Mending the landmarks' table round a shortcut, so that it can be dropped.
#
# For each lane, a search spreads from the cells round the shortcut, which begin at their entries,
# and goes no further than it may lower one. The lesser of two potentials is a potential too.
#
# An entry has been rounded down, so a route that only ties with it has to be followed as well, and
# on even ground such ties would cross the map. So the quantum is first made a little smaller. That
# leaves each old entry a bound, with slack that grows along the way, and ties soon die out.

from libc.stdint cimport int64_t, uint16_t
from libc.stdlib cimport free

from ..base.buffers cimport Cells, append
from ..base.platform cimport prefetch
from ..base.status cimport FINISHED, RUNNING, Status
from ..grid.graph cimport MAX_LANES, Box, Graph, Landmarks, box_with, is_open, row_of
from ..grid.landmark_table cimport MOST_QUANTA, UNREACHED, WALLED, is_rounded, potentials
from ..grid.shortcuts cimport area_of, area_to_renew, renew_spans
from ..grid.steps cimport cell_at
from ..grid.summary cimport usual_step
from ..search.labels cimport FLOODED, decoded, touch, wipe_dense
from ..search.proposals cimport propose, reserve
from ..search.state cimport SearchState, reset_search
from .job cimport Job
from .kernels cimport Kernels
from .launch cimport order_by_buckets, use_cells
from .options cimport DIJKSTRA, plain_options
from .strategy cimport NO_ESTIMATE


cdef enum:
    TIE_STEPS = 32  # the slack comes to a quantum in about so many,
    MOST_SLACK = 256  # but is never more than one part in this many
    SEED = FLOODED  # a state that such a search has no other use for


cdef struct Mending:
    const Graph* grid
    Landmarks* landmarks
    Box box  # the shortcut's
    double quantum
    int64_t budget  # in cells; the table is left as it was if they run out
    Cells lowered  # each a place in the table, above its new entry
    Box changed  # round those and the shortcut
    uint16_t rounding[MAX_LANES]


cdef inline double slack_quantum(const Landmarks* landmarks, const Graph* grid) noexcept nogil:
    cdef double quanta = TIE_STEPS * usual_step(grid) * landmarks.per_quantum
    return (1 - 1 / max(quanta, <double>MOST_SLACK)) / landmarks.per_quantum


cdef inline bint lower_entry(
    Mending* mending, int64_t cell, int lane, uint16_t entry
) noexcept nogil:
    cdef int64_t row = row_of(mending.grid, cell)
    mending.changed = box_with(mending.changed, row, cell - row * mending.grid.cols)
    return append(&mending.lowered, (cell * mending.landmarks.lanes + lane) << 16 | entry)


cdef inline bint seed_lane(Mending* mending, SearchState* search, int lane) noexcept nogil:
    """A cell that has been opened is in a pocket, unless the search reaches it."""
    cdef const Graph* grid = mending.grid
    cdef Box box = mending.box
    cdef int64_t reach = grid.moves.reach
    cdef int64_t row, col, cell
    cdef uint16_t entry
    if not reserve(&search.proposals, area_of(&box, reach)):
        return False
    for row in range(box.top - reach, box.bottom + reach + 1):
        for col in range(box.left - reach, box.right + reach + 1):
            cell = cell_at(grid, row, col)
            if cell < 0 or not is_open(grid.weights[cell]):
                continue
            entry = potentials(mending.landmarks, cell)[lane]
            if entry <= MOST_QUANTA:
                touch(search.labels, cell)
                search.labels.state[cell] = SEED
                propose(&search.proposals, cell, 0, entry * mending.quantum, True)
            elif entry == WALLED and box.top <= row <= box.bottom and box.left <= col <= box.right:
                if not lower_entry(mending, cell, lane, UNREACHED):
                    return False
    return True


cdef inline bint keep_gains(Mending* mending, SearchState* search, int lane) noexcept nogil:
    """Take out of the batch the cells whose potentials cannot have fallen."""
    cdef const Landmarks* landmarks = mending.landmarks
    cdef int count = search.batch_size
    cdef int64_t cell
    cdef double quanta
    cdef uint16_t entry
    cdef int index
    for index in range(count):
        prefetch(potentials(landmarks, search.batch[index].node))
    search.batch_size = 0
    for index in range(count):
        cell = search.batch[index].node
        entry = potentials(landmarks, cell)[lane]
        quanta = decoded(search.labels.cost[cell]) / mending.quantum
        if entry <= MOST_QUANTA and quanta >= entry + landmarks.rounding[lane] and (
            not search.batch[index].state & SEED
        ):
            continue
        search.batch[search.batch_size] = search.batch[index]
        search.batch_size += 1
        if decoded(search.labels.cost[cell]) < entry * mending.quantum or entry > MOST_QUANTA:
            quanta = min(quanta, <double>MOST_QUANTA)
            mending.rounding[lane] |= quanta != <int>quanta
            if not lower_entry(mending, cell, lane, <int>quanta):
                return False
    return True


cdef inline bint mend_lane(
    Mending* mending, Job* job, const Kernels* kernels, int lane
) noexcept nogil:
    cdef SearchState* search = &job.sides[0].search
    cdef Status status
    wipe_dense(&search.dense)
    reset_search(search)
    order_by_buckets(search, mending.grid, 1)
    search.margin = 1
    job.sides[0].estimate = NO_ESTIMATE
    if not use_cells(&job.sides[0], &job.leg, not mending.landmarks.rises[lane], False):
        return False
    if not seed_lane(mending, search, lane):
        return False
    status = kernels.advance(&job.sides[0], 0)
    while status == RUNNING and mending.budget >= 0 and keep_gains(mending, search, lane):
        mending.budget -= search.batch_size
        status = kernels.advance(&job.sides[0], search.batch_size)
    return status == FINISHED


cdef inline bint mend_table(
    Landmarks* landmarks, const Graph* grid, int index, Job* job, const Kernels* kernels,
    int64_t* budget,
) noexcept nogil:
    """Drop a shortcut, if that takes no more than so many cells. link_shortcuts must follow."""
    cdef Mending mending
    cdef bint is_mended = True
    cdef uint16_t* entry
    cdef int64_t change
    cdef int lane
    mending.grid, mending.landmarks, mending.budget = grid, landmarks, budget[0]
    mending.box = mending.changed = landmarks.shortcuts.places[index].box
    mending.lowered = Cells(NULL, 0, 0)
    mending.quantum = landmarks.quantum
    mending.rounding = landmarks.rounding
    if is_rounded(landmarks):
        mending.quantum = min(landmarks.quantum, slack_quantum(landmarks, grid))
    job.leg.grid, job.leg.options = grid, plain_options(DIJKSTRA)
    for lane in range(landmarks.lanes):
        if is_mended and landmarks.rises[lane] | landmarks.falls[lane]:
            is_mended = mend_lane(&mending, job, kernels, lane)
    is_mended &= area_to_renew(landmarks.shortcuts, grid, &mending.changed) <= budget[0]
    for change in range(mending.lowered.size if is_mended else 0):
        entry = &landmarks.table[mending.lowered.items[change] >> 16]
        entry[0] = min(entry[0], <uint16_t>mending.lowered.items[change])
    free(mending.lowered.items)
    budget[0] = mending.budget
    if not is_mended:
        return False
    landmarks.rounding = mending.rounding
    landmarks.quantum = mending.quantum
    landmarks.shortcuts.count -= 1
    landmarks.shortcuts.places[index] = landmarks.shortcuts.places[landmarks.shortcuts.count]
    renew_spans(landmarks, grid, &mending.changed)
    return True
