#include "fastcore/life/_arrays/larger/larger.h"

#include "fastcore/runtime/_simd/shorts.h"

/* These loops are so tight that where the linker happens to put them changes their time by 12%. */
#if defined(__GNUC__) || defined(__clang__)
#define STARTS_A_LINE __attribute__((aligned(64)))
#else
#define STARTS_A_LINE
#endif

/* A block of sums stays in registers while the terms go by. A row's end takes smaller blocks. */
enum { LONG = 8, SHORT = WIDEST_VECTOR / VECTOR_BYTES, LONG_BYTES = LONG * VECTOR_BYTES };

FC_INLINE void sum_block(const uint8_t *const *rows, int added, int taken, ptrdiff_t x, int vectors,
                         Vector *sums) {
    for (int i = 0; i < vectors; i++)
        sums[i] = added ? load(rows[0] + x + i * VECTOR_BYTES) : splat8(0);
    for (int row = 1; row < added; row++)
        for (int i = 0; i < vectors; i++)
            sums[i] = add8(sums[i], load(rows[row] + x + i * VECTOR_BYTES));
    for (int row = added; row < added + taken; row++)
        for (int i = 0; i < vectors; i++)
            sums[i] = sub8(sums[i], load(rows[row] + x + i * VECTOR_BYTES));
}

STARTS_A_LINE
static void sum(const uint8_t *const *rows, int added, int taken, ptrdiff_t lag, ptrdiff_t width,
                uint8_t *out) {
    Vector sums[LONG];
    ptrdiff_t x = 0;
    for (; added && lag >= LONG_BYTES && x + LONG_BYTES <= width; x += LONG_BYTES) {
        sum_block(rows, added, taken, x, LONG, sums);
        for (int i = 0; i < LONG; i++) store(out + x + i * VECTOR_BYTES, sums[i]);
    }
    for (; x < width; x += WIDEST_VECTOR) {
        sum_block(rows, added, taken, x, SHORT, sums);
        for (int i = 0; i < SHORT; i++) store(out + x + i * VECTOR_BYTES, sums[i]);
    }
}

/* The compiler vectorises these, and leaves out a tail once it sees that the width is whole. */
STARTS_A_LINE
static void change(const int8_t *restrict changes, int count_bytes, ptrdiff_t width,
                   void *restrict counts) {
    width &= -WIDEST_VECTOR;
    if (count_bytes == 2)
        for (ptrdiff_t x = 0; x < width; x++) ((uint16_t *)counts)[x] += changes[x];
    else
        for (ptrdiff_t x = 0; x < width; x++) ((uint32_t *)counts)[x] += changes[x];
}

FC_INLINE void favour(uint8_t *out, int further, Vector favoured) {
    store(out, further ? bit_or(favoured, load(out)) : favoured);
}

/* A count below the least wraps round, so one comparison tests both ends of a span. */
FC_INLINE void judge_block(Span span, int further, const uint8_t *const *rows, int terms,
                           const uint8_t *alive, ptrdiff_t x, int vectors, uint8_t *out) {
    Vector counts[LONG];
    sum_block(rows, terms, 0, x, vectors, counts);
    Vector least_birth = splat8((uint8_t)span.least_birth), births = splat8((uint8_t)span.births);
    Vector least_survival = splat8((uint8_t)span.least_survival);
    Vector survivals = splat8((uint8_t)span.survivals);
    /* A select uses up its mask, and loading the cells twice is cheaper than copying them. */
    for (int i = 0; i < vectors; i++) {
        Vector living = load(alive + x + i * VECTOR_BYTES);
        counts[i] = sub8(counts[i], select8(living, least_survival, least_birth));
    }
    for (int i = 0; i < vectors; i++, x += VECTOR_BYTES)
        favour(out + x, further, is_below8(counts[i], select8(load(alive + x), survivals, births)));
}

STARTS_A_LINE
static void judge_sum(const Span *span, int further, const uint8_t *const *rows, int terms,
                      const uint8_t *alive, ptrdiff_t width, uint8_t *out) {
    Span own = *span;
    ptrdiff_t x = 0;
    /* In half a block, the processor overlaps one's tests with the next one's loads. */
    for (; terms && !further && x + LONG_BYTES / 2 <= width; x += LONG_BYTES / 2)
        judge_block(own, 0, rows, terms, alive, x, LONG / 2, out);
    for (; x < width; x += WIDEST_VECTOR)
        judge_block(own, further, rows, terms, alive, x, SHORT, out);
}

FC_INLINE void judge16(Span span, int further, const uint16_t *counts, const uint8_t *alive,
                       ptrdiff_t width, uint8_t *out) {
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        Vector born = is_within16(counts + x, (uint16_t)span.least_birth, (uint16_t)span.births);
        Vector stays =
            is_within16(counts + x, (uint16_t)span.least_survival, (uint16_t)span.survivals);
        favour(out + x, further, select8(load(alive + x), stays, born));
    }
}

static void judge32(Span span, uint8_t kept, const uint32_t *restrict counts,
                    const uint8_t *restrict alive, ptrdiff_t width, uint8_t *restrict out) {
    for (ptrdiff_t x = 0; x < width; x++) {
        uint8_t born = counts[x] - span.least_birth < span.births ? 255 : 0;
        uint8_t stays = counts[x] - span.least_survival < span.survivals ? 255 : 0;
        out[x] = (uint8_t)((out[x] & kept) | (alive[x] & stays) | (~alive[x] & born));
    }
}

STARTS_A_LINE
static void judge_wide(const Span *span, int further, const void *counts, int count_bytes,
                       const uint8_t *alive, ptrdiff_t width, uint8_t *out) {
    if (count_bytes == 4)
        judge32(*span, further ? 255 : 0, counts, alive, width, out);
    else if (further)
        judge16(*span, 1, counts, alive, width, out);
    else
        judge16(*span, 0, counts, alive, width, out);
}

static void advance(int states, ptrdiff_t width, uint8_t *favoured, const uint8_t *values,
                    uint8_t *out) {
    Vector one = splat8(1), last = splat8((uint8_t)(states - 1));
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        Vector value = load(values + x), alive = load(favoured + x), next = add8(value, one);
        if (states == 2) {
            store(out + x, bit_and(alive, min8(next, splat8(OLDEST_AGE))));
        } else {
            alive = bit_and_not(alive, is_below8(one, value));
            /* Less 1, state 0 wraps round, so one test finds both it and the last state. */
            Vector goes_on = is_below8(sub8(value, one), sub8(last, one));
            store(out + x, select8(alive, one, bit_and(goes_on, next)));
            store(favoured + x, alive);
        }
    }
}

const LargerKernels FC_PER_ISA(larger_kernels) = {sum, change, judge_sum, judge_wide, advance};
