"""Patterns against blacksquare's word list, on the a-z words of Debian's wamerican-huge.

Each tool has its index built beforehand. `match` is compared with getting blacksquare's matches as
a list of strings, and `count` with taking their number, which makes no strings.
"""

import functools

from blacksquare.word_list import WordList

from bench.words import workloads

PATTERNS = ("c?t", "??e??s?", "?????ing")


@functools.cache
def word_list():
    return WordList([word.upper() for word in workloads.huge_words()])


def compare(clock, report, name, ours, theirs, agree, target=None):
    ratios = []
    for pattern in PATTERNS:
        our = clock(f"fastcore {pattern}", functools.partial(ours, pattern))
        their = clock(f"blacksquare {pattern}", functools.partial(theirs, pattern.upper()))
        assert agree(our.result, their.result)
        ratios.append(
            report.versus(f"`{name}` of `{pattern}`", our, their._replace(tool="blacksquare"))
        )
    report.mean(f"`{name}`, geometric mean", "blacksquare", ratios, target=target)


def test_match(clock, report):
    ours, theirs = workloads.huge_dictionary().match, word_list().find_matches
    compare(
        clock,
        report,
        "match",
        lambda pattern: ours(pattern),
        lambda pattern: theirs(pattern).words,
        lambda our, their: our == sorted(map(str.lower, their)),
        target=2,
    )


def test_count(clock, report):
    ours, theirs = workloads.huge_dictionary().count, word_list().find_matches
    compare(
        clock,
        report,
        "count",
        lambda pattern: ours(pattern),
        lambda pattern: len(theirs(pattern)),
        int.__eq__,
    )
