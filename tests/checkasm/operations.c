#include "operations.h"

#include <math.h>

#include "checkasm.h"
#include "fastcore/runtime/_simd/doubles.h"
#include "fastcore/runtime/_simd/floats.h"
#include "fastcore/runtime/_simd/shorts.h"
#include "fastcore/runtime/_simd/tables.h"
#include "fastcore/runtime/_simd/wide.h"

#define OVER_VECTORS(name, value)                                                  \
    static void try_##name(const uint8_t *in, uint8_t *out, uint32_t n) {          \
        for (const uint8_t *at = in; at < in + SPAN; at += VECTOR_BYTES) {         \
            Vector a = load(at), b = load(at + SPAN);                              \
            Vector c = load(at + 2 * SPAN), d = load(at + 3 * SPAN);               \
            store(out + (at - in), value);                                         \
        }                                                                          \
    }
VECTOR_OPERATIONS(OVER_VECTORS)

#define OVER_WIDES(name, value)                                           \
    static void try_##name(const uint8_t *in, uint8_t *out, uint32_t n) { \
        for (size_t i = 0; i < SPAN; i += sizeof(Wide)) {                 \
            Wide a = wide_load(in + i), b = wide_load(in + SPAN + i);     \
            wide_store(out + i, value);                                   \
        }                                                                 \
    }
WIDE_OPERATIONS(OVER_WIDES)

static void try_load_split4(const uint8_t *in, uint8_t *out, uint32_t n) {
    for (int i = 0; i < SPAN / 4; i += VECTOR_BYTES) {
        Vector parts[4];
        load_split4(in + 4 * i, parts);
        for (int k = 0; k < 4; k++) store_part(out + k * SPAN / 4 + i, parts[k]);
    }
}

static void try_store_joined4(const uint8_t *in, uint8_t *out, uint32_t n) {
    for (int i = 0; i < SPAN / 4; i += VECTOR_BYTES) {
        Vector parts[4];
        for (int k = 0; k < 4; k++) parts[k] = load_part(in + k * SPAN + i);
        store_joined4(out + 4 * i, parts);
    }
}

/* Half of the cases make the most additions that simd.h allows, of words with every bit set. */
static void try_tally_bits(const uint8_t *in, uint8_t *out, uint32_t n) {
    uint64_t words[8];
    memcpy(words, in, sizeof words);
    if (n % 2) memset(words, 0xFF, sizeof words);
    Vector tally = splat8(0);
    for (uint32_t i = 0; i < (n % 2 ? 1000 : n % 1000); i++) tally = tally_bits(tally, words);
    memcpy(out, &(int64_t){tally_total(tally)}, sizeof(int64_t));
}

/* Each lane in turn is the only one that may be above the limit. */
static void try_any_above8(const uint8_t *in, uint8_t *out, uint32_t n) {
    for (int i = 0; i < SPAN; i++) {
        uint8_t bytes[VECTOR_BYTES];
        memset(bytes, (uint8_t)n, sizeof bytes);
        bytes[i % VECTOR_BYTES] = in[i];
        out[i] = (uint8_t)any_above8(load(bytes), (uint8_t)n);
    }
}

/* The first number is the least, and in half of the cases the second is just too great. */
static void try_is_within16(const uint8_t *in, uint8_t *out, uint32_t n) {
    uint16_t numbers[SPAN];
    memcpy(numbers, in, sizeof numbers);
    uint16_t length = (uint16_t)(n % 2 ? numbers[1] - numbers[0] : n >> 1);
    for (int i = 0; i < SPAN; i += VECTOR_BYTES)
        store(out + i, is_within16(numbers + i, numbers[0], length));
}

static void try_single_lanes32(const uint8_t *in, uint8_t *out, uint32_t n) {
    uint32_t found[3] = {first_lane32(load(in)), last_lane32(load(in + SPAN - VECTOR_BYTES))};
    uint32_t lanes[SPAN / 4];
    for (int i = 0; i < SPAN / 4; i++) lanes[i] = n & 1u << i % 32;
    for (int i = 0; i < SPAN / 4; i += VECTOR_BYTES / 4) found[2] |= or_of_lanes32(load(lanes + i));
    memcpy(out, found, sizeof found);
}

enum { FLOATS = SPAN / sizeof(float) };

/* A span of the input, with the signs and exponents set to give floats from 2^-7 to 2^9. */
static void read_floats(const uint8_t *in, float values[FLOATS]) {
    uint32_t bits[FLOATS];
    memcpy(bits, in, SPAN);
    for (int i = 0; i < FLOATS; i++) bits[i] = (bits[i] & 0x07FFFFFF) + 0x3C000000;
    memcpy(values, bits, SPAN);
}

#define OVER_FLOATS(name, value)                                          \
    static void try_##name(const uint8_t *in, uint8_t *out, uint32_t n) { \
        float x[FLOATS], y[FLOATS];                                       \
        read_floats(in, x), read_floats(in + SPAN, y);                    \
        for (int i = 0; i < FLOATS; i += FLOAT_LANES) {                   \
            Floats a = load_floats(x + i), b = load_floats(y + i);        \
            store_floats(x + i, value);                                   \
        }                                                                 \
        memcpy(out, x, SPAN);                                             \
    }
FLOAT_OPERATIONS(OVER_FLOATS)

/* Every float of a point becomes the one on a chosen axis. */
FC_INLINE void spread_axis(float values[FLOATS], int width, int axis) {
    for (float *at = values; at < values + FLOATS / 4 * width; at += FLOAT_LANES * width) {
        Floats axes[4];
        load_axes(at, width, axes);
        for (int part = 0; part < width; part++)
            store_floats(at + part * FLOAT_LANES, repeat_for_axes(axes[axis], width, part));
    }
}

static void try_load_axes(const uint8_t *in, uint8_t *out, uint32_t n) {
    float values[FLOATS];
    read_floats(in, values);
    if (n % 3 == 0) spread_axis(values, 2, n / 3 % 2);
    else if (n % 3 == 1) spread_axis(values, 3, n / 3 % 3);
    else spread_axis(values, 4, n / 3 % 4);
    memcpy(out, values, SPAN);
}

/* Each lane in turn is the only one that may be outside. */
static void try_top_bytes_within(const uint8_t *in, uint8_t *out, uint32_t n) {
    for (int i = 0; i < SPAN; i++) {
        Floats a[8];
        memset(a, 0x40, sizeof a);
        memcpy((float *)a + i % (n % 2 ? 8 * FLOAT_LANES : 4 * FLOAT_LANES), in + i, 4);
        out[i] = n % 2 ? top_bytes_within(a, 8, 0x01, 0x7E) : top_bytes_within(a, 4, 0x10, 0x7F);
    }
}

/* Each processor has its own estimate, so they are held to 1% of the true value instead. */
static void try_estimate_rsqrt(const uint8_t *in, uint8_t *out, uint32_t n) {
    float x[FLOATS], y[FLOAT_LANES];
    read_floats(in, x);
    store_floats(y, estimate_rsqrt(load_floats(x)));
    for (int i = 0; i < FLOAT_LANES; i++) EXPECT(fabs(y[i] * sqrt(x[i]) - 1) < 0.01);
#ifdef FC_NATIVE_ESTIMATE64
    double from[FLOAT_LANES / 2], to[FLOAT_LANES / 2];
    for (int i = 0; i < LENGTH(from); i++) from[i] = x[i];
    estimate_rsqrt64(from, to);
    for (int i = 0; i < LENGTH(from); i++) EXPECT(fabs(to[i] * sqrt(from[i]) - 1) < 0.01);
#endif
}

static void try_sign_bits(const uint8_t *in, uint8_t *out, uint32_t n) {
    float lanes[8];
    for (int i = 0; i < SPAN; i++) {
        memcpy(lanes, in + i, sizeof lanes);
        out[i] = 0;
        for (int k = 0; k < 8; k += FLOAT_LANES) out[i] |= sign_bits(load_floats(lanes + k)) << k;
    }
}

enum { DOUBLE_COUNT = SPAN / sizeof(double) };

/* Dividing by 3 fills the bits that a float lacks. */
static void read_doubles(const uint8_t *in, double values[DOUBLE_COUNT]) {
    float narrow[FLOATS];
    read_floats(in, narrow);
    for (int i = 0; i < DOUBLE_COUNT; i++) values[i] = narrow[i] / 3.0;
}

#define OVER_DOUBLES(name, value)                                         \
    static void try_##name(const uint8_t *in, uint8_t *out, uint32_t n) { \
        double x[DOUBLE_COUNT], y[DOUBLE_COUNT];                          \
        read_doubles(in, x), read_doubles(in + SPAN, y);                  \
        for (int i = 0; i < DOUBLE_COUNT; i += DOUBLE_LANES) {            \
            Doubles a = load_doubles(x + i), b = load_doubles(y + i);     \
            store_doubles(x + i, value);                                  \
        }                                                                 \
        memcpy(out, x, SPAN);                                             \
    }
DOUBLE_OPERATIONS(OVER_DOUBLES)

static void try_four_mask_bits(const uint8_t *in, uint8_t *out, uint32_t n) {
    double x[DOUBLE_COUNT], y[DOUBLE_COUNT];
    Doubles masks[DOUBLE_COUNT / DOUBLE_LANES];
    read_doubles(in, x), read_doubles(in + SPAN, y);
    for (int i = 0; i < DOUBLE_COUNT; i += DOUBLE_LANES)
        masks[i / DOUBLE_LANES] = below_doubles(load_doubles(x + i), load_doubles(y + i));
    for (int i = 0; i < DOUBLE_COUNT; i += 4) out[i] = four_mask_bits(masks + i / DOUBLE_LANES);
}

#define ADDRESS(name, value) try_##name,
const OperationKernels FC_PER_ISA(operation_kernels) = {ALL_OPERATIONS(ADDRESS)};
