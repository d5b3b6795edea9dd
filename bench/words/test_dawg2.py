"""Against dawg2, on the a-z words of Debian's wamerican-huge.

`in` takes 20,000 random words, or as many with one wrong letter, in a list comprehension whose own
time is included. It is also timed on lists with more than 32 letters. Building starts from a
shuffled list.

`load` reads a file from the page cache, and is compared with our own build. Boggle takes 20
boards of Scrabble tiles; the peer walks each in Python, and prunes with `has_keys_with_prefix`.
"""

import functools

import dawg
import pytest

from bench.words import workloads
from fastcore.words import Dictionary

LOOKUPS = 20_000


@functools.cache
def completion_dawg():
    return dawg.CompletionDAWG(workloads.huge_words())


def time_lookups(clock, ours, theirs, queries):
    timings = [
        clock(tool, lambda words=words: [query in words for query in queries])
        for tool, words in (("fastcore", ours), ("dawg2", theirs))
    ]
    assert timings[0].result == timings[1].result
    return timings


@pytest.mark.parametrize("kind", ["hits", "misses"])
def test_contains(clock, report, kind):
    queries = (workloads.sample if kind == "hits" else workloads.typos)(
        workloads.huge_words(), LOOKUPS
    )
    timings = time_lookups(clock, workloads.huge_dictionary(), completion_dawg(), queries)
    assert set(timings[0].result) == {kind == "hits"}
    report.versus(f"`in`, {LOOKUPS:,} {kind}", *timings, target=1.2)


@pytest.mark.parametrize("name", ["american-english", "french"])
def test_contains_in_a_larger_alphabet(clock, report, name):
    words = workloads.debian_list(name)
    ours = Dictionary(words)
    timings = time_lookups(clock, ours, dawg.DAWG(words), workloads.sample(words, LOOKUPS))
    report.versus(f"`in`, {LOOKUPS:,} hits in {name} ({len(ours.alphabet)} letters)", *timings)


def test_build_save_and_load(clock, report, tmp_path):
    words = workloads.huge_words()
    shuffled = workloads.sample(words, len(words))
    ours = clock("fastcore", lambda: Dictionary(shuffled), rounds=7)
    theirs = clock("dawg2", lambda: dawg.CompletionDAWG(shuffled), rounds=3)
    assert list(ours.result) == theirs.result.keys() == words
    report.versus("Build from a shuffled list", ours, theirs, target=1)
    report.figure("That dictionary in memory", ours.result.nbytes / 1e6, "MB", at_most=3)

    our_file, their_file = tmp_path / "words.fcw", tmp_path / "words.dawg"
    ours.result.save(our_file)
    theirs.result.save(str(their_file))
    our_size, their_size = (round(path.stat().st_size / 1e3) for path in (our_file, their_file))
    report.figure("On disk, at most dawg2's size", our_size, "kB", at_most=their_size)

    loading = clock("load", lambda: Dictionary.load(our_file))
    assert list(loading.result) == words
    report.versus("`load`, checks included", loading, ours._replace(tool="building"), target=20)


NEIGHBOURS = [
    [
        other
        for other in range(16)
        if max(abs(other // 4 - cell // 4), abs(other % 4 - cell % 4)) == 1
    ]
    for cell in range(16)
]


def boggle_over_dawg(words, rows):
    tiles, found, leads_on = "".join(rows), set(), words.has_keys_with_prefix

    def extend(prefix, cells, used):
        for cell in cells:
            if not used >> cell & 1 and leads_on(word := prefix + tiles[cell]):
                if len(word) >= 3 and word in words:
                    found.add(word)
                extend(word, NEIGHBOURS[cell], used | 1 << cell)

    extend("", range(16), 0)
    return sorted(found)


def test_boggle(clock, report):
    boards, dictionary, peer = workloads.boards(20), workloads.huge_dictionary(), completion_dawg()
    ours = clock("fastcore", lambda: [dictionary.boggle(rows) for rows in boards])
    theirs = clock("Python over dawg2", lambda: [boggle_over_dawg(peer, rows) for rows in boards])
    assert ours.result == theirs.result
    report.versus("Boggle, 20 boards of 4×4", ours, theirs, target=10)


def test_complete(clock, report):
    prefixes = [word[:4] for word in workloads.sample(workloads.huge_words(), 200)]
    dictionary, peer = workloads.huge_dictionary(), completion_dawg()
    ours = clock("fastcore", lambda: list(map(dictionary.complete, prefixes)))
    theirs = clock("dawg2", lambda: list(map(peer.keys, prefixes)))
    assert ours.result == theirs.result
    report.versus("`complete`, 200 prefixes of four letters", ours, theirs)
