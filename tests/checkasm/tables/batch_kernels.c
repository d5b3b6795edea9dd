#include "checkasm.h"
#include "fastcore/life/_arrays/bitsliced/batches.h"
#include "rules.h"

CHECK(batch_kernels, step) {
    int kind = VARIANT(RULE_KINDS, "own rules");
    NativeRule rule = random_rule(kind);
    const GroupRules *own = kind > CIRCUIT ? INPUT(GroupRules, 1) : NULL;
    int width = awkward(1, 12), count = awkward(1, GROUP_CHUNK_ROWS), stride = (width + 2) * PITCH;
    const uint8_t *above = INPUT(uint8_t, stride), *below = INPUT(uint8_t, stride);
    const uint8_t *rows = INPUT(uint8_t, count * stride);
    uint8_t *out = OUTPUT(uint8_t, count * stride);
    CALL(&rule, own, above, rows, below, out, count, stride, width);
}

CHECK(batch_kernels, count) {
    int width = awkward(1, 600), layers = between(1, 8);
    const uint8_t *row = INPUT(uint8_t, layers * width * PITCH);
    uint32_t *counts = OUTPUT(uint32_t, GROUP_WORLDS);
    CALL(row, width * PITCH, layers, width, (uint32_t(*)[PITCH])counts);
}
