/* Sets of cells as the bits of one word, for four in a row with gravity.
 *
 * A column is `stride` bits, from the bottom up, and has at least one spare bit above its top cell.
 * No set holds a spare bit, so a shift never carries a line from one column into the next.
 */
#ifndef FASTCORE_BITBOARDS_H
#define FASTCORE_BITBOARDS_H

#include <stdint.h>

#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_native/hints.h"

typedef uint64_t Cells;

/* Boards of up to 7×8 have a column in each byte. Constant shifts make the search 1.2× as fast. */
enum { BYTE_STRIDE = 8 };

typedef struct {
    int rows, cols, stride;
    Cells board, bottom;
    Cells even;          /* The cells with an even number of cells above them. */
    uint8_t placing[64]; /* For ordering moves: central cells are good, and so are high ones. */
} Shape;

/* The bits from one cell of a line to the next: up, across, and along the two diagonals. */
FC_INLINE int step_of(int direction, int stride) { return direction ? stride + direction - 2 : 1; }

FC_INLINE Cells lowest_cell(Cells cells) { return cells & (0 - cells); }
FC_INLINE int several(Cells cells) { return (cells & (cells - 1)) != 0; }

/* The first cell of each line that lies wholly in `cells`. */
FC_INLINE Cells line_starts(Cells cells, int step) {
    Cells pairs = cells & cells >> step;
    return pairs & pairs >> 2 * step;
}

/* All the cells of the lines that begin at `starts`. */
FC_INLINE Cells line_cells(Cells starts, int step) {
    Cells pairs = starts | starts << step;
    return pairs | pairs << 2 * step;
}

FC_INLINE int has_line(Cells cells, int stride) {
    Cells starts = 0;
    FC_UNROLLED
    for (int direction = 0; direction < 4; direction++)
        starts |= line_starts(cells, step_of(direction, stride));
    return starts != 0;
}

/* The cells of `empty` that would finish a line of `stones`. */
FC_INLINE Cells threats_of(Cells stones, Cells empty, int stride) {
    Cells threats = stones << 1 & stones << 2 & stones << 3;
    FC_UNROLLED
    for (int step = stride - 1; step <= stride + 1; step++) {
        Cells two_before = stones << step & stones << 2 * step;
        Cells two_after = stones >> step & stones >> 2 * step;
        threats |= two_before & (stones << 3 * step | stones >> step);
        threats |= two_after & (stones >> 3 * step | stones << step);
    }
    return threats & empty;
}

/* The lowest empty cell of each column: adding 1 to a column carries up to there. */
FC_INLINE Cells playable(const Shape *shape, Cells empty) {
    return ((shape->board ^ empty) + shape->bottom) & empty;
}

/* In each column, the cells under the lowest of `cells`, or all if it has none. Subtracting 1
 * from a column borrows up to there, or else from the spare bit. */
FC_INLINE Cells under_lowest(const Shape *shape, Cells cells) {
    return ((cells | ~shape->board) - shape->bottom) & ~cells & shape->board;
}

/* The whole column of the first of `cells`. */
FC_INLINE Cells column_of(const Shape *shape, Cells cells, int stride) {
    return (((Cells)1 << shape->rows) - 1) << (unsigned)lowest_bit(cells) / stride * stride;
}

/* The cells of `empty` at or under any of `cells`. Each turn doubles the distance covered. */
FC_INLINE Cells down_from(Cells cells, Cells empty, int stride) {
    cells &= empty;
    for (int distance = 1; distance < stride; distance *= 2) {
        cells |= cells >> distance & empty;
        empty &= empty >> distance;
    }
    return cells;
}

/* The columns in reverse order, with their spare bits. */
FC_INLINE Cells mirrored(const Shape *shape, Cells cells, int stride) {
    if (stride == BYTE_STRIDE) return reverse_bytes(cells) >> (64 - BYTE_STRIDE * shape->cols);
    Cells image = 0, column = ((Cells)1 << stride) - 1;
    for (int col = 0; col < shape->cols; col++, cells >>= stride)
        image = image << stride | (cells & column);
    return image;
}

/* Whether a board fits, with a spare bit for each column. */
static inline int shape_fits(int rows, int cols) { return (rows + 1) * cols <= 64; }

static inline Shape shape_of(int rows, int cols) {
    int stride = rows < BYTE_STRIDE && cols <= 8 ? BYTE_STRIDE : rows + 1;
    Shape shape = {.rows = rows, .cols = cols, .stride = stride};
    for (int col = 0; col < cols; col++) shape.bottom |= (Cells)1 << col * stride;
    for (int row = 0; row < rows; row++) shape.board |= shape.bottom << row;
    for (int row = rows - 1; row >= 0; row -= 2) shape.even |= shape.bottom << row;
    for (int cell = 0; cell < cols * stride; cell++)
        shape.placing[cell] = (uint8_t)(3 * (cell % stride) + 3 * (shape.even >> cell & 1));
    for (int direction = 0; direction < 4; direction++) {
        int step = step_of(direction, stride);
        for (Cells starts = line_starts(shape.board, step); starts; starts &= starts - 1)
            for (int place = 0; place < 4; place++)
                shape.placing[lowest_bit(starts) + place * step]++;
    }
    return shape;
}

#endif
