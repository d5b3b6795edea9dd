/* The dying states of a Generations rule, as a binary counter over vectors. */
#ifndef FASTCORE_LIFE_DECAY_H
#define FASTCORE_LIFE_DECAY_H

#include "fastcore/runtime/_simd/simd.h"

/* Move the states on by a generation, and return the cells that are then alive. `bits[i]` is bit i
 * of each state, and `favoured` the cells that are born or survive by their neighbours alone. */
FC_INLINE Vector decay_states(Vector favoured, Vector *bits, int count, int states) {
    Vector dying = splat8(0), before_last = dying;
    for (int i = 0; i < count; i++) {
        Vector last_state = splat8((states - 1) >> i & 1 ? 0xFF : 0);
        before_last = bit_or(before_last, bit_xor(bits[i], last_state));
        if (i) dying = bit_or(dying, bits[i]);
    }
    Vector alive = bit_and_not(favoured, dying);
    /* A state goes up by one at birth and while dying: when being occupied and alive differ. */
    Vector carry = bit_xor(bit_or(dying, bits[0]), alive);
    for (int i = 0; i < count; i++) {
        Vector bit = bits[i];
        bits[i] = bit_and(bit_xor(bit, carry), before_last); /* The last state goes back to 0. */
        carry = bit_and(carry, bit);
    }
    return alive;
}

#endif
