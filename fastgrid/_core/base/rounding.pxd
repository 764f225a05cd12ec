# The error budget. A cost is promised to be optimal to one part in a billion, and every tolerance
# is a share of that. A path loses at most the steps' margin and the ties' share: 2.5e-10.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t


# A `max_cost`.
cdef struct Limit:
    double stated
    double allowed  # costs up to this are reported as the stated one


cdef inline double step_margin() noexcept nogil:
    """A step must still be an improvement at this many times its cost, unless lengths are whole.

    That keeps sums that differ only by rounding from reopening nodes. Being a fraction of each
    step, 2**-32, it loses at most that fraction of a path's cost.
    """
    return 1 + 1.0 / 4294967296.0


cdef inline double tie_share() noexcept nogil:
    """Routes within this share of each other tie. Sums of 50,000 steps round by less."""
    return 1e-11


cdef inline double limit_margin() noexcept nogil:
    """Where sums are not exact, `max_cost` stretches to whatever another search may report."""
    return step_margin() * step_margin()


cdef inline double few_roundings() noexcept nogil:
    """The share by which two short calculations of one number may differ."""
    return 1e-15


cdef inline double origin_cost() noexcept nogil:
    """What a path's ends cost in tiles: too little to change a sum, but enough that nudges stay
    clear of the subnormal numbers, which some libraries tell the processor to take for 0."""
    return 1e-300


cdef inline uint64_t tie_bits() noexcept nogil:
    """The last bits of a double, worth a tenth of tie_share()."""
    return 0xFFF


cdef inline Limit limit_of(double max_cost, bint exact_sums) noexcept nogil:
    return Limit(max_cost, max_cost if exact_sums else max_cost * limit_margin())


cdef inline double within(const Limit* limit, double cost) noexcept nogil:
    return min(cost, limit.stated) if cost <= limit.allowed else INFINITY
