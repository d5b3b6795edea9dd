#include "fastcore/words/_queries/index.h"

#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_simd/simd.h"

static void intersect(uint64_t *restrict strip, const uint64_t *restrict row, uint64_t flip,
                      ptrdiff_t size) {
    ptrdiff_t limb = 0;
    /* Compilers do not unroll a loop this short by themselves. */
    for (; limb + 8 <= size; limb += 8)
        for (int i = 0; i < 8; i++) strip[limb + i] &= row[limb + i] ^ flip;
    for (; limb < size; limb++) strip[limb] &= row[limb] ^ flip;
}

static ptrdiff_t count(const uint64_t *strip, ptrdiff_t size) {
    ptrdiff_t limb = 0;
    Vector tally = splat8(0);
    for (; limb + 8 <= size; limb += 8) tally = tally_bits(tally, strip + limb);
    ptrdiff_t total = tally_total(tally);
    for (; limb < size; limb++) total += popcount64(strip[limb]);
    return total;
}

const BitsetKernels FC_PER_ISA(bitset_kernels) = {intersect, count};
