"""Which soups a census holds.

A soup is its text, and a seed may end in digits, so soup 10 of "a" is soup 0 of "a1". Soups are
therefore compared as texts. Those of one length that differ only in their final digits stand in the
order of their numbers, so a stretch of them is known by its first and its last.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from string import digits
from typing import NamedTuple, TypeAlias

from fastcore.runtime.checks import brief

Run: TypeAlias = tuple[str, int, int]
"""A seed, the number of its first soup, and how many follow from there."""
Record: TypeAlias = tuple[Run, ...]
"""In order. No run is empty, and no two share a soup or could be one."""

MAX_START = 10**100
_MAX_DIGITS = 101


class _Span(NamedTuple):
    """The soups of a run whose texts have one length."""

    stem: str
    length: int
    first: str
    last: str
    seed: str

    def shared(self, other: "_Span") -> range:
        """The numbers of its soups that the other has too."""
        first, last = max(self.first, other.first), min(self.last, other.last)
        if (self.stem, self.length) != (other.stem, other.length) or first > last:
            return range(0)
        return range(int(first[len(self.seed) :]), int(last[len(self.seed) :]) + 1)


def record_of(runs: Iterable[Run]) -> Record:
    """Raises ValueError if two of the runs share a soup."""
    runs = sorted(run for run in runs if run[2])
    for before, after in pairwise(sorted(span for run in runs for span in _spans(run))):
        if numbers := after.shared(before):
            other = f", which the seed {brief(before.seed)} gives too" * (before.seed != after.seed)
            raise ValueError(
                f"soup {numbers.start} of the seed {brief(after.seed)}{other}"
                f"{',' * bool(other)} would count twice; give each census its own start, or its "
                "own integer seed"
            )
    record: list[Run] = []
    for seed, start, soups in runs:
        if record and record[-1][0] == seed and sum(record[-1][1:]) == start:
            _, start, earlier = record.pop()
            soups += earlier
        record.append((seed, start, soups))
    return tuple(record)


def joined(first: Record, second: Record) -> Record:
    """`record_of` both. It checks only seeds that could meet, so a long `sum` stays quick."""
    few, many = sorted((first, second), key=len)
    record = list(many)
    for stem, runs in groupby(few, lambda run: _stem(run[0])):
        # A colon is the character after the digits.
        near = slice(bisect_left(record, (stem,)), bisect_left(record, (stem + ":",)))
        record[near] = record_of([*record[near], *runs])
    return tuple(record)


def lacking(record: Record, wanted: Run) -> list[range]:
    """The numbers of the wanted soups that the record does not hold, in order."""
    seed, start, soups = wanted
    held = [span for run in record if _stem(run[0]) == _stem(seed) for span in _spans(run)]
    shared = (span.shared(other) for span in _spans(wanted) for other in held)
    gaps, end = [], start + soups
    for numbers in sorted(filter(None, shared), key=lambda numbers: numbers.start):
        gaps.append(range(start, numbers.start))
        start = numbers.stop
    return [gap for gap in (*gaps, range(start, end)) if gap]


def sample_order(record: Record, text: str) -> tuple[str, int, str]:
    """By seed, and then by number. Of a soup that is not on record, all final digits count."""
    stem = _stem(text)
    for cut in range(max(len(stem), len(text) - _MAX_DIGITS), len(text)):
        seed, number = text[:cut], int(text[cut:])
        place = bisect_right(record, (seed, number + 1))
        if place and f"{seed}{number}" == text:
            found, start, soups = record[place - 1]
            if found == seed and number < start + soups:
                return seed, len(text), text
    return stem, len(text), text


def _stem(text: str) -> str:
    return text.rstrip(digits)


def _spans(run: Run) -> Iterator[_Span]:
    seed, start, soups = run
    end = start + soups
    while start < end:
        stop, first = min(end, 10 ** len(str(start))), f"{seed}{start}"
        yield _Span(_stem(seed), len(first), first, f"{seed}{stop - 1}", seed)
        start = stop
