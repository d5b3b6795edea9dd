/* Which texels the pixels of a quad show. */
#ifndef FASTCORE_RASTER_SAMPLES_H
#define FASTCORE_RASTER_SAMPLES_H

#include "fastcore/raster/_pixels/pixels.h"

/* Texels are looked up just right of and below the centre, so their ties fall as the edges' do. */
#define SAMPLE_POINT (0.5 + 0x1p-24)

/* A texel coordinate is a term for the pixel's column plus one for its row. Each is computed from
 * the pixel's place in the frame, so no error builds up, and strips meet without a seam. */
FC_INLINE void tabulate(uint32_t *us, uint32_t *vs, int from, int to, int pixel, double origin,
                        double u_slope, double v_slope) {
    static const double lane[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int at = from & -GROUP; at < to; at += GROUP) {
        const double point = pixel + at + SAMPLE_POINT;
        double distances[GROUP];
        for (int i = 0; i < GROUP; i++) distances[i] = point + lane[i] - origin;
        wide_store(us + at, floor_products(distances, u_slope));
        wide_store(vs + at, floor_products(distances, v_slope));
    }
}

/* Two at a time, which halves the loads of indices and the stores. */
FC_INLINE void gather(const uint32_t *texels, const uint32_t *indices, uint32_t *samples) {
    for (int i = 0; i < GROUP; i += 2) {
        uint64_t two;
        memcpy(&two, indices + i, 8);
        two = texels[(uint32_t)two] | (uint64_t)texels[two >> 32] << 32;
        memcpy(samples + i, &two, 8);
    }
}

#endif
