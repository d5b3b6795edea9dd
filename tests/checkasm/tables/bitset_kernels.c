#include "checkasm.h"
#include "fastcore/words/_queries/index.h"

CHECK(bitset_kernels, intersect) {
    int size = awkward(0, 1023);
    uint64_t *strip = OUTPUT(uint64_t, size), flip = one_in(2) ? UINT64_MAX : 0;
    const uint64_t *row = INPUT(uint64_t, size);
    CALL(strip, row, flip, size);
}

CHECK(bitset_kernels, count) {
    int size = one_in(8) ? 1023 : awkward(0, 1023);
    uint64_t *strip = INPUT(uint64_t, size);
    if (one_in(2)) memset(strip, 0xFF, size * sizeof *strip); /* The fullest tallies. */
    CALL_FOR_RESULT(strip, size);
}
