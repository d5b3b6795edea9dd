/* Kernels that carry a row of pixels between users' formats and ours.
 *
 * A row of `uint32_t` must have room for a whole number of groups.
 */
#ifndef FASTCORE_RASTER_CONVERT_H
#define FASTCORE_RASTER_CONVERT_H

#include "fastcore/raster/_scene/types.h"

/* In bytes: from one pixel to the next, and from a pixel to each of its channels. A format
 * whose red, green and blue are one byte is grey. */
typedef struct {
    ptrdiff_t step, red, green, blue, alpha;
    int has_alpha;
} PixelFormat;

/* What a Surface's key and alpha make of its pixels. */
typedef struct {
    int keyed;
    uint32_t key;         /* With `keyed`, a pixel equal to this is transparent. */
    uint32_t fixed_alpha; /* ALPHA_BITS if the fourth byte is no alpha. It must be, with a key. */
    int opacity;
} Keying;

typedef struct {
    /* These only reorder bytes, or write their luma as grey. A missing alpha is read as 255. */
    void (*read)(const PixelFormat *format, const uint8_t *from, uint32_t *row, int count);
    void (*write)(const PixelFormat *format, uint8_t *to, ptrdiff_t to_pitch, const void *from,
                  ptrdiff_t from_pitch, int count, int rows);
    void (*premultiply)(uint32_t *row, int count);
    /* From the pixels that `read` gives to premultiplied ones. Returns 0 if a pixel differs from
     * the key in its fourth byte alone. */
    int (*apply_keying)(const Keying *keying, uint32_t *row, int count);
    void (*unpremultiply)(uint32_t *row, int count);
    /* Replaces those straight pixels that would not premultiply to the drawn ones. */
    void (*update)(uint32_t *straight, const uint32_t *drawn, int count);
    /* Corrects row `y` of masks that start as an opaque image's, and updates the flags. */
    void (*mask_row)(Image *image, int y);
} ConvertKernels;

FC_DECLARE_KERNELS(ConvertKernels, convert_kernels)

#endif
