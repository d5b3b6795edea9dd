#include "checkasm.h"
#include "fastcore/board/_batch/spread.h"

CHECK(spread_kernels, spread) {
    int item = 1 << VARIANT("1 byte", "2 bytes", "4 bytes", "8 bytes");
    int count = awkward(0, 40), bits = awkward(1, 361);
    const uint64_t *bitboards = INPUT(uint64_t, count * ((bits + 63) / 64));
    const uint8_t *table = INPUT(uint8_t, 256 * 8 * item);
    uint8_t *out = OUTPUT(uint8_t, count * bits * item);
    CALL(bitboards, out, count, bits, table, item);
}
