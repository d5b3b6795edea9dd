"""A table of leaves for the tile game's benchmarks, with values like those of a real one."""

import random
from collections import Counter

from bench.words.tile_plays import BAG
from fastcore.words import Dictionary, TileGame

TILES = {"?": 25, "S": 8, "Z": 4, "X": 3, "E": 1.5, "R": 1.5, "A": 1, "H": 1, "C": 0.5, "N": 0.5}
TILES |= {"O": -1, "I": -1.5, "B": -2, "F": -2, "J": -2, "G": -2.5, "W": -3.5, "U": -4, "V": -5.5}
TILES |= {"Q": -9}


def value_of(leave):
    """That of its tiles, less a price for repeats and for too many vowels or consonants."""
    vowels = sum(tile in "AEIOU" for tile in leave)
    imbalance = vowels - 0.42 * (len(leave) - leave.count("?"))
    repeats = sum(count - 1 for count in Counter(leave).values())
    return sum(TILES.get(tile, 0) for tile in leave) - 4.5 * repeats - 2.2 * imbalance**2


def best_plays(turns, game=None):
    """A call that finds each turn's best play, and counts the turns that have one."""
    best = (game or TileGame(Dictionary.english())).best
    return lambda: sum(best(board, rack) is not None for board, rack in turns)


def common_leaves(count):
    """Leaves of one to six tiles, as they come out of the bag."""
    rng, leaves = random.Random(0), {}
    while len(leaves) < count:
        leaves["".join(sorted(rng.sample(BAG, rng.randint(1, 6))))] = None
    return {leave: value_of(leave) for leave in leaves}
