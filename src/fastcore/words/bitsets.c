#include "fastcore/words/bitsets.h"

#include "fastcore/runtime/bits.h"

static void intersect(uint64_t *restrict strip, const uint64_t *restrict row, uint64_t flip,
                      ptrdiff_t size) {
    ptrdiff_t block = 0;
    /* Compilers do not unroll a loop this short by themselves. */
    for (; block + 8 <= size; block += 8)
        for (int i = 0; i < 8; i++) strip[block + i] &= row[block + i] ^ flip;
    for (; block < size; block++) strip[block] &= row[block] ^ flip;
}

static ptrdiff_t count(const uint64_t *strip, ptrdiff_t size) {
    ptrdiff_t block = 0, total = 0;
#ifdef FC_NEON
    uint16x8_t sums = vdupq_n_u16(0);
    for (; block + 8 <= size; block += 8) {
        uint8x16_t bytes = vdupq_n_u8(0);
        for (int i = 0; i < 8; i += 2)
            bytes = vaddq_u8(bytes, vcntq_u8(vreinterpretq_u8_u64(vld1q_u64(strip + block + i))));
        sums = vpadalq_u8(sums, bytes);
    }
    total = vaddlvq_u16(sums);
#endif
    for (; block < size; block++) total += popcount64(strip[block]);
    return total;
}

const BitsetKernels FC_PER_ISA(bitset_kernels) = {intersect, count};
