# The vector types of vectors.h, which give the same bits on every processor.

from libc.stdint cimport uint16_t


cdef extern from "vectors.h" nogil:
    const char* VECTORS "FG_VECTORS"  # which body this module was compiled with

    ctypedef struct f64x4:
        pass

    f64x4 splat "fg_splat"(double value)
    f64x4 from_lanes "fg_lanes"(double a, double b, double c, double d)
    f64x4 widen_lanes "fg_widen_lanes"(float a, float b, float c, float d)
    f64x4 load "fg_load"(const double* at)
    f64x4 widen "fg_widen"(const float* at)
    f64x4 with_lane "fg_with_lane"(f64x4 vector, int constant_lane, f64x4 of_this)
    void store "fg_store"(double* at, f64x4 vector)
    # Between two neighbours at each of four places, and a vector of firsts and one of seconds.
    void load_pairs "fg_load_pairs"(
        f64x4* out, const double* a, const double* b, const double* c, const double* d
    )
    void widen_pairs "fg_widen_pairs"(
        f64x4* out, const float* a, const float* b, const float* c, const float* d
    )
    void store_pairs "fg_store_pairs"(
        double* a, double* b, double* c, double* d, f64x4 firsts, f64x4 seconds
    )
    # Writes the lanes that have a bit, packed together, and anything in the rest of four places.
    void store_kept "fg_store_kept"(double* at, f64x4 vector, int lanes)

    f64x4 add "fg_add"(f64x4 a, f64x4 b)
    f64x4 subtract "fg_subtract"(f64x4 a, f64x4 b)
    f64x4 multiply "fg_multiply"(f64x4 a, f64x4 b)
    f64x4 square_root "fg_square_root"(f64x4 vector)
    # These two give `b` if either is NaN.
    f64x4 lesser "fg_lesser"(f64x4 a, f64x4 b)
    f64x4 greater "fg_greater"(f64x4 a, f64x4 b)

    # Masks. NaN is neither below nor equal to anything.
    f64x4 below "fg_below"(f64x4 a, f64x4 b)
    f64x4 not_below "fg_not_below"(f64x4 a, f64x4 b)
    f64x4 equal "fg_equal"(f64x4 a, f64x4 b)
    f64x4 select "fg_select"(f64x4 mask, f64x4 where_set, f64x4 elsewhere)
    int lane_bits "fg_lane_bits"(f64x4 mask)

    # On the lanes' bit patterns.
    f64x4 both "fg_both"(f64x4 a, f64x4 b)
    f64x4 either "fg_either"(f64x4 a, f64x4 b)
    f64x4 differing "fg_differing"(f64x4 a, f64x4 b)
    f64x4 without "fg_without"(f64x4 cleared, f64x4 vector)
    f64x4 add_bits "fg_add_bits"(f64x4 a, f64x4 b)
    f64x4 subtract_bits "fg_subtract_bits"(f64x4 a, f64x4 b)
    bint any_bit "fg_any_bit"(f64x4 vector)

    ctypedef struct f32x8:
        pass

    f32x8 splat8 "fg_splat8"(float value)
    f32x8 load8 "fg_load8"(const float* at)
    void store8 "fg_store8"(float* at, f32x8 vector)
    f32x8 lesser8 "fg_lesser8"(f32x8 a, f32x8 b)
    f32x8 greater8 "fg_greater8"(f32x8 a, f32x8 b)
    f32x8 below8 "fg_below8"(f32x8 a, f32x8 b)
    f32x8 both8 "fg_both8"(f32x8 a, f32x8 b)
    int lane_bits8 "fg_lane_bits8"(f32x8 mask)

    ctypedef struct u16x16:
        pass

    u16x16 splat16 "fg_splat16"(uint16_t value)
    u16x16 load16 "fg_load16"(const uint16_t* at)
    void store16 "fg_store16"(uint16_t* at, u16x16 vector)
    u16x16 add16 "fg_add16"(u16x16 a, u16x16 b)  # at most 0xFFFF
    u16x16 excess16 "fg_excess16"(u16x16 a, u16x16 b)  # a - b, or 0
    u16x16 lesser16 "fg_lesser16"(u16x16 a, u16x16 b)
    u16x16 greater16 "fg_greater16"(u16x16 a, u16x16 b)
    u16x16 equal16 "fg_equal16"(u16x16 a, u16x16 b)
    uint16_t greatest16 "fg_greatest16"(u16x16 vector)
