/* Plain loops, which compilers vectorise for each instruction set once `n` is a constant. */
#include "fastcore/raster/_targets/samples.h"

#include <string.h>

#include "fastcore/runtime/_native/hints.h"
#include "fastcore/runtime/_simd/simd.h"

enum { CHUNK = 128 /* Pixels. */ };

#define WITH_CONSTANT(n, loop, ...)          \
    switch (n) {                             \
    case 2: loop(__VA_ARGS__, 2); break;     \
    case 3: loop(__VA_ARGS__, 3); break;     \
    case 4: loop(__VA_ARGS__, 4); break;     \
    case 5: loop(__VA_ARGS__, 5); break;     \
    case 6: loop(__VA_ARGS__, 6); break;     \
    case 7: loop(__VA_ARGS__, 7); break;     \
    default: loop(__VA_ARGS__, 8);           \
    }

static_assert(MAX_SUPERSAMPLE == 8, "each factor has a case, and a channel's sum has 16 bits");

FC_INLINE void repeat_across(uint8_t *restrict to, const uint8_t *restrict from, ptrdiff_t count,
                             int n) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t pixel;
        memcpy(&pixel, from + 4 * x, 4);
        for (int i = 0; i < n; i++) memcpy(to + 4 * (n * x + i), &pixel, 4);
    }
}

static void repeat(uint8_t *samples, ptrdiff_t pitch, const uint8_t *pixels, int count, int n) {
    WITH_CONSTANT(n, repeat_across, samples, pixels, count)
    for (int y = 1; y < n; y++) memcpy(samples + y * pitch, samples, (size_t)(4 * n * count));
}

#if defined(FC_NEON)
/* Four pixels, with the sums kept in registers, which is 1.6x as fast as the plain loops. The
 * division is a product with a fraction of 2^15, which is exact for `n` up to 4. */
FC_INLINE void average_four(uint8_t *pixels, const uint8_t *samples, ptrdiff_t pitch, int n) {
    uint16x8_t pairs[2 * MAX_SUPERSAMPLE], means[2]; /* Of two columns, and of two pixels. */
    FC_UNROLLED for (int i = 0; i < n; i++) {
        const Vector first = load(samples + 16 * i), second = load(samples + pitch + 16 * i);
        pairs[2 * i] = vaddl_u8(vget_low_u8(first), vget_low_u8(second));
        pairs[2 * i + 1] = vaddl_high_u8(first, second);
        for (int y = 2; y < n; y++) {
            const Vector row = load(samples + y * pitch + 16 * i);
            pairs[2 * i] = vaddw_u8(pairs[2 * i], vget_low_u8(row));
            pairs[2 * i + 1] = vaddw_high_u8(pairs[2 * i + 1], row);
        }
    }
    FC_UNROLLED for (int i = 0; i < 2; i++) {
        const uint16x8_t *own = pairs + i * n;
        const uint16x8_t left = n == 4 ? vaddq_u16(own[0], own[1]) : own[0];
        const uint16x8_t right = n == 4 ? vaddq_u16(own[2], own[3]) : own[n - 1];
        const uint64x2_t a = vreinterpretq_u64_u16(left), b = vreinterpretq_u64_u16(right);
        uint16x8_t sums = vaddq_u16(vreinterpretq_u16_u64(vzip1q_u64(a, b)),
                                    vreinterpretq_u16_u64(vzip2q_u64(a, b)));
        if (n == 3) sums = vaddq_u16(sums, own[1]); /* It has a column of each pixel. */
        const int16_t fraction = (int16_t)((32768 + n * n / 2) / (n * n));
        means[i] = vreinterpretq_u16_s16(vqrdmulhq_n_s16(vreinterpretq_s16_u16(sums), fraction));
    }
    store(pixels, vuzp1q_u8(FROM16(means[0]), FROM16(means[1])));
}
#endif

FC_INLINE void average_chunk(uint8_t *pixels, const uint8_t *samples, ptrdiff_t pitch,
                             ptrdiff_t count, int n) {
#if defined(FC_NEON)
    for (; n <= 4 && count >= 4; count -= 4, pixels += 16, samples += 16 * n)
        average_four(pixels, samples, pitch, n);
#endif
    /* A pixel's four sums are added as one number, since none can carry into the next. */
    union {
        uint16_t channels[4 * CHUNK * MAX_SUPERSAMPLE];
        uint64_t pixels[CHUNK * MAX_SUPERSAMPLE];
    } columns, squares;
    for (ptrdiff_t i = 0; i < 4 * n * count; i++) {
        uint16_t sum = 0;
        for (int y = 0; y < n; y++) sum = (uint16_t)(sum + samples[y * pitch + i]);
        columns.channels[i] = sum;
    }
    for (ptrdiff_t x = 0; x < count; x++) {
        uint64_t sum = UINT64_C(0x0001000100010001) * (uint64_t)(n * n / 2);
        for (int i = 0; i < n; i++) sum += columns.pixels[n * x + i];
        squares.pixels[x] = sum;
    }
    for (ptrdiff_t i = 0; i < 4 * count; i++) pixels[i] = (uint8_t)(squares.channels[i] / (n * n));
}

static void average(uint8_t *pixels, const uint8_t *samples, ptrdiff_t pitch, int count, int n) {
    for (ptrdiff_t x = 0; x < count; x += CHUNK) {
        const ptrdiff_t part = count - x < CHUNK ? count - x : CHUNK;
        WITH_CONSTANT(n, average_chunk, pixels + 4 * x, samples + 4 * n * x, pitch, part)
    }
}

const SampleKernels FC_PER_ISA(sample_kernels) = {repeat, average};
