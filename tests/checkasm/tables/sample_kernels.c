#include "checkasm.h"
#include "fastcore/raster/_targets/samples.h"

CHECK(sample_kernels, repeat) {
    const int n = between(2, MAX_SUPERSAMPLE), count = awkward(1, 300);
    const int pitch = 4 * n * count + between(0, 9);
    uint8_t *samples = OUTPUT(uint8_t, n * pitch);
    const uint8_t *pixels = INPUT(uint8_t, 4 * count);
    CALL(samples, pitch, pixels, count, n);
}

CHECK(sample_kernels, average) {
    const int n = between(2, MAX_SUPERSAMPLE), count = awkward(1, 300);
    const int pitch = 4 * n * count + between(0, 9);
    uint8_t *pixels = OUTPUT(uint8_t, 4 * count);
    const uint8_t *samples = INPUT(uint8_t, n * pitch);
    CALL(pixels, samples, pitch, count, n);
}
