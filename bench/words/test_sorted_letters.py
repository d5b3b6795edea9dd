"""Racks against a dict keyed by sorted letters, on the a-z words of Debian's wamerican-huge.

Each rack is five tiles from a Scrabble bag and two blanks. The peer looks up every distinct choice
of letters for the blanks and, for shorter words, every distinct subset of the tiles.
"""

import functools
import string
from collections import defaultdict
from itertools import combinations, combinations_with_replacement

import pytest

from bench.words import workloads

RACKS = [workloads.tiles(5, seed) for seed in range(20)]
BLANKS = [
    ["".join(letters) for letters in combinations_with_replacement(string.ascii_lowercase, count)]
    for count in range(3)
]


@functools.cache
def by_sorted_letters():
    table = defaultdict(list)
    for word in workloads.huge_words():
        table["".join(sorted(word))].append(word)
    return dict(table)


def look_up(table, tiles, partial):
    if partial:
        subsets = {"".join(some) for n in range(6) for some in combinations(sorted(tiles), n)}
        fillings = BLANKS[0] + BLANKS[1] + BLANKS[2]
        keys = {"".join(sorted(some + blanks)) for some in subsets for blanks in fillings}
    else:
        keys = ["".join(sorted(tiles + blanks)) for blanks in BLANKS[2]]
    return sorted([word for key in keys if key in table for word in table[key]])


@pytest.mark.parametrize("partial", [False, True])
def test_rack_with_two_blanks(clock, report, partial):
    dictionary, table = workloads.huge_dictionary(), by_sorted_letters()
    ours = clock(
        "fastcore", lambda: [dictionary.anagrams(rack + "??", partial=partial) for rack in RACKS]
    )
    theirs = clock("a dict", lambda: [look_up(table, rack, partial) for rack in RACKS])
    assert ours.result == theirs.result
    using = "any tiles" if partial else "every tile"
    report.versus(f"20 racks of seven with two blanks, {using}", ours, theirs, target=10)
