# Borders: the cells that have open cells of two weights, or one with odd factors, among the 3 x 3
# round them, and those from which a step can wrap. Jumps stop there. Marking more cells than that
# would only slow them.

from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from ..base.platform cimport trailing_zeros
from ..base.vectors cimport (
    below8, both8, f32x8, greater8, lane_bits8, lesser8, load8, splat8,
)
from .graph cimport Factors, Graph, is_open, row_of
from .steps cimport has_odd_factors, has_seams, is_on_seam
from .survey cimport survey_words


cdef enum:
    SPAN_WORDS = 4  # even ground is passed over in spans of this many times 64 cells
    MOST_SAMPLES = 512
    ROUGHEST = 64  # a border cell costs jumps what 30 cost tiles, and a change of weight makes two


cdef inline bint is_even(const Graph* grid) noexcept nogil:
    """Whether, in a sample, the weight changes seldom enough for jumps."""
    cdef uint64_t span = (grid.rows - 1) * grid.cols
    cdef int samples = min(<int>(span // 64), MOST_SAMPLES)
    cdef int changes = 0
    cdef uint32_t fraction = 0
    cdef const float* at
    cdef int _
    for _ in range(samples):
        fraction += 0x9E3779B9U
        at = grid.weights + ((fraction * span) >> 32)
        changes += is_open(at[0]) and (
            is_open(at[1]) and at[1] != at[0] or is_open(at[grid.cols]) and at[grid.cols] != at[0]
        )
        if changes * ROUGHEST > samples:
            return False
    return True


cdef inline bint is_border(const Graph* grid, int64_t row, int64_t col) noexcept nogil:
    cdef float lowest = FLT_MAX
    cdef float highest = 0
    cdef float weight
    cdef int64_t near_row, near_col
    for near_row in range(max(row - 1, 0), min(row + 2, grid.rows)):
        for near_col in range(max(col - 1, 0), min(col + 2, grid.cols)):
            weight = grid.weights[near_row * grid.cols + near_col]
            if has_odd_factors(grid.moves, near_row, near_col):
                return True
            lowest = min(lowest, weight)
            highest = max(highest, weight if is_open(weight) else 0)
    return lowest < highest or is_on_seam(grid, row, col)


cdef inline uint64_t border_word(const Graph* grid, int64_t first) noexcept nogil:
    """A bit for each of 64 cells. But for the first and last rows, each runs into the next."""
    cdef int64_t cells = grid.rows * grid.cols
    cdef uint64_t bits = 0
    cdef f32x8 some, lowest, highest
    cdef int64_t cell, row
    cdef int near
    if first <= grid.cols or first + 64 + grid.cols >= cells:
        for cell in range(first, min(first + 64, cells)):
            row = row_of(grid, cell)
            bits |= <uint64_t>is_border(grid, row, cell - row * grid.cols) << (cell - first)
        return bits
    for cell from first <= cell < first + 64 by 8:
        lowest, highest = splat8(FLT_MAX), splat8(0)
        for near in range(9):
            some = load8(grid.weights + cell + (near // 3 - 1) * grid.cols + near % 3 - 1)
            lowest = lesser8(some, lowest)
            highest = greater8(both8(some, below8(some, splat8(FLT_MAX))), highest)
        bits |= <uint64_t>lane_bits8(below8(lowest, highest)) << (cell - first)
    return bits


cdef inline void mark_seams(const Graph* grid, uint64_t* packed) noexcept nogil:
    cdef int64_t row, col, cell, stride
    for row in range(grid.rows if has_seams(grid.moves) else 0):
        stride = 1 if row == 0 or row == grid.rows - 1 else grid.cols - 1
        for col from 0 <= col < grid.cols by stride:
            cell = row * grid.cols + col
            packed[cell >> 6] |= <uint64_t>is_on_seam(grid, row, col) << (cell & 63)


cdef inline void mark_round_odd_cell(
    const Graph* grid, uint64_t* packed, int64_t row, int64_t col
) noexcept nogil:
    """On an axis that is broadcast, it stands for a whole line."""
    cdef int64_t rows = 2 if grid.moves.factors.rows > 1 else grid.rows
    cdef int64_t cols = 2 if grid.moves.factors.cols > 1 else grid.cols
    cdef int64_t near_row, near_col, cell
    for near_row in range(max(row - 1, 0), min(row + rows, grid.rows)):
        for near_col in range(max(col - 1, 0), min(col + cols, grid.cols)):
            cell = near_row * grid.cols + near_col
            packed[cell >> 6] |= <uint64_t>1 << (cell & 63)


cdef inline void mark_odd_cells(const Graph* grid, uint64_t* packed) noexcept nogil:
    cdef const Factors* factors = &grid.moves.factors
    cdef int64_t word, bit
    cdef uint64_t bits
    for word in range((factors.rows * factors.cols + 63) // 64 if factors.odd_cells != NULL else 0):
        bits = factors.odd_cells[word]
        while bits:
            bit = 64 * word + trailing_zeros(bits)
            bits &= bits - 1
            mark_round_odd_cell(grid, packed, bit // factors.cols, bit % factors.cols)


cdef inline bint mark_borders(const Graph* grid, uint64_t* packed) noexcept nogil:
    """Write a bit for each cell, in the survey's form, by the weights. False if memory runs out."""
    cdef int64_t cells = grid.rows * grid.cols
    cdef int64_t size = 64 * SPAN_WORDS
    cdef int64_t spans = cells // size + 1
    cdef float* extremes = <float*>malloc(2 * spans * sizeof(float))
    cdef uint64_t[SPAN_WORDS] unused
    cdef float lowest, highest
    cdef int64_t span, near, first, drow, word
    if extremes == NULL:
        return False
    for span in range(spans - 1):
        extremes[2 * span], extremes[2 * span + 1] = FLT_MAX, 0
        survey_words(grid.weights + span * size, SPAN_WORDS, unused, extremes + 2 * span)
    extremes[2 * spans - 2], extremes[2 * spans - 1] = FLT_MAX, 0
    for first in range(cells - cells % size, cells):
        extremes[2 * spans - 2] = min(extremes[2 * spans - 2], grid.weights[first])
        if is_open(grid.weights[first]):
            extremes[2 * spans - 1] = max(extremes[2 * spans - 1], grid.weights[first])
    for span in range(spans):
        lowest, highest = FLT_MAX, 0
        for drow in range(-1, 2):
            first = span * size + drow * grid.cols - 1
            for near in range(max(first, 0) // size, min((first + size + 1) // size + 1, spans)):
                lowest = min(lowest, extremes[2 * near])
                highest = max(highest, extremes[2 * near + 1])
        for word in range(span * SPAN_WORDS, min((span + 1) * SPAN_WORDS, cells // 64 + 1)):
            packed[word] = border_word(grid, 64 * word) if lowest < highest else 0
    free(extremes)
    return True
