# The declarations of platform.h, and the growable array that the other parts build on.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport realloc


cdef extern from "platform.h" nogil:
    uint64_t bits_of "fg_bits_of"(double value)
    double double_of "fg_double_of"(uint64_t bits)
    uint32_t float_bits "fg_float_bits"(float value)
    float float_of "fg_float_of"(uint32_t bits)
    int trailing_zeros "fg_trailing_zeros"(uint64_t word)
    int leading_zeros "fg_leading_zeros"(uint64_t word)
    void prefetch "fg_prefetch"(const void* address)
    bint rarely "fg_rarely"(bint condition)
    void* allocate_pages "fg_allocate_pages"(size_t size, bint huge)
    void free_pages "fg_free_pages"(void* memory, size_t size)
    bint has_avx2 "fg_has_avx2"()
    const bint AVX2 "FG_AVX2"

    enum:
        CROSS "FG_CROSS"
        UPPER "FG_UPPER"
        LOWER "FG_LOWER"

    ctypedef struct Quad "fg_quad":
        double lengths[4]
        int offsets[4]
        uint32_t moves[4]

    int open_lanes "fg_open_lanes"(const float* weight, int64_t cols, int shape)
    int keep_cheaper "fg_keep_cheaper"(
        const float* weight, const uint64_t* label, int64_t cols, int shape, const Quad* quad,
        int lanes, double cost, double leaving, double share, double margin, uint32_t cell,
        uint32_t* nodes, uint32_t* moves, double* costs,
    )
    void survey_avx2 "fg_survey_avx2"(
        const float* weights, int64_t words, uint64_t* open_bits, float* extremes
    )


cdef inline void* grown(
    void* items, int64_t* capacity, int64_t needed, size_t item_size
) noexcept nogil:
    """The array with room for `needed` items, or NULL, which leaves it as it was."""
    cdef int64_t larger = max(needed, 2 * capacity[0], 64)
    items = realloc(items, larger * item_size)
    if items != NULL:
        capacity[0] = larger
    return items
