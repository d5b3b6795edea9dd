/* Rules as Boolean circuits over slices. None of this depends on how the cells are laid out.
 *
 * A cell's 3×3 block is added up a row at a time, the cell included. Two cells, one above the
 * other, have two of their three rows in common, so the work on that pair is done once for both.
 */
#ifndef FASTCORE_LIFE_LOGIC_H
#define FASTCORE_LIFE_LOGIC_H

#include "fastcore/life/slices.h"

/* Three cells side by side: their sum in binary, and the middle one. */
typedef struct {
    Slice ones, twos, centre;
} RowSum;

FC_INLINE RowSum row_sum(Slice west, Slice centre, Slice east) {
    Slice odd = slice_xor(west, east);
    RowSum sum = {slice_xor(odd, centre), slice_select(odd, centre, west), centre};
    return sum;
}

/* The sum of two rows, in binary. */
typedef struct {
    Slice ones, twos, fours;
} PairSum;

FC_INLINE PairSum pair_sum(RowSum a, RowSum b) {
    Slice carry = slice_and(a.ones, b.ones), odd = slice_xor(carry, b.twos);
    PairSum sum = {slice_xor(a.ones, b.ones), slice_xor(odd, a.twos),
                   slice_select(odd, a.twos, carry)};
    return sum;
}

/* B3/S23: the block holds three live cells, or four of which one is `centre`. `centre` belongs to
 * row `a` or row `b`. Call this twice with the same two, and the compiler shares their part.
 *
 * Both circuits are the smallest that a stochastic search found: 8.5 operations a cell where a
 * select is one instruction, and 12 elsewhere. They leave out what cannot happen, such as a live
 * centre in two empty rows. The tests try all 512 blocks.
 */
FC_INLINE Slice next_life(RowSum a, RowSum b, RowSum third, Slice centre) {
#if defined(FC_NEON)
    /* Half of the pair's sum, rounded up, in two bits; and whether it was rounded. */
    Slice any = slice_or(a.ones, b.ones), odd = slice_xor(a.ones, b.ones);
    Slice differ = slice_xor(any, b.twos), low = slice_xor(differ, a.twos);
    Slice high = slice_select(differ, a.twos, any);
    /* With the third row's two, is that half exactly 2? (Or 0, with nothing alive.) If not, only a
     * half of 1 and the third row's one can make three. */
    Slice not_two = slice_select(third.twos, vornq_u8(high, low), low);
    Slice three = slice_and_not(third.ones, slice_or(odd, high));
    Slice three_or_four = slice_select(slice_xor(odd, third.ones), odd, centre);
    return slice_select(not_two, three, three_or_four);
#else
    Slice pair_ones = slice_xor(a.ones, b.ones), pair_twos = slice_xor(a.twos, b.twos);
    Slice ones = slice_xor(pair_ones, third.ones);
    Slice mixed = slice_or(pair_ones, slice_xor(third.ones, a.ones));
    /* The total is 3 or 4 exactly where `near` is set and `odd` is not. */
    Slice odd = slice_xor(slice_xor(mixed, third.twos), pair_twos);
    Slice near = slice_or(slice_xor(pair_twos, a.ones), mixed);
    near = slice_xor(near, slice_and(a.twos, b.twos));
    return slice_and(near, slice_and_not(slice_or(ones, centre), odd));
#endif
}

/* Any B/S rule: all ones or all zeros for each number of live cells in the block. */
typedef struct {
    Slice born[10], survives[10];
} Outcomes;

/* Bit n of `birth` and `survival` is the outcome with n neighbours. */
FC_INLINE void fill_outcomes(Outcomes *outcomes, unsigned birth, unsigned survival) {
    for (int total = 0; total < 10; total++) {
        outcomes->born[total] = slice_repeat(birth >> total & 1 ? 0xFF : 0);
        outcomes->survives[total] = slice_repeat(survival << 1 >> total & 1 ? 0xFF : 0);
    }
}

FC_INLINE Slice outcome_of(const Outcomes *outcomes, int total, Slice centre) {
    if (total == 0) return outcomes->born[0];
    if (total == 9) return outcomes->survives[9];
    return slice_select(centre, outcomes->survives[total], outcomes->born[total]);
}

FC_INLINE Slice outcome_of_two(const Outcomes *outcomes, int even, Slice ones, Slice centre) {
    return slice_select(ones, outcome_of(outcomes, even + 1, centre),
                        outcome_of(outcomes, even, centre));
}

/* As `next_life`. The bits of the block's total steer a tree of selects over the outcomes. */
FC_INLINE Slice next_totalistic(const Outcomes *outcomes, RowSum a, RowSum b, RowSum third,
                                Slice centre) {
    PairSum pair = pair_sum(a, b);
    Slice ones = slice_xor(pair.ones, third.ones), into_twos = slice_and(pair.ones, third.ones);
    Slice odd = slice_xor(pair.twos, third.twos), twos = slice_xor(odd, into_twos);
    Slice into_fours = slice_select(odd, into_twos, pair.twos);
    Slice from_0 = slice_select(twos, outcome_of_two(outcomes, 2, ones, centre),
                                outcome_of_two(outcomes, 0, ones, centre));
    Slice from_4 = slice_select(twos, outcome_of_two(outcomes, 6, ones, centre),
                                outcome_of_two(outcomes, 4, ones, centre));
    Slice from_8 = outcome_of_two(outcomes, 8, ones, centre);
    return slice_select(slice_and(pair.fours, into_fours), from_8,
                        slice_select(slice_or(pair.fours, into_fours), from_4, from_0));
}

/* Any rule at all, as a list of selects: see circuits.py. Wires 0 to 8 are the block's cells, row
 * by row, 9 is dead and 10 alive. Each gate drives the next wire, and the last gives the result. */
enum { DEAD_WIRE = 9, LIVE_WIRE = 10, FIRST_GATE = 11, MAX_GATES = 141, CIRCUIT_BATCH = 8 };

typedef struct {
    const Slice *wires[FIRST_GATE + MAX_GATES]; /* Each points at CIRCUIT_BATCH slices. */
    Slice values[2 + MAX_GATES][CIRCUIT_BATCH];
} Circuit;

FC_INLINE void wire_circuit(Circuit *circuit, int gate_count) {
    memset(circuit->values[0], 0, sizeof circuit->values[0]);
    memset(circuit->values[1], 0xFF, sizeof circuit->values[1]);
    for (int i = 0; i < 2 + gate_count; i++) circuit->wires[DEAD_WIRE + i] = circuit->values[i];
}

/* The next cells of a batch of slices, once the caller has pointed wires 0 to 8 at them. */
FC_INLINE const Slice *run_circuit(Circuit *circuit, const uint8_t *gates, int gate_count) {
    for (int gate = 0; gate < gate_count; gate++, gates += 3) {
        const Slice *mask = circuit->wires[gates[0]];
        const Slice *set = circuit->wires[gates[1]], *clear = circuit->wires[gates[2]];
        Slice driven[CIRCUIT_BATCH];
        for (int i = 0; i < CIRCUIT_BATCH; i++) driven[i] = slice_select(mask[i], set[i], clear[i]);
        for (int i = 0; i < CIRCUIT_BATCH; i++) circuit->values[2 + gate][i] = driven[i];
    }
    return circuit->values[1 + gate_count];
}

#endif
