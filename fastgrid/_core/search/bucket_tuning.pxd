# Keeping the buckets the right width. Wide ones expand nodes repeatedly; narrow ones give small
# batches and overflow into the heap.

from libc.stdint cimport INT64_MAX, int64_t


cdef enum:
    SHORTEST_PERIOD = 1024  # expansions: enough to judge by, and to repay filing again
    HASTY_REPEATS = 128  # a batch's worth, which ends a period early

cdef enum Verdict:
    CARRY_ON
    NARROW
    WIDEN
    GO_STRICT


cdef struct BucketTuning:
    int64_t allowance  # repeats that may go beyond a third of all expansions
    int64_t earlier_taken
    int64_t earlier_repeats
    int64_t period  # expansions until the next review
    int64_t taken  # since the last one
    int64_t repeats


cdef inline BucketTuning start_tuning(int64_t cells) noexcept nogil:
    return BucketTuning(min(cells // 8, 8192), 0, 0, SHORTEST_PERIOD, 0, 0)


cdef inline BucketTuning no_tuning() noexcept nogil:
    """For a search that repeats nothing and must keep its width."""
    return BucketTuning(0, 0, 0, INT64_MAX, 0, 0)


cdef inline bint is_due(const BucketTuning* tuning) noexcept nogil:
    return tuning.taken >= tuning.period or (
        tuning.repeats > min(tuning.allowance, HASTY_REPEATS) and 4 * tuning.repeats > tuning.taken
    )


cdef inline Verdict judge(BucketTuning* tuning, int64_t buckets_opened) noexcept nogil:
    """Close a period. Strict order repeats no node, so none averages three expansions."""
    cdef int64_t taken = tuning.taken
    cdef int64_t repeats = tuning.repeats
    tuning.earlier_taken += taken
    tuning.earlier_repeats += repeats
    tuning.taken = tuning.repeats = 0
    # A new width means filing the frontier again, which longer periods keep cheap.
    tuning.period = SHORTEST_PERIOD + tuning.earlier_taken // 8
    if tuning.earlier_repeats > tuning.earlier_taken // 3 + tuning.allowance:
        return GO_STRICT
    if 4 * repeats > taken:
        return NARROW
    # The last bucket is expanded whole, so buckets must stay small beside the search.
    if 16 * repeats < taken and taken < buckets_opened * min(tuning.earlier_taken // 128, 128):
        return WIDEN
    return CARRY_ON
