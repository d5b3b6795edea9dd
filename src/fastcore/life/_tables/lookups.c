#include "fastcore/life/_tables/lookups.h"

#include "fastcore/runtime/_simd/simd.h"

enum { SUBTABLE = 16, BATCH = LOOKUP_SLACK / VECTOR_BYTES, RUN = 256 };

FC_INLINE void find_neighbours(const Stages *stages, ptrdiff_t stride, ptrdiff_t offsets[9]) {
    for (int i = 0; i < 9; i++) offsets[i] = stages->dy[i] * stride + stages->dx[i];
}

/* Replace each index by its entry. Each subtable of 16 overrules those before it, for the
 * indices that reach it. */
FC_INLINE void look_up_subtables(const uint8_t *table, uint32_t size, Vector *at) {
    if (size == SUBTABLE) {
        FC_UNROLLED for (int i = 0; i < BATCH; i++) at[i] = look_up8(load_table(table), at[i]);
        return;
    }
    Vector indices[BATCH], within[BATCH];
    FC_UNROLLED for (int i = 0; i < BATCH; i++) {
        indices[i] = at[i], within[i] = bit_and(at[i], splat8(SUBTABLE - 1));
        at[i] = look_up8(load_table(table), within[i]);
    }
    for (uint32_t start = SUBTABLE; start < size; start += SUBTABLE) {
        Vector subtable = load_table(table + start), first = splat8((uint8_t)start);
        FC_UNROLLED for (int i = 0; i < BATCH; i++)
            at[i] = select8(is_below8(indices[i], first), at[i], look_up8(subtable, within[i]));
    }
}

static void by_vectors(const Stages *stages, const uint8_t *cells, ptrdiff_t stride,
                       ptrdiff_t count, uint8_t *out) {
    ptrdiff_t offsets[9];
    find_neighbours(stages, stride, offsets);
    for (ptrdiff_t x = 0; x < count; x += LOOKUP_SLACK) {
        const uint8_t *table = stages->entries;
        Vector at[BATCH];
        FC_UNROLLED for (int i = 0; i < BATCH; i++) at[i] = splat8(0);
        for (int stage = 0; stage < stages->stage_count; table += stages->sizes[stage++]) {
            FC_UNROLLED for (int i = 0; i < BATCH; i++)
                at[i] = add8(at[i], load(cells + x + offsets[stage] + i * VECTOR_BYTES));
            look_up_subtables(table, stages->sizes[stage], at);
        }
        FC_UNROLLED for (int i = 0; i < BATCH; i++) store(out + x + i * VECTOR_BYTES, at[i]);
    }
}

/* The states of a stage's cells as one number, for a run of places, read two digits at a time.
 * The compiler makes vectors of these loops, as their length is whole vectors. */
FC_INLINE void read_digits(const uint8_t *cells, const ptrdiff_t *offsets, int digits,
                           uint16_t base, int count, uint16_t *numbers) {
    int length = (count + 15) & ~15, digit = 2 - digits % 2;
    const uint8_t *high = cells + offsets[0], *low = cells + offsets[digit - 1];
    uint16_t weight = digit == 2 ? base : 0;
    FC_INDEPENDENT for (int x = 0; x < length; x++)
        numbers[x] = (uint16_t)(high[x] * weight + low[x]);
    for (; digit < digits; digit += 2) {
        high = cells + offsets[digit], low = cells + offsets[digit + 1];
        FC_INDEPENDENT for (int x = 0; x < length; x++)
            numbers[x] = (uint16_t)((uint16_t)(numbers[x] * base + high[x]) * base + low[x]);
    }
}

/* GCC would vectorise the look-ups by moving each index out of a lane and each entry into one,
 * which is far slower on x86-64. An empty instruction that may touch memory stops it. */
#if defined(__GNUC__) && !defined(__clang__)
#define KEEP_SCALAR() __asm__("" ::: "memory")
#else
#define KEEP_SCALAR() ((void)0)
#endif

/* `first` and `last` are constants, and say which stage this is. */
FC_INLINE void look_up_run(const uint32_t *table, const uint16_t *numbers, int count, int first,
                           int last, uint32_t *at, uint8_t *out) {
    for (ptrdiff_t x = 0; x < count; x += 4) {
        FC_UNROLLED for (int i = 0; i < 4; i++) {
            uint32_t entry = table[(first ? 0 : at[x + i]) + numbers[x + i]];
            KEEP_SCALAR();
            if (last)
                out[x + i] = (uint8_t)entry;
            else
                at[x + i] = entry;
        }
    }
}

/* A run of cells takes each stage together, so that no look-up waits for another. */
FC_INLINE void step_run(const Stages *stages, const uint8_t *cells, const ptrdiff_t *offsets,
                        int count, uint8_t *out) {
    const uint32_t *table = stages->entries;
    uint16_t numbers[RUN];
    uint32_t at[RUN];
    for (int stage = 0, last = stages->stage_count - 1; stage <= last; stage++) {
        int digits = stages->cell_counts[stage];
        read_digits(cells, offsets, digits, (uint16_t)stages->states, count, numbers);
        if (last == 0)
            look_up_run(table, numbers, count, 1, 1, at, out);
        else if (stage == 0)
            look_up_run(table, numbers, count, 1, 0, at, out);
        else if (stage < last)
            look_up_run(table, numbers, count, 0, 0, at, out);
        else
            look_up_run(table, numbers, count, 0, 1, at, out);
        offsets += digits, table += stages->sizes[stage];
    }
}

static void by_cells(const Stages *stages, const uint8_t *cells, ptrdiff_t stride, ptrdiff_t count,
                     uint8_t *out) {
    ptrdiff_t offsets[9];
    find_neighbours(stages, stride, offsets);
    for (ptrdiff_t x = 0; x < count; x += RUN)
        step_run(stages, cells + x, offsets, count - x < RUN ? (int)(count - x) : RUN, out + x);
}

const LookupKernels FC_PER_ISA(lookup_kernels) = {by_vectors, by_cells};
