/* Four doubles, eight floats or sixteen 16-bit counts, side by side. Kernels are written once
 * against these types, and only this file knows the processor: AVX2, SSE2, NEON, or else plain C.
 * Every operation gives the same bits on each, NaN included. A mask has all of a lane's bits set,
 * or none.
 *
 * vectors.pxd says what each operation does. */
#ifndef FASTGRID_VECTORS_H
#define FASTGRID_VECTORS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef _MSC_VER
#pragma fp_contract(off)
#define FG_INLINE static __forceinline
#else
#define FG_INLINE static inline __attribute__((always_inline))
#endif

/* The operations that take two vectors and give one: X(name, x86's name, NEON's form, C's form). */
#define FG_ARITHMETIC(X) \
    X(add, add, vaddq_f64(a, b), a + b) \
    X(subtract, sub, vsubq_f64(a, b), a - b) \
    X(multiply, mul, vmulq_f64(a, b), a * b) \
    X(lesser, min, vbslq_f64(vcltq_f64(a, b), a, b), a < b ? a : b) \
    X(greater, max, vbslq_f64(vcgtq_f64(a, b), a, b), a > b ? a : b) \
    X(both, and, FG_F(vandq_u64(FG_U(a), FG_U(b))), FG_F(FG_U(a) & FG_U(b))) \
    X(either, or, FG_F(vorrq_u64(FG_U(a), FG_U(b))), FG_F(FG_U(a) | FG_U(b))) \
    X(differing, xor, FG_F(veorq_u64(FG_U(a), FG_U(b))), FG_F(FG_U(a) ^ FG_U(b))) \
    X(without, andnot, FG_F(vbicq_u64(FG_U(b), FG_U(a))), FG_F(~FG_U(a) & FG_U(b)))
#define FG_COMPARISONS(X) \
    X(below, cmplt, FG_F(vcltq_f64(a, b)), FG_F(0 - (uint64_t)(a < b))) \
    X(not_below, cmpnlt, FG_F(veorq_u64(vcltq_f64(a, b), vdupq_n_u64(UINT64_MAX))), FG_F((uint64_t)(a < b) - 1)) \
    X(equal, cmpeq, FG_F(vceqq_f64(a, b)), FG_F(0 - (uint64_t)(a == b)))
#define FG_ON_BITS(X) \
    X(add_bits, add, FG_F(vaddq_u64(FG_U(a), FG_U(b))), FG_F(FG_U(a) + FG_U(b))) \
    X(subtract_bits, sub, FG_F(vsubq_u64(FG_U(a), FG_U(b))), FG_F(FG_U(a) - FG_U(b)))
/* On counts: X(name, AVX2's name, SSE2's form, NEON's name, C's form). */
#define FG_ON_COUNTS(X) \
    X(add16, adds_epu16, _mm_adds_epu16(a, b), vqaddq_u16, a + b > 0xFFFF ? 0xFFFF : a + b) \
    X(excess16, subs_epu16, _mm_subs_epu16(a, b), vqsubq_u16, a > b ? a - b : 0) \
    X(lesser16, min_epu16, _mm_sub_epi16(a, _mm_subs_epu16(a, b)), vminq_u16, a < b ? a : b) \
    X(greater16, max_epu16, _mm_add_epi16(b, _mm_subs_epu16(a, b)), vmaxq_u16, a > b ? a : b) \
    X(equal16, cmpeq_epi16, _mm_cmpeq_epi16(a, b), vceqq_u16, a == b ? 0xFFFF : 0)

#if defined(__AVX2__) && !defined(FASTGRID_PORTABLE)
#include <immintrin.h>
#define FG_VECTORS "AVX2"
typedef __m256d f64x4;
typedef __m256 f32x8;

#define FG_DEFINE(name, form) FG_INLINE f64x4 fg_##name(f64x4 a, f64x4 b) { return form; }
#define FG_X(name, x86, neon, c) FG_DEFINE(name, _mm256_##x86##_pd(a, b))
FG_ARITHMETIC(FG_X)
#define FG_Y(name, x86, neon, c) \
    FG_DEFINE(name, _mm256_castsi256_pd(_mm256_##x86##_epi64(_mm256_castpd_si256(a), _mm256_castpd_si256(b))))
FG_ON_BITS(FG_Y)
FG_DEFINE(below, _mm256_cmp_pd(a, b, _CMP_LT_OQ))
FG_DEFINE(not_below, _mm256_cmp_pd(a, b, _CMP_NLT_UQ))
FG_DEFINE(equal, _mm256_cmp_pd(a, b, _CMP_EQ_OQ))

FG_INLINE f64x4 fg_splat(double x) { return _mm256_set1_pd(x); }
FG_INLINE f64x4 fg_load(const double *at) { return _mm256_loadu_pd(at); }
FG_INLINE void fg_store(double *at, f64x4 v) { _mm256_storeu_pd(at, v); }
FG_INLINE f64x4 fg_lanes(double a, double b, double c, double d) { return _mm256_setr_pd(a, b, c, d); }
FG_INLINE f64x4 fg_widen(const float *at) { return _mm256_cvtps_pd(_mm_loadu_ps(at)); }
FG_INLINE f64x4 fg_square_root(f64x4 v) { return _mm256_sqrt_pd(v); }
FG_INLINE f64x4 fg_select(f64x4 mask, f64x4 a, f64x4 b) { return _mm256_blendv_pd(b, a, mask); }
#define fg_with_lane(v, lane, other) _mm256_blend_pd(v, other, 1 << (lane))
FG_INLINE int fg_lane_bits(f64x4 mask) { return _mm256_movemask_pd(mask); }
FG_INLINE int fg_any_bit(f64x4 v) { return !_mm256_testz_si256(_mm256_castpd_si256(v), _mm256_castpd_si256(v)); }
FG_INLINE void fg_unzip(f64x4 *out, f64x4 ac, f64x4 bd) { out[0] = _mm256_unpacklo_pd(ac, bd), out[1] = _mm256_unpackhi_pd(ac, bd); }
FG_INLINE f64x4 fg_two_pairs(const double *low, const double *high) {
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}
FG_INLINE f64x4 fg_two_float_pairs(const float *low, const float *high) {
    return _mm256_cvtps_pd(_mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)low)), (const __m64 *)high));
}
FG_INLINE void fg_load_pairs(f64x4 *out, const double *a, const double *b, const double *c, const double *d) {
    fg_unzip(out, fg_two_pairs(a, c), fg_two_pairs(b, d));
}
#define fg_widen_lanes(a, b, c, d) _mm256_cvtps_pd(_mm_setr_ps(a, b, c, d))
FG_INLINE void fg_widen_pairs(f64x4 *out, const float *a, const float *b, const float *c, const float *d) {
    fg_unzip(out, fg_two_float_pairs(a, c), fg_two_float_pairs(b, d));
}
FG_INLINE void fg_store_pairs(double *a, double *b, double *c, double *d, f64x4 firsts, f64x4 seconds) {
    f64x4 ac = _mm256_unpacklo_pd(firsts, seconds), bd = _mm256_unpackhi_pd(firsts, seconds);
    _mm_storeu_pd(a, _mm256_castpd256_pd128(ac)), _mm_storeu_pd(c, _mm256_extractf128_pd(ac, 1));
    _mm_storeu_pd(b, _mm256_castpd256_pd128(bd)), _mm_storeu_pd(d, _mm256_extractf128_pd(bd, 1));
}

#define FG_KEPT(X) X(0,0,0,0) X(0,0,0,0) X(1,0,0,0) X(0,1,0,0) X(2,0,0,0) X(0,2,0,0) X(1,2,0,0) \
    X(0,1,2,0) X(3,0,0,0) X(0,3,0,0) X(1,3,0,0) X(0,1,3,0) X(2,3,0,0) X(0,2,3,0) X(1,2,3,0) X(0,1,2,3)
#define FG_HALVES(a, b, c, d) {2*a, 2*a+1, 2*b, 2*b+1, 2*c, 2*c+1, 2*d, 2*d+1},
FG_INLINE void fg_store_kept(double *at, f64x4 v, int lanes) {
    static const int32_t orders[16][8] = {FG_KEPT(FG_HALVES)};
    __m256i order = _mm256_loadu_si256((const __m256i *)orders[lanes]);
    _mm256_storeu_ps((float *)at, _mm256_permutevar8x32_ps(_mm256_castpd_ps(v), order));
}

FG_INLINE f32x8 fg_splat8(float x) { return _mm256_set1_ps(x); }
FG_INLINE f32x8 fg_load8(const float *at) { return _mm256_loadu_ps(at); }
FG_INLINE void fg_store8(float *at, f32x8 v) { _mm256_storeu_ps(at, v); }
FG_INLINE f32x8 fg_lesser8(f32x8 a, f32x8 b) { return _mm256_min_ps(a, b); }
FG_INLINE f32x8 fg_greater8(f32x8 a, f32x8 b) { return _mm256_max_ps(a, b); }
FG_INLINE f32x8 fg_below8(f32x8 a, f32x8 b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
FG_INLINE f32x8 fg_both8(f32x8 a, f32x8 b) { return _mm256_and_ps(a, b); }
FG_INLINE int fg_lane_bits8(f32x8 mask) { return _mm256_movemask_ps(mask); }

typedef __m256i u16x16;
#define FG_W(name, avx2, sse2, neon, c) FG_INLINE u16x16 fg_##name(u16x16 a, u16x16 b) { return _mm256_##avx2(a, b); }
FG_ON_COUNTS(FG_W)
FG_INLINE u16x16 fg_splat16(uint16_t x) { return _mm256_set1_epi16((short)x); }
FG_INLINE u16x16 fg_load16(const uint16_t *at) { return _mm256_loadu_si256((const __m256i *)at); }
FG_INLINE void fg_store16(uint16_t *at, u16x16 v) { _mm256_storeu_si256((__m256i *)at, v); }
FG_INLINE uint16_t fg_greatest16(u16x16 v) {
    __m128i half = _mm_max_epu16(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(half, _mm_set1_epi16(-1))));
}

#else
/* The others make each vector from two halves. */
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(FASTGRID_PORTABLE)
#include <emmintrin.h>
#define FG_VECTORS "SSE2"
typedef __m128d f64x2;
typedef __m128 f32x4;
#define FG_X(name, x86, neon, c) FG_INLINE f64x2 fg_half_##name(f64x2 a, f64x2 b) { return _mm_##x86##_pd(a, b); }
#define FG_Y(name, x86, neon, c) FG_INLINE f64x2 fg_half_##name(f64x2 a, f64x2 b) { \
    return _mm_castsi128_pd(_mm_##x86##_epi64(_mm_castpd_si128(a), _mm_castpd_si128(b))); }
#define fg_half_lanes _mm_setr_pd
#define fg_half_load _mm_loadu_pd
#define fg_half_store _mm_storeu_pd
#define fg_half_widen_pair(at) _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)(at))))
#define fg_half_firsts _mm_unpacklo_pd
#define fg_half_seconds _mm_unpackhi_pd
#define fg_half_root _mm_sqrt_pd
#define fg_half_scatter(a, b, v) (_mm_storel_pd(a, v), _mm_storeh_pd(b, v))
#define fg_half_bits _mm_movemask_pd
#define fg_half_any(v) (_mm_movemask_epi8(_mm_cmpeq_epi32(_mm_castpd_si128(v), _mm_setzero_si128())) != 0xFFFF)
#define fg_half_splat8 _mm_set1_ps
#define fg_half_load8 _mm_loadu_ps
#define fg_half_store8 _mm_storeu_ps
#define fg_half_lesser8 _mm_min_ps
#define fg_half_greater8 _mm_max_ps
#define fg_half_below8 _mm_cmplt_ps
#define fg_half_both8 _mm_and_ps
#define fg_half_bits8 _mm_movemask_ps
typedef __m128i u16x8;
#define FG_W(name, avx2, sse2, neon, c) FG_INLINE u16x8 fg_half_##name(u16x8 a, u16x8 b) { return sse2; }
#define fg_half_splat16(x) _mm_set1_epi16((short)(x))
#define fg_half_load16(at) _mm_loadu_si128((const __m128i *)(at))
#define fg_half_store16(at, v) _mm_storeu_si128((__m128i *)(at), v)
#define fg_half_greatest16(v) (uint16_t)_mm_cvtsi128_si32(( \
    v = fg_half_greater16(v, _mm_srli_si128(v, 8)), v = fg_half_greater16(v, _mm_srli_si128(v, 4)), \
    fg_half_greater16(v, _mm_srli_si128(v, 2))))

#elif (defined(__aarch64__) || defined(_M_ARM64)) && !defined(FASTGRID_PORTABLE)
#include <arm_neon.h>
#define FG_VECTORS "NEON"
typedef float64x2_t f64x2;
typedef float32x4_t f32x4;
#define FG_U vreinterpretq_u64_f64
#define FG_F vreinterpretq_f64_u64
#define FG_X(name, x86, neon, c) FG_INLINE f64x2 fg_half_##name(f64x2 a, f64x2 b) { return neon; }
#define FG_Y FG_X
#define fg_half_lanes(a, b) vcombine_f64(vdup_n_f64(a), vdup_n_f64(b))
#define fg_half_load vld1q_f64
#define fg_half_store vst1q_f64
#define fg_half_widen_pair(at) vcvt_f64_f32(vld1_f32(at))
#define fg_half_firsts vzip1q_f64
#define fg_half_seconds vzip2q_f64
#define fg_half_root vsqrtq_f64
#define fg_half_scatter(a, b, v) (vst1q_lane_f64(a, v, 0), vst1q_lane_f64(b, v, 1))
#define fg_half_bits(v) (int)((vgetq_lane_u64(FG_U(v), 0) & 1) | (vgetq_lane_u64(FG_U(v), 1) & 2))
#define fg_half_any(v) (vmaxvq_u32(vreinterpretq_u32_f64(v)) != 0)
#define fg_half_splat8 vdupq_n_f32
#define fg_half_load8 vld1q_f32
#define fg_half_store8 vst1q_f32
#define fg_half_lesser8(a, b) vbslq_f32(vcltq_f32(a, b), a, b)
#define fg_half_greater8(a, b) vbslq_f32(vcgtq_f32(a, b), a, b)
#define fg_half_below8(a, b) vreinterpretq_f32_u32(vcltq_f32(a, b))
#define fg_half_both8(a, b) vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)))
FG_INLINE int fg_half_bits8(f32x4 mask) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return (int)vaddvq_u32(vandq_u32(vreinterpretq_u32_f32(mask), vld1q_u32(bits)));
}
typedef uint16x8_t u16x8;
#define FG_W(name, avx2, sse2, neon, c) FG_INLINE u16x8 fg_half_##name(u16x8 a, u16x8 b) { return neon(a, b); }
#define fg_half_splat16 vdupq_n_u16
#define fg_half_load16 vld1q_u16
#define fg_half_store16 vst1q_u16
#define fg_half_greatest16 vmaxvq_u16

#else
#define FG_VECTORS "plain C"
typedef struct { double lane[2]; } f64x2;
typedef union { float lane[4]; uint32_t bits[4]; } f32x4;
FG_INLINE uint64_t FG_U(double x) { uint64_t bits; memcpy(&bits, &x, 8); return bits; }
FG_INLINE double FG_F(uint64_t bits) { double x; memcpy(&x, &bits, 8); return x; }
FG_INLINE f64x2 fg_half_lanes(double a, double b) { f64x2 v = {{a, b}}; return v; }
#define FG_X(name, x86, neon, c) FG_INLINE f64x2 fg_half_##name(f64x2 x, f64x2 y) { \
    for (int k = 0; k < 2; k++) { double a = x.lane[k], b = y.lane[k]; x.lane[k] = c; } return x; }
#define FG_Y FG_X
#define fg_half_load(at) fg_half_lanes((at)[0], (at)[1])
#define fg_half_store(at, v) fg_half_scatter(at, (at) + 1, v)
#define fg_half_widen_pair fg_half_load
#define fg_half_firsts(a, b) fg_half_lanes(a.lane[0], b.lane[0])
#define fg_half_seconds(a, b) fg_half_lanes(a.lane[1], b.lane[1])
#define fg_half_root(v) fg_half_lanes(sqrt(v.lane[0]), sqrt(v.lane[1]))
#define fg_half_scatter(a, b, v) (*(a) = v.lane[0], *(b) = v.lane[1])
#define fg_half_bits(v) (int)((FG_U(v.lane[0]) & 1) | (FG_U(v.lane[1]) & 2))
#define fg_half_any(v) ((FG_U(v.lane[0]) | FG_U(v.lane[1])) != 0)
FG_INLINE f32x4 fg_half_splat8(float x) { f32x4 v = {{x, x, x, x}}; return v; }
FG_INLINE f32x4 fg_half_load8(const float *at) { f32x4 v; memcpy(&v, at, 16); return v; }
#define fg_half_store8(at, v) memcpy(at, &v, 16)
#define FG_EACH(name, form) \
    FG_INLINE f32x4 fg_half_##name(f32x4 a, f32x4 b) { for (int k = 0; k < 4; k++) form; return a; }
FG_EACH(lesser8, a.lane[k] = a.lane[k] < b.lane[k] ? a.lane[k] : b.lane[k])
FG_EACH(greater8, a.lane[k] = a.lane[k] > b.lane[k] ? a.lane[k] : b.lane[k])
FG_EACH(below8, a.bits[k] = 0 - (uint32_t)(a.lane[k] < b.lane[k]))
FG_EACH(both8, a.bits[k] &= b.bits[k])
#define fg_half_bits8(v) (int)((v.bits[0] & 1) | (v.bits[1] & 2) | (v.bits[2] & 4) | (v.bits[3] & 8))
typedef struct { uint16_t lane[8]; } u16x8;
#define FG_COUNTS(form) { u16x8 v; for (int k = 0; k < 8; k++) v.lane[k] = form; return v; }
#define FG_W(name, avx2, sse2, neon, c) FG_INLINE u16x8 fg_half_##name(u16x8 x, u16x8 y) { \
    for (int k = 0; k < 8; k++) { uint32_t a = x.lane[k], b = y.lane[k]; x.lane[k] = (uint16_t)(c); } return x; }
FG_INLINE u16x8 fg_half_splat16(uint16_t x) FG_COUNTS(x)
FG_INLINE u16x8 fg_half_load16(const uint16_t *at) FG_COUNTS(at[k])
#define fg_half_store16(at, v) memcpy(at, &v, 16)
FG_INLINE uint16_t fg_half_greatest16(u16x8 v) {
    for (int k = 1; k < 8; k++) v.lane[0] = v.lane[k] > v.lane[0] ? v.lane[k] : v.lane[0];
    return v.lane[0];
}
#endif

FG_ARITHMETIC(FG_X) FG_COMPARISONS(FG_X) FG_ON_BITS(FG_Y) FG_ON_COUNTS(FG_W)

typedef struct { f64x2 low, high; } f64x4;
typedef struct { f32x4 low, high; } f32x8;
#define FG_JOINED(type, first, second) { type joined; joined.low = first; joined.high = second; return joined; }
#define FG_ON_HALVES(type, name) \
    FG_INLINE type fg_##name(type a, type b) FG_JOINED(type, fg_half_##name(a.low, b.low), fg_half_##name(a.high, b.high))
#define FG_Z(name, x86, neon, c) FG_ON_HALVES(f64x4, name)
FG_ARITHMETIC(FG_Z) FG_COMPARISONS(FG_Z) FG_ON_BITS(FG_Z)

FG_INLINE f64x4 fg_lanes(double a, double b, double c, double d) FG_JOINED(f64x4, fg_half_lanes(a, b), fg_half_lanes(c, d))
FG_INLINE f64x4 fg_widen(const float *at) FG_JOINED(f64x4, fg_half_widen_pair(at), fg_half_widen_pair(at + 2))
FG_INLINE f64x4 fg_splat(double x) { return fg_lanes(x, x, x, x); }
FG_INLINE f64x4 fg_load(const double *at) FG_JOINED(f64x4, fg_half_load(at), fg_half_load(at + 2))
FG_INLINE void fg_store(double *at, f64x4 v) { fg_half_store(at, v.low); fg_half_store(at + 2, v.high); }
FG_INLINE f64x4 fg_square_root(f64x4 v) FG_JOINED(f64x4, fg_half_root(v.low), fg_half_root(v.high))
FG_INLINE f64x4 fg_select(f64x4 mask, f64x4 a, f64x4 b) { return fg_either(fg_both(mask, a), fg_without(mask, b)); }
FG_INLINE f64x4 fg_with_lane(f64x4 v, int lane, f64x4 other) {
    return fg_select(fg_equal(fg_lanes(0, 1, 2, 3), fg_splat(lane)), other, v);
}
FG_INLINE int fg_lane_bits(f64x4 mask) { return fg_half_bits(mask.low) | fg_half_bits(mask.high) << 2; }
FG_INLINE int fg_any_bit(f64x4 v) { f64x2 folded = fg_half_either(v.low, v.high); return fg_half_any(folded); }
FG_INLINE void fg_store_kept(double *at, f64x4 v, int lanes) {
    double *second = at + (lanes & 1), *third = second + (lanes >> 1 & 1);
    fg_half_scatter(at, second, v.low);
    fg_half_scatter(third, third + (lanes >> 2 & 1), v.high);
}
FG_INLINE void fg_unzip(f64x4 *out, f64x2 a, f64x2 b, f64x2 c, f64x2 d) {
    out[0].low = fg_half_firsts(a, b), out[0].high = fg_half_firsts(c, d);
    out[1].low = fg_half_seconds(a, b), out[1].high = fg_half_seconds(c, d);
}
#define fg_load_pairs(out, a, b, c, d) fg_unzip(out, fg_half_load(a), fg_half_load(b), fg_half_load(c), fg_half_load(d))
#define fg_widen_lanes fg_lanes
#define fg_widen_pairs(out, a, b, c, d) \
    fg_unzip(out, fg_half_widen_pair(a), fg_half_widen_pair(b), fg_half_widen_pair(c), fg_half_widen_pair(d))
FG_INLINE void fg_store_pairs(double *a, double *b, double *c, double *d, f64x4 firsts, f64x4 seconds) {
    f64x4 zipped[2];
    fg_unzip(zipped, firsts.low, seconds.low, firsts.high, seconds.high);
    fg_half_store(a, zipped[0].low), fg_half_store(b, zipped[1].low);
    fg_half_store(c, zipped[0].high), fg_half_store(d, zipped[1].high);
}

FG_ON_HALVES(f32x8, lesser8) FG_ON_HALVES(f32x8, greater8) FG_ON_HALVES(f32x8, below8) FG_ON_HALVES(f32x8, both8)
FG_INLINE f32x8 fg_splat8(float x) FG_JOINED(f32x8, fg_half_splat8(x), fg_half_splat8(x))
FG_INLINE f32x8 fg_load8(const float *at) FG_JOINED(f32x8, fg_half_load8(at), fg_half_load8(at + 4))
FG_INLINE void fg_store8(float *at, f32x8 v) { fg_half_store8(at, v.low); fg_half_store8(at + 4, v.high); }
FG_INLINE int fg_lane_bits8(f32x8 mask) { return fg_half_bits8(mask.low) | fg_half_bits8(mask.high) << 4; }

typedef struct { u16x8 low, high; } u16x16;
#define FG_V(name, avx2, sse2, neon, c) FG_ON_HALVES(u16x16, name)
FG_ON_COUNTS(FG_V)
FG_INLINE u16x16 fg_splat16(uint16_t x) FG_JOINED(u16x16, fg_half_splat16(x), fg_half_splat16(x))
FG_INLINE u16x16 fg_load16(const uint16_t *at) FG_JOINED(u16x16, fg_half_load16(at), fg_half_load16(at + 8))
FG_INLINE void fg_store16(uint16_t *at, u16x16 v) { fg_half_store16(at, v.low); fg_half_store16(at + 8, v.high); }
FG_INLINE uint16_t fg_greatest16(u16x16 v) { u16x8 half = fg_half_greater16(v.low, v.high); return fg_half_greatest16(half); }
#endif

#endif
