# A walls-only map as bit-packed rows and columns, with the places where straight runs stop.
#
# Cell (line, position) is bit (line + 1) * stride + position + 1. Each plane has a spare word at
# either end, so 64 bits can be read from or up to any of its bits.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport malloc
from libc.string cimport memset

from .model cimport JumpBits, Lines, Map


cdef inline int64_t bit_at(const Lines* lines, int64_t line, int64_t position) noexcept nogil:
    return (line + 1) * lines.stride + position + 1


cdef inline bint is_set(const uint64_t* words, int64_t bit) noexcept nogil:
    return (words[bit >> 6] >> (bit & 63)) & 1


cdef inline uint64_t bits_from(const uint64_t* words, int64_t bit) noexcept nogil:
    """64 bits, of which `bit` is the lowest."""
    return (words[bit >> 6] >> (bit & 63)) | (words[(bit >> 6) + 1] << 1 << (63 - (bit & 63)))


cdef inline uint64_t bits_up_to(const uint64_t* words, int64_t bit) noexcept nogil:
    """64 bits, of which `bit` is the highest."""
    return (words[bit >> 6] << (63 - (bit & 63))) | (words[(bit >> 6) - 1] >> 1 >> (bit & 63))


cdef inline void mark_stops(Lines* lines, int64_t first, int64_t end) noexcept nogil:
    """Work out these words. A run stops at a wall, and where a wall beside it has just ended."""
    cdef const uint64_t* here = lines.open
    cdef const uint64_t* before = here - lines.stride // 64
    cdef const uint64_t* after = here + lines.stride // 64
    cdef uint64_t* ahead = lines.stop_ahead
    cdef uint64_t* behind = lines.stop_behind
    cdef int64_t word
    first = max(first, lines.stride // 64)
    end = min(end, lines.words - lines.stride // 64)
    for word in range(first, end):
        ahead[word] = (
            ~here[word]
            | (before[word] & ~(before[word] << 1 | before[word - 1] >> 63))
            | (after[word] & ~(after[word] << 1 | after[word - 1] >> 63))
        )
    for word in range(first, end):
        behind[word] = (
            ~here[word]
            | (before[word] & ~(before[word] >> 1 | before[word + 1] << 63))
            | (after[word] & ~(after[word] >> 1 | after[word + 1] << 63))
        )


cdef inline int64_t size_lines(Lines* lines, int64_t count, int64_t length) noexcept nogil:
    """Set the dimensions, and return how many words the three planes take."""
    lines.stride = (length + 2 + 63) // 64 * 64
    lines.words = (count + 2) * (lines.stride // 64)
    return 3 * (lines.words + 2)


cdef inline void place_lines(Lines* lines, uint64_t* storage) noexcept nogil:
    cdef int64_t border = lines.stride // 64 + 1
    cdef int plane
    for plane in range(3):
        memset(storage + plane * (lines.words + 2), 0, 8 * border)
        memset(storage + (plane + 1) * (lines.words + 2) - border, 0, 8 * border)
    lines.open = storage + 1
    lines.stop_ahead = lines.open + lines.words + 2
    lines.stop_behind = lines.stop_ahead + lines.words + 2


cdef inline void fill_rows(Lines* lines, const uint64_t* packed, const Map* grid) noexcept nogil:
    cdef int64_t width = lines.stride // 64
    cdef int64_t cols = grid.cols
    cdef int64_t last = (cols + 1) >> 6  # holds the right border
    cdef uint64_t* out = lines.open
    cdef int64_t row, word
    for row in range(grid.rows):
        out += width
        out[0] = bits_from(packed, row * cols) << 1
        for word in range(1, width):
            out[word] = bits_from(packed, row * cols + 64 * word - 1)
        out[last] &= (<uint64_t>1 << ((cols + 1) & 63)) - 1


cdef inline void swap_quadrants(uint64_t* block, int size, uint64_t mask) noexcept nogil:
    cdef int base, index
    cdef uint64_t differing
    for base in range(32 // size):
        for index in range(2 * size * base, 2 * size * base + size):
            differing = ((block[index] >> size) ^ block[index + size]) & mask
            block[index] ^= differing << size
            block[index + size] ^= differing


cdef inline void transpose(Lines* target, const Lines* source) noexcept nogil:
    cdef int64_t source_width = source.stride // 64
    cdef int64_t target_width = target.stride // 64
    cdef int64_t source_lines = source.words // source_width
    cdef int64_t target_lines = target.words // target_width
    cdef uint64_t* out = target.open
    cdef uint64_t[64] block
    cdef uint64_t any_open, all_open
    cdef int64_t down, across, index, count
    for down in range(target_width):
        count = min(64, source_lines - 64 * down)
        for across in range(source_width):
            any_open = 0
            all_open = ~any_open if count == 64 else 0
            for index in range(count):
                block[index] = source.open[(64 * down + index) * source_width + across]
                any_open |= block[index]
                all_open &= block[index]
            for index in range(count, 64):
                block[index] = 0
            if any_open != 0 and ~all_open != 0:
                swap_quadrants(block, 32, 0x00000000FFFFFFFFULL)
                swap_quadrants(block, 16, 0x0000FFFF0000FFFFULL)
                swap_quadrants(block, 8, 0x00FF00FF00FF00FFULL)
                swap_quadrants(block, 4, 0x0F0F0F0F0F0F0F0FULL)
                swap_quadrants(block, 2, 0x3333333333333333ULL)
                swap_quadrants(block, 1, 0x5555555555555555ULL)
            for index in range(min(64, target_lines - 64 * across)):
                out[(64 * across + index) * target_width + down] = block[index]


cdef inline bint build_lines(const Map* grid) noexcept nogil:
    """Make the map's lines from its packed bits. Runs along columns only occur with 8 moves."""
    cdef JumpBits* jumps = grid.jumps
    cdef bint with_cols = grid.moves.compass == 8
    cdef int64_t row_words = size_lines(&jumps.rows, grid.rows, grid.cols)
    cdef int64_t col_words = size_lines(&jumps.cols, grid.cols, grid.rows) if with_cols else 0
    jumps.storage = <uint64_t*>malloc(8 * (row_words + col_words))
    if jumps.storage == NULL:
        return False
    place_lines(&jumps.rows, jumps.storage)
    fill_rows(&jumps.rows, jumps.packed, grid)
    mark_stops(&jumps.rows, 0, jumps.rows.words)
    if with_cols:
        place_lines(&jumps.cols, jumps.storage + row_words)
        transpose(&jumps.cols, &jumps.rows)
        mark_stops(&jumps.cols, 0, jumps.cols.words)
    return True


cdef inline void flip_bit(Lines* lines, int64_t line, int64_t position) noexcept nogil:
    cdef int64_t bit = bit_at(lines, line, position)
    cdef int64_t side, centre
    lines.open[bit >> 6] ^= <uint64_t>1 << (bit & 63)
    for side in range(-1, 2):
        centre = bit + side * lines.stride
        mark_stops(lines, (centre - 1) >> 6, ((centre + 1) >> 6) + 1)


cdef inline void flip_cell(const Map* grid, int64_t row, int64_t col) noexcept nogil:
    """Follow a cell that changes between open and wall."""
    flip_bit(&grid.jumps.rows, row, col)
    if grid.moves.compass == 8:
        flip_bit(&grid.jumps.cols, col, row)
