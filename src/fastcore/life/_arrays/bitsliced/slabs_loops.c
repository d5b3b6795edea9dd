#include "fastcore/life/_arrays/bitsliced/slabs.h"

#include "fastcore/life/_rules/logic.h"
#include "fastcore/runtime/_native/bits.h"

enum { LIFE_BIRTH = 1 << 3, LIFE_SURVIVAL = 1 << 2 | 1 << 3 };

/* Makes `call` with the count as the constant PLANES, so that loops over planes are unrolled. */
#define WITH_CONSTANT(planes, call)                     \
    switch (planes) {                                   \
    case 1: { enum { PLANES = 1 }; call; } break;       \
    case 2: { enum { PLANES = 2 }; call; } break;       \
    case 3: { enum { PLANES = 3 }; call; } break;       \
    case 4: { enum { PLANES = 4 }; call; } break;       \
    case 5: { enum { PLANES = 5 }; call; } break;       \
    case 6: { enum { PLANES = 6 }; call; } break;       \
    case 7: { enum { PLANES = 7 }; call; } break;       \
    case 8: { enum { PLANES = 8 }; call; } break;       \
    }

FC_INLINE RowSum sum_at(const uint8_t *west) {
    return row_sum(load(west), load(west + 1), load(west + 2));
}

/* With no outcomes, the rule is Life. */
FC_INLINE Vector next_cells(const Outcomes *outcomes, RowSum a, RowSum b, RowSum third,
                           Vector centre) {
    if (outcomes) return next_totalistic(outcomes, a, b, third, centre);
    return next_life(a, b, third, centre);
}

/* Step `row` and the one after it, and move the two sums that are kept in registers down by two. */
FC_INLINE void step_pair(const Outcomes *outcomes, RowSum *previous, RowSum *current, uint8_t *row,
                         ptrdiff_t stride, const uint8_t *below) {
    RowSum upper = *current, lower = sum_at(row + stride), following = sum_at(below);
    store(row, next_cells(outcomes, upper, lower, *previous, upper.centre));
    store(row + stride, next_cells(outcomes, upper, lower, following, lower.centre));
    *previous = lower;
    *current = following;
}

FC_INLINE void step_by_counts(const Outcomes *outcomes, const uint8_t *above, uint8_t *rows,
                              const uint8_t *below, ptrdiff_t count, ptrdiff_t stride,
                              ptrdiff_t width) {
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        uint8_t *row = rows + x;
        RowSum previous = sum_at(above + x), current = sum_at(row);
        ptrdiff_t left = count;
        /* Two pairs a turn let the sums trade registers, where one would have to copy them. */
        for (; left > 4; left -= 4, row += 4 * stride) {
            step_pair(outcomes, &previous, &current, row, stride, row + 2 * stride);
            step_pair(outcomes, &previous, &current, row + 2 * stride, stride, row + 4 * stride);
        }
        for (; left > 1; left -= 2, row += 2 * stride)
            step_pair(outcomes, &previous, &current, row, stride,
                      left > 2 ? row + 2 * stride : below + x);
        if (left)
            store(row,
                        next_cells(outcomes, current, sum_at(below + x), previous, current.centre));
    }
}

static void step_by_circuit(const BandRule *rule, const uint8_t *above, uint8_t *rows,
                            const uint8_t *below, ptrdiff_t count, ptrdiff_t stride,
                            ptrdiff_t width) {
    Circuit circuit;
    Vector columns[3][BLOCK_ROWS + 2];
    wire_circuit(&circuit, rule->gate_count);
    memset(columns, 0, sizeof columns);
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        for (ptrdiff_t y = -1; y <= count; y++) {
            const uint8_t *row = y < 0 ? above : y < count ? rows + y * stride : below;
            for (int i = 0; i < 3; i++) columns[i][y + 1] = load(row + x + i);
        }
        for (ptrdiff_t y = 0; y < count; y += CIRCUIT_BATCH) {
            for (int cell = 0; cell < 9; cell++)
                circuit.wires[cell] = &columns[cell % 3][y + cell / 3];
            const Vector *next = run_circuit(&circuit, rule->gates, rule->gate_count);
            for (ptrdiff_t i = 0; i < CIRCUIT_BATCH && y + i < count; i++)
                store(rows + (y + i) * stride + x, next[i]);
        }
    }
}

static void step(const BandRule *rule, const uint8_t *above, uint8_t *rows, const uint8_t *below,
                 ptrdiff_t count, ptrdiff_t stride, ptrdiff_t width) {
    if (rule->gates) {
        step_by_circuit(rule, above, rows, below, count, stride, width);
    } else if (rule->birth == LIFE_BIRTH && rule->survival == LIFE_SURVIVAL) {
        step_by_counts(NULL, above, rows, below, count, stride, width);
    } else {
        Outcomes outcomes;
        fill_outcomes(&outcomes, rule->birth, rule->survival);
        step_by_counts(&outcomes, above, rows, below, count, stride, width);
    }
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

static void age(uint8_t *alive, ptrdiff_t plane, ptrdiff_t width) {
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        Vector living = load(alive + x), bits[AGE_PLANES], oldest = splat8(0xFF);
        for (int i = 0; i < AGE_PLANES; i++) {
            bits[i] = load(alive + (i + 1) * plane + x + 1);
            oldest = bit_and(oldest, bits[i]);
        }
        Vector carry = bit_and_not(living, oldest);
        for (int i = 0; i < AGE_PLANES; i++) {
            store(alive + (i + 1) * plane + x, bit_and(living, bit_xor(bits[i], carry)));
            carry = bit_and(carry, bits[i]);
        }
    }
}

FC_INLINE void decay_planes(uint8_t *alive, ptrdiff_t plane, ptrdiff_t width, int planes,
                            int states) {
    Vector last_state[8];
    for (int i = 0; i < planes; i++) last_state[i] = splat8((states - 1) >> i & 1 ? 0xFF : 0);
    for (ptrdiff_t x = 0; x < width; x += VECTOR_BYTES) {
        Vector bits[8], dying = splat8(0), before_last = dying;
        for (int i = 0; i < planes; i++) {
            bits[i] = load(alive + (i + 1) * plane + x + 1);
            before_last = bit_or(before_last, bit_xor(bits[i], last_state[i]));
            if (i) dying = bit_or(dying, bits[i]);
        }
        Vector living = bit_and_not(load(alive + x), dying);
        store(alive + x, living);
        /* The state goes up by one at birth and while dying: when occupied and living differ. */
        Vector carry = bit_xor(bit_or(dying, bits[0]), living);
        for (int i = 0; i < planes; i++) {
            Vector bit = bit_xor(bits[i], carry);
            store(alive + (i + 1) * plane + x, bit_and(bit, before_last));
            carry = bit_and(carry, bits[i]);
        }
    }
}

static void decay(uint8_t *alive, ptrdiff_t plane, ptrdiff_t width, int planes, int states) {
    WITH_CONSTANT(planes, decay_planes(alive, plane, width, PLANES, states));
}

/* The compiler vectorises the loops over x from here on. */
static void pack_cells(const uint8_t *const cells[BANDS], ptrdiff_t width, uint8_t *restrict out) {
    const uint8_t *rows[BANDS];
    memcpy(rows, cells, sizeof rows);
    for (ptrdiff_t x = 0; x < width; x++) {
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

FC_INLINE void pack_planes(const uint8_t *const cells[BANDS], ptrdiff_t width, int planes,
                           uint8_t if_older, ptrdiff_t plane, uint8_t *alive) {
    const uint8_t *rows[BANDS];
    memcpy(rows, cells, sizeof rows);
    FC_INDEPENDENT
    for (ptrdiff_t x = 0; x < width; x++) {
        uint8_t bytes[8], older = 0;
        for (int band = 0; band < BANDS; band++) bytes[band] = rows[band][x];
        transpose(bytes);
        for (int i = 0; i < planes; i++) alive[(i + 1) * plane + x] = bytes[i];
        for (int i = 1; i < planes; i++) older |= bytes[i];
        alive[x] = (uint8_t)((bytes[0] & ~older) | (older & if_older));
    }
}

static void pack_states(const uint8_t *const cells[BANDS], ptrdiff_t width, int planes, int ages,
                        ptrdiff_t plane, uint8_t *alive) {
    WITH_CONSTANT(planes, pack_planes(cells, width, PLANES, ages ? 0xFF : 0, plane, alive));
}

/* The bands go through a buffer: eight rows at once often fall in the same set of the cache. */
FC_INLINE void unpack_planes(const uint8_t *row, ptrdiff_t plane, int planes, ptrdiff_t width,
                             uint8_t *const out[BANDS], ptrdiff_t left) {
    enum { RUN = 512 };
    uint8_t states[BANDS][RUN];
    for (ptrdiff_t start = 0; start < width; start += RUN) {
        ptrdiff_t run = width - start < RUN ? width - start : RUN;
        FC_INDEPENDENT
        for (ptrdiff_t x = 0; x < run; x++) {
            uint8_t bytes[8];
            for (int i = 0; i < 8; i++) bytes[i] = i < planes ? row[i * plane + start + x] : 0;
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

static void unpack(const uint8_t *row, ptrdiff_t plane, int planes, ptrdiff_t width,
                   uint8_t *const out[BANDS], ptrdiff_t left) {
    if (planes > 1) {
        WITH_CONSTANT(planes, unpack_planes(row, plane, PLANES, width, out, left));
        return;
    }
    for (int band = 0; band < BANDS; band++)
        if (out[band]) unpack_band(row, (uint8_t)(1 << band), width, out[band] + left);
}

static int64_t count(const uint8_t *row, ptrdiff_t plane, int planes, uint8_t mask,
                     ptrdiff_t width) {
    int64_t total = 0;
    ptrdiff_t x = 0;
    for (; x + 8 <= width; x += 8) {
        uint64_t set = 0, word;
        for (int i = 0; i < planes; i++) {
            memcpy(&word, row + i * plane + x, sizeof word);
            set |= word;
        }
        total += popcount64(set & mask * UINT64_C(0x0101010101010101));
    }
    for (; x < width; x++) {
        uint8_t set = 0;
        for (int i = 0; i < planes; i++) set |= row[i * plane + x];
        total += popcount64(set & mask);
    }
    return total;
}

const BandKernels FC_PER_ISA(band_kernels) = {
    step, border, age, decay, pack_cells, pack_states, unpack, count,
};
