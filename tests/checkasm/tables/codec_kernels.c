#include "checkasm.h"
#include "fastcore/board/_batch/codec.h"
#include "boards.h"

CHECK(codec_kernels, pack) {
    int count = between(0, 20), size = awkward(1, 400), big = one_in(2);
    uint8_t *cells = INPUT(uint8_t, count * size);
    uint8_t *packed = OUTPUT(uint8_t, count * ((size + 3) / 4));
    for (int i = 0; i < count * size; i++) cells[i] %= 3;
    int spoilt = count && one_in(4), value = one_in(2) ? 3 : between(3, 255);
    if (spoilt) cells[between(0, count * size - 1)] = value;
    CALL_FOR_RESULT(cells, packed, count, size, big);
    if (spoilt) slack(packed, count * ((size + 3) / 4));
}

CHECK(codec_kernels, check) {
    int count = between(0, 20), size = awkward(1, 400), big = one_in(2);
    uint8_t *packed = packed_boards(count, size, big);
    maybe_spoil(packed, count * ((size + 3) / 4));
    CALL_FOR_RESULT(packed, count, size, big);
}

CHECK(codec_kernels, unpack) {
    int count = between(0, 20), size = awkward(1, 400), big = one_in(2);
    const uint8_t *packed = packed_boards(count, size, big);
    uint8_t *cells = OUTPUT(uint8_t, count * size);
    CALL(packed, cells, count, size, big);
}
