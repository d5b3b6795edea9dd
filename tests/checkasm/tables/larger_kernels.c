#include "checkasm.h"
#include "fastcore/life/_arrays/larger/larger.h"

static int any_width(void) { return round_up(awkward(1, 1500), WIDEST_VECTOR); }

static void make_masks(uint8_t *bytes, int count) {
    for (int i = 0; i < count; i++) bytes[i] = bytes[i] & 1 ? 255 : 0;
}

CHECK(larger_kernels, sum) {
    int running = VARIANT("plain", "running"), width = any_width();
    int added = between(running, 5), taken = between(0, 3);
    int lag = running ? between(WIDEST_VECTOR, 400) : width;
    const uint8_t *rows[8];
    for (int i = 0; i < added + taken; i++) rows[i] = INPUT(uint8_t, width);
    uint8_t *sums = OUTPUT(uint8_t, lag + width);
    if (running) rows[0] = sums;
    CALL(rows, added, taken, lag, width, sums + lag);
}

CHECK(larger_kernels, change) {
    int count_bytes = 2 << VARIANT("16 bits", "32 bits"), width = any_width();
    const int8_t *changes = INPUT(int8_t, width);
    uint32_t *counts = OUTPUT(uint32_t, width * count_bytes / 4);
    CALL(changes, count_bytes, width, counts);
}

CHECK(larger_kernels, judge_sum) {
    int width = any_width(), terms = between(1, 6), further = one_in(2);
    const Span *span = INPUT(Span, 1);
    const uint8_t *rows[6];
    for (int i = 0; i < terms; i++) rows[i] = INPUT(uint8_t, width);
    uint8_t *alive = INPUT(uint8_t, width), *out = OUTPUT(uint8_t, width);
    make_masks(alive, width);
    CALL(span, further, rows, terms, alive, width, out);
}

CHECK(larger_kernels, judge_wide) {
    int count_bytes = 2 << VARIANT("16 bits", "32 bits"), width = any_width(), further = one_in(2);
    const Span *span = INPUT(Span, 1);
    const uint32_t *counts = INPUT(uint32_t, width * count_bytes / 4);
    uint8_t *alive = INPUT(uint8_t, width), *out = OUTPUT(uint8_t, width);
    make_masks(alive, width);
    CALL(span, further, counts, count_bytes, alive, width, out);
}

CHECK(larger_kernels, advance) {
    int states = VARIANT("ages", "states") ? between(3, 256) : 2, width = any_width();
    uint8_t *favoured = OUTPUT(uint8_t, width), *out = OUTPUT(uint8_t, width);
    const uint8_t *values = INPUT(uint8_t, width);
    make_masks(favoured, width);
    CALL(states, width, favoured, values, out);
}
