#include "fastcore/vecmath/_particles/pairs.h"

#include "fastcore/vecmath/_particles/ruler.h"

/* Every candidate is written, and only a hit is kept, so that there is no branch to mispredict. */
FC_INLINE size_t note(uint32_t *hits, size_t count, size_t j, unsigned lanes) {
    hits[count] = (uint32_t)j << GROUP | lanes;
    return count + (lanes != 0);
}

FC_INLINE size_t exact_hits(const Search *search, const Candidates *near, uint32_t *hits, int axes,
                            int wraps) {
    const Ruler ruler = ruler_of(search, axes);
    Doubles own[4][3], d[3], within[4];
    FOR_EACH(p, PARTS, load_part_of(search, p, own[p], axes));
    size_t count = 0;
    EACH_CANDIDATE(near) {
        FOR_EACH(p, PARTS, Doubles square = measure(&ruler, own[p], j, d, axes, wraps, 0);
                 within[p] = at_most_doubles(square, ruler.limit));
        count = note(hits, count, j, four_mask_bits(within));
    }
    return count;
}

#ifdef FC_NEON /* Elsewhere a group's doubles fit one vector, or a fused operation may be a call. */
/* The same from the rough coordinates, or -1 if some distance is too near the radius to tell. */
FC_INLINE ptrdiff_t rough_hits(const Search *search, const Candidates *near, uint32_t *hits,
                               int axes) {
    const float doubt = search->layout->doubt, *others[3];
    const Floats beyond = splat_float(-1 - doubt);
    Floats own[3], closest = splat_float(-1);
    EACH_AXIS(own[k] = load_floats(search->points->rough[k] + search->first);
              others[k] = search->others->rough[k]);
    size_t count = 0;
    EACH_CANDIDATE(near) {
        Floats excess = beyond;
        EACH_AXIS(Floats d = sub_floats(load_splat_float(others[k] + j), own[k]);
                  excess = fma_floats(d, d, excess));
        closest = min_signed_floats(closest, excess);
        count = note(hits, count, j, sign_bits(excess));
    }
    int is_sure = sign_bits(add_floats(closest, splat_float(2 * doubt))) == 15;
    return is_sure ? (ptrdiff_t)count : -1;
}
#endif

FC_INLINE size_t find_hits(const Search *search, const Candidates *near, uint32_t *hits, int axes) {
    if (near->wraps) return exact_hits(search, near, hits, axes, 1);
#ifdef FC_NEON
    ptrdiff_t count = search->layout->doubt ? rough_hits(search, near, hits, axes) : -1;
    if (count >= 0) return count;
#endif
    return exact_hits(search, near, hits, axes, 0);
}

static ptrdiff_t find(const Search *search, const Candidates *near, uint32_t *hits) {
    size_t count = search->layout->dimensions == 2 ? find_hits(search, near, hits, 2)
                                                   : find_hits(search, near, hits, 3);
    /* A point of the group itself pairs only with the lanes before its own. */
    if (search->points == search->others)
        for (size_t h = 0; h < GROUP - 1 && h < count; h++) {
            size_t lane = (hits[h] >> GROUP) - search->first;
            hits[h] &= ~((15u << (lane < GROUP ? lane : GROUP)) & 15);
        }
    hits[count] = END_OF_GROUP;
    return count + 1;
}

/* The set bits among a hit's lowest four, by arithmetic that vectorises. */
FC_INLINE uint32_t pairs_in(uint32_t hit) {
    uint32_t twos = (hit & 5) + (hit >> 1 & 5);
    return (twos & 3) + (twos >> 2);
}

static ptrdiff_t tally(const uint32_t *hits, ptrdiff_t count) {
    uint32_t pairs = 0;
    for (ptrdiff_t h = 0; h < count; h++) pairs += pairs_in(hits[h]);
    return pairs;
}

typedef struct {
    uint32_t i, j;
} Pair;

/* For each set of lanes, the bytes of those lanes, each as the `i` of a pair. */
enum { A = 0x03020100, B = 0x07060504, C = 0x0B0A0908, D = 0x0F0E0D0C };
static const Pair picks[1 << GROUP][GROUP] = {
    {{0}},      {{A}},           {{B}},           {{A}, {B}},
    {{C}},      {{A}, {C}},      {{B}, {C}},      {{A}, {B}, {C}},
    {{D}},      {{A}, {D}},      {{B}, {D}},      {{A}, {B}, {D}},
    {{C}, {D}}, {{A}, {C}, {D}}, {{B}, {C}, {D}}, {{A}, {B}, {C}, {D}},
};
static const Pair only_i[GROUP] = {{~0u}, {~0u}, {~0u}, {~0u}};
static const uint8_t lanes_in[1 << GROUP] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

/* Hits become pairs this many at a time, in the first cache. */
enum { BATCH = 256 };

static ptrdiff_t expand(const Search *search, const uint32_t *hits, ptrdiff_t count, ptrdiff_t *i,
                        ptrdiff_t *j) {
    const uint32_t *group = search->points->index + search->first, *index = search->others->index;
    const int one_set = search->points == search->others;
    ptrdiff_t written = 0;
    for (ptrdiff_t first = 0; first < count; first += BATCH) {
        Pair pairs[BATCH * GROUP], *next = pairs;
        for (ptrdiff_t h = first; h < (count < first + BATCH ? count : first + BATCH); h++) {
            const uint32_t hit = hits[h], lanes = hit & 15;
            Vector own = load_table((const uint8_t *)group), other = splat32(index[hit >> GROUP]);
            for (int p = 0; p < GROUP; p += VECTOR_BYTES / sizeof(Pair)) {
                Vector picked = look_up8(own, load(picks[lanes] + p));
                store(next + p, bit_select(load(only_i), picked, other));
            }
            next += lanes_in[lanes];
            group += (hit == END_OF_GROUP) * GROUP;
        }
        const ptrdiff_t found = next - pairs;
        if (one_set)
            for (ptrdiff_t n = 0; n < found; n++) {
                uint32_t a = pairs[n].i, b = pairs[n].j;
                i[written + n] = a < b ? a : b, j[written + n] = a < b ? b : a;
            }
        else
            for (ptrdiff_t n = 0; n < found; n++)
                i[written + n] = pairs[n].i, j[written + n] = pairs[n].j;
        written += found;
    }
    return written;
}

const PairKernels FC_PER_ISA(pair_kernels) = {find, tally, expand};
