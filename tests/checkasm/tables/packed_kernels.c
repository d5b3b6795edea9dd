#include "checkasm.h"
#include "fastcore/board/_batch/packed.h"
#include "boards.h"

CHECK(packed_kernels, outcomes) {
    int count = awkward(0, 600), size = between(1, 16);
    const uint8_t *packed = packed_boards(count, size, 0);
    const uint64_t *starts = INPUT(uint64_t, 4);
    uint8_t *shifts = INPUT(uint8_t, 8), *outcomes = OUTPUT(uint8_t, count);
    for (int i = 0; i < 8; i++) shifts[i] = 2 * between(1, 5);
    CALL(packed, outcomes, count, size, starts, shifts);
}

CHECK(packed_kernels, outcomes_4x4) {
    int k = 3 + VARIANT("k=3", "k=4"), count = awkward(0, 600);
    uint8_t *packed = packed_boards(count, 16, 0), *outcomes = OUTPUT(uint8_t, count);
    maybe_spoil(packed, 4 * count);
    CALL_FOR_RESULT(packed, outcomes, count, k);
}

CHECK(packed_kernels, canonical_4x4) {
    int count = awkward(0, 600);
    uint8_t *packed = packed_boards(count, 16, 0);
    uint8_t *least = OUTPUT(uint8_t, 4 * count), *symmetries = OUTPUT(uint8_t, count);
    /* Nearly empty boards, whose images tie. */
    for (int i = 0; i < count * 2; i++) packed[i] &= one_in(2) ? 0 : 0xC3;
    maybe_spoil(packed, 4 * count);
    CALL_FOR_RESULT(packed, least, symmetries, count);
}
