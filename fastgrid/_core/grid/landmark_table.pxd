# The landmarks' table: for each cell, one vector of its costs from or to them, in whole quanta.
#
# A cost from a landmark is a potential: no step raises it by more than the step costs. So a rise
# between two cells bounds the cost of going from one to the other. So does a fall in the cost to a
# landmark and, if steps cost the same both ways, one field gives both.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint64_t

from ..base.platform cimport bits_of
from ..base.vectors cimport (
    add16, equal16, excess16, greater16, greatest16, lesser16, load16, splat16, store16, u16x16,
)
from .graph cimport Graph, Landmarks, Span


cdef enum:
    MOST_QUANTA = 0xFFFD  # capping a potential leaves it one
    UNREACHED = 0xFFFE  # the entries that tell nothing: an open cell that was out of reach,
    WALLED = 0xFFFF  # and one that was a wall
    NO_BOUND = 0xFFFF


cdef inline const uint16_t* potentials(const Landmarks* landmarks, int64_t cell) noexcept nogil:
    return landmarks.table + cell * landmarks.lanes


cdef inline bint is_rounded(const Landmarks* landmarks) noexcept nogil:
    return greatest16(load16(landmarks.rounding)) != 0


cdef inline u16x16 are_unknown(u16x16 entries) noexcept nogil:
    return equal16(excess16(splat16(UNREACHED), entries), splat16(0))


cdef inline void empty_span(Span* span) noexcept nogil:
    store16(span.low, splat16(NO_BOUND))
    store16(span.high, splat16(0))


cdef inline void widen_span(Span* span, u16x16 low, u16x16 high) noexcept nogil:
    store16(span.low, lesser16(load16(span.low), low))
    store16(span.high, greater16(load16(span.high), high))


cdef inline bint take_in_cell(
    Span* span, const Landmarks* landmarks, const Graph* grid, int64_t cell, uint16_t away
) noexcept nogil:
    """One that is this many quanta away from what the span stands for. Says whether it lies in a
    pocket: a region that a landmark did not reach."""
    cdef u16x16 entries = load16(potentials(landmarks, cell))
    cdef u16x16 low = add16(entries, are_unknown(entries))
    cdef u16x16 high = excess16(add16(entries, load16(landmarks.rounding)), are_unknown(entries))
    cdef u16x16 in_use = add16(load16(landmarks.rises), load16(landmarks.falls))
    cdef u16x16 unreached = lesser16(equal16(entries, splat16(UNREACHED)), in_use)
    if not grid.moves.two_way:  # a route can leave it, and then its potentials could be any
        widen_span(span, excess16(splat16(NO_BOUND), unreached), unreached)
    widen_span(span, add16(low, splat16(away)), excess16(high, splat16(away)))
    return greatest16(unreached) != 0


cdef inline void take_in_any(Span* span, const uint16_t* cell) noexcept nogil:
    """Take in a cell's entries as they are, and any value for those that tell nothing."""
    cdef u16x16 entries = load16(cell)
    widen_span(span, excess16(entries, are_unknown(entries)), add16(entries, are_unknown(entries)))


cdef inline uint16_t quanta_to(const Span* target, u16x16 low, u16x16 high) noexcept nogil:
    """From cells within a range, to a target that is ready."""
    return greatest16(
        greater16(excess16(load16(target.low), high), excess16(low, load16(target.high)))
    )


cdef inline uint16_t quanta_between(
    const Landmarks* landmarks, const Span* source, const Span* target
) noexcept nogil:
    """A bound on any route that the landmarks' map has from the one to the other."""
    return greatest16(greater16(
        lesser16(excess16(load16(target.low), load16(source.high)), load16(landmarks.rises)),
        lesser16(excess16(load16(source.low), load16(target.high)), load16(landmarks.falls)),
    ))


cdef inline void ready_target(Span* target, const Landmarks* landmarks) noexcept nogil:
    """For quanta_from_cell, which then has no need of the rounding or the masks."""
    cdef u16x16 low = excess16(load16(target.low), load16(landmarks.rounding))
    cdef u16x16 no_falls = excess16(splat16(NO_BOUND), load16(landmarks.falls))
    store16(target.low, lesser16(low, load16(landmarks.rises)))
    store16(target.high, add16(load16(target.high), no_falls))


cdef inline uint16_t quanta_from_cell(const uint16_t* cell, const Span* target) noexcept nogil:
    cdef u16x16 entries = load16(cell)
    cdef u16x16 rises = excess16(load16(target.low), entries)
    cdef u16x16 falls = excess16(entries, load16(target.high))
    return greatest16(excess16(greater16(rises, falls), are_unknown(entries)))


cdef inline bint quantise(
    const Graph* grid, const double* costs, double per_quantum, uint16_t* plane, int64_t first,
    int64_t end,
) noexcept nogil:
    """Write the entries of these cells, from the plane's start. Says whether any was rounded."""
    cdef const float* weights = grid.weights
    cdef uint64_t lost = 0
    cdef int64_t cell
    cdef double quanta, unknown
    for cell in range(first, end):  # in doubles throughout, so that it vectorises
        unknown = <double>UNREACHED if <double>weights[cell] < FLT_MAX else <double>WALLED
        quanta = min(costs[cell] * per_quantum, <double>MOST_QUANTA)
        quanta = quanta if costs[cell] < INFINITY else unknown
        lost |= bits_of(quanta - <int>quanta)
        plane[cell - first] = <int>quanta
    return lost != 0
