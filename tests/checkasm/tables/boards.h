/* Random boards, for the checks of board's tables. */
#include "checkasm.h"

/* Valid packed boards. Some are full, so that there are draws. */
static inline uint8_t *packed_boards(int count, int size, int big) {
    int stride = (size + 3) / 4;
    uint8_t *packed = memset(INPUT(uint8_t, count * stride), 0, count * stride);
    for (int board = 0; board < count; board++) {
        for (int cell = 0, least = one_in(4); cell < size; cell++) {
            int shift = 2 * (big ? 3 - cell % 4 : cell % 4);
            packed[board * stride + cell / 4] |= between(least, 2) << shift;
        }
    }
    return packed;
}

/* Sets both bits of one cell or of its padding, in one case of three. Returns whether it did. */
static inline int maybe_spoil(uint8_t *packed, int bytes) {
    if (!bytes || !one_in(3)) return 0;
    int at = between(0, bytes - 1);
    packed[at] |= 3 << 2 * between(0, 3);
    return 1;
}
