/* The kernels' primitives. A `Vector` is 32 bytes: a group of 8 pixels, or 32 rows of a mask.
 *
 *   load, store                 at any alignment
 *   splat8, splat32             every byte, or every pixel, alike
 *   both, either, without       a & b, a | b, a & ~b
 *   add8, add_saturated         byte by byte
 *   alphas                      each pixel's alpha in all four of its bytes
 *   mul255(a, b)                round(a * b / 255) in each byte
 *   mix255(a, b, c, d)          round((a * b + c * d) / 255), which must not exceed 255
 *   swap_red_blue
 *   load24                      8 pixels of three bytes, each given a fourth byte of 255
 *   store24(to, a, swap)        the reverse, which can also swap red and blue
 *   pixel_mask(bits)            all ones in pixel i if bit i is set
 *   opaque_pixels               bit i is set if pixel i has alpha 255
 *   alpha_bytes(pixels)         the alphas of 32 pixels in memory
 *   store_sums(to, bytes, n)    eight uint16_t, each a byte plus n
 *   nonzero_bytes               bit i is set if byte i is not 0
 *   funnel(high, low, n)        high << n | low >> (8 - n) in each byte, for n from 0 to 7
 *   bits_from(starts, x)        in byte i, the bits k for which x + k >= starts[i]
 *   floor_products(values, k)   floor(value * k) modulo 2^32, for eight doubles
 *   nearest_taps                the indices of the texels at some coordinates, clamped to the image
 *   bilinear_taps               likewise for each top left texel of four, and also their weights
 *   bilinear_mix                the weighted sums, rounded
 *
 * The four weights add up to 128. The bottom right one is rounded, and the others follow from it.
 */
#ifndef FASTCORE_RASTER_VECTOR_H
#define FASTCORE_RASTER_VECTOR_H

#include <math.h>
#include <string.h>

#include "fastcore/raster/types.h"

/* Added to a whole number in a double, this leaves that number in the low bits. */
#define TO_LOW_BITS 0x1.8p52

/* Where a group's samples come from. Each instruction set arranges the weights as suits it. */
typedef struct {
    uint32_t indices[GROUP];
    uint8_t weights[4 * GROUP];
} Taps;

/* A group's u or v in 16.16, as a term for each pixel's column, plus one for their row. */
typedef struct {
    const uint32_t *columns;
    uint32_t row;
} Coordinates;

#if defined(FC_NEON)
#include "fastcore/raster/vector_neon.h"
#elif defined(FC_AVX2)
#include "fastcore/raster/vector_avx2.h"
#else
#include "fastcore/raster/vector_plain.h"
#endif

FC_INLINE Vector invert(Vector a) { return without(splat8(0xFF), a); }

FC_INLINE uint32_t opaque_in_bundle(const uint32_t *pixels) {
    return ~nonzero_bytes(invert(alpha_bytes(pixels)));
}

FC_INLINE Vector choose(Vector mask, Vector yes, Vector no) {
    return either(both(yes, mask), without(no, mask));
}

/* How a command's pixels meet the frame's. Constant `blend` and `tinted` specialise a loop. */
typedef struct {
    Blend blend;
    int tinted;
    Vector tint, fixed_alpha;
} Brush;

FC_INLINE Vector mix(const Brush *brush, Vector source, Vector below) {
    if (brush->tinted) source = mul255(source, brush->tint);
    switch (brush->blend) {
    case BLEND_OVER:
        return add8(source, mul255(below, invert(alphas(source))));
    case BLEND_ADD:
        return add_saturated(source, below);
    case BLEND_MULTIPLY:
        /* s d + s (1 - da) is s (d + 1 - da), and d + 1 - da fits a byte as d <= da. */
        below = either(below, brush->fixed_alpha);
        return mix255(source, add8(below, invert(alphas(below))), below, invert(alphas(source)));
    default:
        return source;
    }
}

/* In every mode but copy, a transparent source changes nothing. */
FC_INLINE Vector mix_masked(const Brush *brush, Vector source, Vector below, Vector mask) {
    if (brush->blend == BLEND_COPY) return choose(mask, mix(brush, source, below), below);
    return mix(brush, both(source, mask), below);
}

/* For a group that overhangs the strip, beyond which is another thread's memory, or nobody's. */
static inline void mix_partial(Brush brush, Vector source, uint8_t *pixels, int count, int bits) {
    uint32_t group[GROUP] = {0};
    memcpy(group, pixels, 4 * (size_t)count);
    store(group, mix_masked(&brush, source, load(group), pixel_mask(bits)));
    memcpy(pixels, group, 4 * (size_t)count);
}

/* Calls `loop(brush, ...)`, which is compiled once for each blend mode, with and without a tint. */
#define WITH_BRUSH(command, strip, loop, ...)                                        \
    switch (2 * (command)->blend + ((command)->tint != WHITE)) {                     \
        BRUSH_CASE(BLEND_OVER, 0, command, strip, loop, __VA_ARGS__)                 \
        BRUSH_CASE(BLEND_OVER, 1, command, strip, loop, __VA_ARGS__)                 \
        BRUSH_CASE(BLEND_ADD, 0, command, strip, loop, __VA_ARGS__)                  \
        BRUSH_CASE(BLEND_ADD, 1, command, strip, loop, __VA_ARGS__)                  \
        BRUSH_CASE(BLEND_MULTIPLY, 0, command, strip, loop, __VA_ARGS__)             \
        BRUSH_CASE(BLEND_MULTIPLY, 1, command, strip, loop, __VA_ARGS__)             \
        BRUSH_CASE(BLEND_COPY, 0, command, strip, loop, __VA_ARGS__)                 \
        BRUSH_CASE(BLEND_COPY, 1, command, strip, loop, __VA_ARGS__)                 \
    }
#define BRUSH_CASE(blend, tinted, command, strip, loop, ...)                                    \
    case 2 * blend + tinted: {                                                                  \
        Brush brush = {blend, tinted, splat32((command)->tint), splat32((strip)->fixed_alpha)}; \
        loop(&brush, __VA_ARGS__);                                                              \
        break;                                                                                  \
    }

#endif
