/* One generation of a square that is 32 cells wide, for both the tiles and HashLife.
 *
 * A row is a 32-bit lane of a slice, and bit n is column n. Even and odd rows are kept in separate
 * slices. So two rows that follow each other lie in the same lane or in the next, and the sum of a
 * pair of rows serves two rows of the result.
 */
#ifndef FASTCORE_LIFE_ROWS_H
#define FASTCORE_LIFE_ROWS_H

#include "fastcore/life/logic.h"
#include "fastcore/life/plane/law.h"
#include "fastcore/life/quadtree/hints.h"

enum { LANES = sizeof(Slice) / 4, GROUPS = 16 / LANES };

/* Shifts are within each lane. `lanes_after` drops the first lane of `a` and takes in the first of
 * `b`. `lanes_before` drops the last of `b` and takes in the last of `a`. `lanes_or` folds all. */
#if defined(FC_NEON)
#define AS_LANES(a) vreinterpretq_u32_u8(a)
#define lanes_left(a, n) vreinterpretq_u8_u32(vshlq_n_u32(AS_LANES(a), n))
#define lanes_right(a, n) vreinterpretq_u8_u32(vshrq_n_u32(AS_LANES(a), n))
#define lanes_funnel(low, high, n) \
    vreinterpretq_u8_u32(vsriq_n_u32(vshlq_n_u32(AS_LANES(high), 32 - (n)), AS_LANES(low), n))

FC_INLINE Slice lanes_after(Slice a, Slice b) { return vextq_u8(a, b, 4); }
FC_INLINE Slice lanes_before(Slice a, Slice b) { return vextq_u8(a, b, 12); }
FC_INLINE uint32_t first_lane(Slice a) { return vgetq_lane_u32(AS_LANES(a), 0); }
FC_INLINE uint32_t last_lane(Slice a) { return vgetq_lane_u32(AS_LANES(a), 3); }
FC_INLINE uint32_t lanes_or(Slice a) {
    uint64_t two = vgetq_lane_u64(vreinterpretq_u64_u8(vorrq_u8(a, vextq_u8(a, a, 8))), 0);
    return (uint32_t)(two | two >> 32);
}
#elif defined(FC_AVX2)
#define lanes_left(a, n) _mm256_slli_epi32(a, n)
#define lanes_right(a, n) _mm256_srli_epi32(a, n)

FC_INLINE Slice lanes_after(Slice a, Slice b) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, b, 0x21), a, 4);
}
FC_INLINE Slice lanes_before(Slice a, Slice b) {
    return _mm256_alignr_epi8(b, _mm256_permute2x128_si256(a, b, 0x21), 12);
}
FC_INLINE uint32_t first_lane(Slice a) { return _mm_cvtsi128_si32(_mm256_castsi256_si128(a)); }
FC_INLINE uint32_t last_lane(Slice a) { return _mm256_extract_epi32(a, 7); }
FC_INLINE uint32_t lanes_or(Slice a) {
    __m128i four = _mm_or_si128(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    uint64_t two = _mm_cvtsi128_si64(_mm_or_si128(four, _mm_unpackhi_epi64(four, four)));
    return (uint32_t)(two | two >> 32);
}
#else
#define BOTH_LANES(bits) ((uint32_t)(bits) * UINT64_C(0x100000001))
#define lanes_left(a, n) ((a) << (n) & BOTH_LANES(UINT32_MAX << (n)))
#define lanes_right(a, n) ((a) >> (n) & BOTH_LANES(UINT32_MAX >> (n)))

FC_INLINE Slice lanes_after(Slice a, Slice b) { return a >> 32 | b << 32; }
FC_INLINE Slice lanes_before(Slice a, Slice b) { return a >> 32 | b << 32; }
FC_INLINE uint32_t first_lane(Slice a) { return (uint32_t)a; }
FC_INLINE uint32_t last_lane(Slice a) { return (uint32_t)(a >> 32); }
FC_INLINE uint32_t lanes_or(Slice a) { return (uint32_t)(a | a >> 32); }
#endif

/* Columns n to n + 31 of two rows laid side by side. */
#ifndef lanes_funnel
#define lanes_funnel(low, high, n) slice_or(lanes_right(low, n), lanes_left(high, 32 - (n)))
#endif

FC_INLINE Slice load_group(const void *rows, int group) {
    return slice_load((const uint8_t *)rows + group * sizeof(Slice));
}
FC_INLINE void store_group(void *rows, int group, Slice a) {
    slice_store((uint8_t *)rows + group * sizeof(Slice), a);
}

/* Rows as seen by each column of the result: the cells to its west, under it and to its east. */
typedef struct {
    Slice cells[3];
} Line;

/* A slice of even rows, and the odd rows that follow them. */
typedef struct {
    Line even, odd;
} Group;

/* Of two slices that follow each other, these give rows that are two apart: the first slice and
 * the rows below it or, going `backward`, the second slice and the rows above it. */
FC_INLINE Slice upper(Slice first, Slice second, int backward) {
    return backward ? lanes_before(first, second) : first;
}
FC_INLINE Slice lower(Slice first, Slice second, int backward) {
    return backward ? second : lanes_after(first, second);
}

FC_INLINE void two_sums(Line first, Line second, int backward, RowSum *above, RowSum *below) {
    RowSum a = row_sum(first.cells[0], first.cells[1], first.cells[2]);
    RowSum b = row_sum(second.cells[0], second.cells[1], second.cells[2]);
    above->ones = upper(a.ones, b.ones, backward), below->ones = lower(a.ones, b.ones, backward);
    above->twos = upper(a.twos, b.twos, backward), below->twos = lower(a.twos, b.twos, backward);
    above->centre = upper(a.centre, b.centre, backward);
    below->centre = lower(a.centre, b.centre, backward);
}

/* Life if `outcomes` is NULL. */
FC_INLINE void step_by_counts(const Outcomes *outcomes, const Group *groups, int count,
                              int backward, Slice *even, Slice *odd) {
    UNROLLED for (int i = 0; i < count; i++) {
        RowSum a, b, c, d; /* Four rows, from the top. */
        two_sums(groups[i].even, groups[i + 1].even, backward, &a, &c);
        two_sums(groups[i].odd, groups[i + 1].odd, backward, &b, &d);
        even[i] = outcomes ? next_totalistic(outcomes, b, c, a, b.centre)
                           : next_life(b, c, a, b.centre);
        odd[i] = outcomes ? next_totalistic(outcomes, b, c, d, c.centre)
                          : next_life(b, c, d, c.centre);
    }
}

static void step_by_circuit(const Law *law, const Group *groups, int count, int backward,
                            Slice *even, Slice *odd) {
    enum { HALF = CIRCUIT_BATCH / 2 };
    Circuit circuit;
    Slice block[9][CIRCUIT_BATCH]; /* Half a batch for even rows, and half for odd ones. */
    wire_circuit(&circuit, law->gate_count);
    for (int cell = 0; cell < 9; cell++) circuit.wires[cell] = block[cell];
    for (int start = 0; start < count; start += HALF) {
        for (int i = 0; i < HALF; i++) {
            const Group *group = &groups[start + i < count ? start + i : start];
            for (int x = 0; x < 3; x++) {
                Slice even_0 = group[0].even.cells[x], even_1 = group[1].even.cells[x];
                Slice odd_0 = group[0].odd.cells[x], odd_1 = group[1].odd.cells[x];
                block[x][i] = upper(even_0, even_1, backward);
                block[3 + x][i] = block[x][HALF + i] = upper(odd_0, odd_1, backward);
                block[6 + x][i] = block[3 + x][HALF + i] = lower(even_0, even_1, backward);
                block[6 + x][HALF + i] = lower(odd_0, odd_1, backward);
            }
        }
        const Slice *next = run_circuit(&circuit, law->gates, law->gate_count);
        for (int i = 0; i < HALF && start + i < count; i++)
            even[start + i] = next[i], odd[start + i] = next[HALF + i];
    }
}

FC_INLINE int is_life(const Law *law) {
    return !law->gate_count && law->birth == 1 << 3 && law->survival == (1 << 2 | 1 << 3);
}

/* Each row of the result is the next state of the row below it or, going `backward`, above it.
 * `groups` holds `count` + 1. `life` is a constant, and says that the law is known to be B3/S23. */
FC_INLINE void step_groups(const Law *law, int life, const Group *groups, int count, int backward,
                           Slice *even, Slice *odd) {
    if (life) {
        step_by_counts(NULL, groups, count, backward, even, odd);
    } else if (law->gate_count) {
        step_by_circuit(law, groups, count, backward, even, odd);
    } else {
        Outcomes outcomes;
        fill_outcomes(&outcomes, law->birth, law->survival);
        step_by_counts(&outcomes, groups, count, backward, even, odd);
    }
}

#endif
