#include "fastcore/life/_arrays/bitsliced/bitsliced.h"

#include "fastcore/life/_arrays/bitsliced/sweep.h"
#include "fastcore/life/_rules/decay.h"
#include "fastcore/runtime/_native/bits.h"

static_assert(WIDEST_VECTOR % VECTOR_BYTES == 0, "a padded row must be whole vectors");
static_assert((int)CHUNK_ROWS <= (int)MOST_SWEPT_ROWS, "a chunk is one sweep");

enum { LINE_VECTORS = CACHE_LINE / VECTOR_BYTES };

/* Makes `call` with the count as the constant LAYERS, so that loops over layers are unrolled. */
#define WITH_CONSTANT(layers, call)                     \
    switch (layers) {                                   \
    case 1: { enum { LAYERS = 1 }; call; } break;       \
    case 2: { enum { LAYERS = 2 }; call; } break;       \
    case 3: { enum { LAYERS = 3 }; call; } break;       \
    case 4: { enum { LAYERS = 4 }; call; } break;       \
    case 5: { enum { LAYERS = 5 }; call; } break;       \
    case 6: { enum { LAYERS = 6 }; call; } break;       \
    case 7: { enum { LAYERS = 7 }; call; } break;       \
    case 8: { enum { LAYERS = 8 }; call; } break;       \
    }

static void step(const NativeRule *rule, const uint8_t *above, uint8_t *rows, const uint8_t *below,
                 ptrdiff_t count, ptrdiff_t stride, ptrdiff_t width) {
    sweep_by_rule(rule, (Sweep){above, rows, below, rows, count, stride, width, 1});
}

static void border(const Border *border, const uint8_t *rows, ptrdiff_t stride, ptrdiff_t width,
                   uint8_t *out) {
    for (int i = 0; i < border->count; i++) {
        const uint8_t *row = rows + border->links[i].row * stride;
        Vector mask = splat8(border->links[i].mask);
        int shift = border->links[i].shift;
        /* Whatever a shift carries over from another byte lands outside the mask. */
        for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
            Vector moved = bit_and(shift64(load(row + x), shift), mask);
            store(out + x, i ? bit_or(moved, load(out + x)) : moved);
        }
    }
}

static void age(const uint8_t *alive, uint8_t *counters, ptrdiff_t layer_bytes, ptrdiff_t width,
                int drift) {
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        Vector living = load(alive + x), bits[AGE_LAYERS], oldest = splat8(0xFF);
        for (int i = 0; i < AGE_LAYERS; i++) {
            bits[i] = load(counters + i * layer_bytes + x + drift);
            oldest = bit_and(oldest, bits[i]);
        }
        Vector carry = bit_and_not(living, oldest);
        for (int i = 0; i < AGE_LAYERS; i++) {
            store(counters + i * layer_bytes + x, bit_and(living, bit_xor(bits[i], carry)));
            carry = bit_and(carry, bits[i]);
        }
    }
}

FC_INLINE void decay_layers(uint8_t *alive, uint8_t *counters, ptrdiff_t layer_bytes,
                            ptrdiff_t width, int drift, int layers, int states) {
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        Vector bits[MAX_STATE_BITS];
        for (int i = 0; i < layers; i++) bits[i] = load(counters + i * layer_bytes + x + drift);
        store(alive + x, decay_states(load(alive + x), bits, layers, states));
        for (int i = 0; i < layers; i++) store(counters + i * layer_bytes + x, bits[i]);
    }
}

static void decay(uint8_t *alive, uint8_t *counters, ptrdiff_t layer_bytes, ptrdiff_t width,
                  int drift, int layers, int states) {
    WITH_CONSTANT(layers, decay_layers(alive, counters, layer_bytes, width, drift, LAYERS, states));
}

#ifdef FC_NATIVE_SELECT
/* A line of each band at a time, as eight rows often fall in the same set of the cache. */
FC_INLINE void pack_line(const uint8_t *const rows[BANDS], ptrdiff_t x, uint8_t *out) {
    Vector bits[LINE_VECTORS];
    for (int i = 0; i < LINE_VECTORS; i++) bits[i] = splat8(0);
    FC_UNROLLED
    for (int band = 0; band < BANDS; band++)
        for (int i = 0; i < LINE_VECTORS; i++) {
            Vector alive = is_below8(splat8(0), load(rows[band] + x + i * VECTOR_BYTES));
            bits[i] = bit_select(splat8((uint8_t)(1 << band)), alive, bits[i]);
        }
    for (int i = 0; i < LINE_VECTORS; i++) store(out + x + i * VECTOR_BYTES, bits[i]);
}
#endif

/* The compiler vectorises the loops over single bytes from here on. */
static void pack_cells(const uint8_t *const cells[BANDS], ptrdiff_t width, uint8_t *restrict out) {
    const uint8_t *rows[BANDS];
    memcpy(rows, cells, sizeof rows);
    ptrdiff_t x = 0;
#ifdef FC_NATIVE_SELECT
    for (; x + CACHE_LINE <= width; x += CACHE_LINE) pack_line(rows, x, out);
#endif
    for (; x < width; x++) {
        uint8_t bits = 0;
        for (int band = 0; band < BANDS; band++) {
            uint8_t alive = rows[band][x] ? 0xFF : 0;
            bits |= alive & (uint8_t)(1 << band);
        }
        out[x] = bits;
    }
}

/* Swap the bits of `low` that are outside `mask` with those of `high` that are inside it. */
FC_INLINE void swap_bits(uint8_t *low, uint8_t *high, int distance, uint8_t mask) {
    uint8_t a = *low, b = *high;
    *low = (uint8_t)((a & mask) | ((uint8_t)(b << distance) & (uint8_t)~mask));
    *high = (uint8_t)(((uint8_t)(a >> distance) & mask) | (b & (uint8_t)~mask));
}

/* Bit j of byte i becomes bit i of byte j: swap the off-diagonal 4×4, 2×2 and 1×1 blocks. */
FC_INLINE void transpose(uint8_t bytes[8]) {
    for (int i = 0; i < 4; i++) swap_bits(&bytes[i], &bytes[i + 4], 4, 0x0F);
    for (int i = 0; i < 4; i++) swap_bits(&bytes[i + (i & 2)], &bytes[i + (i & 2) + 2], 2, 0x33);
    for (int i = 0; i < 4; i++) swap_bits(&bytes[2 * i], &bytes[2 * i + 1], 1, 0x55);
}

FC_INLINE void pack_layers(const uint8_t *const cells[BANDS], ptrdiff_t width, int layers,
                           uint8_t if_older, ptrdiff_t layer_bytes, uint8_t *alive) {
    const uint8_t *rows[BANDS];
    memcpy(rows, cells, sizeof rows);
    FC_INDEPENDENT
    for (ptrdiff_t x = 0; x < width; x++) {
        uint8_t bytes[8], older = 0;
        for (int band = 0; band < BANDS; band++) bytes[band] = rows[band][x];
        transpose(bytes);
        for (int i = 0; i < layers; i++) alive[(i + 1) * layer_bytes + x] = bytes[i];
        for (int i = 1; i < layers; i++) older |= bytes[i];
        alive[x] = (uint8_t)((bytes[0] & ~older) | (older & if_older));
    }
}

static void pack_states(const uint8_t *const cells[BANDS], ptrdiff_t width, int layers, int ages,
                        ptrdiff_t layer_bytes, uint8_t *alive) {
    WITH_CONSTANT(layers, pack_layers(cells, width, LAYERS, ages ? 0xFF : 0, layer_bytes, alive));
}

/* The bands go through a buffer: eight rows at once often fall in the same set of the cache. */
FC_INLINE void unpack_layers(const uint8_t *row, ptrdiff_t layer_bytes, int layers, ptrdiff_t width,
                             uint8_t *const out[BANDS], ptrdiff_t left) {
    enum { RUN = 512 };
    uint8_t states[BANDS][RUN];
    for (ptrdiff_t start = 0; start < width; start += RUN) {
        ptrdiff_t run = width - start < RUN ? width - start : RUN;
        FC_INDEPENDENT
        for (ptrdiff_t x = 0; x < run; x++) {
            uint8_t bytes[8];
            for (int i = 0; i < 8; i++)
                bytes[i] = i < layers ? row[i * layer_bytes + start + x] : 0;
            transpose(bytes);
            for (int band = 0; band < BANDS; band++) states[band][x] = bytes[band];
        }
        for (int band = 0; band < BANDS; band++)
            if (out[band]) memcpy(out[band] + left + start, states[band], run);
    }
}

static void unpack_band(const uint8_t *restrict row, uint8_t bit, ptrdiff_t width,
                        uint8_t *restrict out) {
    for (ptrdiff_t x = 0; x < width; x++) out[x] = (uint8_t)(row[x] & bit) ? 1 : 0;
}

#ifndef FC_SCALAR /* There a look-up goes a byte at a time. */
/* Four bands from one nibble of each byte, at one look-up a vector. Stores that straddle two lines
 * are slow, so the runs follow the first band's lines, and the two at the ends overlap others. */
FC_INLINE void unpack_nibble(const uint8_t *row, int high, ptrdiff_t width, uint8_t *const out[4],
                             ptrdiff_t left) {
    static const uint8_t BIT_OF_NIBBLE[4][16] = {
        {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1},
        {0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1},
        {0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1},
        {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1},
    };
    Vector tables[4], nibbles[LINE_VECTORS];
    uint8_t *lines[4];
    for (int band = 0; band < 4; band++) {
        tables[band] = load_table(BIT_OF_NIBBLE[band]);
        lines[band] = out[band] + left;
    }
    for (ptrdiff_t start = 0; start < width;) {
        ptrdiff_t x = start < width - CACHE_LINE ? start : width - CACHE_LINE;
        for (int i = 0; i < LINE_VECTORS; i++) {
            Vector bytes = load(row + x + i * VECTOR_BYTES);
            nibbles[i] = high ? shift_right8(bytes, 4) : bit_and(bytes, splat8(15));
        }
        for (int band = 0; band < 4; band++)
            for (int i = 0; i < LINE_VECTORS; i++)
                store(lines[band] + x + i * VECTOR_BYTES, look_up8(tables[band], nibbles[i]));
        start += CACHE_LINE - (uintptr_t)(lines[0] + start) % CACHE_LINE;
    }
}
#endif

static void unpack(const uint8_t *row, ptrdiff_t layer_bytes, int layers, ptrdiff_t width,
                   uint8_t *const out[BANDS], ptrdiff_t left) {
    if (layers > 1) {
        WITH_CONSTANT(layers, unpack_layers(row, layer_bytes, LAYERS, width, out, left));
        return;
    }
#ifndef FC_SCALAR
    int every_band = 1;
    for (int band = 0; band < BANDS; band++) every_band &= out[band] != NULL;
    if (every_band && width >= CACHE_LINE) {
        unpack_nibble(row, 0, width, out, left);
        unpack_nibble(row, 1, width, out + 4, left);
        return;
    }
#endif
    for (int band = 0; band < BANDS; band++)
        if (out[band]) unpack_band(row, (uint8_t)(1 << band), width, out[band] + left);
}

static int64_t count(const uint8_t *row, ptrdiff_t layer_bytes, int layers, uint8_t mask,
                     ptrdiff_t width) {
    int64_t total = 0;
    ptrdiff_t x = 0;
    for (; x + 8 <= width; x += 8) {
        uint64_t set = 0, word;
        for (int i = 0; i < layers; i++) {
            memcpy(&word, row + i * layer_bytes + x, sizeof word);
            set |= word;
        }
        total += popcount64(set & mask * UINT64_C(0x0101010101010101));
    }
    for (; x < width; x++) {
        uint8_t set = 0;
        for (int i = 0; i < layers; i++) set |= row[i * layer_bytes + x];
        total += popcount64(set & mask);
    }
    return total;
}

const SlabKernels FC_PER_ISA(slab_kernels) = {
    step, border, age, decay, pack_cells, pack_states, unpack, count,
};
