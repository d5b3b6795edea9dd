/* One generation of some rows of bit-sliced cells, for both bitsliced.c and batches.c.
 *
 * Each bit of a byte belongs to another band or world, so neighbours are always the same bit of
 * other bytes. A sweep goes down one vector's columns at a time, and keeps in registers what it
 * has learnt of the last two rows.
 */
#ifndef FASTCORE_LIFE_SWEEP_H
#define FASTCORE_LIFE_SWEEP_H

#include "fastcore/life/_arrays/bitsliced/own_rules.h"
#include "fastcore/life/_rules/logic.h"
#include "fastcore/runtime/_simd/tables.h"

enum { MOST_SWEPT_ROWS = 64 };

static_assert(MOST_SWEPT_ROWS % CIRCUIT_BATCH == 0, "a circuit reads whole batches of rows");

/* The rows that are read start with the west neighbours of the first cells. `out` may be `rows`. */
typedef struct {
    const uint8_t *above, *rows, *below;
    uint8_t *out;
    ptrdiff_t count, stride, width;
    int pitch; /* The bytes from a cell to its east neighbour. It must be a constant. */
} Sweep;

/* A B/S rule is in one of these. With neither, it is B3/S23. */
typedef struct {
    Outcomes *shared;
    const OwnOutcomes *own;
} Counts;

FC_INLINE RowSum sum_at(const uint8_t *west, int pitch) {
    return row_sum(load(west), load(west + pitch), load(west + 2 * pitch));
}

/* `partner` is the other row of a pair that is stepped together, and `far` the third row. */
FC_INLINE Vector next_cells(Counts rule, RowSum own, RowSum partner, RowSum far, int is_upper) {
    if (rule.shared) return next_totalistic(rule.shared, partner, own, far);
    if (rule.own) return next_by_own_rule(rule.own, own, partner, far, is_upper);
    return next_life(is_upper ? own : partner, is_upper ? partner : own, far, own.centre);
}

/* Step the row at `at` and the one after it, and move the two sums down by two. */
FC_INLINE void step_pair(Counts rule, Sweep sweep, RowSum *previous, RowSum *current, ptrdiff_t at,
                         const uint8_t *below) {
    RowSum upper = *current, lower = sum_at(sweep.rows + at + sweep.stride, sweep.pitch);
    RowSum following = sum_at(below, sweep.pitch);
    store(sweep.out + at, next_cells(rule, upper, lower, *previous, 1));
    store(sweep.out + at + sweep.stride, next_cells(rule, lower, upper, following, 0));
    *previous = lower;
    *current = following;
}

FC_INLINE void column_by_counts(Counts rule, Sweep sweep, ptrdiff_t x) {
    const uint8_t *rows = sweep.rows, *below = sweep.below + x;
    RowSum previous = sum_at(sweep.above + x, sweep.pitch), current = sum_at(rows + x, sweep.pitch);
    ptrdiff_t left = sweep.count, at = x, pair = 2 * sweep.stride;
    /* Two pairs a turn let the sums trade registers, where one would have to copy them. */
    for (; left > 4; left -= 4, at += 2 * pair) {
        step_pair(rule, sweep, &previous, &current, at, rows + at + pair);
        step_pair(rule, sweep, &previous, &current, at + pair, rows + at + 2 * pair);
    }
    for (; left > 1; left -= 2, at += pair)
        step_pair(rule, sweep, &previous, &current, at, left > 2 ? rows + at + pair : below);
    if (left)
        store(sweep.out + at, next_cells(rule, current, sum_at(below, sweep.pitch), previous, 1));
}

FC_INLINE void sweep_by_counts(Outcomes *outcomes, Sweep sweep) {
    for (ptrdiff_t x = 0; x < sweep.width; x += VECTOR_BYTES)
        column_by_counts((Counts){outcomes, NULL}, sweep, x);
}

FC_INLINE void sweep_by_circuit(const NativeRule *rule, Sweep sweep) {
    Circuit circuit;
    Vector columns[3][MOST_SWEPT_ROWS + 2];
    wire_circuit(&circuit, rule->gate_count);
    memset(columns, 0, sizeof columns);
    for (ptrdiff_t x = 0; x < sweep.width; x += VECTOR_BYTES) {
        for (ptrdiff_t y = -1; y <= sweep.count; y++) {
            const uint8_t *row = y < 0             ? sweep.above
                                 : y < sweep.count ? sweep.rows + y * sweep.stride
                                                   : sweep.below;
            for (int i = 0; i < 3; i++) columns[i][y + 1] = load(row + x + i * sweep.pitch);
        }
        for (ptrdiff_t y = 0; y < sweep.count; y += CIRCUIT_BATCH) {
            for (int cell = 0; cell < 9; cell++)
                circuit.wires[cell] = &columns[cell % 3][y + cell / 3];
            const Vector *next = run_circuit(&circuit, rule->gates, rule->gate_count);
            for (ptrdiff_t i = 0; i < CIRCUIT_BATCH && y + i < sweep.count; i++)
                store(sweep.out + (y + i) * sweep.stride + x, next[i]);
        }
    }
}

/* For each bit of a byte, its three cells of a row as a number: west + 2 centre + 4 east. This is
 * a transposition of bits, which gathers pairs, then nibbles, and then takes the nibbles apart. */
FC_INLINE void triples_at(const uint8_t *at, int pitch, Vector triples[8]) {
    Vector west = load(at), centre = load(at + pitch), east = load(at + 2 * pitch);
    Vector even_bits = splat8(0x55), low_pairs = splat8(0x33);
    Vector pairs[2] = {bit_select(even_bits, west, add8(centre, centre)),
                       bit_select(even_bits, shift_right32(west, 1), centre)};
    Vector easts[2] = {bit_and(east, even_bits), bit_and(shift_right32(east, 1), even_bits)};
    /* Whatever a shift carries over from another byte lands outside the mask that follows. */
    for (int i = 0; i < 2; i++) {
        Vector first = bit_select(low_pairs, pairs[i], shift_left32(easts[i], 2));
        Vector second = bit_select(low_pairs, shift_right32(pairs[i], 2), easts[i]);
        triples[i] = bit_and(first, splat8(15)), triples[4 + i] = shift_right8(first, 4);
        triples[2 + i] = bit_and(second, splat8(15)), triples[6 + i] = shift_right8(second, 4);
    }
}

/* Any rule at a fixed cost: two rows look up a byte of outcomes, and the third picks its bit. */
FC_INLINE void sweep_by_table(const NativeRule *rule, Sweep sweep) {
    Table64 table = load_table64(rule->table);
    for (ptrdiff_t x = 0; x < sweep.width; x += VECTOR_BYTES) {
        Vector upper[8], lower[8], outcomes[8];
        triples_at(sweep.above + x, sweep.pitch, upper);
        triples_at(sweep.rows + x, sweep.pitch, lower);
        FC_UNROLLED for (int bit = 0; bit < 8; bit++)
            outcomes[bit] = look_up64(table, join_triples8(lower[bit], upper[bit]));
        for (ptrdiff_t left = sweep.count, at = x; left; left--, at += sweep.stride) {
            Vector next = splat8(0), below[8];
            triples_at(left > 1 ? sweep.rows + at + sweep.stride : sweep.below + x, sweep.pitch,
                       below);
            FC_UNROLLED for (int bit = 0; bit < 8; bit++) {
                next = push_bit8(next, outcomes[bit], below[bit]);
                outcomes[bit] = look_up64(table, join_triples8(below[bit], lower[bit]));
                lower[bit] = below[bit];
            }
            store(sweep.out + at, next);
        }
    }
}

/* A longer circuit is slower than the table. The baseline looks up a byte at a time. */
#ifdef FC_SCALAR
enum { MOST_SWEPT_GATES = MAX_GATES };
#else
enum { MOST_SWEPT_GATES = 20 };
#endif

FC_INLINE void sweep_by_rule(const NativeRule *rule, Sweep sweep) {
    if (is_life(rule)) {
        sweep_by_counts(NULL, sweep);
    } else if (!rule->gate_count) {
        Outcomes outcomes;
        fill_outcomes(&outcomes, rule->birth, rule->survival);
        sweep_by_counts(&outcomes, sweep);
    } else if ((int)MOST_SWEPT_GATES == (int)MAX_GATES || rule->gate_count <= MOST_SWEPT_GATES) {
        sweep_by_circuit(rule, sweep);
    } else {
        sweep_by_table(rule, sweep);
    }
}

#endif
