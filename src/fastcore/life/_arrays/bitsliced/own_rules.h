/* B/S rules that differ from bit to bit, as a circuit over vectors. */
#ifndef FASTCORE_LIFE_OWN_RULES_H
#define FASTCORE_LIFE_OWN_RULES_H

#include "fastcore/life/_rules/logic.h"

/* The next state of a dead and of a live cell, by the total of all nine. Fill in `dead[0]` to
 * `dead[8]` and `alive[1]` to `alive[9]`, and then call `finish_own_outcomes`. */
typedef struct {
    Vector dead[10], alive[10];
} OwnOutcomes;

#if defined(FC_NATIVE_SELECT)
FC_INLINE void finish_own_outcomes(OwnOutcomes *own) { (void)own; }

/* `middle` is the row that is stepped, and `partner` is the other row of its pair. */
FC_INLINE Vector next_by_own_rule(const OwnOutcomes *own, RowSum middle, RowSum partner,
                                  RowSum far, int is_upper) {
    (void)is_upper;
    Vector leaves[9];
    FC_UNROLLED
    for (int n = 0; n < 9; n++) leaves[n] = fork_on(middle.centre, own->alive[n + 1], own->dead[n]);
    return leaf_by_count(leaves, partner, middle, far);
}
#else
/* Where a select is three instructions, it pays to add up all nine cells. Then the rows of a pair
 * share part of the sum, and every choice is a fork: 49 operations in all, of which the 17 forks
 * among a rule's 18 outcomes take 34. */

/* `fork_on` with the sides exchanged: it is the `clear` side that holds only a difference. */
FC_INLINE Vector fork_off(Vector bit, Vector clear, Vector set) {
    return bit_xor(set, bit_and_not(clear, bit));
}

/* Turns leaves into the differences that the forks of `next_by_own_rule` take. */
FC_INLINE void take_differences(Vector leaves[10]) {
    FC_UNROLLED for (int odd = 0; odd < 2; odd++) {
        Vector *by = leaves + odd;
        by[8] = bit_xor(by[8], by[0]);
        by[2] = bit_xor(by[2], by[6]);
        by[0] = bit_xor(by[0], bit_xor(by[4], by[2]));
        by[4] = bit_xor(by[4], by[6]);
    }
    FC_UNROLLED for (int n = 0; n < 10; n += 2) leaves[n + 1] = bit_xor(leaves[n + 1], leaves[n]);
}

FC_INLINE void finish_own_outcomes(OwnOutcomes *own) {
    /* A live cell never has a total of 0, nor a dead one 9. Those two outcomes are chosen so that
     * the first and last leaves are the same for both, and need no fork. */
    own->alive[0] = own->dead[0], own->dead[9] = own->alive[9];
    FC_UNROLLED for (int n = 2; n < 8; n += 2)
        own->alive[0] = bit_xor(own->alive[0], bit_xor(own->dead[n], own->alive[n]));
    take_differences(own->dead);
    take_differences(own->alive);
    own->dead[9] = own->alive[9];
    FC_UNROLLED for (int n = 1; n < 9; n++) own->alive[n] = bit_xor(own->alive[n], own->dead[n]);
}

FC_INLINE Vector own_leaf(const OwnOutcomes *own, int total, Vector centre) {
    return total % 9 ? fork_on(centre, own->alive[total], own->dead[total]) : own->dead[total];
}

/* The outcome among the totals of one parity. Where `twos` and `fours` are clear the total is
 * below 2 or above 7, and then `eights`, which is any row's `twos`, says which. */
FC_INLINE Vector own_outcome(const OwnOutcomes *own, int odd, Vector centre, Vector twos,
                             Vector fours, Vector eights) {
    Vector ends = fork_on(eights, own_leaf(own, 8 + odd, centre), own_leaf(own, odd, centre));
    Vector fourfold = fork_off(fours, ends, own_leaf(own, 4 + odd, centre));
    Vector other = fork_off(fours, own_leaf(own, 2 + odd, centre), own_leaf(own, 6 + odd, centre));
    return fork_off(twos, fourfold, other);
}

FC_INLINE Vector next_by_own_rule(const OwnOutcomes *own, RowSum middle, RowSum partner,
                                  RowSum far, int is_upper) {
    RowSum upper = is_upper ? middle : partner, lower = is_upper ? partner : middle;
    Vector pair_ones = bit_xor(upper.ones, lower.ones);
    Vector pair_carry = bit_and(upper.ones, lower.ones);
    Vector pair_differ = bit_xor(upper.twos, lower.twos);
    Vector pair_twos = bit_xor(pair_differ, pair_carry);
    Vector ones = bit_xor(pair_ones, far.ones), carry = bit_and(pair_ones, far.ones);
    Vector differ = bit_xor(pair_twos, far.twos), twos = bit_xor(differ, carry);
    /* These are the two carries into the fours, each XORed with `pair_twos`, which cancels. */
    Vector fours = bit_xor(bit_or(pair_differ, bit_xor(upper.twos, pair_carry)),
                           bit_and(differ, bit_xor(pair_twos, carry)));
    return fork_on(ones, own_outcome(own, 1, middle.centre, twos, fours, far.twos),
                   own_outcome(own, 0, middle.centre, twos, fours, far.twos));
}
#endif

#endif
