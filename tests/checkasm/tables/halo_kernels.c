#include "checkasm.h"
#include "fastcore/life/_arrays/halo/halo.h"

CHECK(halo_kernels, step) {
    int kind = VARIANT("B/S", "Generations", "isotropic");
    int stride = awkward(3, 200), count = awkward(1, 4000);
    HaloRule *rule = INPUT(HaloRule, 1);
    rule->totalistic = kind < 2;
    rule->if_dead[1] = kind ? 0x20 : 0;
    /* A cell has its state in the high nibble, and 1 in the low one if it is alive. */
    int size = count + 2 * (stride + 1) + HALO_SLACK;
    uint8_t *cells = INPUT(uint8_t, size), *out = OUTPUT(uint8_t, count + HALO_SLACK);
    for (int i = 0; i < size; i++) cells[i] &= 0xF1;
    CALL(rule, cells + stride + 1, stride, count, out);
    slack(out + count, HALO_SLACK);
}
