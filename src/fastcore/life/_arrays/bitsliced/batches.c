#include "fastcore/life/_arrays/bitsliced/batches.h"

#include "fastcore/life/_arrays/bitsliced/sweep.h"

static_assert(PITCH % VECTOR_BYTES == 0, "a cell must be whole vectors");
static_assert((int)GROUP_CHUNK_ROWS <= (int)MOST_SWEPT_ROWS, "a chunk is one sweep");

FC_INLINE void sweep_by_own_rules(const GroupRules *rules, Sweep sweep) {
    for (int offset = 0; offset < PITCH; offset += VECTOR_BYTES) {
        OwnOutcomes own;
        for (int n = 0; n < 9; n++) {
            own.dead[n] = load(rules->born[n] + offset);
            own.alive[n + 1] = load(rules->survives[n] + offset);
        }
        finish_own_outcomes(&own);
        for (ptrdiff_t x = offset; x < sweep.width; x += PITCH)
            column_by_counts((Counts){NULL, &own}, sweep, x);
    }
}

static void step(const NativeRule *rule, const GroupRules *own, const uint8_t *above,
                 const uint8_t *rows, const uint8_t *below, uint8_t *out, ptrdiff_t count,
                 ptrdiff_t stride, ptrdiff_t width) {
    Sweep sweep = {above, rows, below, out, count, stride, width * PITCH, PITCH};
    if (own)
        sweep_by_own_rules(own, sweep);
    else
        sweep_by_rule(rule, sweep);
}

static void count(const uint8_t *row, ptrdiff_t layer_bytes, int layers, ptrdiff_t width,
                  uint32_t counts[8][PITCH]) {
    enum { RUN = 255 * PITCH }; /* As many cells as a byte can count. */
    for (int offset = 0; offset < PITCH; offset += VECTOR_BYTES)
        for (ptrdiff_t start = offset; start < width * PITCH; start += RUN) {
            Vector sums[8];
            for (int bit = 0; bit < 8; bit++) sums[bit] = splat8(0);
            for (ptrdiff_t x = start; x < width * PITCH && x < start + RUN; x += PITCH) {
                Vector set = load(row + x);
                for (int i = 1; i < layers; i++) set = bit_or(set, load(row + i * layer_bytes + x));
                FC_UNROLLED for (int bit = 0; bit < 8; bit++)
                    sums[bit] = add8(sums[bit], bit_and(shift_right8(set, bit), splat8(1)));
            }
            for (int bit = 0; bit < 8; bit++) {
                uint8_t bytes[VECTOR_BYTES];
                store(bytes, sums[bit]);
                for (int i = 0; i < VECTOR_BYTES; i++) counts[bit][offset + i] += bytes[i];
            }
        }
}

const BatchKernels FC_PER_ISA(batch_kernels) = {step, count};
