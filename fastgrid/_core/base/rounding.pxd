# The error budget. A cost is promised to be optimal to one part in a billion, and every tolerance
# is a share of that. No path meets more than a step's margin, the ties' and a key's: 2.5e-10.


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
