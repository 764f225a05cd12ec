# Noticing that small edits have added up to another kind of map, which is worth a new survey.

from libc.float cimport FLT_MAX
from libc.math cimport nextafterf
from libc.stdint cimport int64_t

from .borders cimport is_even
from .graph cimport MOST_LISTED, Edit, Graph
from .summary cimport count_below, sample_weights


cdef enum:
    SAMPLING_SHARE = 1024  # samples are taken again when one cell in this many has changed,
    SURVEYING_SHARE = 16  # and a survey when one in this many has


cdef struct Watch:
    int64_t floor_cells  # at or below the summary's floor
    int64_t few_floor_cells  # with no more than this, the floor could be higher
    int64_t since_survey  # cells changed
    int64_t since_samples
    bint was_even


cdef inline void start_watch(Watch* watch, const Graph* grid) noexcept nogil:
    cdef int64_t count = count_below(
        grid.weights, grid.rows * grid.cols, nextafterf(grid.summary.floor, FLT_MAX)
    )
    watch[0] = Watch(count, min(count - 1, MOST_LISTED) // 8 if count else -1, 0, 0, is_even(grid))


cdef inline void watch_on_edit(Watch* watch, const Graph* grid, const Edit* edit) noexcept nogil:
    watch.floor_cells += (edit.new <= grid.summary.floor) - (edit.old <= grid.summary.floor)
    watch.since_survey += 1
    watch.since_samples += 1


cdef inline bint needs_survey(Watch* watch, Graph* grid) noexcept nogil:
    """After an edit. A cell changed pays for a bounded share of a survey, or raises the floor."""
    cdef int64_t cells = grid.rows * grid.cols
    if watch.floor_cells <= watch.few_floor_cells:
        return True
    if watch.since_survey > 16 + cells // SURVEYING_SHARE:
        return True
    if watch.since_samples <= 16 + cells // SAMPLING_SHARE:
        return False
    watch.since_samples = 0
    sample_weights(grid, grid.summary.highest)
    return is_even(grid) != watch.was_even
