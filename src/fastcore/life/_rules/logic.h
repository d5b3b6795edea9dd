/* Rules as Boolean circuits over vectors. None of this depends on how the cells are laid out.
 *
 * A cell's 3×3 patch is added up a row at a time, the cell included. Two cells, one above the
 * other, have two of their three rows in common, so the work on that pair is done once for both.
 */
#ifndef FASTCORE_LIFE_LOGIC_H
#define FASTCORE_LIFE_LOGIC_H

#include "fastcore/life/_rules/native.h"
#include "fastcore/runtime/_simd/simd.h"

/* Three cells side by side: their sum in binary, and the middle one. */
typedef struct {
    Vector ones, twos, centre;
} RowSum;

FC_INLINE RowSum row_sum(Vector west, Vector centre, Vector east) {
    Vector odd = bit_xor(west, east);
    RowSum sum = {bit_xor(odd, centre), bit_select(odd, centre, west), centre};
    return sum;
}

/* The sum of two rows, in binary. */
typedef struct {
    Vector ones, twos, fours;
} PairSum;

FC_INLINE PairSum pair_sum(RowSum a, RowSum b) {
    Vector carry = bit_and(a.ones, b.ones), odd = bit_xor(carry, b.twos);
    PairSum sum = {bit_xor(a.ones, b.ones), bit_xor(odd, a.twos),
                   bit_select(odd, a.twos, carry)};
    return sum;
}

/* B3/S23: the patch holds three live cells, or four of which one is `centre`. `centre` belongs to
 * row `a` or row `b`. Call this twice with the same two, and the compiler shares their part.
 *
 * Both circuits are the smallest that a stochastic search found: 8.5 operations a cell where a
 * select is one instruction, and 12 elsewhere. They leave out what cannot happen, such as a live
 * centre in two empty rows. The tests try all 512 patches.
 */
FC_INLINE Vector next_life(RowSum a, RowSum b, RowSum third, Vector centre) {
#if defined(FC_NATIVE_SELECT)
    /* Half of the pair's sum, rounded up, in two bits; and whether it was rounded. */
    Vector any = bit_or(a.ones, b.ones), odd = bit_xor(a.ones, b.ones);
    Vector differ = bit_xor(any, b.twos), low = bit_xor(differ, a.twos);
    Vector high = bit_select(differ, a.twos, any);
    /* With the third row's two, is that half exactly 2? (Or 0, with nothing alive.) If not, only a
     * half of 1 and the third row's one can make three. */
    Vector not_two = bit_select(third.twos, bit_or_not(high, low), low);
    Vector three = bit_and_not(third.ones, bit_or(odd, high));
    Vector three_or_four = bit_select(bit_xor(odd, third.ones), odd, centre);
    return bit_select(not_two, three, three_or_four);
#else
    Vector pair_ones = bit_xor(a.ones, b.ones), pair_twos = bit_xor(a.twos, b.twos);
    Vector ones = bit_xor(pair_ones, third.ones);
    Vector mixed = bit_or(pair_ones, bit_xor(third.ones, a.ones));
    /* The total is 3 or 4 exactly where `near` is set and `odd` is not. */
    Vector odd = bit_xor(bit_xor(mixed, third.twos), pair_twos);
    Vector near = bit_or(bit_xor(pair_twos, a.ones), mixed);
    near = bit_xor(near, bit_and(a.twos, b.twos));
    return bit_and(near, bit_and_not(bit_or(ones, centre), odd));
#endif
}

/* Any B/S rule is a tree of forks over the bits of the patch's total, and over its centre. Where a
 * select takes three instructions, a fork takes two: its `set` side holds only how it differs
 * from the `clear` one (Davio's expansion). `leaves_of` puts the outcomes in the matching form. */
#if defined(FC_NATIVE_SELECT)
FC_INLINE Vector fork_on(Vector bit, Vector set, Vector clear) {
    return bit_select(bit, set, clear);
}

FC_INLINE unsigned leaves_of(unsigned by_total) { return by_total; }
FC_INLINE unsigned live_leaves(unsigned live, unsigned dead) { return live; }
#else
FC_INLINE Vector fork_on(Vector bit, Vector set, Vector clear) {
    return bit_xor(clear, bit_and(bit, set));
}

/* At each level of the tree, from the root, the totals on a `set` side take in the other side's. */
FC_INLINE unsigned leaves_of(unsigned by_total) {
    by_total ^= (by_total & 0x030) << 4;
    by_total ^= (by_total & 0x00F) << 4;
    by_total ^= (by_total & 0x033) << 2;
    return by_total ^ (by_total & 0x155) << 1;
}

/* A total of 9 has no fork on the centre, so it keeps its own leaf. */
FC_INLINE unsigned live_leaves(unsigned live, unsigned dead) { return live ^ (dead & 0x1FF); }
#endif

/* The tree's leaves, all ones or all zeros, by the number of live cells in the patch. */
typedef struct {
    Vector born[10], survives[10];
} Outcomes;

/* Bit n of `birth` and `survival` is the outcome with n neighbours. A total of 0 has no fork on the
 * centre, so both sides take the dead cell's outcome. */
FC_INLINE void fill_outcomes(Outcomes *outcomes, unsigned birth, unsigned survival) {
    unsigned dead = leaves_of(birth);
    unsigned live = live_leaves(leaves_of(survival << 1 | (birth & 1)), dead);
    for (int total = 0; total < 10; total++) {
        outcomes->born[total] = splat8(dead >> total & 1 ? 0xFF : 0);
        outcomes->survives[total] = splat8(live >> total & 1 ? 0xFF : 0);
    }
}

FC_INLINE Vector outcome_of(const Outcomes *outcomes, int total, Vector centre) {
    if (total == 0) return outcomes->born[0];
    if (total == 9) return outcomes->survives[9];
    return fork_on(centre, outcomes->survives[total], outcomes->born[total]);
}

FC_INLINE Vector outcome_of_two(const Outcomes *outcomes, int even, Vector ones, Vector centre) {
    return fork_on(ones, outcome_of(outcomes, even + 1, centre),
                   outcome_of(outcomes, even, centre));
}

/* As `next_life`, for any B/S rule. */
FC_INLINE Vector next_totalistic(const Outcomes *outcomes, RowSum a, RowSum b, RowSum third,
                                 Vector centre) {
    PairSum pair = pair_sum(a, b);
    Vector ones = bit_xor(pair.ones, third.ones), into_twos = bit_and(pair.ones, third.ones);
    Vector odd = bit_xor(pair.twos, third.twos), twos = bit_xor(odd, into_twos);
    Vector into_fours = bit_select(odd, into_twos, pair.twos);
    Vector from_0 = fork_on(twos, outcome_of_two(outcomes, 2, ones, centre),
                            outcome_of_two(outcomes, 0, ones, centre));
    Vector from_4 = fork_on(twos, outcome_of_two(outcomes, 6, ones, centre),
                            outcome_of_two(outcomes, 4, ones, centre));
    Vector from_8 = outcome_of_two(outcomes, 8, ones, centre);
    return fork_on(bit_and(pair.fours, into_fours), from_8,
                   fork_on(bit_or(pair.fours, into_fours), from_4, from_0));
}

/* Any rule at all, as a list of selects: see circuits.py. Wires 0 to 8 are the patch's cells, row
 * by row, 9 is dead and 10 alive. Each gate drives the next wire, and the last gives the result. */
enum { DEAD_WIRE = 9, LIVE_WIRE = 10, FIRST_GATE = 11, CIRCUIT_BATCH = 8 };

typedef struct {
    const Vector *wires[FIRST_GATE + MAX_GATES]; /* Each points at CIRCUIT_BATCH vectors. */
    Vector values[2 + MAX_GATES][CIRCUIT_BATCH];
} Circuit;

FC_INLINE void wire_circuit(Circuit *circuit, int gate_count) {
    memset(circuit->values[0], 0, sizeof circuit->values[0]);
    memset(circuit->values[1], 0xFF, sizeof circuit->values[1]);
    for (int i = 0; i < 2 + gate_count; i++) circuit->wires[DEAD_WIRE + i] = circuit->values[i];
}

/* The next cells of a batch of vectors, once the caller has pointed wires 0 to 8 at them. */
FC_INLINE const Vector *run_circuit(Circuit *circuit, const uint8_t *gates, int gate_count) {
    for (int gate = 0; gate < gate_count; gate++, gates += 3) {
        const Vector *mask = circuit->wires[gates[0]];
        const Vector *set = circuit->wires[gates[1]], *clear = circuit->wires[gates[2]];
        Vector driven[CIRCUIT_BATCH];
        for (int i = 0; i < CIRCUIT_BATCH; i++) driven[i] = bit_select(mask[i], set[i], clear[i]);
        for (int i = 0; i < CIRCUIT_BATCH; i++) circuit->values[2 + gate][i] = driven[i];
    }
    return circuit->values[1 + gate_count];
}

#endif
