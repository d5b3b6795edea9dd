#include "fastcore/life/_objects/soup_tiles.h"

#include "fastcore/life/_plane/stagger.h"

enum { TILE_GROUPS = TILE_HEIGHT / 2 / LANES };

FC_INLINE Group group_of(const Rows *own, const Rows *beside, int index, int backward) {
    return staggered_group(own->even, own->odd, beside->even, beside->odd, index, backward);
}

/* Returns the mask of the tiles that will read a cell that differs from two generations ago. */
FC_INLINE unsigned step_tile(const NativeRule *rule, int life, SoupTile *const near[],
                             int backward) {
    const Rows *own = &near[0]->rows[backward], *beside = &near[1]->rows[backward];
    const Rows *beyond = &near[2]->rows[backward], *corner = &near[3]->rows[backward];
    Rows *out = &near[0]->rows[!backward];
    Group groups[TILE_GROUPS + 1];
    Vector even[TILE_GROUPS], odd[TILE_GROUPS];
    Changes changes = {splat8(0), splat8(0)};
    FC_UNROLLED for (int i = 0; i < TILE_GROUPS; i++)
        groups[i + backward] = group_of(own, beside, i, backward);
    groups[backward ? 0 : TILE_GROUPS] =
        group_of(beyond, corner, backward ? TILE_GROUPS - 1 : 0, backward);
    step_groups(rule, life, groups, TILE_GROUPS, backward, even, odd);
    store_rows(out->even, out->odd, even, odd, TILE_GROUPS, backward, &changes);
    return readers_of(changes, backward);
}

/* One generation. Returns what `run` does. */
FC_INLINE uint32_t step(const NativeRule *rule, int life, SoupState *state, int phase) {
    SoupTile *tiles = state->tiles;
    const uint32_t *awake = state->queues[phase];
    uint32_t *next = state->queues[!phase];
    uint32_t count = state->lengths[phase], length = state->lengths[!phase];
    unsigned missing = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t links[TILE_LINKS] = {awake[index]};
        SoupTile *tile = &tiles[links[0]], *near[TILE_LINKS] = {tile};
        FC_UNROLLED for (int link = 1; link < TILE_LINKS; link++)
            near[link] = &tiles[links[link] = tile->links[phase][link]];
        unsigned readers = step_tile(rule, life, near, phase);
        missing |= readers & tile->unlinked[phase];
        tile->readers = (uint8_t)readers, tile->queued[phase] = 0;
        /* A branch here would be hard to predict, so the number is written in any case. */
        FC_UNROLLED for (int link = 0; link < TILE_LINKS; link++) {
            unsigned wanted = readers >> link & 1, queued = near[link]->queued[!phase];
            next[length] = links[link];
            length += wanted & ~queued;
            near[link]->queued[!phase] = (uint8_t)(wanted | queued);
        }
    }
    state->lengths[phase] = 0, state->lengths[!phase] = length;
    state->generation++, state->work += count;
    return missing ? count : 0;
}

FC_INLINE uint32_t run_rule(const NativeRule *rule, int life, SoupState *state, int64_t until,
                            int64_t work) {
    uint32_t stopped = 0;
    while (!stopped && state->generation < until && state->work < work)
        stopped = state->generation & 1 ? step(rule, life, state, 1)
                                        : step(rule, life, state, 0);
    return stopped;
}

static uint32_t run(const NativeRule *rule, SoupState *state, int64_t until, int64_t work) {
    if (is_life(rule)) return run_rule(NULL, 1, state, until, work);
    NativeRule copy = *rule; /* No store can change a copy, so it is read once for all tiles. */
    return run_rule(&copy, 0, state, until, work);
}

const SoupTileKernels FC_PER_ISA(soup_tile_kernels) = {run};
