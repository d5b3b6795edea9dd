/* Rules as Boolean circuits over vectors. None of this depends on how the cells are laid out.
 *
 * A neighbourhood is added up a row at a time, so that a row's sum serves three rows of cells.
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

/* B3/S23: three of the nine cells are alive, or four of which one is `centre`. `centre` belongs to
 * row `a` or row `b`. Two cells, one above the other, have those two rows in common. Call this for
 * both, and the compiler shares that part of the work.
 *
 * Both circuits are the smallest that a stochastic search found: 8.5 operations a cell where a
 * select is one instruction, and 12 elsewhere. They leave out what cannot happen, such as a live
 * centre in two empty rows. The tests try all 512 configurations.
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

/* Any B/S rule is a tree of selects, whose leaf n is the cell's next state if it has n neighbours.
 *
 * Where a select takes three instructions, a fork takes two: its `set` side holds only how it
 * differs from the `clear` one (Davio's expansion). `FOR_FORKS` puts the leaves in that form. */
#if defined(FC_NATIVE_SELECT)
#define FOR_FORKS(leaves, xor_of) ((void)0)

FC_INLINE Vector fork_on(Vector bit, Vector set, Vector clear) {
    return bit_select(bit, set, clear);
}
#else
#define FOR_FORKS(leaves, xor_of)                                                       \
    (leaves[7] = xor_of(leaves[7], leaves[5]), leaves[3] = xor_of(leaves[3], leaves[1]), \
     leaves[7] = xor_of(leaves[7], leaves[3]), leaves[5] = xor_of(leaves[5], leaves[1]), \
     leaves[6] = xor_of(leaves[6], leaves[2]), leaves[8] = xor_of(leaves[8], leaves[0]))

FC_INLINE Vector fork_on(Vector bit, Vector set, Vector clear) {
    return bit_xor(clear, bit_and(bit, set));
}
#endif

FC_INLINE Vector leaf_by_count(const Vector leaves[9], RowSum above, RowSum middle, RowSum below) {
    /* The count is ones + below.ones + 2 twos + 4 fours. Where the cells beside the centre are
     * alike, `middle.twos` is what both are. */
    Vector sides = bit_xor(middle.ones, middle.centre), ones = bit_xor(sides, above.ones);
    Vector carry = bit_select(sides, above.ones, middle.twos);
    Vector differ = bit_xor(above.twos, below.twos), twos = bit_xor(differ, carry);
    Vector fours = bit_select(differ, carry, above.twos);
    Vector if_odd = fork_on(fours, fork_on(twos, leaves[7], leaves[5]),
                            fork_on(twos, leaves[3], leaves[1]));
    /* In an even count, the first two terms are alike, so `below.ones` is one more two. */
    Vector if_fourfold =
        bit_select(bit_xor(fours, below.ones), leaves[4], fork_on(fours, leaves[8], leaves[0]));
    Vector if_even =
        bit_select(bit_xor(twos, below.ones), fork_on(fours, leaves[6], leaves[2]), if_fourfold);
    return bit_select(bit_xor(ones, below.ones), if_odd, if_even);
}

/* Under one rule, a leaf is one of four things. Reading it from memory, at a place that the rule
 * fixes, takes no vector instruction. Bit 0 of a choice is birth, and bit 1 is survival. */
enum { NEVER, IF_DEAD, IF_ALIVE, ALWAYS };

typedef struct {
    Vector choices[4];
    const Vector *leaves[9];
} Outcomes;

FC_INLINE unsigned choice_xor(unsigned a, unsigned b) { return a ^ b; }

/* Bit n of `birth` and `survival` is the outcome with n neighbours. */
FC_INLINE void fill_outcomes(Outcomes *outcomes, unsigned birth, unsigned survival) {
    unsigned chosen[9];
    FC_UNROLLED for (int n = 0; n < 9; n++) chosen[n] = (birth >> n & 1) | (survival >> n & 1) << 1;
    FOR_FORKS(chosen, choice_xor);
    FC_UNROLLED for (int n = 0; n < 9; n++) outcomes->leaves[n] = &outcomes->choices[chosen[n]];
    outcomes->choices[NEVER] = splat8(0);
    outcomes->choices[ALWAYS] = splat8(0xFF);
}

/* The next state of the middle row's cells, under any B/S rule. */
FC_INLINE Vector next_totalistic(Outcomes *outcomes, RowSum above, RowSum middle, RowSum below) {
    Vector leaves[9];
    outcomes->choices[IF_ALIVE] = middle.centre;
    outcomes->choices[IF_DEAD] = bit_xor(middle.centre, splat8(0xFF));
    FC_UNROLLED for (int n = 0; n < 9; n++) leaves[n] = *outcomes->leaves[n];
    return leaf_by_count(leaves, above, middle, below);
}

/* Any rule at all, as a list of selects: see circuits.py. Wires 0 to 8 are the nine cells, row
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
