# A map of mostly even ground as bit-packed rows and columns, with the places where runs stop.
#
# Cell (line, position) is bit (line + 1) * stride + position. The walls after one line serve before
# the next too. Each plane has spare words at either end, so 64 bits can be read from or up to any
# of its bits.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from .borders cimport is_border, mark_borders, mark_odd_cells, mark_seams
from .dead_ends cimport mark_dead_ends
from .graph cimport Edit, Graph, JumpBits, Lines, is_open, row_of
from .steps cimport has_seams, may_pass


cdef enum:
    BLOCKS = 4


cdef inline int64_t bit_at(const Lines* lines, int64_t line, int64_t position) noexcept nogil:
    return (line + 1) * lines.stride + position


cdef inline bint is_set(const uint64_t* words, int64_t bit) noexcept nogil:
    return (words[bit >> 6] >> (bit & 63)) & 1


cdef inline uint64_t bits_from(const uint64_t* words, int64_t bit) noexcept nogil:
    """64 bits, of which `bit` is the lowest."""
    return (words[bit >> 6] >> (bit & 63)) | (words[(bit >> 6) + 1] << 1 << (63 - (bit & 63)))


cdef inline uint64_t bits_up_to(const uint64_t* words, int64_t bit) noexcept nogil:
    """64 bits, of which `bit` is the highest."""
    return (words[bit >> 6] << (63 - (bit & 63))) | (words[(bit >> 6) - 1] >> 1 >> (bit & 63))


cdef inline uint64_t turns_beside(
    const uint64_t* side, int sense, bint cuts_corners
) noexcept nogil:
    """Where a wall beside a run ends: just past it or, to cut its corner, at its last cell."""
    cdef uint64_t lower = side[0] << 1 | side[-1] >> 63
    cdef uint64_t higher = side[0] >> 1 | side[1] << 63
    if cuts_corners:
        return ~side[0] & (higher if sense > 0 else lower)
    return side[0] & ~(lower if sense > 0 else higher)


cdef inline void mark_turns(
    uint64_t* stops, const Lines* lines, int64_t first, int64_t end, int sense, bint cuts_corners
) noexcept nogil:
    cdef const uint64_t* here = lines.open
    cdef int64_t width = lines.stride // 64
    cdef int64_t word
    for word in range(first, end):
        stops[word] = (
            ~here[word] | turns_beside(here + word - width, sense, cuts_corners)
            | turns_beside(here + word + width, sense, cuts_corners)
        )


cdef inline void mark_stops(Lines* lines, int64_t first, int64_t end) noexcept nogil:
    """Work out these words. A run stops at a wall, where it may turn round one, and at a border."""
    cdef const uint64_t* border = lines.border
    cdef uint64_t* ahead = lines.stop_ahead
    cdef uint64_t* behind = lines.stop_behind
    cdef int64_t word
    first = max(first, lines.stride // 64)
    end = min(end, lines.words - lines.stride // 64)
    if lines.cuts_corners:
        mark_turns(ahead, lines, first, end, 1, True)
        mark_turns(behind, lines, first, end, -1, True)
    else:
        mark_turns(ahead, lines, first, end, 1, False)
        mark_turns(behind, lines, first, end, -1, False)
    for word in range(first, end if border != NULL else first):
        ahead[word] |= border[word]
        behind[word] |= border[word]
    mark_dead_ends(lines, first, end)


cdef inline int64_t size_lines(Lines* lines, int64_t count, int64_t length) noexcept nogil:
    """Set the dimensions, and return how many words a plane takes."""
    lines.stride = (length // 64 + 1) * 64
    lines.words = (count + 2) * (lines.stride // 64)
    return lines.words + 4


cdef inline void place_lines(Lines* lines, uint64_t* storage, int planes) noexcept nogil:
    cdef int64_t size = lines.words + 4
    cdef int64_t margin = lines.stride // 64 + 2
    cdef int plane
    for plane in range(planes):  # the margins are walls, where runs stop
        memset(storage + plane * size, 0xFF if plane in (1, 2) else 0, 8 * margin)
        memset(storage + (plane + 1) * size - margin, 0xFF if plane in (1, 2) else 0, 8 * margin)
    lines.open = storage + 2
    lines.stop_ahead = lines.open + size
    lines.stop_behind = lines.stop_ahead + size
    lines.border = lines.stop_behind + size if planes == 4 else NULL
    lines.dead_ahead = lines.dead_behind = NULL


cdef inline void fill_rows(
    uint64_t* out, const Lines* lines, const uint64_t* packed, const Graph* grid
) noexcept nogil:
    cdef int64_t width = lines.stride // 64
    cdef int64_t cols = grid.cols
    cdef uint64_t before_margin = (<uint64_t>1 << (cols & 63)) - 1
    cdef const uint64_t* source
    cdef int64_t row, word
    cdef int shift
    for row in range(grid.rows):
        out += width
        source = packed + (row * cols >> 6)
        shift = row * cols & 63
        for word in range(width):
            out[word] = bits_from(source + word, shift) if shift else source[word]
        out[width - 1] &= before_margin


cdef inline void swap_quadrants(uint64_t* blocks, int size, uint64_t mask) noexcept nogil:
    cdef int base, index
    cdef uint64_t differing
    for base in range(32 // size):
        for index in range(BLOCKS * 2 * size * base, BLOCKS * (2 * size * base + size)):
            differing = ((blocks[index] >> size) ^ blocks[index + BLOCKS * size]) & mask
            blocks[index] ^= differing << size
            blocks[index + BLOCKS * size] ^= differing


cdef inline void transpose_blocks(
    uint64_t* out, const uint64_t* words, const Lines* target, const Lines* source, int64_t down,
    int64_t across,
) noexcept nogil:
    """BLOCKS blocks of 64 x 64 bits, side by side so that each is a lane of a vector."""
    cdef int64_t source_width = source.stride // 64
    cdef int64_t target_width = target.stride // 64
    cdef int64_t count = min(64, source.words // source_width - 2 - 64 * down)
    cdef int64_t outputs = min(64 * BLOCKS, target.words // target_width - 2 - 64 * across)
    cdef uint64_t[64 * BLOCKS] blocks
    cdef int64_t index
    words += (1 + 64 * down) * source_width + across
    out += (1 + 64 * across) * target_width + down
    for index in range(count):  # lanes past the end of a line hold other bits, which go unused
        memcpy(blocks + BLOCKS * index, words + index * source_width, 8 * BLOCKS)
    memset(blocks + BLOCKS * count, 0, 8 * BLOCKS * (64 - count))
    swap_quadrants(blocks, 32, 0x00000000FFFFFFFFULL)
    swap_quadrants(blocks, 16, 0x0000FFFF0000FFFFULL)
    swap_quadrants(blocks, 8, 0x00FF00FF00FF00FFULL)
    swap_quadrants(blocks, 4, 0x0F0F0F0F0F0F0F0FULL)
    swap_quadrants(blocks, 2, 0x3333333333333333ULL)
    swap_quadrants(blocks, 1, 0x5555555555555555ULL)
    for index in range(outputs):
        out[0] = blocks[BLOCKS * (index & 63) + (index >> 6)]
        out += target_width


cdef inline void fill_planes(
    uint64_t* by_rows, uint64_t* by_cols, const uint64_t* packed, const Graph* grid
) noexcept nogil:
    """Runs along columns only occur with 8 moves."""
    cdef const Lines* rows = &grid.jumps.rows
    cdef const Lines* cols = &grid.jumps.cols
    cdef int64_t group, down
    fill_rows(by_rows, rows, packed, grid)
    if grid.moves.compass == 4:
        return
    for group in range(grid.cols):
        by_cols[(group + 2) * (cols.stride // 64) - 1] = 0  # this word may be all margin
    for group in range((grid.cols - 1) // (64 * BLOCKS) + 1):
        for down in range((grid.rows - 1) // 64 + 1):
            transpose_blocks(by_cols, by_rows, cols, rows, down, BLOCKS * group)


cdef inline bint fill_borders(const Graph* grid) noexcept nogil:
    cdef uint64_t* packed = <uint64_t*>calloc(grid.rows * grid.cols // 64 + 3, sizeof(uint64_t))
    cdef bint had_memory = packed != NULL
    if had_memory and grid.summary.lowest < grid.summary.highest:
        had_memory = mark_borders(grid, packed)
    if had_memory:
        mark_seams(grid, packed)
        mark_odd_cells(grid, packed)
        fill_planes(grid.jumps.rows.border, grid.jumps.cols.border, packed, grid)
    free(packed)
    return had_memory


cdef inline bint build_lines(const Graph* grid) noexcept nogil:
    """Make the map's lines from its packed bits. Edits may give any map borders."""
    cdef JumpBits* jumps = grid.jumps
    cdef bint with_cols = grid.moves.compass == 8
    cdef int64_t row_words = size_lines(&jumps.rows, grid.rows, grid.cols)
    cdef int64_t col_words = size_lines(&jumps.cols, grid.cols, grid.rows) if with_cols else 0
    cdef int planes
    jumps.has_borders = (
        grid.summary.lowest < grid.summary.highest or has_seams(grid.moves)
        or grid.moves.factors.odd_cells != NULL
    )
    jumps.rows.cuts_corners = jumps.cols.cuts_corners = with_cols and may_pass(grid.moves, 1)
    planes = 4 if jumps.has_borders or grid.is_private else 3
    jumps.storage = <uint64_t*>malloc(8 * planes * (row_words + col_words))
    if jumps.storage == NULL:
        return False
    place_lines(&jumps.rows, jumps.storage, planes)
    if with_cols:
        place_lines(&jumps.cols, jumps.storage + planes * row_words, planes)
    fill_planes(jumps.rows.open, jumps.cols.open, jumps.packed, grid)
    if planes == 4 and not fill_borders(grid):
        free(jumps.storage)
        jumps.storage = NULL
        return False
    mark_stops(&jumps.rows, 0, jumps.rows.words)
    if with_cols:
        mark_stops(&jumps.cols, 0, jumps.cols.words)
    return True


cdef inline void flip_bit(
    Lines* lines, uint64_t* plane, int64_t line, int64_t position
) noexcept nogil:
    cdef int64_t bit = bit_at(lines, line, position)
    cdef int64_t side, centre
    plane[bit >> 6] ^= <uint64_t>1 << (bit & 63)
    for side in range(-1, 2):
        centre = bit + side * lines.stride
        if side == 0 or plane == lines.open:
            mark_stops(lines, (centre - 1) >> 6, ((centre + 1) >> 6) + 1)


cdef inline void jump_bits_on_edit(const Graph* grid, const Edit* edit) noexcept nogil:
    cdef JumpBits* jumps = grid.jumps
    cdef bint with_cols = grid.moves.compass == 8
    cdef int64_t row = row_of(grid, edit.cell)
    cdef int64_t col = edit.cell - row * grid.cols
    cdef int64_t near_row, near_col
    if jumps.storage == NULL:
        return
    if is_open(edit.new) != is_open(edit.old):
        flip_bit(&jumps.rows, jumps.rows.open, row, col)
        if with_cols:
            flip_bit(&jumps.cols, jumps.cols.open, col, row)
    jumps.has_borders |= grid.summary.lowest < grid.summary.highest
    for near_row in range(max(row - 1, 0), min(row + 2, grid.rows) * jumps.has_borders):
        for near_col in range(max(col - 1, 0), min(col + 2, grid.cols)):
            if is_border(grid, near_row, near_col) != is_set(
                jumps.rows.border, bit_at(&jumps.rows, near_row, near_col)
            ):
                flip_bit(&jumps.rows, jumps.rows.border, near_row, near_col)
                if with_cols:
                    flip_bit(&jumps.cols, jumps.cols.border, near_col, near_row)


cdef inline void free_jump_bits(JumpBits* jumps) noexcept nogil:
    if jumps.packed != NULL:
        free(jumps.packed)
        free(jumps.storage)
        free(jumps.dead_ends)
        jumps.packed = jumps.storage = jumps.dead_ends = NULL


cdef inline size_t jump_bits_bytes(const Graph* grid) noexcept nogil:
    """Of a map that can be edited."""
    cdef const JumpBits* jumps = grid.jumps
    cdef size_t total = grid.rows * grid.cols // 8 if jumps.packed != NULL else 0
    if jumps.storage != NULL:
        total += (4 if jumps.rows.dead_ahead == NULL else 6) * sizeof(uint64_t) * (
            jumps.rows.words + (jumps.cols.words if grid.moves.compass == 8 else 0)
        )
    return total


cdef inline int count_bits(uint64_t word) noexcept nogil:
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline bint jumping_pays(const Graph* grid, const uint64_t* packed) noexcept nogil:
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
