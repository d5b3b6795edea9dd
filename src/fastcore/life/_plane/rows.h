/* One generation of a square that is 32 cells wide, for both the tiles and HashLife.
 *
 * A row is a 32-bit lane of a vector, and bit n is column n. Even and odd rows are kept in separate
 * vectors. So two rows that follow each other lie in the same lane or in the next, and the sum of a
 * pair of rows serves two rows of the result.
 */
#ifndef FASTCORE_LIFE_ROWS_H
#define FASTCORE_LIFE_ROWS_H

#include "fastcore/life/_rules/logic.h"

enum { LANES = VECTOR_BYTES / 4, GROUPS = 16 / LANES };

static_assert(GROUPS >= 2, "a vector must not span the two halves of a square");

FC_INLINE Vector load_group(const void *rows, int group) {
    return load((const uint8_t *)rows + group * VECTOR_BYTES);
}
FC_INLINE void store_group(void *rows, int group, Vector a) {
    store((uint8_t *)rows + group * VECTOR_BYTES, a);
}

/* Rows as seen by each column of the result: the cells to its west, under it and to its east. */
typedef struct {
    Vector cells[3];
} Line;

/* A vector of even rows, and the odd rows that follow them. */
typedef struct {
    Line even, odd;
} Group;

/* Of two vectors that follow each other, these give rows that are two apart: the first vector and
 * the rows below it or, going `backward`, the second vector and the rows above it. */
FC_INLINE Vector upper(Vector first, Vector second, int backward) {
    return backward ? lanes_before32(first, second) : first;
}
FC_INLINE Vector lower(Vector first, Vector second, int backward) {
    return backward ? second : lanes_after32(first, second);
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
FC_INLINE void step_by_counts(Outcomes *outcomes, const Group *groups, int count,
                              int backward, Vector *even, Vector *odd) {
    FC_UNROLLED for (int i = 0; i < count; i++) {
        RowSum a, b, c, d; /* Four rows, from the top. */
        two_sums(groups[i].even, groups[i + 1].even, backward, &a, &c);
        two_sums(groups[i].odd, groups[i + 1].odd, backward, &b, &d);
        even[i] = outcomes ? next_totalistic(outcomes, a, b, c) : next_life(b, c, a, b.centre);
        odd[i] = outcomes ? next_totalistic(outcomes, b, c, d) : next_life(b, c, d, c.centre);
    }
}

static void step_by_circuit(const NativeRule *rule, const Group *groups, int count, int backward,
                            Vector *even, Vector *odd) {
    enum { HALF = CIRCUIT_BATCH / 2 };
    Circuit circuit;
    Vector config[9][CIRCUIT_BATCH]; /* Half a batch for even rows, and half for odd ones. */
    wire_circuit(&circuit, rule->gate_count);
    for (int cell = 0; cell < 9; cell++) circuit.wires[cell] = config[cell];
    for (int start = 0; start < count; start += HALF) {
        for (int i = 0; i < HALF; i++) {
            const Group *group = &groups[start + i < count ? start + i : start];
            for (int x = 0; x < 3; x++) {
                Vector even_0 = group[0].even.cells[x], even_1 = group[1].even.cells[x];
                Vector odd_0 = group[0].odd.cells[x], odd_1 = group[1].odd.cells[x];
                config[x][i] = upper(even_0, even_1, backward);
                config[3 + x][i] = config[x][HALF + i] = upper(odd_0, odd_1, backward);
                config[6 + x][i] = config[3 + x][HALF + i] = lower(even_0, even_1, backward);
                config[6 + x][HALF + i] = lower(odd_0, odd_1, backward);
            }
        }
        const Vector *next = run_circuit(&circuit, rule->gates, rule->gate_count);
        for (int i = 0; i < HALF && start + i < count; i++)
            even[start + i] = next[i], odd[start + i] = next[HALF + i];
    }
}

/* Each row of the result is the next state of the row below it or, going `backward`, above it.
 * `groups` holds `count` + 1. `life` is a constant, and says that the rule is B3/S23. */
FC_INLINE void step_groups(const NativeRule *rule, int life, const Group *groups, int count,
                           int backward, Vector *even, Vector *odd) {
    if (life) {
        step_by_counts(NULL, groups, count, backward, even, odd);
    } else if (rule->gate_count) {
        step_by_circuit(rule, groups, count, backward, even, odd);
    } else {
        Outcomes outcomes;
        fill_outcomes(&outcomes, rule->birth, rule->survival);
        step_by_counts(&outcomes, groups, count, backward, even, odd);
    }
}

#endif
