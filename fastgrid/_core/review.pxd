# Keeping the buckets the right width. Wide ones expand nodes repeatedly; narrow ones give small
# batches and overflow into the heap.

from libc.stdint cimport INT64_MAX, int64_t


cdef enum:
    SHORTEST_PERIOD = 1024
    HASTY_REPEATS = 128

cdef enum Verdict:
    CARRY_ON
    NARROW
    WIDEN
    GO_STRICT


cdef struct Review:
    int64_t allowance  # repeats that may go beyond a third of all expansions
    int64_t earlier_taken
    int64_t earlier_repeats
    int64_t period  # expansions until the next review
    int64_t taken  # since the last one
    int64_t repeats


cdef inline Review first_review(int64_t cells) noexcept nogil:
    return Review(min(cells // 8, 8192), 0, 0, SHORTEST_PERIOD, 0, 0)


cdef inline Review no_review() noexcept nogil:
    """For a search that repeats nothing and must keep its width."""
    return Review(0, 0, 0, INT64_MAX, 0, 0)


cdef inline bint is_due(const Review* review) noexcept nogil:
    return review.taken >= review.period or (
        review.repeats > min(review.allowance, HASTY_REPEATS) and 4 * review.repeats > review.taken
    )


cdef inline Verdict judge(Review* review, int64_t buckets_opened) noexcept nogil:
    """Close a period. Strict order repeats no node, so none averages three expansions."""
    cdef int64_t taken = review.taken
    cdef int64_t repeats = review.repeats
    review.earlier_taken += taken
    review.earlier_repeats += repeats
    review.taken = review.repeats = 0
    # A new width means filing the frontier again, which longer periods keep cheap.
    review.period = SHORTEST_PERIOD + review.earlier_taken // 8
    if review.earlier_repeats > review.earlier_taken // 3 + review.allowance:
        return GO_STRICT
    if 4 * repeats > taken:
        return NARROW
    # The last bucket is expanded whole, so buckets must stay small beside the search.
    if 16 * repeats < taken and taken < buckets_opened * min(review.earlier_taken // 128, 128):
        return WIDEN
    return CARRY_ON
