"""The fastest numba kernel found that keeps a byte a cell, on a torus, with and without ages."""

import numba
import numpy as np

u8 = np.uint8


@numba.njit(inline="always")
def _plain_row(up, row, down, out, width):
    for x in range(width):
        # The casts keep the sum in byte lanes.
        above, below = up[x] + up[x + 1] + up[x + 2], down[x] + down[x + 1] + down[x + 2]
        n = u8(above + row[x] + row[x + 2] + below)
        out[x + 1] = u8(n | row[x + 1]) == u8(3)
    out[0], out[width + 1] = out[width], out[1]


@numba.njit(inline="always")
def _aged_row(up, row, down, out, width):
    for x in range(width):
        # fmt: off
        n = u8(
            u8(up[x] != 0) + u8(up[x + 1] != 0) + u8(up[x + 2] != 0)
            + u8(row[x] != 0) + u8(row[x + 2] != 0)
            + u8(down[x] != 0) + u8(down[x + 1] != 0) + u8(down[x + 2] != 0)
        )
        # fmt: on
        age = row[x + 1]
        out[x + 1] = u8(min(u8(age + 1), u8(15)) * u8(u8(n | u8(age != 0)) == u8(3)))
    out[0], out[width + 1] = out[width], out[1]


def make_stepper(*, ages=False, parallel=False):
    """Return step(cells, generations). Call it once before timing, to compile it."""
    next_row = _aged_row if ages else _plain_row

    @numba.njit(parallel=parallel)
    def generation(old, new):
        height, width = old.shape[0] - 2, old.shape[1] - 2
        for y in numba.prange(height):
            next_row(old[y], old[y + 1], old[y + 2], new[y + 1], width)

    @numba.njit
    def run(old, new, generations):
        height = old.shape[0] - 2
        for _ in range(generations):
            generation(old, new)
            for x in range(old.shape[1]):
                new[0, x] = new[height, x]
            for x in range(old.shape[1]):
                new[height + 1, x] = new[1, x]
            old, new = new, old
        return old

    def step(cells, generations):
        padded = np.pad(cells, 1, "wrap")
        return run(padded, padded.copy(), generations)[1:-1, 1:-1]

    return step
