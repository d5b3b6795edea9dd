#include "checkasm.h"
#include "fastcore/life/_arrays/bitsliced/bitsliced.h"
#include "rules.h"

/* The bytes of a row that the loops over whole vectors may write, and those that they may read. */
static int written(int width) { return round_up(width, WIDEST_VECTOR); }
static int padded(int width) { return written(width) + 2; }

static void slack_of_rows(uint8_t *rows, int count, int width) {
    for (int y = 0; y < count; y++) slack(rows + y * padded(width) + width, written(width) - width);
}

CHECK(slab_kernels, step) {
    NativeRule rule = random_rule(VARIANT(RULE_KINDS));
    int width = awkward(1, 200), count = awkward(1, CHUNK_ROWS), stride = padded(width);
    const uint8_t *above = INPUT(uint8_t, stride), *below = INPUT(uint8_t, stride);
    uint8_t *rows = OUTPUT(uint8_t, count * stride);
    CALL(&rule, above, rows, below, count, stride, width);
    slack_of_rows(rows, count, width);
}

CHECK(slab_kernels, border) {
    int width = awkward(1, 1000), stride = padded(width);
    Border border = {.count = between(1, BANDS)};
    for (int i = 0; i < border.count; i++) {
        int row = between(0, 3), shift = between(-7, 7);
        int bands = shift < 0 ? 0xFF >> -shift : 0xFF << shift;
        border.links[i] = (Link){row, shift, bands & random_bits()};
    }
    const uint8_t *rows = INPUT(uint8_t, 4 * stride);
    uint8_t *out = OUTPUT(uint8_t, stride);
    CALL(&border, rows, stride, width, out);
    slack_of_rows(out, 1, width);
}

CHECK(slab_kernels, age) {
    int width = awkward(1, 1000);
    uint8_t *alive = OUTPUT(uint8_t, (1 + AGE_LAYERS) * padded(width));
    CALL(alive, alive + padded(width), padded(width), width, between(0, 1));
    slack_of_rows(alive, 1 + AGE_LAYERS, width);
}

CHECK(slab_kernels, decay) {
    int width = awkward(1, 1000), layers = between(2, 8);
    int states = between((1 << layers) / 2 + 1, 1 << layers);
    uint8_t *alive = OUTPUT(uint8_t, (1 + layers) * padded(width));
    CALL(alive, alive + padded(width), padded(width), width, between(0, 1), layers, states);
    slack_of_rows(alive, 1 + layers, width);
}

/* A row of each band, with about half of its cells dead and the rest below 2 ** bits. */
static void fill_bands(const uint8_t *cells[BANDS], int width, int bits) {
    for (int band = 0; band < BANDS; band++) {
        uint8_t *row = INPUT(uint8_t, width);
        for (int x = 0; x < width; x++) row[x] &= one_in(2) ? 0 : (1 << bits) - 1;
        cells[band] = row;
    }
}

CHECK(slab_kernels, pack_cells) {
    int width = awkward(1, 500);
    const uint8_t *cells[BANDS];
    fill_bands(cells, width, 8);
    uint8_t *alive = OUTPUT(uint8_t, width);
    CALL(cells, width, alive);
}

CHECK(slab_kernels, pack_states) {
    int width = awkward(1, 500), layers = between(1, 8), ages = one_in(2);
    const uint8_t *cells[BANDS];
    fill_bands(cells, width, layers);
    uint8_t *alive = OUTPUT(uint8_t, (1 + layers) * width);
    CALL(cells, width, layers, ages, width, alive);
}

CHECK(slab_kernels, unpack) {
    int layers = VARIANT("cells", "states") ? between(2, 8) : 1;
    int width = awkward(1, 1100), left = between(0, 3);
    const uint8_t *row = INPUT(uint8_t, layers * width);
    uint8_t *out[BANDS];
    for (int band = 0; band < BANDS; band++)
        out[band] = one_in(8) ? NULL : OUTPUT(uint8_t, left + width);
    CALL(row, width, layers, width, out, left);
}

CHECK(slab_kernels, count) {
    int width = awkward(1, 1000), layers = between(1, 8), mask = between(0, 255);
    const uint8_t *row = INPUT(uint8_t, layers * width);
    CALL_FOR_RESULT(row, width, layers, mask, width);
}
