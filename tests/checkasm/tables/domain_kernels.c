#include "checkasm.h"
#include "fastcore/words/_filler/model/bitsets.h"

CHECK(domain_kernels, narrow) {
    /* The longest sets need more than one tally. */
    int limbs = BLOCK_LIMBS * (one_in(30) ? 2100 : awkward(1, 60)), count = awkward(0, 16);
    uint64_t *to = OUTPUT(uint64_t, limbs), *from = INPUT(uint64_t, limbs);
    const uint64_t *all = INPUT(uint64_t, limbs + 16), *rows[16];
    for (int row = 0; row < count; row++) rows[row] = all + row;
    if (one_in(2)) memset(from, 0xFF, limbs * sizeof *from);
    int keep = one_in(2);
    CALL_FOR_RESULT(to, one_in(2) ? to : from, rows, count, keep, limbs);
}

CHECK(domain_kernels, first_shared) {
    int limbs = BLOCK_LIMBS * awkward(1, 60), apart = awkward(0, limbs);
    uint64_t *one = INPUT(uint64_t, limbs), *other = INPUT(uint64_t, limbs);
    for (int limb = 0; limb < limbs; limb++) other[limb] &= ~one[limb];
    if (apart < limbs) {
        uint64_t bit = (uint64_t)1 << awkward(0, 63);
        one[apart] |= bit;
        other[apart] |= bit;
    }
    CALL_FOR_RESULT(one, other, limbs);
}
