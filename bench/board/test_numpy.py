"""A million 4×4 boards against NumPy, on one thread.

Cells are uniformly random. Our calls check every cell, and NumPy's check nothing. For the winner
and the canonical form NumPy treats a board as one uint32, with shifts and masks, in blocks that
stay in the cache. The canonical form is also timed on the whole array at once.
"""

import numpy as np
import pytest

from fastcore import board

COUNT = 1_000_000
BLOCK = 1 << 15
LOW_BITS = 0x55555555
CELLS_OF_BYTE = ((np.arange(256)[:, None] >> [0, 2, 4, 6]) & 3).astype(np.uint8).view("<u4").ravel()


def numpy_pack(cells):
    # One multiplication gathers four cells into the top byte.
    words = cells.reshape(-1).view("<u4") * np.uint32(0x01041040)
    words >>= 24
    return words.astype(np.uint8).reshape(-1, 4)


def numpy_unpack(packed):
    return CELLS_OF_BYTE.take(packed).view(np.uint8).reshape(-1, 4, 4)


def blocks(packed, size=BLOCK):
    words = packed.view("<u4").ravel()
    for first in range(0, len(words), size):
        yield slice(first, first + size), words[first : first + size]


def line_starts(k, down, across):
    return sum(
        3 << 2 * (4 * row + col)
        for row in range(4 - down * (k - 1))
        for col in range(4)
        if 0 <= col + across * (k - 1) < 4
    )


def numpy_winner(packed, k):
    directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
    masks = [(8 * down + 2 * across, line_starts(k, down, across)) for down, across in directions]
    outcomes = np.empty(len(packed), np.uint8)
    for span, words in blocks(packed):
        lines = None
        for shift, starts in masks:
            run = words >> shift
            run &= words
            run &= run >> shift * (k - 2)
            run &= starts
            lines = run if lines is None else np.bitwise_or(lines, run, out=lines)
        drawn = (np.bitwise_count(words) == 16) & (lines == 0)
        crosses, noughts = (lines & LOW_BITS != 0) | drawn, (lines & 2 * LOW_BITS != 0) | drawn
        outcomes[span] = crosses.view(np.uint8) + 2 * noughts.view(np.uint8)
    return outcomes


def exchange(words, mask, distance):
    differences = words >> distance
    differences ^= words
    differences &= mask
    differences *= 1 + (1 << distance)
    differences ^= words
    return differences


def flipped(words):
    return words.view(">u4").astype("<u4")


def numpy_canonical(packed, block=BLOCK):
    least, symmetries = np.empty(len(packed), np.uint32), np.zeros(len(packed), np.uint8)
    for span, words in blocks(packed, block):
        images = []
        for base in (words, exchange(exchange(words, 0x00CC00CC, 6), 0x0000F0F0, 12)):
            mirrored = exchange(exchange(base, 0x33333333, 2), 0x0F0F0F0F, 4)
            images += [base, flipped(base), mirrored, flipped(mirrored)]
        best, which = least[span], symmetries[span]
        best[:] = words
        for symmetry, image in enumerate(images[1:], 1):
            np.maximum(which, (image < best).view(np.uint8) * symmetry, out=which)
            np.minimum(best, image, out=best)
    return least.view(np.uint8).reshape(-1, 4), symmetries


@pytest.fixture(scope="module")
def cells():
    return np.random.default_rng(0).integers(0, 3, (COUNT, 4, 4), np.uint8)


@pytest.fixture(scope="module")
def packed(cells):
    return board.pack(cells)


def test_pack(clock, report, cells):
    ours = clock("fastcore", lambda: board.pack(cells))
    peer = clock("NumPy", lambda: numpy_pack(cells))
    np.testing.assert_array_equal(ours.result, peer.result)
    report.versus("Pack a million 4×4 boards", ours, peer, target=2)
    report.limit("Pack a million 4×4 boards", ours, clock("reading the cells", cells.max))


def test_unpack(clock, report, cells, packed):
    ours = clock("fastcore", lambda: board.unpack(packed, (4, 4)))
    peer = clock("NumPy", lambda: numpy_unpack(packed))
    np.testing.assert_array_equal(ours.result, peer.result)
    report.versus("Unpack a million 4×4 boards", ours, peer, target=3)
    bound = clock("filling the cells", lambda: np.ones_like(cells))
    report.limit("Unpack a million 4×4 boards", ours, bound)


@pytest.mark.parametrize("k", [3, 4])
def test_winner(clock, report, packed, k):
    game = board.Game(4, 4, k)
    ours = clock("fastcore", lambda: game.winner(packed))
    peer = clock("NumPy with masks", lambda: numpy_winner(packed, k))
    np.testing.assert_array_equal(ours.result, peer.result)
    report.versus(f"Winner of a million 4×4 boards, k={k}", ours, peer, target=5)


def test_canonical(clock, report, packed):
    game = board.Game()
    ours = clock("fastcore", lambda: game.canonical(packed))
    peer = clock("NumPy with masks", lambda: numpy_canonical(packed))
    np.testing.assert_equal(ours.result, peer.result)
    report.versus("Canonical form of a million 4×4 boards", ours, peer, target=10)
    whole = clock("NumPy with masks, in one block", lambda: numpy_canonical(packed, COUNT))
    report.versus("Canonical form of a million 4×4 boards, unblocked peer", ours, whole)
