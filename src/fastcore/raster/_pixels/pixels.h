/* Operations on pixels, on top of the vector layer. A `Wide` is 32 bytes: a group of 8 pixels, or
 * 32 rows of a mask. scalar.h defines what the other versions must compute.
 *
 *   alphas                      each pixel's alpha in all four of its bytes
 *   mul255(a, b)                round(a * b / 255) in each byte
 *   mix255(a, b, c, d)          round((a * b + c * d) / 255), which must not exceed 255
 *   swap_red_blue
 *   load24                      8 pixels of three bytes, each given a fourth byte of 255
 *   store24(to, a, swap)        the reverse, which can also swap red and blue
 *   store24_pair                likewise, for two groups
 *   store_lumas(to, pixels)     the `luma` of each of 16 pixels in memory
 *   pixel_mask(bits)            all ones in pixel i if bit i is set
 *   spread_bytes(bytes)         byte i of eight in all four bytes of pixel i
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
#ifndef FASTCORE_RASTER_PIXELS_H
#define FASTCORE_RASTER_PIXELS_H

#include <math.h>
#include <string.h>

#include "fastcore/raster/_scene/types.h"
#include "fastcore/runtime/_simd/wide.h"

static_assert(sizeof(Wide) == 4 * GROUP, "a wide vector holds a group of pixels");
static_assert(sizeof(Wide) == STRIP_HEIGHT, "a wide vector holds a column of a strip's mask");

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

/* ITU-R 601's weights in 256ths, which keep within 1 of Pillow's "L". */
enum { LUMA_BLUE = 29, LUMA_GREEN = 150, LUMA_RED = 77 };

/* In 256ths of a level. */
FC_INLINE uint16_t fine_luma(uint32_t pixel) {
    const uint32_t blue = pixel & 255, green = pixel >> 8 & 255, red = pixel >> 16 & 255;
    return (uint16_t)(LUMA_BLUE * blue + LUMA_GREEN * green + LUMA_RED * red);
}

FC_INLINE uint8_t luma(uint32_t pixel) { return (uint8_t)((fine_luma(pixel) + 128) >> 8); }

#if defined(FC_NEON)
#include "fastcore/raster/_pixels/neon.h"
#elif defined(FC_AVX2)
#include "fastcore/raster/_pixels/avx2.h"
#else
#include "fastcore/raster/_pixels/scalar.h"
#endif

FC_INLINE Wide invert(Wide a) { return wide_and_not(wide_splat8(0xFF), a); }

FC_INLINE uint32_t opaque_in_bundle(const uint32_t *pixels) {
    return ~nonzero_bytes(invert(alpha_bytes(pixels)));
}

FC_INLINE Wide choose(Wide mask, Wide yes, Wide no) {
    return wide_or(wide_and(yes, mask), wide_and_not(no, mask));
}

/* How a command's pixels meet the frame's. Constant `blend` and `tinted` specialise a loop. */
typedef struct {
    Blend blend;
    int tinted;
    Wide tint, fixed_alpha;
} Brush;

FC_INLINE Wide mix(const Brush *brush, Wide source, Wide below) {
    if (brush->tinted) source = mul255(source, brush->tint);
    switch (brush->blend) {
    case BLEND_OVER:
        return wide_add8(source, mul255(below, invert(alphas(source))));
    case BLEND_CUTOUT:
        return wide_or(source, wide_and_not(below, alphas(source)));
    case BLEND_ADD:
        return wide_add_saturated8(source, below);
    case BLEND_MULTIPLY:
        /* s d + s (1 - da) is s (d + 1 - da), and d + 1 - da fits a byte as d <= da. */
        below = wide_or(below, brush->fixed_alpha);
        return mix255(source, wide_add8(below, invert(alphas(below))), below,
                      invert(alphas(source)));
    default:
        return source;
    }
}

/* In every mode but copy, a transparent source changes nothing. */
FC_INLINE Wide mix_masked(const Brush *brush, Wide source, Wide below, Wide mask) {
    if (brush->blend == BLEND_COPY) return choose(mask, mix(brush, source, below), below);
    return mix(brush, wide_and(source, mask), below);
}

/* `coverage` has each pixel's covered share, from 0 to 255, in all four of its bytes. */
FC_INLINE Wide mix_covered(const Brush *brush, Wide source, Wide below, Wide coverage) {
    if (brush->blend != BLEND_COPY) return mix(brush, mul255(source, coverage), below);
    return mix255(mix(brush, source, below), coverage, below, invert(coverage));
}

/* For a group that overhangs the strip, beyond which is another thread's memory, or nobody's. */
static inline void mix_partial(Brush brush, Wide source, uint8_t *pixels, int count, int bits) {
    uint32_t group[GROUP] = {0};
    memcpy(group, pixels, 4 * (size_t)count);
    wide_store(group, mix_masked(&brush, source, wide_load(group), pixel_mask(bits)));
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
#define BRUSH_CASE(blend, tinted, command, strip, loop, ...)         \
    case 2 * blend + tinted: {                                       \
        Brush brush = {blend, tinted, wide_splat32((command)->tint), \
                       wide_splat32((strip)->fixed_alpha)};          \
        loop(&brush, __VA_ARGS__);                                   \
        break;                                                       \
    }

#endif
