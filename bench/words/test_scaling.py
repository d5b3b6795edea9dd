"""The dictionary against `pyref`, and at ten times the size.

`pyref` gets every 20th a-z word of Debian's wamerican-huge. For growth, the words are random
strings of 4 to 12 letters, which share few endings and so are the trie's worst case.
"""

import numpy as np
import pytest

from bench.words import workloads
from fastcore.words import Dictionary
from pyref.words.dictionary import Dictionary as Reference

QUERIES = {
    "`match` of `??e??s?`": lambda words: words.match("??e??s?"),
    "`match` of `*ing`": lambda words: words.match("*ing"),
    "`anagrams` of `retin??`": lambda words: words.anagrams("retin??", partial=True),
    "`near`, distance 2": lambda words: words.near("kitten", 2),
    "Boggle 4×4": lambda words: words.boggle(workloads.boards(1)[0]),
}


@pytest.mark.parametrize("work", QUERIES)
def test_reference(clock, report, work):
    words, query = workloads.huge_words()[::20], QUERIES[work]
    dictionary, reference = Dictionary(words), Reference(words)
    ours = clock("fastcore", lambda: query(dictionary), rounds=200)
    theirs = clock("pyref", lambda: query(reference), rounds=3)
    assert ours.result == theirs.result
    report.reference(f"{work}, {len(words):,} words", ours, theirs)


def random_words(count):
    rng = np.random.default_rng(count)
    lengths = rng.integers(4, 13, count)
    text = rng.integers(ord("a"), ord("z") + 1, lengths.sum() + count, np.uint8)
    text[np.cumsum(lengths + 1) - 1] = ord(" ")
    return text.tobytes().decode().split()


def test_growth(clock, report):
    lists = random_words(300_000), random_words(3_000_000)
    builds = [clock(f"{len(w):,}", lambda w=w: Dictionary(w), rounds=2) for w in lists]
    assert [len(build.result) for build in builds] == [len(set(words)) for words in lists]
    report.growth(
        "Dictionary of 300,000 random words",
        [build.seconds for build in builds],
        [build.result.nbytes for build in builds],
    )
