# The one pass over the weights that precedes a search, and the one that makes them from a mask.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t, uint8_t

from ..base.platform cimport float_bits, float_of
from ..base.vectors cimport (
    below8, both8, f32x8, greater8, lane_bits8, lesser8, load8, splat8, store8,
)
from .graph cimport Graph


cdef enum:
    PARTS = 64  # each has its least weight noted, which shows where the few cheap cells lie
    SMALLEST_PART = 2048  # cells, so that a small map is one


cdef struct Survey:
    int64_t part_size  # a multiple of 64
    int parts
    float lowest  # negative if any weight is
    float least_positive
    float highest  # of the open cells; -1 before the first
    bint has_walls
    float part_lowest[PARTS]


cdef inline void weigh_flags(const uint8_t* flags, float* weights, int64_t count) noexcept nogil:
    """1 for True and a wall for False."""
    cdef int64_t cell
    for cell in range(count):
        weights[cell] = 1 if flags[cell] else INFINITY


cdef inline void survey_words(
    const float* weights, int64_t words, uint64_t* open_bits, float* extremes
) noexcept nogil:
    """Write a bit for each of 64 * `words` weights, set unless it is a wall, and fold them into
    `extremes`: the least that is not NaN, and the greatest that is not a wall."""
    cdef f32x8 wall = splat8(FLT_MAX)
    cdef f32x8 low[2]  # two of each, so that neither waits for the last comparison
    cdef f32x8 high[2]
    cdef f32x8 some, are_open
    cdef float[16] folded
    cdef uint64_t bits
    cdef int64_t word
    cdef int part
    for part in range(2):
        low[part], high[part] = splat8(extremes[0]), splat8(extremes[1])
    for word in range(words):
        bits = 0
        for part in range(8):
            some = load8(weights + 64 * word + 8 * part)
            are_open = below8(some, wall)
            low[part & 1] = lesser8(some, low[part & 1])
            high[part & 1] = greater8(both8(some, are_open), high[part & 1])
            bits |= <uint64_t>lane_bits8(are_open) << 8 * part
        open_bits[word] = bits
    store8(folded, lesser8(low[0], low[1]))
    store8(folded + 8, greater8(high[0], high[1]))
    for part in range(8):
        extremes[0] = min(folded[part], extremes[0])
        extremes[1] = max(folded[8 + part], extremes[1])


cdef inline float least_positive(const float* weights, int64_t count) noexcept nogil:
    cdef int least = float_bits(FLT_MAX) - 1
    cdef int64_t cell
    for cell in range(count):  # zeros of either sign wrap round to the greatest pattern
        least = min(least, <int>((float_bits(weights[cell]) - 1) & 0x7FFFFFFFU))
    return float_of(least + 1)


cdef inline void start_survey(Survey* survey, int64_t cells) noexcept nogil:
    survey.part_size = max((cells // (64 * PARTS) + 1) * 64, SMALLEST_PART)
    survey.parts = 0
    survey.lowest = survey.least_positive = FLT_MAX
    survey.highest = 0
    survey.has_walls = False


cdef inline bint survey_part(Survey* survey, const Graph* grid, uint64_t* packed) noexcept nogil:
    """Read the next part, and say whether any is left. `packed` takes a bit a cell, or is NULL."""
    cdef int64_t cell = survey.parts * survey.part_size
    cdef int64_t end = min(cell + survey.part_size, grid.rows * grid.cols)
    cdef float[2] extremes = [FLT_MAX, survey.highest]
    cdef uint64_t[256] discarded
    cdef float[64] last
    cdef uint64_t* out
    cdef uint64_t all_open = ~<uint64_t>0
    cdef int64_t words, word
    while cell < end:
        words = min((end - cell) // 64, 256)
        out = packed + cell // 64 if packed != NULL else discarded
        if words == 0:
            for word in range(64):
                last[word] = grid.weights[cell + word] if cell + word < end else INFINITY
            survey_words(last, 1, out, extremes)
            all_open &= out[0] | ~<uint64_t>0 << (end - cell)
            break
        survey_words(grid.weights + cell, words, out, extremes)
        if not survey.has_walls:
            for word in range(words):
                all_open &= out[word]
        cell += 64 * words
    cell = survey.parts * survey.part_size
    survey.least_positive = min(
        survey.least_positive, extremes[0] or least_positive(grid.weights + cell, end - cell)
    )
    survey.part_lowest[survey.parts] = extremes[0]
    survey.parts += 1
    survey.lowest = min(survey.lowest, extremes[0])
    survey.highest = extremes[1]
    survey.has_walls |= ~all_open != 0
    return end < grid.rows * grid.cols
