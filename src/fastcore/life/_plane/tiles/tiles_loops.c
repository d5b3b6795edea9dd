#include "fastcore/life/_plane/tiles/tiles.h"

#include "fastcore/life/_plane/rows.h"

typedef struct {
    const Plane *own, *beside, *beyond, *corner;
} Sources;

FC_INLINE Line line_of(Vector own, Vector beside, int backward) {
    Line east = {{own, funnel32(own, beside, 1), funnel32(own, beside, 2)}};
    Line west = {{funnel32(beside, own, 30), funnel32(beside, own, 31), own}};
    return backward ? west : east;
}

FC_INLINE Group group_of(const Plane *own, const Plane *beside, int index, int backward) {
    Group group = {line_of(load_group(own->even, index), load_group(beside->even, index), backward),
                   line_of(load_group(own->odd, index), load_group(beside->odd, index), backward)};
    return group;
}

/* The rows of one plane from the top, with the nearest of the tile beyond. */
FC_INLINE void load_groups(Sources from, int plane, int backward, Group *groups) {
    FC_UNROLLED for (int i = 0; i < GROUPS; i++)
        groups[i + backward] = group_of(from.own + plane, from.beside + plane, i, backward);
    groups[backward ? 0 : GROUPS] =
        group_of(from.beyond + plane, from.corner + plane, backward ? GROUPS - 1 : 0, backward);
}

/* The cells that differ from two generations ago: in any row, and in the vector at the border. */
typedef struct {
    Vector anywhere, border;
} Changes;

FC_INLINE void store_plane(Plane *out, const Vector *even, const Vector *odd, int backward,
                           Changes *changes) {
    FC_UNROLLED for (int i = 0; i < GROUPS; i++) {
        Vector changed = bit_or(bit_xor(even[i], load_group(out->even, i)),
                                 bit_xor(odd[i], load_group(out->odd, i)));
        store_group(out->even, i, even[i]);
        store_group(out->odd, i, odd[i]);
        changes->anywhere = bit_or(changes->anywhere, changed);
        if (i == (backward ? 0 : GROUPS - 1)) changes->border = bit_or(changes->border, changed);
    }
}

FC_INLINE unsigned readers_of(Changes changes, int backward) {
    uint32_t columns = or_of_lanes32(changes.anywhere), side = backward ? 3u : 3u << 30;
    uint32_t border = backward ? first_lane32(changes.border) : last_lane32(changes.border);
    return (columns != 0) << OWN | ((columns & side) != 0) << BESIDE | (border != 0) << BEYOND |
           ((border & side) != 0) << CORNER;
}

/* `alive` is what the law gives, and `bits[plane]` is the state. A dying cell cannot be born. A
 * cell that is neither in state 0 nor alive counts up, and goes to 0 on reaching `states`. */
FC_INLINE void decay(Vector *alive, Vector (*bits)[GROUPS], int i, int planes, int states) {
    Vector none = splat8(0), dying = none, unfinished = none;
    for (int plane = 1; plane < planes; plane++) dying = bit_or(dying, bits[plane][i]);
    *alive = bit_and_not(*alive, dying);
    Vector carry = bit_and_not(bit_or(dying, bits[0][i]), *alive);
    for (int plane = 0; plane < planes; plane++) {
        Vector bit = bit_xor(bits[plane][i], carry);
        carry = bit_and(carry, bits[plane][i]);
        bits[plane][i] = bit;
        unfinished = bit_or(unfinished, bit_xor(bit, splat8(-(states >> plane & 1))));
    }
    for (int plane = 0; plane < planes; plane++)
        bits[plane][i] = bit_and(bits[plane][i], unfinished);
    bits[0][i] = bit_or(bits[0][i], *alive);
}

FC_INLINE void step_states(int states, Sources from, int backward, Vector *even, Vector *odd,
                           Plane *out, Changes *changes) {
    Vector evens[8][GROUPS], odds[8][GROUPS];
    int planes = 0;
    for (; (states - 1) >> planes; planes++) {
        Group groups[GROUPS + 1];
        load_groups(from, 1 + planes, backward, groups);
        FC_UNROLLED for (int i = 0; i < GROUPS; i++) {
            const Group *a = &groups[i], *b = &groups[i + 1];
            evens[planes][i] = upper(a->odd.cells[1], b->odd.cells[1], backward);
            odds[planes][i] = lower(a->even.cells[1], b->even.cells[1], backward);
        }
    }
    for (int i = 0; i < GROUPS; i++) {
        decay(&even[i], evens, i, planes, states);
        decay(&odd[i], odds, i, planes, states);
    }
    for (int plane = 0; plane < planes; plane++)
        store_plane(out + 1 + plane, evens[plane], odds[plane], backward, changes);
}

FC_INLINE unsigned step_tile(const Law *law, int life, int states, Sources from, int backward,
                             Plane *out) {
    Group groups[GROUPS + 1];
    Vector even[GROUPS], odd[GROUPS];
    Changes changes = {splat8(0), splat8(0)};
    load_groups(from, 0, backward, groups);
    step_groups(law, life, groups, GROUPS, backward, even, odd);
    if (!life && states > 2) step_states(states, from, backward, even, odd, out, &changes);
    store_plane(out, even, odd, backward, &changes);
    return readers_of(changes, backward);
}

#define DEFINE_STEP(name, life, backward)                                                   \
    static unsigned name(const Law *law, int states, const Plane *own, const Plane *beside, \
                         const Plane *beyond, const Plane *corner, Plane *out) {            \
        Sources from = {own, beside, beyond, corner};                                       \
        return step_tile(law, life, states, from, backward, out);                           \
    }

DEFINE_STEP(life_forward, 1, 0)
DEFINE_STEP(life_backward, 1, 1)
DEFINE_STEP(any_forward, 0, 0)
DEFINE_STEP(any_backward, 0, 1)

static StepTile choose(const Law *law, int states, int backward) {
    if (states == 2 && is_life(law)) return backward ? life_backward : life_forward;
    return backward ? any_backward : any_forward;
}

const TileKernels FC_PER_ISA(tile_kernels) = {choose};
