#include "fastcore/words/_queries/index_loops.h"

#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_simd/simd.h"

static void intersect(uint64_t *restrict strip, const uint64_t *restrict row, uint64_t flip,
                      ptrdiff_t size) {
    ptrdiff_t block = 0;
    /* Compilers do not unroll a loop this short by themselves. */
    for (; block + 8 <= size; block += 8)
        for (int i = 0; i < 8; i++) strip[block + i] &= row[block + i] ^ flip;
    for (; block < size; block++) strip[block] &= row[block] ^ flip;
}

static ptrdiff_t count(const uint64_t *strip, ptrdiff_t size) {
    ptrdiff_t block = 0;
    Vector tally = splat8(0);
    for (; block + 8 <= size; block += 8) tally = tally_bits(tally, strip + block);
    ptrdiff_t total = tally_total(tally);
    for (; block < size; block++) total += popcount64(strip[block]);
    return total;
}

const BitsetKernels FC_PER_ISA(bitset_kernels) = {intersect, count};
