#include "fastcore/words/_filler/model/bitsets.h"

#include "fastcore/runtime/_simd/simd.h"

enum {
    VECTOR_LIMBS = VECTOR_BYTES / 8,
    BLOCK_VECTORS = BLOCK_LIMBS / VECTOR_LIMBS,
    TALLY_LIMBS = 1000 * BLOCK_LIMBS,
};
static_assert(BLOCK_LIMBS == 8, "tally_bits takes eight limbs");

FC_INLINE void narrow_block(uint64_t *to, const uint64_t *from, const uint64_t *const *rows,
                            int count, Vector flip, ptrdiff_t start) {
    Vector any[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++) any[i] = splat8(0);
    for (int row = 0; row < count; row++)
        for (int i = 0; i < BLOCK_VECTORS; i++)
            any[i] = bit_or(any[i], load(rows[row] + start + i * VECTOR_LIMBS));
    for (int i = 0; i < BLOCK_VECTORS; i++)
        any[i] = bit_and(load(from + start + i * VECTOR_LIMBS), bit_xor(any[i], flip));
    for (int i = 0; i < BLOCK_VECTORS; i++) store(to + start + i * VECTOR_LIMBS, any[i]);
}

static ptrdiff_t narrow(uint64_t *to, const uint64_t *from, const uint64_t *const *rows, int count,
                        int keep, ptrdiff_t limbs) {
    Vector flip = splat8(keep ? 0 : 0xFF);
    ptrdiff_t total = 0;
    for (ptrdiff_t start = 0; start < limbs;) {
        ptrdiff_t stop = limbs - start < TALLY_LIMBS ? limbs : start + TALLY_LIMBS;
        Vector tally = splat8(0);
        for (; start < stop; start += BLOCK_LIMBS) {
            narrow_block(to, from, rows, count, flip, start);
            tally = tally_bits(tally, to + start);
        }
        total += tally_total(tally);
    }
    return total;
}

static ptrdiff_t first_shared(const uint64_t *one, const uint64_t *other, ptrdiff_t limbs) {
    for (ptrdiff_t limb = 0; limb < limbs; limb += BLOCK_LIMBS) {
        Vector shared = splat8(0);
        for (int i = 0; i < BLOCK_LIMBS; i += VECTOR_LIMBS)
            shared = bit_or(shared, bit_and(load(one + limb + i), load(other + limb + i)));
        if (any_above8(shared, 0)) {
            while (!(one[limb] & other[limb])) limb++;
            return limb;
        }
    }
    return -1;
}

const DomainKernels FC_PER_ISA(domain_kernels) = {narrow, first_shared};
