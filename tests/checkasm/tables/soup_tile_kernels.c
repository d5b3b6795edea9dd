#include "checkasm.h"
#include "fastcore/life/_objects/soup_tiles.h"
#include "rules.h"

/* Tiles in a ring, whose links lead one, two and three places on, or back. Some are missing. */
CHECK(soup_tile_kernels, run) {
    NativeRule rule = random_rule(VARIANT(RULE_KINDS));
    int count = between(4, 12), sparse = one_in(2), generations = between(1, 4);
    SoupTile *tiles = OUTPUT(SoupTile, count + 1);
    SoupState state = {tiles, {OUTPUT(uint32_t, count + 1), OUTPUT(uint32_t, count + 1)}};
    state.generation = between(0, 1);
    memset(tiles, 0, sizeof *tiles);
    tiles[0].queued[0] = tiles[0].queued[1] = 1;
    for (int number = 1; number <= count; number++) {
        SoupTile *tile = &tiles[number];
        if (sparse) { /* Then the readers depend on where the one cell is. */
            memset(tile->rows, 0, sizeof tile->rows);
            int bit = between(0, 8 * sizeof tile->rows - 1);
            ((uint8_t *)tile->rows)[bit / 8] = 1 << bit % 8;
        }
        for (int phase = 0; phase < 2; phase++) {
            tile->unlinked[phase] = one_in(20) ? 1 << between(1, TILE_LINKS - 1) : 0;
            for (int link = 0; link < TILE_LINKS; link++) {
                int other = (number - 1 + count + (phase ? -link : link)) % count + 1;
                tile->links[phase][link] = tile->unlinked[phase] >> link & 1 ? 0 : other;
            }
            tile->queued[phase] = one_in(2);
            if (tile->queued[phase]) state.queues[phase][state.lengths[phase]++] = number;
        }
    }
    CALL_INTO(uint32_t, kernel(&rule, &state, state.generation + generations, INT64_MAX));
    int64_t *after = OUTPUT(int64_t, 4);
    after[0] = state.generation, after[1] = state.work;
    after[2] = state.lengths[0], after[3] = state.lengths[1];
}
