# Dead ends: the cells from which a straight run meets a wall before any jump point. Most runs do,
# so with a bit for each a prepared map sweeps without making them.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc

from ..base.platform cimport leading_zeros
from .graph cimport Graph, JumpBits, Lines


cdef enum:
    HORIZON = 3  # words; a longer run is not marked, which keeps an edit's effect near it


cdef inline uint64_t shifted(uint64_t word, int sense, int count) noexcept nogil:
    """Each position gets the bit that is `count` further along a run."""
    return word >> count if sense > 0 else word << count


cdef inline uint64_t dead_ends_in(const Lines* lines, int64_t word, int sense) noexcept nogil:
    cdef const uint64_t* stops = lines.stop_ahead if sense > 0 else lines.stop_behind
    cdef uint64_t last = <uint64_t>1 << 63 if sense > 0 else 1
    cdef uint64_t passed = ~shifted(stops[word], sense, 1)  # a run from these goes past the next
    cdef uint64_t dead = shifted(~lines.open[word], sense, 1)
    cdef uint64_t first_stop
    cdef int64_t beyond
    cdef int doubling
    for beyond in range(1, HORIZON + 1):  # the plane's margins stop it in time
        first_stop = stops[word + sense * beyond]
        if first_stop:
            first_stop = (
                first_stop & -first_stop if sense > 0
                else <uint64_t>1 << (63 - leading_zeros(first_stop))
            )
            dead |= last if first_stop & ~lines.open[word + sense * beyond] else 0
            break
    for doubling in range(6):
        dead |= shifted(dead, sense, 1 << doubling) & passed
        passed &= shifted(passed, sense, 1 << doubling)
    return dead


cdef inline void mark_dead_ends(Lines* lines, int64_t first, int64_t end) noexcept nogil:
    """Follow a change to the stops in these words."""
    cdef int64_t width = lines.stride // 64
    cdef int64_t word
    if lines.dead_ahead == NULL:
        return
    for word in range(max(first - HORIZON, width), min(end, lines.words - width)):
        lines.dead_ahead[word] = dead_ends_in(lines, word, 1)
    for word in range(max(first, width), min(end + HORIZON, lines.words - width)):
        lines.dead_behind[word] = dead_ends_in(lines, word, -1)


cdef inline void add_dead_ends(const Graph* grid) noexcept nogil:
    """To lines that lack them, if there is the memory."""
    cdef JumpBits* jumps = grid.jumps
    cdef int64_t col_words = jumps.cols.words if grid.moves.compass == 8 else 0
    if jumps.storage == NULL or jumps.dead_ends != NULL:
        return
    jumps.dead_ends = <uint64_t*>calloc(2 * (jumps.rows.words + col_words), sizeof(uint64_t))
    if jumps.dead_ends == NULL:
        return
    place_dead_ends(&jumps.rows, jumps.dead_ends)
    if col_words:
        place_dead_ends(&jumps.cols, jumps.dead_ends + 2 * jumps.rows.words)


cdef inline void place_dead_ends(Lines* lines, uint64_t* storage) noexcept nogil:
    lines.dead_ahead, lines.dead_behind = storage, storage + lines.words
    mark_dead_ends(lines, 0, lines.words)
