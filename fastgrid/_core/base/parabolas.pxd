# Which of some cells is nearest to each position on a line: the lower envelope of parabolas.
#
# Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012.

from libc.stdint cimport int64_t


cdef struct Parabola:
    int64_t cell
    double position  # along the line,
    double height  # and the square of the distance from it
    double first  # the position from which it is the nearest


cdef inline int64_t add_parabola(Parabola* envelope, int64_t count, Parabola new) noexcept nogil:
    """One that is further along than all so far. Returns the new count."""
    cdef const Parabola* last
    while count > 0:
        last = &envelope[count - 1]
        new.first = 0.5 * (
            new.position + last.position
            + (new.height - last.height) / (new.position - last.position)
        )
        if count == 1 or new.first > last.first:
            break
        count -= 1
    envelope[count] = new
    return count + 1
