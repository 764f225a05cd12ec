/* What depends on the compiler or the system, each with a plain C fallback, and which processor
 * this is. FASTGRID_PORTABLE selects the fallbacks. */
#ifndef FASTGRID_PLATFORM_H
#define FASTGRID_PLATFORM_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

static inline uint64_t fg_bits_of(double x) { uint64_t b; memcpy(&b, &x, 8); return b; }
static inline double fg_double_of(uint64_t b) { double x; memcpy(&x, &b, 8); return x; }
static inline uint32_t fg_float_bits(float x) { uint32_t b; memcpy(&b, &x, 4); return b; }
static inline float fg_float_of(uint32_t b) { float x; memcpy(&x, &b, 4); return x; }

/* The zero counts need a word that is not 0. */
#if defined(__GNUC__) && !defined(FASTGRID_PORTABLE)
#define fg_trailing_zeros(word) __builtin_ctzll(word)
#define fg_leading_zeros(word) __builtin_clzll(word)
/* gcc drops a call to a function that only prefetches, as having no effect. */
#define fg_prefetch(address) do { __builtin_prefetch(address); __asm__ volatile(""); } while (0)
#define fg_rarely(condition) __builtin_expect(!!(condition), 0)
#else
#if defined(_MSC_VER) && defined(_WIN64) && !defined(FASTGRID_PORTABLE)
static inline int fg_trailing_zeros(uint64_t word) { unsigned long bit; _BitScanForward64(&bit, word); return bit; }
static inline int fg_leading_zeros(uint64_t word) { unsigned long bit; _BitScanReverse64(&bit, word); return 63 - bit; }
#else
static inline int fg_trailing_zeros(uint64_t word) {
    int count = 0;
    for (int half = 32; half; half >>= 1)
        if (!(word << (64 - half))) { count += half; word >>= half; }
    return count;
}
static inline int fg_leading_zeros(uint64_t word) {
    int count = 0;
    for (int half = 32; half; half >>= 1)
        if (!(word >> (64 - half))) { count += half; word <<= half; }
    return count;
}
#endif
#define fg_prefetch(address) ((void)(address))
#define fg_rarely(condition) (condition)
#endif

/* Zeroed memory that costs nothing until it is touched. A search strides across rows, so with
 * small pages it misses the TLB at nearly every cell. AddressSanitizer only watches calloc. */
#if defined(__linux__) && !defined(FASTGRID_PORTABLE) && !defined(FASTGRID_CHECKED)
#include <sys/mman.h>
#define FG_HUGE_PAGE ((size_t)1 << 21)
static inline size_t fg_whole_pages(size_t size) { return (size + FG_HUGE_PAGE - 1) & -FG_HUGE_PAGE; }
static inline void *fg_allocate_pages(size_t size, int huge) {
    if (size < FG_HUGE_PAGE / 2) return calloc(size, 1);
    size = fg_whole_pages(size);
    char *memory = mmap(NULL, size + FG_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return NULL;
    size_t skip = -(uintptr_t)memory & (FG_HUGE_PAGE - 1);
    if (skip) munmap(memory, skip);
    munmap(memory + skip + size, FG_HUGE_PAGE - skip);
    madvise(memory + skip, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return memory + skip;
}
static inline void fg_free_pages(void *memory, size_t size) {
    if (size < FG_HUGE_PAGE / 2) free(memory);
    else munmap(memory, fg_whole_pages(size));
}
#else
#define fg_allocate_pages(size, huge) calloc(size, 1)
#define fg_free_pages(memory, size) free(memory)
#endif

/* Whether the processor and the system have all that the AVX2 build may use: x86-64-v3. */
#if defined(__x86_64__) || defined(_M_X64)
#ifdef _MSC_VER
#define fg_cpuid(out, leaf) __cpuidex((int *)out, leaf, 0)
#define fg_saved_registers() _xgetbv(0)
#else
#include <cpuid.h>
#define fg_cpuid(out, leaf) __cpuid_count(leaf, 0, out[0], out[1], out[2], out[3])
static inline uint32_t fg_saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif
static inline int fg_cpu_has(uint32_t leaf, int word, uint32_t bits) {
    uint32_t out[4];
    fg_cpuid(out, leaf & 0x80000000u);
    if (out[0] < leaf) return 0;
    fg_cpuid(out, leaf);
    return (out[word] & bits) == bits;
}
static inline int fg_has_avx2(void) {
    enum { EBX = 1, ECX = 2, SSE3 = 1, SSSE3 = 1 << 9, FMA = 1 << 12, SSE4 = 3 << 19, MOVBE = 1 << 22,
           POPCNT = 1 << 23, OSXSAVE = 1 << 27, AVX = 1 << 28, BMI1 = 1 << 3, AVX2 = 1 << 5,
           BMI2 = 1 << 8, LZCNT = 1 << 5, XMM_AND_YMM = 6 };
    return fg_cpu_has(1, ECX, SSE3 | SSSE3 | FMA | SSE4 | MOVBE | POPCNT | OSXSAVE | AVX)
        && (fg_saved_registers() & XMM_AND_YMM) == XMM_AND_YMM
        && fg_cpu_has(7, EBX, BMI1 | AVX2 | BMI2) && fg_cpu_has(0x80000001u, ECX, LZCNT);
}
#else
#define fg_has_avx2() 0
#endif

#endif
