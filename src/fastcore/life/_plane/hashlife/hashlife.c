#include "fastcore/life/_plane/hashlife/hashlife.h"

#include "fastcore/life/_plane/rows.h"

static_assert(16 * sizeof(uint16_t) == GROUPS / 2 * VECTOR_BYTES, "a leaf must be whole vectors");

/* Read as 32-bit lanes, a leaf has an even row in each low half and an odd row in each high one. */
FC_INLINE Vector low_halves(Vector low, Vector high) {
    return funnel32(shift_left32(low, 16), high, 16);
}
FC_INLINE Vector high_halves(Vector low, Vector high) {
    return funnel32(low, shift_right32(high, 16), 16);
}

FC_INLINE void load_square(const uint16_t **quarters, Vector *even, Vector *odd) {
    FC_UNROLLED for (int i = 0; i < GROUPS; i++) {
        int south = i / (GROUPS / 2), group = i % (GROUPS / 2);
        Vector west = load_group(quarters[2 * south], group);
        Vector east = load_group(quarters[2 * south + 1], group);
        even[i] = low_halves(west, east);
        odd[i] = high_halves(west, east);
    }
}

FC_INLINE Line line_of(Vector rows) {
    Line line = {{shift_left32(rows, 1), rows, shift_right32(rows, 1)}};
    return line;
}

/* Each generation spoils a column at either side. It also moves the rows up by one and spoils two
 * at the bottom, so only `pairs` pairs of rows need to be worked out. */
FC_INLINE void step_square(const NativeRule *rule, int life, int pairs, Vector *even, Vector *odd) {
    Group groups[GROUPS + 1];
    FC_UNROLLED for (int i = 0; i <= GROUPS; i++) {
        groups[i].even = line_of(even[i % GROUPS]);
        groups[i].odd = line_of(odd[i % GROUPS]);
    }
    step_groups(rule, life, groups, (pairs + LANES - 1) / LANES, 0, even, odd);
}

static void advance_any(const NativeRule *rules, const uint16_t **quarters, int generations,
                        uint16_t *middle) {
    Vector even[GROUPS], odd[GROUPS];
    uint32_t rows[2][16];
    load_square(quarters, even, odd);
    for (int i = 0; i < generations; i++) step_square(&rules[i % 2], 0, 16, even, odd);
    for (int i = 0; i < GROUPS; i++) {
        store_group(rows[0], i, even[i]);
        store_group(rows[1], i, odd[i]);
    }
    for (int y = 0, row = 8 - generations; y < 16; y++, row++)
        middle[y] = (uint16_t)(rows[row % 2][row / 2] >> 8);
}

static void advance(const NativeRule *rules, const uint16_t **quarters, int generations,
                    uint16_t *middle) {
    if (generations != 8 || !is_life(&rules[0]) || !is_life(&rules[1])) {
        advance_any(rules, quarters, generations, middle);
        return;
    }
    Vector even[GROUPS], odd[GROUPS];
    load_square(quarters, even, odd);
    FC_UNROLLED for (int pairs = 15; pairs >= 8; pairs--) step_square(NULL, 1, pairs, even, odd);
    FC_UNROLLED for (int i = 0; i < GROUPS / 2; i++)
        store_group(middle, i, low_halves(shift_right32(even[i], 8), shift_right32(odd[i], 8)));
}

const LeafKernels FC_PER_ISA(leaf_kernels) = {advance};
