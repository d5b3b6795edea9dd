#include "fastcore/vecmath/_boxes/overlaps.h"

#include <math.h>
#include <string.h>

#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_simd/doubles.h"
#include "fastcore/vecmath/_particles/extremes.h"
#include "fastcore/vecmath/_particles/unrolled.h"

enum { PARTS = 4 / DOUBLE_LANES, SLOTS = 64, BATCH = 64 };

FC_INLINE const double *edges_of(Choice boxes, uint32_t member, int axes) {
    return boxes.edges + (size_t)(member & INDEX) * 2 * axes;
}

/* An edge's place among uneven cells. Each wall is 8 numbers after the last. */
FC_INLINE Doubles walls_before(Doubles edges, const double *walls, int count) {
    Doubles sum = splat_double(0), one = splat_double(1);
    for (int n = 0; n < count; n++)
        sum = add_doubles(sum, and_doubles(below_doubles(load_doubles(walls + 8 * n), edges), one));
    return sum;
}

/* Rounding cannot make a cell fall as its edge rises, so cells rule out no true overlap. The two
 * loops are apart so that both vectorise. A NaN, from 0 times infinity, goes to cell 0. */
FC_INLINE void locate_on(Choice boxes, BoxGrid grid, uint8_t *cells, int axes, int is_even) {
    const int vectors = (2 * axes + DOUBLE_LANES - 1) / DOUBLE_LANES;
    double origins[8], scales[8], walls[MOST_WALLS * 8], places[BATCH * 6 + 2];
    Doubles origin[4], scale[4];
    float last[3];
    for (int lane = 0; lane < 8; lane++)
        origins[lane] = grid.origin[lane % axes], scales[lane] = grid.scale[lane % axes];
    for (int n = 0; n < grid.wall_count * 8; n++) walls[n] = grid.walls[n / 8][n % 8 % axes];
    FOR_EACH(v, vectors, origin[v] = load_doubles(origins + v * DOUBLE_LANES);
             scale[v] = load_doubles(scales + v * DOUBLE_LANES));
    EACH_AXIS(last[k] = (float)(grid.cells[k] - 1));
    for (ptrdiff_t first = 0; first < boxes.count; first += BATCH) {
        const ptrdiff_t count = boxes.count - first < BATCH ? boxes.count - first : BATCH;
        for (ptrdiff_t i = 0; i < count; i++) {
            const double *box = edges_of(boxes, boxes.members[first + i], axes);
            FOR_EACH(v, vectors, const int at = v * DOUBLE_LANES;
                     Doubles edges = load_doubles(box + at);
                     Doubles place = is_even ? mul_doubles(sub_doubles(edges, origin[v]), scale[v])
                                             : walls_before(edges, walls + at, grid.wall_count);
                     store_doubles(places + 2 * axes * i + at, place));
        }
        for (ptrdiff_t i = 0; i < 2 * count; i++, cells += axes)
            EACH_AXIS(cells[k] = (uint8_t)(int)clamped((float)places[i * axes + k], last[k]));
    }
}

static void locate(const Choice *boxes, const BoxGrid *grid, uint8_t *cells) {
    if (boxes->axes == 3) locate_on(*boxes, *grid, cells, 3, !grid->wall_count);
    else if (grid->wall_count) locate_on(*boxes, *grid, cells, 2, 0);
    else locate_on(*boxes, *grid, cells, 2, 1);
}

FC_INLINE void put(uint32_t member, ptrdiff_t *place, uint32_t *out) {
    if (out) out[*place] = member;
    ++*place;
}

FC_INLINE void share_on(Choice boxes, BoxGrid grid, const uint8_t *cells, ptrdiff_t *places,
                        uint32_t *out, int axes) {
    const size_t width = grid.cells[0], height = grid.cells[1];
    for (int i = 0; i < boxes.count; i++, cells += 2 * axes) {
        size_t low[3] = {0}, high[3] = {0};
        EACH_AXIS(low[k] = cells[k]; high[k] = cells[axes + k]);
        if (!memcmp(cells, cells + axes, axes)) {
            put(boxes.members[i], &places[low[0] + width * (low[1] + height * low[2])], out);
            continue;
        }
        FC_ROLLED for (size_t z = low[2]; z <= high[2]; z++)
            FC_ROLLED for (size_t y = low[1]; y <= high[1]; y++)
                FC_ROLLED for (size_t x = low[0]; x <= high[0]; x++) {
                    const uint32_t early = (x > low[0]) | (y > low[1]) << 1 | (z > low[2]) << 2;
                    ptrdiff_t *place = &places[x + width * (y + height * z)];
                    put(boxes.members[i] | early * EARLY, place, out);
                }
    }
}

static void share(const Choice *boxes, const BoxGrid *grid, const uint8_t *cells, ptrdiff_t *places,
                  uint32_t *out) {
    if (boxes->axes == 2) share_on(*boxes, *grid, cells, places, out, 2);
    else share_on(*boxes, *grid, cells, places, out, 3);
}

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

/* The columns, ready to be looked up. Each word has a bit for each of them. */
typedef struct {
    Four fours[BLOCK / 4];
    BoxGrid slots;              /* From the columns' first high edge to their last low one. */
    uint64_t begun[3][SLOTS];   /* Those whose low edges are in this slot or before it, */
    uint64_t unended[3][SLOTS]; /* and those whose high edges are in it or after it. */
    uint64_t early[3];
} Block;

FC_INLINE void load_block(Block *block, Choice columns, int axes) {
    double first[3] = {INFINITY, INFINITY, INFINITY}, last[3] = {-INFINITY, -INFINITY, -INFINITY};
    uint64_t early[3] = {0}, begun[3] = {0}, unended[3] = {0};
    BoxGrid slots = {.cells = {SLOTS, SLOTS, SLOTS}};
    memset(&block->fours[(columns.count - 1) / 4], 0, sizeof(Four));
    for (unsigned j = 0; j < (unsigned)columns.count; j++) {
        const double *box = edges_of(columns, columns.members[j], axes);
        Four *four = &block->fours[j / 4];
        EACH_AXIS(last[k] = larger(four->low[k][j % 4] = box[k], last[k]);
                  first[k] = smaller(four->high[k][j % 4] = box[axes + k], first[k]);
                  early[k] |= (uint64_t)(columns.members[j] / EARLY >> k & 1) << j);
    }
    EACH_AXIS(slots.origin[k] = first[k], block->early[k] = early[k];
              slots.scale[k] = last[k] > first[k] ? (SLOTS - 2) / (last[k] - first[k]) : 0);
    block->slots = slots;
    memset(block->begun, 0, axes * sizeof block->begun[0]);
    memset(block->unended, 0, axes * sizeof block->unended[0]);
    uint8_t slot[BLOCK * 6];
    locate(&columns, &slots, slot);
    for (int j = 0; j < columns.count; j++)
        EACH_AXIS(block->begun[k][slot[2 * axes * j + k]] |= (uint64_t)1 << j;
                  block->unended[k][slot[2 * axes * j + axes + k]] |= (uint64_t)1 << j);
    for (int up = 0, down = SLOTS - 1; up < SLOTS; up++, down--)
        EACH_AXIS(block->begun[k][up] = begun[k] |= block->begun[k][up];
                  block->unended[k][down] = unended[k] |= block->unended[k][down]);
}

/* The slots leave each row a few candidates, which are then tested exactly, four at a time. */
FC_INLINE int meet_on(Choice rows, Choice columns, int diagonal, Hit *hits, int axes) {
    Block block;
    load_block(&block, columns, axes);
    uint8_t slots[ROWS * 6], *slot = slots;
    locate(&rows, &block.slots, slots);
    uint64_t later = ~(uint64_t)0;
    int count = 0;
    for (int i = 0; i < rows.count; i++, slot += 2 * axes) {
        uint64_t near = later <<= i >= diagonal;
        EACH_AXIS(near &= block.begun[k][slot[axes + k]] & block.unended[k][slot[k]]);
        hits[count] = (Hit){near, rows.members[i]};
        count += near != 0;
    }
    for (Hit *hit = hits; hit < hits + count; hit++) {
        const double *box = edges_of(rows, hit->row, axes);
        Doubles low[3] = {0}, high[3] = {0};
        uint64_t near = hit->columns, met = 0, left = near;
        EACH_AXIS(low[k] = splat_double(box[k]); high[k] = splat_double(box[axes + k]);
                  near &= ~(block.early[k] * (hit->row / EARLY >> k & 1)));
        do {
            const int first = lowest_bit(left) & ~3;
            met |= (uint64_t)meet_four(&block.fours[first / 4], low, high, axes) << first;
            left &= ~((uint64_t)15 << first);
        } while (left);
        *hit = (Hit){met & near, hit->row & INDEX};
    }
    return count;
}

static int meet(const Choice *rows, const Choice *columns, int diagonal, Hit *hits) {
    return rows->axes == 2 ? meet_on(*rows, *columns, diagonal, hits, 2)
                           : meet_on(*rows, *columns, diagonal, hits, 3);
}

const OverlapKernels FC_PER_ISA(overlap_kernels) = {locate, share, meet};
