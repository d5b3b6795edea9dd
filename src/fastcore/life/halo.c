#include "fastcore/life/halo.h"

/* A vector of bytes. `look_up` takes indices below 16, and `if_any` gives `yes` where `a` and `b`
 * share a bit. */
#if defined(FC_NEON)
typedef uint8x16_t Bytes;
typedef uint8x16_t Table;

FC_INLINE Table table(const uint8_t *entries) { return vld1q_u8(entries); }
FC_INLINE Bytes load(const uint8_t *from) { return vld1q_u8(from); }
FC_INLINE void store(uint8_t *to, Bytes a) { vst1q_u8(to, a); }
FC_INLINE Bytes repeat(uint8_t byte) { return vdupq_n_u8(byte); }
FC_INLINE Bytes add(Bytes a, Bytes b) { return vaddq_u8(a, b); }
FC_INLINE Bytes low_nibble(Bytes a) { return vandq_u8(a, repeat(15)); }
FC_INLINE Bytes high_nibble(Bytes a) { return vshrq_n_u8(a, 4); }
FC_INLINE Bytes look_up(Table entries, Bytes index) { return vqtbl1q_u8(entries, index); }
FC_INLINE Bytes if_any(Bytes a, Bytes b, Bytes yes, Bytes no) {
    return vbslq_u8(vtstq_u8(a, b), yes, no);
}
#elif defined(FC_AVX2)
typedef __m256i Bytes;
typedef __m256i Table;

FC_INLINE Table table(const uint8_t *entries) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)entries));
}
FC_INLINE Bytes load(const uint8_t *from) { return _mm256_loadu_si256((const Bytes *)from); }
FC_INLINE void store(uint8_t *to, Bytes a) { _mm256_storeu_si256((Bytes *)to, a); }
FC_INLINE Bytes repeat(uint8_t byte) { return _mm256_set1_epi8((char)byte); }
FC_INLINE Bytes add(Bytes a, Bytes b) { return _mm256_add_epi8(a, b); }
FC_INLINE Bytes low_nibble(Bytes a) { return _mm256_and_si256(a, repeat(15)); }
FC_INLINE Bytes high_nibble(Bytes a) { return low_nibble(_mm256_srli_epi16(a, 4)); }
FC_INLINE Bytes look_up(Table entries, Bytes index) { return _mm256_shuffle_epi8(entries, index); }
FC_INLINE Bytes if_any(Bytes a, Bytes b, Bytes yes, Bytes no) {
    return _mm256_blendv_epi8(yes, no, _mm256_cmpeq_epi8(_mm256_and_si256(a, b), repeat(0)));
}
#else
typedef uint8_t Bytes;
typedef const uint8_t *Table;

FC_INLINE Table table(const uint8_t *entries) { return entries; }
FC_INLINE Bytes load(const uint8_t *from) { return *from; }
FC_INLINE void store(uint8_t *to, Bytes a) { *to = a; }
FC_INLINE Bytes repeat(uint8_t byte) { return byte; }
FC_INLINE Bytes add(Bytes a, Bytes b) { return (Bytes)(a + b); }
FC_INLINE Bytes low_nibble(Bytes a) { return a & 15; }
FC_INLINE Bytes high_nibble(Bytes a) { return a >> 4; }
FC_INLINE Bytes look_up(Table entries, Bytes index) { return entries[index]; }
/* A branch here would be mispredicted. */
FC_INLINE Bytes if_any(Bytes a, Bytes b, Bytes yes, Bytes no) {
    return (Bytes)(no ^ ((yes ^ no) & -((a & b) != 0)));
}
#endif

FC_INLINE Bytes sum_of_three(const uint8_t *middle) {
    return add(add(load(middle - 1), load(middle)), load(middle + 1));
}

/* Eight low nibbles add up to 8 at most, so the raw bytes' sum ends in the count. */
FC_INLINE Bytes count_at(const uint8_t *at, ptrdiff_t stride) {
    Bytes above = sum_of_three(at - stride), below = sum_of_three(at + stride);
    return low_nibble(add(add(above, below), add(load(at - 1), load(at + 1))));
}

/* Without `decays`, a cell that is not alive next is 0, which saves a look-up. */
FC_INLINE void step_by_counts(const HaloRule *rule, int decays, const uint8_t *cells,
                              ptrdiff_t stride, ptrdiff_t count, uint8_t *out) {
    Table if_alive = table(rule->if_alive), if_dead = table(rule->if_dead);
    Table by_count = table(rule->by_count);
    /* A count is a long chain of additions, so each is begun a turn before it is needed. */
    Bytes neighbours = count_at(cells, stride);
    for (ptrdiff_t i = 0; i < count; i += sizeof(Bytes)) {
        Bytes outcomes = look_up(by_count, neighbours);
        neighbours = count_at(cells + i + sizeof(Bytes), stride);
        Bytes cell = load(cells + i), state = high_nibble(cell);
        Bytes dead = decays ? look_up(if_dead, state) : repeat(0);
        /* Adding 1 turns the low nibble into bit 0 for a dead cell, and bit 1 for a live one. */
        store(out + i, if_any(outcomes, add(cell, repeat(1)), look_up(if_alive, state), dead));
    }
}

/* Shift one more cell's liveness into the low nibble. */
FC_INLINE Bytes append(Bytes bits, const uint8_t *cell) { return add(add(bits, bits), load(cell)); }

static void step_by_blocks(const HaloRule *rule, const uint8_t *cells, ptrdiff_t stride,
                           ptrdiff_t count, uint8_t *out) {
    static const uint8_t BITS[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    Table if_alive = table(rule->if_alive), if_dead = table(rule->if_dead), bits = table(BITS);
    Table by_block[4];
    for (int i = 0; i < 4; i++) by_block[i] = table(rule->by_block[i]);
    for (ptrdiff_t i = 0; i < count; i += sizeof(Bytes)) {
        const uint8_t *at = cells + i, *up = at - stride, *down = at + stride;
        Bytes cell = load(at), state = high_nibble(cell), corner = load(up - 1), one = repeat(1);
        Bytes upper = low_nibble(append(append(append(load(up), up + 1), at - 1), at + 1));
        Bytes lower = low_nibble(append(append(load(down - 1), down), down + 1));
        Bytes born = if_any(corner, one, look_up(by_block[1], upper), look_up(by_block[0], upper));
        Bytes stays = if_any(corner, one, look_up(by_block[3], upper), look_up(by_block[2], upper));
        store(out + i, if_any(if_any(cell, one, stays, born), look_up(bits, lower),
                              look_up(if_alive, state), look_up(if_dead, state)));
    }
}

static void step(const HaloRule *rule, const uint8_t *cells, ptrdiff_t stride, ptrdiff_t count,
                 uint8_t *out) {
    if (rule->isotropic)
        step_by_blocks(rule, cells, stride, count, out);
    else if (rule->if_dead[1])
        step_by_counts(rule, 1, cells, stride, count, out);
    else
        step_by_counts(rule, 0, cells, stride, count, out);
}

const HaloKernels FC_PER_ISA(halo_kernels) = {step};
