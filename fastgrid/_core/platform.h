/* Everything that depends on the compiler, the processor or the system, each with a plain C
 * fallback. FASTGRID_PORTABLE selects the fallbacks. */
#ifndef FASTGRID_PLATFORM_H
#define FASTGRID_PLATFORM_H

#include <float.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__GNUC__) && !defined(FASTGRID_PORTABLE)
#define FG_GNU 1
#if defined(__x86_64__)
#define FG_X86 1
#include <immintrin.h>
#endif
#endif

static inline uint64_t fg_bits_of(double x) { uint64_t b; memcpy(&b, &x, 8); return b; }
static inline double fg_double_of(uint64_t b) { double x; memcpy(&x, &b, 8); return x; }
static inline uint32_t fg_float_bits(float x) { uint32_t b; memcpy(&b, &x, 4); return b; }
static inline float fg_float_of(uint32_t b) { float x; memcpy(&x, &b, 4); return x; }

/* The zero counts need a word that is not 0. */
#ifdef FG_GNU
#define fg_trailing_zeros(word) __builtin_ctzll(word)
#define fg_leading_zeros(word) __builtin_clzll(word)
#define fg_prefetch(address) __builtin_prefetch(address)
#define fg_rarely(condition) __builtin_expect(!!(condition), 0)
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

/* Four of a cell's neighbours, in an order that needs few loads:
 * FG_CROSS is W, N, E, S; FG_UPPER is NW, N, NE, W; FG_LOWER is E, SW, S, SE. */
enum { FG_CROSS, FG_UPPER, FG_LOWER };
typedef struct { double lengths[4]; int32_t offsets[4]; uint32_t moves[4]; } fg_quad;

#ifdef FG_X86
#define fg_has_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define fg_has_avx2() 0
#endif

/* The callers have a loop in Cython for when FG_AVX2 is 0. */
#if defined(FG_X86) && defined(__AVX2__)
#define FG_AVX2 1

#define FG_GATHER(load, blend, at) \
    (shape == FG_UPPER   ? blend(load(at - cols - 1), load(at - 4), 8) \
     : shape == FG_LOWER ? blend(load(at + cols - 2), load(at + 1), 1) \
                         : blend(blend(load(at - 1), load(at - cols - 1), 2), load(at + cols - 3), 8))

/* A bit for each of the four neighbours that is not a wall. */
static inline int fg_open_lanes(const float *weight, int64_t cols, int shape) {
    __m128 weights = FG_GATHER(_mm_loadu_ps, _mm_blend_ps, weight);
    return _mm_movemask_ps(_mm_cmplt_ps(weights, _mm_set1_ps(FLT_MAX)));
}

/* Writes out, packed together, those of `lanes` that improve their neighbour, and counts them. */
static inline int fg_keep_cheaper(
    const float *weight, const uint64_t *label, int64_t cols, int shape, const fg_quad *quad,
    int lanes, double cost, double leaving, double share, double margin, uint32_t cell,
    uint32_t *nodes, uint32_t *moves, double *costs) {
#define FG_KEPT(X) X(0,0,0,0) X(0,0,0,0) X(1,0,0,0) X(0,1,0,0) X(2,0,0,0) X(0,2,0,0) X(1,2,0,0) \
    X(0,1,2,0) X(3,0,0,0) X(0,3,0,0) X(1,3,0,0) X(0,1,3,0) X(2,3,0,0) X(0,2,3,0) X(1,2,3,0) X(0,1,2,3)
#define FG_ORDERS(a, b, c, d) {{2*a, 2*a+1, 2*b, 2*b+1, 2*c, 2*c+1, 2*d, 2*d+1}, {a, b, c, d}},
    static const struct { __v8si doubles; __v4si singles; } orders[] = {FG_KEPT(FG_ORDERS)};
    __v4du labels = (__v4du)FG_GATHER(_mm256_loadu_pd, _mm256_blend_pd, (const double *)label);
    __m256d entered = _mm256_cvtps_pd(FG_GATHER(_mm_loadu_ps, _mm_blend_ps, weight));
    __m256d step = _mm256_loadu_pd(quad->lengths) * (leaving + share * entered);
    __m256d old = (__m256d)(0x7FF0000000000000 - labels);
    unsigned kept = lanes & _mm256_movemask_pd(_mm256_cmp_pd(cost + step * margin, old, _CMP_LT_OQ));
    __m128i order = (__m128i)orders[kept].singles;
    __m128 offsets = _mm_permutevar_ps(_mm_loadu_ps((const float *)quad->offsets), order);
    _mm_storeu_si128((__m128i *)nodes, (__m128i)((__v4su)offsets + cell));
    _mm_storeu_ps((float *)moves, _mm_permutevar_ps(_mm_loadu_ps((const float *)quad->moves), order));
    _mm256_storeu_ps((float *)costs,
                     _mm256_permutevar8x32_ps((__m256)(cost + step), (__m256i)orders[kept].doubles));
    return __builtin_popcount(kept);
}

/* Folds 64 * words weights into range[0] (the least that is not NaN) and range[1] (the greatest
 * that is not a wall), and writes a bit for each: set unless it is a wall. */
static inline void fg_survey_avx2(const float *weights, int64_t words, uint64_t *open, float *range) {
    __m256 low[4], high[4], wall = _mm256_set1_ps(FLT_MAX);
    float lanes[16];
    for (int k = 0; k < 4; k++) low[k] = _mm256_set1_ps(range[0]), high[k] = _mm256_set1_ps(range[1]);
    for (int64_t i = 0; i < 8 * words; i += 4)
        for (int k = 0; k < 4; k++) {
            __m256 x = _mm256_loadu_ps(weights + 8 * (i + k));
            __m256 is_open = _mm256_cmp_ps(x, wall, _CMP_LT_OQ);
            low[k] = _mm256_min_ps(x, low[k]);
            high[k] = _mm256_max_ps(_mm256_and_ps(x, is_open), high[k]);
            ((uint8_t *)open)[i + k] = (uint8_t)_mm256_movemask_ps(is_open);
        }
    for (int k = 1; k < 4; k++)
        low[0] = _mm256_min_ps(low[0], low[k]), high[0] = _mm256_max_ps(high[0], high[k]);
    _mm256_storeu_ps(lanes, low[0]);
    _mm256_storeu_ps(lanes + 8, high[0]);
    for (int k = 0; k < 8; k++) {
        range[0] = lanes[k] < range[0] ? lanes[k] : range[0];
        range[1] = lanes[8 + k] > range[1] ? lanes[8 + k] : range[1];
    }
}

#else
#define FG_AVX2 0
#define fg_open_lanes(...) 0
#define fg_keep_cheaper(...) 0
#define fg_survey_avx2(...) ((void)0)
#endif

#endif
