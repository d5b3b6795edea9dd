/* Operations for antialiasing. areas_scalar.h defines what the other versions must compute.
 *
 * On lanes of floats, which are never NaN
 *   limited(a, limit)              a, clamped to -limit and limit
 *   magnitudes
 *   rounded                        the nearest int32, with ties to even, for magnitudes below 2^22
 * On lanes of int32
 *   add_change(cells, a, before)   adds a - before to a vector of cells in memory
 *   running_sums(a, earlier)       a group's sums so far, counted on from the last of `earlier`
 *   unsigned_sums                  their magnitudes
 *   level_bytes                    each of a group divided by 256, rounded, and clamped to a byte
 *   store_depths(to, start, step)  the upper 16 bits of start + step * i, for each i of a group
 * On `Shares`, the fractions of 2^15 of two groups
 *   side_shares(columns, rows, side, knee)   t (1 - max(|t|, knee) / 2), which is a side's coverage
 *                                  less 1/2. In group j, the depth t of pixel i is
 *                                  (columns[j][i] + rows[j][side]) / 256, limited to 1. A row has
 *                                  four sides.
 *   store_box_bytes(to, four)      the first plus the third, times the second plus the fourth
 * On `Channels`, a pixel's four bytes as floats
 *   no_channels, channels_of(texel)
 *   weighted(a, weight)            a * weight
 *   add_weighted(sum, a, weight)   sum + a * weight, rounded twice
 *   pixel_of                       each rounded as above, and clamped to a byte
 */
#ifndef FASTCORE_RASTER_AREAS_H
#define FASTCORE_RASTER_AREAS_H

#include "fastcore/raster/_pixels/pixels.h"
#include "fastcore/runtime/_simd/floats.h"

#if defined(FC_NEON)
#include "fastcore/raster/_pixels/areas_neon.h"
#elif defined(FC_AVX2)
#include "fastcore/raster/_pixels/areas_avx2.h"
#else
#include "fastcore/raster/_pixels/areas_scalar.h"
#endif

FC_INLINE Floats lane_numbers(void) {
    static const float numbers[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load_floats(numbers);
}

/* How the area on one side of a straight edge grows as the edge passes over a pixel. It grows
 * linearly while the edge is within `inner` of the centre, then bends, and stops at `outer`. */
typedef struct {
    Floats inner, outer, half, slope, bend;
} Ramp;

FC_INLINE Ramp ramp_of(float inner, float outer, float half, float slope, float bend) {
    return (Ramp){splat_float(inner), splat_float(outer), splat_float(half),
                  splat_float(slope), splat_float(bend)};
}

FC_INLINE Floats area_at(const Ramp *ramp, Floats distance) {
    const Floats within = limited(distance, ramp->outer);
    const Floats past = sub_floats(within, limited(distance, ramp->inner));
    const Floats straight = add_floats(ramp->half, mul_floats(within, ramp->slope));
    return sub_floats(straight, mul_floats(mul_floats(past, ramp->bend), magnitudes(past)));
}

#endif
