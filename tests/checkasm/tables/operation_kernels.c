#include "checkasm.h"
#include "operations.h"

/* Random bytes, and the ones at which comparisons, carries and signs change. */
static const uint8_t *operands(void) {
    static const uint8_t edges[] = {0, 1, 15, 16, 127, 128, 254, 255};
    uint8_t *bytes = INPUT(uint8_t, 4 * SPAN);
    for (int i = 0; i < 4 * SPAN; i++)
        if (one_in(2)) bytes[i] = edges[bytes[i] % LENGTH(edges)];
    return bytes;
}

#define CHECK_OPERATION(name, value)          \
    CHECK(operation_kernels, name) {          \
        const uint8_t *in = operands();       \
        uint8_t *out = OUTPUT(uint8_t, SPAN); \
        uint32_t n = (uint32_t)random_bits(); \
        CALL(in, out, n);                     \
    }
ALL_OPERATIONS(CHECK_OPERATION)
