"""Shares a census's soups among threads.

The threads are Python's and not OpenMP's. A soup may take a second and allocates as it goes, so
each thread must be able to raise, and to be stopped in the middle of one.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import TypeAlias

from fastcore.life._objects.conventions import commonest_first
from fastcore.life._objects.counting import SAMPLES, ObjectCounter
from fastcore.life._objects.soups import SIDE, images, soup_bits
from fastcore.life._rules.rule import Rule
from fastcore.runtime._native.budget import OutOfTime

CACHE_BYTES = 32 << 20
"""A thread forgets the shapes that it has met when they take this much."""

_MAX_BATCH = 256
_BATCH_SECONDS = 0.02
_REPORT_SECONDS = 0.1

_Counts: TypeAlias = list[tuple[str, int, list[int]]]
_Totals: TypeAlias = dict[str, tuple[int, list[int]]]
"""For each name, its count and the numbers of the first soups that gave it."""


class SoupSearch:
    """Counts the objects of the soups `text(0)` to `text(soups - 1)`.

    Batches are added up in order, so whenever it is stopped it has the census of its first soups.
    """

    def __init__(
        self,
        soups: int,
        text: Callable[[int], str],
        rule: Rule,
        symmetry: str,
        *,
        cache_bytes: int = CACHE_BYTES,
    ) -> None:
        self._cache_bytes = cache_bytes
        self._soups, self._text, self._rule, self._symmetry = soups, text, rule, symmetry
        self._lock = threading.RLock()  # For all that follows. Ctrl-C may leave the caller with it.
        self._taken = 0
        self._waiting: dict[int, tuple[int, _Counts]] = {}  # By first soup: the end, and finds.
        self._totals: _Totals = {}
        # The soups done, and the totals that the last batch changed. Ctrl-C cannot part the two.
        self._latest: tuple[int, _Totals] = 0, {}

    def found(self) -> tuple[int, dict[str, int], dict[str, tuple[str, ...]]]:
        """The soups done, their counts and their samples: for `progress`, or after `run`."""
        with self._lock:
            done, changes = self._latest
            totals = self._totals | changes
        counts = commonest_first({name: count for name, (count, _) in totals.items()})
        return done, counts, {name: tuple(map(self._text, totals[name][1])) for name in counts}

    def run(self, threads: int, progress: Callable[[int], object], seconds: float) -> None:
        """Search until the end, or for so long. The calling thread is one of the `threads`."""
        deadline = perf_counter() + seconds
        counters = [ObjectCounter(self._rule, deadline) for _ in range(threads)]
        helpers: list[threading.Thread] = []
        failures: list[BaseException] = []
        reported = perf_counter()

        def help_with(counter: ObjectCounter) -> None:
            try:
                self._work(counter, threads)
            except BaseException as error:
                failures.append(error)

        def poll() -> None:
            nonlocal reported
            if failures:
                raise failures[0]
            if perf_counter() - reported >= _REPORT_SECONDS:
                progress(self._latest[0])
                reported = perf_counter()

        try:
            for counter in counters[1:]:
                helpers.append(threading.Thread(target=help_with, args=[counter], name="census"))
                helpers[-1].start()
            counters[0].listen(poll)
            self._work(counters[0], threads)
            for helper in helpers:
                while helper.is_alive():
                    helper.join(_REPORT_SECONDS / 2)
                    poll()
            poll()
        finally:
            for counter in counters:
                counter.cancel()
            for helper in filter(threading.Thread.is_alive, helpers):
                helper.join()
            failures.clear()  # Their tracebacks would keep the threads' memory in a cycle.

    def _work(self, counter: ObjectCounter, threads: int) -> None:
        batch = 1
        places = images(self._symmetry) + SIDE // 2  # Midway across a tile, where it wakes fewest.
        with suppress(OutOfTime):
            while numbers := self._take(batch, threads):
                started = perf_counter()
                soups, first = soup_bits(map(self._text, numbers), self._symmetry), numbers.start
                while len(soups):
                    added = counter.add_soups(soups, places, first, self._cache_bytes)
                    if added:
                        self._add(first, first + added, counter.take_counts())
                    if added < len(soups):
                        counter.clear_cache()
                    soups, first = soups[added:], first + added
                quick = perf_counter() - started < _BATCH_SECONDS
                batch = min(2 * batch, _MAX_BATCH) if quick else max(batch // 2, 1)

    def _take(self, batch: int, threads: int) -> range:
        """Batches shrink towards the end, so that the threads finish together."""
        with self._lock:
            first, left = self._taken, self._soups - self._taken
            self._taken += min(batch, left // (2 * threads) + 1, left)
            return range(first, self._taken)

    def _add(self, first: int, end: int, counts: _Counts) -> None:
        """Take the finds of some soups, which wait until all before them are in."""
        with self._lock:
            self._waiting[first] = end, counts
            while self._latest[0] in self._waiting:
                self._totals |= self._latest[1]
                end, counts = self._waiting.pop(self._latest[0])
                changes: _Totals = {}
                for name, count, numbers in counts:
                    total, samples = changes.get(name) or self._totals.get(name) or (0, [])
                    if len(samples) < SAMPLES or numbers[0] < samples[-1]:
                        samples = sorted({*samples, *numbers})[:SAMPLES]
                    changes[name] = total + count, samples
                self._latest = end, changes
