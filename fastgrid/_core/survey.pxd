# The one pass over the weights that precedes a search, and the conclusions drawn from it.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from .lines cimport bits_from
from .model cimport Map, Summary, is_open
from .platform cimport AVX2, float_bits, float_of, survey_avx2


cdef enum:
    PARTS = 64
    SMALLEST_PART = 2048
    CHEAP_PARTS = 4  # the floor may pass over this many parts,
    CHEAP_CELLS = 16  # if they have no more than this many cells below it
    SAMPLES = 32


cdef struct Survey:
    int64_t part_size  # a multiple of 64
    int parts
    float lowest  # negative if any weight is
    float least_positive
    float highest  # of the open cells; -1 before the first
    bint has_walls
    float part_lowest[PARTS]


cdef inline uint64_t survey_word(const float* weights, int count, float* extremes) noexcept nogil:
    """survey_avx2 for up to 64 weights, on bit patterns, which compilers can vectorise."""
    cdef int wall = float_bits(FLT_MAX)
    cdef int lowest = wall
    cdef int highest = 0
    cdef int negative = 0
    cdef int index, magnitude
    cdef uint32_t bits
    cdef uint64_t word = 0
    for index in range(count):
        bits = float_bits(weights[index])
        magnitude = bits & 0x7FFFFFFFU
        negative |= bits - 0x80000001U < 0x7F800000U  # from just below -0.0 down to -inf
        lowest = min(lowest, magnitude)
        highest = max(highest, magnitude if magnitude < wall else 0)
    for index in range(count):
        word |= <uint64_t>is_open(weights[index]) << index
    extremes[0] = -1 if negative else min(extremes[0], float_of(lowest))
    extremes[1] = max(extremes[1], float_of(highest))
    return word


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


cdef inline bint survey_part(Survey* survey, const Map* grid, uint64_t* packed) noexcept nogil:
    """Read the next part, and say whether any is left. `packed` takes a bit a cell, or is NULL."""
    cdef int64_t cell = survey.parts * survey.part_size
    cdef int64_t end = min(cell + survey.part_size, grid.rows * grid.cols)
    cdef float[2] extremes = [FLT_MAX, survey.highest]
    cdef uint64_t[256] discarded
    cdef uint64_t* out
    cdef uint64_t all_open = ~<uint64_t>0
    cdef bint may_jump = packed != NULL and survey.highest <= survey.lowest
    cdef int64_t words, word
    while cell < end:
        words = min((end - cell) // 64, 256)
        out = packed + cell // 64 if may_jump else discarded
        if words == 0:
            out[0] = survey_word(grid.weights + cell, end - cell, extremes)
            all_open &= out[0] | ~<uint64_t>0 << (end - cell)
            break
        if AVX2:
            survey_avx2(grid.weights + cell, words, out, extremes)
        else:
            for word in range(words):
                out[word] = survey_word(grid.weights + cell + 64 * word, 64, extremes)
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


cdef inline void raise_floor(const Survey* survey, Map* grid) noexcept nogil:
    """Keep a few very cheap cells from weakening the estimate everywhere.

    No route enters a cell twice, so together they can save it at most their shortfall.
    """
    cdef float[CHEAP_PARTS + 1] least
    cdef float floor, weight
    cdef double shortfall = 0
    cdef int part, rank
    cdef int cheap = 0
    cdef int64_t cell, end
    for rank in range(CHEAP_PARTS + 1):
        least[rank] = FLT_MAX
    for part in range(survey.parts):
        weight = survey.part_lowest[part]
        for rank in range(CHEAP_PARTS + 1):
            least[rank], weight = min(least[rank], weight), max(least[rank], weight)
    floor = least[CHEAP_PARTS]
    if not is_open(floor) or floor <= 1.5 * survey.lowest:
        return
    for part in range(survey.parts):
        if survey.part_lowest[part] < floor:
            end = min((part + 1) * survey.part_size, grid.rows * grid.cols)
            for cell in range(part * survey.part_size, end):
                if grid.weights[cell] < floor:
                    shortfall += <double>floor - grid.weights[cell]
                    cheap += 1
                    if cheap > CHEAP_CELLS:
                        return
    grid.summary.floor = floor
    grid.summary.shortfall = shortfall
    grid.summary.cheap_cells = cheap


cdef inline void sample_weights(Map* grid, float highest) noexcept nogil:
    cdef Summary* summary = &grid.summary
    cdef uint64_t cells = grid.rows * grid.cols
    cdef uint32_t fraction = 0
    cdef int at_floor = 0
    cdef int open_count = 0
    cdef float small = highest
    cdef float weight
    cdef int _
    for _ in range(SAMPLES if cells > 1024 else SAMPLES // 4):
        fraction += 0x9E3779B9U  # the golden ratio, which falls in step with no row length
        weight = grid.weights[(fraction * cells) >> 32]
        open_count += is_open(weight)
        at_floor += weight == summary.floor
        small = min(weight if weight > 0 else highest, small)
    summary.small = small
    summary.ties_likely = 4 * at_floor >= open_count


cdef inline void summarise(const Survey* survey, Map* grid) noexcept nogil:
    cdef float lowest = survey.lowest if is_open(survey.lowest) else 1
    cdef bint uniform = survey.highest <= survey.lowest
    grid.summary = Summary(
        lowest, survey.least_positive, lowest, 0, 0, lowest, uniform, survey.has_walls, True
    )
    if not uniform:
        if survey.parts > CHEAP_PARTS:
            raise_floor(survey, grid)
        sample_weights(grid, survey.highest)
    if grid.summary.small == 0:
        grid.summary.small = 1


cdef inline int count_bits(uint64_t word) noexcept nogil:
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline bint jumping_pays(const Map* grid, const uint64_t* packed) noexcept nogil:
    """Judge from a sample. Each corner is a node, at the price of several single steps.

    Long walls, even those of a tight maze, earn that back. Scattered ones only do when rare.
    """
    cdef uint64_t span = (grid.rows - 2) * grid.cols
    cdef uint32_t fraction = 0
    cdef int open_count = 0
    cdef int corners = 0
    cdef int samples = min(<int>(span // 256), 64)
    cdef int64_t cell
    cdef uint64_t here, next_right, below, below_right
    cdef int _
    for _ in range(samples):
        fraction += 0x9E3779B9U
        cell = (fraction * (span - 64)) >> 32
        here = bits_from(packed, cell)
        next_right = bits_from(packed, cell + 1)
        below = bits_from(packed, cell + grid.cols)
        below_right = bits_from(packed, cell + grid.cols + 1)
        open_count += count_bits(here)
        # Exactly one wall among four cells.
        corners += count_bits(
            (here & next_right & (below ^ below_right))
            | (below & below_right & (here ^ next_right))
        )
    return 64 * corners <= open_count or corners <= min(64 * samples - open_count, open_count // 2)
