"""`near` against RapidFuzz and symspellpy, on the a-z words of Debian's wamerican-huge.

The queries are 50 random words and 50 with a wrong letter. RapidFuzz gets them all in one `cdist`
call with a cutoff, which lets it compare several at once. symspellpy has its index of deletions
built beforehand, and checks candidates with RapidFuzz's Levenshtein, which is faster than its own.
"""

import functools

import numpy as np
import pytest
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from symspellpy import SymSpell, Verbosity
from symspellpy.abstract_distance_comparer import AbstractDistanceComparer
from symspellpy.editdistance import DistanceAlgorithm, EditDistance

from bench.words import workloads


class RapidFuzzComparer(AbstractDistanceComparer):
    def distance(self, string_1, string_2, max_distance):
        distance = Levenshtein.distance(string_1, string_2, score_cutoff=max_distance)
        return distance if distance <= max_distance else -1


@functools.cache
def queries():
    words = workloads.huge_words()
    return workloads.sample(words, 50) + workloads.typos(words, 50)


def with_rapidfuzz(words, distance):
    table = process.cdist(
        queries(), words, scorer=Levenshtein.distance, score_cutoff=distance, dtype=np.uint8
    )
    return [[words[index] for index in np.flatnonzero(row <= distance)] for row in table]


def with_symspell(index, distance):
    return [
        sorted([found.term for found in index.lookup(query, Verbosity.ALL, distance)])
        for query in queries()
    ]


@pytest.mark.parametrize(("distance", "target"), [(1, 100), (2, 20)])
def test_near(clock, report, distance, target):
    words, dictionary = workloads.huge_words(), workloads.huge_dictionary()
    index = SymSpell(
        distance,
        distance_comparer=EditDistance(DistanceAlgorithm.USER_PROVIDED, RapidFuzzComparer()),
    )
    for word in words:
        index.create_dictionary_entry(word, 1)

    ours = clock("fastcore", lambda: [dictionary.near(query, distance) for query in queries()])
    scan = clock("RapidFuzz", lambda: with_rapidfuzz(words, distance), rounds=3)
    indexed = clock("symspellpy", lambda: with_symspell(index, distance))
    assert ours.result == scan.result == [sorted(set(found)) for found in indexed.result]
    report.versus(f"`near`, distance {distance}, 100 words", ours, scan, target=target)
    report.versus(f"`near`, distance {distance}, against an index", ours, indexed, target=1)
