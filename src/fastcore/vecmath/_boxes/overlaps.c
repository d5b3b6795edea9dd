#include "fastcore/vecmath/_boxes/overlaps.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_simd/doubles.h"
#include "fastcore/vecmath/_particles/extremes.h"
#include "fastcore/vecmath/_particles/unrolled.h"

enum { PARTS = 4 / DOUBLE_LANES, SLOTS = 128 };

/* The edges of four columns. */
typedef struct {
    double low[3][4], high[3][4];
} Four;

FC_INLINE unsigned meet_four(const Four *four, const Doubles low[3], const Doubles high[3],
                             int axes) {
    Doubles masks[PARTS];
    FC_UNROLLED for (int part = 0; part < PARTS; part++) {
        const int lane = part * DOUBLE_LANES;
        EACH_AXIS(Doubles begun = below_doubles(load_doubles(four->low[k] + lane), high[k]);
                  Doubles unended = below_doubles(low[k], load_doubles(four->high[k] + lane));
                  Doubles both = and_doubles(begun, unended);
                  masks[part] = k == 0 ? both : and_doubles(masks[part], both));
    }
    return four_mask_bits(masks);
}

/* One axis, cut into slots between the columns' first high edge and their last low one. */
typedef struct {
    double origin, scale;
    uint64_t begun[SLOTS];   /* The columns whose low edges are in this slot or before it, */
    uint64_t unended[SLOTS]; /* and those whose high edges are in it or after it. */
} Axis;

/* Rounding cannot make this fall as x rises, so the slots rule out no true overlap. */
FC_INLINE int slot_of(const Axis *axis, double x) {
    return (int)smaller(larger((x - axis->origin) * axis->scale, 0), SLOTS - 1);
}

static void fill_axis(Axis *axis, const Four *fours, unsigned count, int k) {
    double first = INFINITY, last = -INFINITY;
    for (unsigned j = 0; j < count; j++) {
        first = smaller(fours[j / 4].high[k][j % 4], first);
        last = larger(fours[j / 4].low[k][j % 4], last);
    }
    memset(axis, 0, sizeof *axis);
    axis->origin = first, axis->scale = last > first ? (SLOTS - 2) / (last - first) : 0;
    for (unsigned j = 0; j < count; j++) {
        axis->begun[slot_of(axis, fours[j / 4].low[k][j % 4])] |= (uint64_t)1 << j;
        axis->unended[slot_of(axis, fours[j / 4].high[k][j % 4])] |= (uint64_t)1 << j;
    }
    uint64_t begun = 0, unended = 0;
    for (int n = 0; n < SLOTS; n++) {
        axis->begun[n] = begun |= axis->begun[n];
        axis->unended[SLOTS - 1 - n] = unended |= axis->unended[SLOTS - 1 - n];
    }
}

/* The slots leave each row a few candidates, which are then tested exactly, four at a time. */
FC_INLINE int meet_on(Choice rows, Choice columns, int axes, const double *corner, Hit *hits) {
    Four fours[BLOCK / 4];
    Axis tables[3];
    uint64_t early[3] = {0}; /* The columns that begin before the corner. */
    const int last = (columns.count - 1) / 4;
    const int is_one_set = rows.edges == columns.edges;
    int count = 0;
    for (int lane = 0; lane < 4; lane++)
        EACH_AXIS(fours[last].low[k][lane] = fours[last].high[k][lane] = INFINITY);
    for (unsigned j = 0; j < (unsigned)columns.count; j++) {
        const double *box = columns.edges + (size_t)columns.chosen[j] * 2 * axes;
        EACH_AXIS(fours[j / 4].low[k][j % 4] = box[k]; fours[j / 4].high[k][j % 4] = box[axes + k];
                  early[k] |= (uint64_t)(box[k] < corner[k]) << j);
    }
    EACH_AXIS(fill_axis(&tables[k], fours, columns.count, k));
    for (int i = 0; i < rows.count; i++) {
        const double *box = rows.edges + (size_t)rows.chosen[i] * 2 * axes;
        uint64_t near = ~(uint64_t)0;
        if (is_one_set && rows.chosen + i >= columns.chosen)
            near = near << 1 << (rows.chosen + i - columns.chosen);
        EACH_AXIS(near &= tables[k].begun[slot_of(&tables[k], box[axes + k])] &
                          tables[k].unended[slot_of(&tables[k], box[k])]);
        hits[count] = (Hit){near, rows.chosen[i]};
        count += near != 0;
    }
    for (int i = 0; i < count; i++) {
        const double *box = rows.edges + hits[i].row * 2 * axes;
        Doubles low[3] = {0}, high[3] = {0};
        uint64_t near = hits[i].columns, met = 0, left = near;
        EACH_AXIS(low[k] = splat_double(box[k]); high[k] = splat_double(box[axes + k]);
                  near &= ~(early[k] * (box[k] < corner[k])));
        do {
            const int first = lowest_bit(left) & ~3;
            met |= (uint64_t)meet_four(&fours[first / 4], low, high, axes) << first;
            left &= ~((uint64_t)15 << first);
        } while (left);
        hits[i].columns = met & near;
    }
    return count;
}

static int meet(const Choice *rows, const Choice *columns, int axes, const double *corner,
                Hit *hits) {
    return axes == 2 ? meet_on(*rows, *columns, 2, corner, hits)
                     : meet_on(*rows, *columns, 3, corner, hits);
}

const OverlapKernels FC_PER_ISA(overlap_kernels) = {meet};
