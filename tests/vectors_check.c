/* Runs every operation of vectors.h on awkward numbers, and prints a digest of the results' bits.
 * Each body must print the same. */
#include <stdio.h>
#include "vectors.h"

static uint64_t digest = 14695981039346656037u;

static void note(const void *bytes, int count) {
    for (int i = 0; i < count; i++) digest = (digest ^ ((const unsigned char *)bytes)[i]) * 1099511628211u;
}
static void note_int(int value) { note(&value, sizeof value); }
static void note_bits(f64x4 v) { double out[4]; fg_store(out, v); note(out, 32); }
static void note_bits8(f32x8 v) { float out[8]; fg_store8(out, v); note(out, 32); }
static void note_bits16(u16x16 v) { uint16_t out[16]; fg_store16(out, v); note(out, 32); }
/* Processors differ in which NaN arithmetic gives, and nothing depends on that. */
static void note_number(f64x4 v) { note_bits(fg_select(fg_equal(v, v), v, fg_splat(-1))); }

int main(void) {
    const double values[] = {0, -0.0, 1, 0.1, -3, 1e-300, 5e-324, 3.4028235e38, 1e-44, 7, INFINITY, NAN};
    uint32_t state = 1;
    for (int round = 0; round < 20000; round++) {
        double x[8], out[8];
        float y[16];
        for (int i = 0; i < 16; i++) {
            state = state * 1664525u + 1013904223u;
            y[i] = (float)(x[i & 7] = values[(state >> 16) % 12]);
        }
        f64x4 a = fg_load(x), b = fg_lanes(x[4], x[5], x[6], x[7]), mask = fg_below(a, b), pair[2];
        note_number(fg_add(a, b)), note_number(fg_subtract(a, b)), note_number(fg_multiply(a, b));
        note_number(fg_square_root(a)), note_number(fg_widen(y));
        note_number(fg_widen_lanes(y[3], y[0], y[9], y[5]));
        note_bits(fg_lesser(a, b)), note_bits(fg_greater(a, b)), note_bits(fg_splat(x[0]));
        note_bits(mask), note_bits(fg_not_below(a, b)), note_bits(fg_equal(a, b));
        note_bits(fg_both(a, b)), note_bits(fg_either(a, b)), note_bits(fg_differing(a, b));
        note_bits(fg_without(a, b)), note_bits(fg_add_bits(a, b)), note_bits(fg_subtract_bits(a, b));
        note_bits(fg_select(mask, a, b)), note_bits(fg_with_lane(a, 1, b)), note_bits(fg_with_lane(a, 3, b));
        note_int(fg_lane_bits(mask)), note_int(fg_any_bit(mask)), note_int(fg_any_bit(fg_both(a, b)));
        fg_store_kept(out, a, round & 15);
        note(out, 8 * ((round & 1) + (round >> 1 & 1) + (round >> 2 & 1) + (round >> 3 & 1)));
        fg_load_pairs(pair, x + 1, x + 6, x, x + 3);
        note_bits(pair[0]), note_bits(pair[1]);
        fg_widen_pairs(pair, y + 1, y + 6, y, y + 3);
        note_number(pair[0]), note_number(pair[1]);
        fg_store_pairs(out + 2, out + 6, out, out + 4, a, b);
        note(out, 64);
        f32x8 c = fg_load8(y), d = fg_load8(y + 8);
        note_bits8(fg_lesser8(c, d)), note_bits8(fg_greater8(c, d)), note_bits8(fg_below8(c, d));
        note_bits8(fg_both8(c, d)), note_bits8(fg_splat8(y[0])), note_int(fg_lane_bits8(fg_below8(c, d)));
        uint16_t counts[32];
        for (int i = 0; i < 32; i++) {
            state = state * 1664525u + 1013904223u;
            counts[i] = (uint16_t)(state >> 30 ? state >> 12 : (state >> 16) % 3 - 1);
        }
        u16x16 e = fg_load16(counts), f = fg_load16(counts + 16);
        note_bits16(fg_add16(e, f)), note_bits16(fg_excess16(e, f));
        note_bits16(fg_lesser16(e, f)), note_bits16(fg_greater16(e, f)), note_bits16(fg_equal16(e, f));
        note_bits16(fg_splat16(counts[0]));
        note_int(fg_greatest16(fg_excess16(e, f)));
    }
    printf("%016llx %s\n", (unsigned long long)digest, FG_VECTORS);
    return 0;
}
