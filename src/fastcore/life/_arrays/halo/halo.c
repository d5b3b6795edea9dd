#include "fastcore/life/_arrays/halo/halo.h"

#include "fastcore/runtime/_simd/simd.h"

static_assert(HALO_SLACK >= 2 * VECTOR_BYTES, "counts run a vector ahead of the last one");

FC_INLINE Vector low_nibble(Vector a) { return bit_and(a, splat8(15)); }
FC_INLINE Vector high_nibble(Vector a) { return shift_right8(a, 4); }

FC_INLINE Vector sum_of_three(const uint8_t *middle) {
    return add8(add8(load(middle - 1), load(middle)), load(middle + 1));
}

/* Eight low nibbles add up to 8 at most, so the raw bytes' sum ends in the count. */
FC_INLINE Vector count_at(const uint8_t *at, ptrdiff_t stride) {
    Vector above = sum_of_three(at - stride), below = sum_of_three(at + stride);
    return low_nibble(add8(add8(above, below), add8(load(at - 1), load(at + 1))));
}

/* Without `decays`, a cell that is not alive next is 0, which saves a look-up. */
FC_INLINE void step_by_counts(const HaloRule *rule, int decays, const uint8_t *cells,
                              ptrdiff_t stride, ptrdiff_t count, uint8_t *out) {
    Vector if_alive = load_table(rule->if_alive), if_dead = load_table(rule->if_dead);
    Vector by_count = load_table(rule->by_count);
    /* A count is a long chain of additions, so each is begun a turn before it is needed. */
    Vector neighbours = count_at(cells, stride);
    for (ptrdiff_t i = 0; i < count; i += VECTOR_BYTES) {
        Vector outcomes = look_up8(by_count, neighbours);
        neighbours = count_at(cells + i + VECTOR_BYTES, stride);
        Vector cell = load(cells + i), state = high_nibble(cell);
        Vector dead = decays ? look_up8(if_dead, state) : splat8(0);
        /* Adding 1 turns the low nibble into bit 0 for a dead cell, and bit 1 for a live one. */
        store(out + i, if_any8(outcomes, add8(cell, splat8(1)), look_up8(if_alive, state), dead));
    }
}

/* Shift one more cell's liveness into the low nibble. */
FC_INLINE Vector append(Vector bits, const uint8_t *cell) {
    return add8(add8(bits, bits), load(cell));
}

static void step_by_configs(const HaloRule *rule, const uint8_t *cells, ptrdiff_t stride,
                            ptrdiff_t count, uint8_t *out) {
    static const uint8_t BITS[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    Vector if_alive = load_table(rule->if_alive), if_dead = load_table(rule->if_dead),
           bits = load_table(BITS);
    Vector by_config[4];
    for (int i = 0; i < 4; i++) by_config[i] = load_table(rule->by_config[i]);
    for (ptrdiff_t i = 0; i < count; i += VECTOR_BYTES) {
        const uint8_t *at = cells + i, *up = at - stride, *down = at + stride;
        Vector cell = load(at), state = high_nibble(cell), corner = load(up - 1), one = splat8(1);
        Vector upper = low_nibble(append(append(append(load(up), up + 1), at - 1), at + 1));
        Vector lower = low_nibble(append(append(load(down - 1), down), down + 1));
        Vector born =
            if_any8(corner, one, look_up8(by_config[1], upper), look_up8(by_config[0], upper));
        Vector stays =
            if_any8(corner, one, look_up8(by_config[3], upper), look_up8(by_config[2], upper));
        store(out + i, if_any8(if_any8(cell, one, stays, born), look_up8(bits, lower),
                              look_up8(if_alive, state), look_up8(if_dead, state)));
    }
}

static void step(const HaloRule *rule, const uint8_t *cells, ptrdiff_t stride, ptrdiff_t count,
                 uint8_t *out) {
    if (!rule->totalistic)
        step_by_configs(rule, cells, stride, count, out);
    else if (rule->if_dead[1])
        step_by_counts(rule, 1, cells, stride, count, out);
    else
        step_by_counts(rule, 0, cells, stride, count, out);
}

const HaloKernels FC_PER_ISA(halo_kernels) = {step};
