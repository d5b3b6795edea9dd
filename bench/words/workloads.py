"""The word lists and queries of the dictionary's benchmarks."""

import functools
import random
import re
import string
from pathlib import Path

from fastcore.words import Dictionary

ENGLISH_TILES = (
    "aaaaaaaaabbccddddeeeeeeeeeeeeffggghhiiiiiiiiijkllllmm"
    "nnnnnnooooooooppqrrrrrrssssttttttuuuuvvwwxyyz"
)


@functools.cache
def debian_list(name):
    return Path("/usr/share/dict", name).read_text("utf-8").split()


@functools.cache
def huge_words():
    """The a-z words of Debian's wamerican-huge, in order."""
    return sorted(filter(re.compile("[a-z]+").fullmatch, debian_list("american-english-huge")))


@functools.cache
def huge_dictionary():
    return Dictionary(huge_words())


def sample(words, count, seed=0):
    """Random words as new strings, which lie in memory in their new order, as if just read."""
    return "\n".join(random.Random(seed).sample(words, count)).split("\n")


def typos(words, count):
    """Random words, each with one letter replaced so that it is no longer a word."""
    rng, known, found = random.Random(1), set(words), []
    while len(found) < count:
        word = rng.choice(words)
        place = rng.randrange(len(word))
        typo = word[:place] + rng.choice(string.ascii_lowercase) + word[place + 1 :]
        if typo not in known:
            found.append(typo)
    return found


def tiles(count, seed):
    """Tiles drawn from a Scrabble bag."""
    return "".join(random.Random(seed).sample(ENGLISH_TILES, count))


def boards(count):
    return [[tiles(16, seed)[row : row + 4] for row in (0, 4, 8, 12)] for seed in range(count)]
