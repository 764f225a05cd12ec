# The declarations of platform.h.

from libc.stdint cimport uint32_t, uint64_t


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
