"""The bit-packed Life peer: the fastest numba kernel found, on a torus.

Bit b of each byte holds a cell of the bth eighth of the rows, so no neighbour needs a shift. The
height must be a multiple of 8.
"""

import numba
import numpy as np

u8 = np.uint8


@numba.njit(inline="always")
def _sum_of_three(row, x):
    # The casts keep the sums in byte lanes.
    west, centre, east = row[x], row[x + 1], row[x + 2]
    odd = u8(west ^ east)
    return u8(odd ^ centre), u8((odd & centre) | (~odd & west))


@numba.njit(inline="always")
def _next_cells(a, b, c, centre):
    """Whether three rows' sums come to 3, or to 4 with a live centre, which is in row a or b."""
    pair_ones, pair_twos = a[0] ^ b[0], a[1] ^ b[1]
    mixed = pair_ones | (c[0] ^ a[0])
    near = ((pair_twos ^ a[0]) | mixed) ^ (a[1] & b[1])
    return near & ((pair_ones ^ c[0]) | centre) & ~(mixed ^ c[1] ^ pair_twos)


@numba.njit
def _two_rows(old, new, y, width):
    above, upper, lower, below = old[y], old[y + 1], old[y + 2], old[y + 3]
    first, second = new[y + 1, 1:], new[y + 2, 1:]
    for x in range(width):
        a, b = _sum_of_three(upper, x), _sum_of_three(lower, x)
        one = _next_cells(a, b, _sum_of_three(above, x), upper[x + 1])
        two = _next_cells(a, b, _sum_of_three(below, x), lower[x + 1])
        first[x], second[x] = one, two


@numba.njit
def _one_long_row(old, new, rows, width):
    """Short rows would each end in a scalar loop, so they are run together."""
    cells, stride = old.ravel(), width + 2
    middle, below, out = cells[stride:], cells[2 * stride :], new.ravel()[stride + 1 :]
    for x in range(rows * stride - 2):
        a, b, c = _sum_of_three(cells, x), _sum_of_three(middle, x), _sum_of_three(below, x)
        out[x] = _next_cells(a, b, c, middle[x + 1])


@numba.njit(inline="always")
def _wrap(frame, rows, width):
    for y in range(1, rows + 1):
        frame[y, 0], frame[y, width + 1] = frame[y, width], frame[y, 1]
    above, first, last, below = frame[0], frame[1], frame[rows], frame[rows + 1]
    for x in range(width + 2):
        above[x] = u8(last[x] << 1) | u8(last[x] >> 7)
    for x in range(width + 2):
        below[x] = u8(first[x] >> 1) | u8(first[x] << 7)


@numba.njit
def _pack(bands, frame):
    _, rows, width = bands.shape
    for y in range(rows):
        out = frame[y + 1, 1:]
        for x in range(width):
            bits = u8(0)
            for band in range(8):
                bits = u8(bits | u8(bands[band, y, x] << band))
            out[x] = bits


@numba.njit
def _unpack(frame, bands):
    _, rows, width = bands.shape
    for y in range(rows):
        row = frame[y + 1, 1:]
        for band in range(8):
            out, bit = bands[band, y], u8(1 << band)
            for x in range(width):
                out[x] = u8(row[x] & bit) != 0


def make_stepper(*, parallel=False):
    """Return step(cells, generations), for cells of 0 and 1. Call it once to compile it."""

    @numba.njit(parallel=parallel)
    def generation(old, new, rows, width):
        for pair in numba.prange((rows + 1) // 2):
            _two_rows(old, new, 2 * pair, width)

    @numba.njit
    def step(cells, generations):
        rows, width = cells.shape[0] // 8, cells.shape[1]
        # A spare row lets an odd number of rows go two at a time.
        old, new = np.empty((rows + 3, width + 2), u8), np.empty((rows + 3, width + 2), u8)
        _pack(cells.reshape(8, rows, width), old)
        for _ in range(generations):
            _wrap(old, rows, width)
            if width < 256:
                _one_long_row(old, new, rows, width)
            else:
                generation(old, new, rows, width)
            old, new = new, old
        result = np.empty_like(cells)
        _unpack(old, result.reshape(8, rows, width))
        return result

    return step
