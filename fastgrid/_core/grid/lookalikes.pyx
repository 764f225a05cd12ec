"""Recognising grids whose numbers are codes for obstacles, and not costs."""

from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts


cdef enum:
    BLOCK = 1 << 22  # cells between looks for Ctrl-C; their counts fit an int
    SAMPLES = 2048
    FEW_LEVELS = 16  # kinds of terrain in a game; a photograph or a relief has more
    FEW_CELLS = 2  # a free start and goal make no pattern


cdef struct Census:
    int64_t open
    int64_t zeros
    int64_t joined_zeros  # pairs that share an edge
    int64_t like_first  # cells that equal the first positive one

# The positive weights of every cell of a small grid, or of some from all over a large one.
cdef struct Sample:
    int size
    int levels  # distinct values, counted up to FEW_LEVELS + 1
    int commonest  # how often it occurs
    bint whole
    bint bytes  # all are whole and below 256
    int unknown  # ROS's map savers write 205 for unknown space,
    int free  # and 254 for free
    int obstacle  # its costmaps have 254 for an obstacle and 253 for too near to one,
    int ramp  # and then fall away: these are the ten values below


cdef void count_block(
    Census* census, const float* weights, int64_t count, int64_t cols, int64_t size, float first
) noexcept nogil:
    """`size` cells can be read. Zeros count as joined across the end of a row, which is rare."""
    cdef int open_count = 0, zeros = 0, joined = 0, like_first = 0
    cdef int64_t cell
    for cell in range(count):
        open_count += weights[cell] < FLT_MAX
        zeros += weights[cell] == 0
        like_first += weights[cell] == first
    for cell in range(min(count, size - cols)):
        joined += (weights[cell] == 0) & (weights[cell + 1] == 0)
        joined += (weights[cell] == 0) & (weights[cell + cols] == 0)
    census.open += open_count
    census.zeros += zeros
    census.joined_zeros += joined
    census.like_first += like_first


cdef Sample take_sample(const float* weights, uint64_t size) noexcept nogil:
    cdef Sample sample = Sample(0, 0, 0, True, True, 0, 0, 0, 0)
    cdef int[256] counts
    cdef float[FEW_LEVELS + 1] large  # the levels past 255, which count in the slots below
    cdef int[FEW_LEVELS + 1] large_counts
    cdef int large_levels = 0
    cdef uint32_t fraction = 0
    cdef uint64_t index
    cdef int level
    cdef float weight
    memset(counts, 0, sizeof(counts))
    for index in range(min(size, <uint64_t>SAMPLES)):
        fraction += 0x9E3779B9U  # the golden ratio, which falls in step with no row length
        weight = weights[index if size <= SAMPLES else (fraction * size) >> 32]
        if not 0 < weight < FLT_MAX:
            continue
        sample.size += 1
        if weight < 1 << 24 and weight != <int>weight:
            sample.whole = sample.bytes = False
            return sample
        if weight < 256:
            sample.levels += counts[<int>weight] == 0
            counts[<int>weight] += 1
            sample.commonest = max(sample.commonest, counts[<int>weight])
            continue
        sample.bytes = False
        if sample.levels + large_levels > FEW_LEVELS:
            break
        large[large_levels], large_counts[large_levels] = weight, 0
        level = 0
        while large[level] != weight:
            level += 1
        large_levels += level == large_levels
        large_counts[level] += 1
        sample.commonest = max(sample.commonest, large_counts[level])
    sample.levels += large_levels
    sample.unknown, sample.free = counts[205], counts[254]
    sample.obstacle = counts[253] + counts[254]
    for level in range(243, 253):
        sample.ramp += counts[level]
    return sample


def lookalike(grid):
    """What a C-ordered float32 grid seems to be, if not costs. Its least weight is 0 or 205."""
    cdef const float* weights = <const float*>data_of(grid)
    cdef int64_t size = grid.size
    cdef int64_t cols = grid.shape[1]
    cdef Census census = Census(0, 0, 0, 0)
    cdef Sample sample = take_sample(weights, size)
    cdef int64_t cell = 0
    cdef float first
    while cell < size - 1 and not 0 < weights[cell] < FLT_MAX:
        cell += 1
    first = weights[cell] if 0 < weights[cell] < FLT_MAX else -1
    for cell in range(0, size, BLOCK):
        if cell == 0 and size < BLOCK // 64:
            count_block(&census, weights, size, cols, size, first)
            break
        with nogil:
            count_block(&census, weights + cell, min(BLOCK, size - cell), cols, size - cell, first)
        heed_interrupts()

    if sample.unknown and sample.free and sample.unknown + sample.free == sample.size:
        return "ROS picture"
    if census.zeros == 0:
        return None
    # Noise and photographs have about as many of 253 and 254 as of any two values nearby.
    if sample.bytes and census.zeros > FEW_CELLS and (
        sample.obstacle > FEW_CELLS + 4 * max(sample.ramp / 5.0, sample.size / 128.0)
    ) and sample.levels > 1:
        return "ROS costmap"
    if 2 * census.zeros > census.open or census.zeros + census.like_first == census.open:
        return "occupancy"
    # Walls lie on mostly plain floor, or else in lines and blocks. Noise does neither.
    if sample.whole and sample.levels <= FEW_LEVELS and census.zeros > FEW_CELLS and (
        4 * sample.commonest >= 3 * sample.size
        or census.joined_zeros > 6 + 2 * (2.0 * census.zeros * census.zeros / census.open)
    ):
        return "zero walls"
    return None
