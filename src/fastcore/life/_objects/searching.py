"""Shares a census's soups among threads, and settles a single pattern.

The threads are Python's and not OpenMP's. A soup may take a second and allocates as it goes, so
each thread must be able to raise, and to be stopped in the middle of one.
"""

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._objects.pace import Pace
from fastcore.life._objects.results import Settlement
from fastcore.life._objects.soups import SIDE, images, soup_bits
from fastcore.life._objects.tally import SAMPLES, Tally
from fastcore.life._quadtree.listing import to_list
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule
from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.memory import default_max_memory
from fastcore.runtime.checks import brief

MAX_GENERATIONS = 10**8
MAX_SIDE = 1 << 29
"""With `MAX_GENERATIONS`, this keeps every coordinate below 2**30."""
MAX_CELLS = 1 << 23
MAX_GROWTH = 1 << 20
CACHE_BYTES = 32 << 20
"""A thread forgets the shapes that it has met when they take this much."""

_BYTES_A_BLOCK = 1024  # At worst a block of 16×16 cells has four plots to itself.
_MAX_BATCH = 256
_BATCH_SECONDS = 0.02
_REPORT_SECONDS = 0.1

_Harvest: TypeAlias = list[tuple[str, int, list[int]]]
_Totals: TypeAlias = dict[str, tuple[int, list[int]]]
"""For each name, its count and the numbers of the first soups that gave it."""


def check_rule(rule: Rule, job: str) -> None:
    if rule.states > 2:
        fault = f"has {rule.states} states"
    elif not isinstance(rule.form, TruthTable):
        fault = "is one of Larger than Life"
    elif rule.b0:
        fault = "has B0"
    elif not rule.isotropic:
        fault = "differs when it is turned or mirrored"
    elif rule.topology:
        fault = "has a bounded grid"
    else:
        return
    raise ValueError(
        f"{job} takes B/S and Hensel rules without B0, on the unbounded plane; "
        f"{brief(str(rule))} {fault}"
    )


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def settle(
    tree: Tree,
    rule: Rule,
    max_generations: int,
    progress: Callable[[int], object] | None,
    seconds: float,
) -> Settlement:
    check_rule(rule, "settle")
    pace, furthest = Pace(monotonic() + seconds), 0
    xy, tally = _live_cells(tree), Tally(rule, pace)

    def report() -> None:
        nonlocal furthest
        if progress is not None:
            furthest = max(furthest, tally.generation)  # The lifespan takes a second run.
            progress(min(furthest, max_generations))

    pace.listen(report)
    try:
        settlement = _settlement(xy, tally, max_generations)
    except OutOfTime:
        raise TimeoutError(
            f"the timeout of {seconds:g} s ran out before the pattern was seen to settle"
        ) from None
    finally:
        pace.listen(None)  # It would keep the tally's memory in a cycle.
    report()
    return settlement


def _settlement(xy: NDArray[np.int32], tally: Tally, max_generations: int) -> Settlement:
    # The proof that a pattern has settled comes some time after it has.
    horizon = max_generations + min(max_generations, 1 << 15) + 1024
    lifespan = tally.add_pattern(xy, horizon, 2 * len(xy) + MAX_GROWTH)
    if lifespan is None or lifespan > max_generations:
        return Settlement(None, {})
    counts: Counter[str] = Counter()
    for name, count, _ in tally.harvest():
        counts[name] += count
    return Settlement(lifespan, commonest_first(counts))


def _live_cells(tree: Tree) -> NDArray[np.int32]:
    """Their (x, y), from the corner of the box around them."""
    left, top, width, height = tree.bounds() or (0, 0, 0, 0)
    if max(width, height) > MAX_SIDE or (population := tree.population()) > MAX_CELLS:
        raise ValueError(
            f"settle takes a pattern of at most {MAX_CELLS:,} cells, and {MAX_SIDE:,} a side"
        )
    if tree.block_count() * _BYTES_A_BLOCK > default_max_memory():
        raise MemoryError("settling so many scattered cells could take over half of the memory")
    xy, _ = to_list(tree.shifted(-left, -top), population)
    return xy.astype(np.int32)


class Search:
    """Counts the objects of the soups `text(0)` to `text(soups - 1)`.

    Batches are added up in order, so whenever it is stopped it has the census of its first soups.
    """

    def __init__(self, soups: int, text: Callable[[int], str], rule: Rule, symmetry: str) -> None:
        self._soups, self._text, self._rule, self._symmetry = soups, text, rule, symmetry
        self._lock = threading.Lock()  # For all that follows.
        self._taken = 0
        self._waiting: dict[int, tuple[int, _Harvest]] = {}  # By first soup: the end, and finds.
        self._totals: _Totals = {}
        # The soups done, and the totals that the last batch changed. Ctrl-C cannot part the two.
        self._latest: tuple[int, _Totals] = 0, {}

    def found(self) -> tuple[int, dict[str, int], dict[str, tuple[str, ...]]]:
        """The soups done, their counts and their samples, once `run` has ended in any way."""
        done, changes = self._latest
        totals = self._totals | changes
        counts = commonest_first({name: count for name, (count, _) in totals.items()})
        return done, counts, {name: tuple(map(self._text, totals[name][1])) for name in counts}

    def run(self, threads: int, progress: Callable[[int], object], seconds: float) -> None:
        """Search until the end, or for so long. The calling thread is one of the `threads`."""
        deadline = monotonic() + seconds
        paces = [Pace(deadline) for _ in range(threads)]
        helpers: list[threading.Thread] = []
        failures: list[BaseException] = []
        reported = monotonic()

        def help_at(pace: Pace) -> None:
            try:
                self._work(pace, threads)
            except BaseException as error:
                failures.append(error)

        def look_up() -> None:
            nonlocal reported
            if failures:
                raise failures[0]
            if monotonic() - reported >= _REPORT_SECONDS:
                progress(self._latest[0])
                reported = monotonic()

        try:
            for pace in paces[1:]:
                helpers.append(threading.Thread(target=help_at, args=[pace], name="census"))
                helpers[-1].start()
            paces[0].listen(look_up)
            self._work(paces[0], threads)
            for helper in helpers:
                while helper.is_alive():
                    helper.join(_REPORT_SECONDS / 2)
                    look_up()
            look_up()
        finally:
            for pace in paces:
                pace.cancel()
            for helper in filter(threading.Thread.is_alive, helpers):
                helper.join()
            failures.clear()  # Their tracebacks would keep the threads' memory in a cycle.

    def _work(self, pace: Pace, threads: int) -> None:
        tally, batch = Tally(self._rule, pace), 1
        places = images(self._symmetry) + SIDE // 2  # Midway across a plot, where it wakes fewest.
        with suppress(OutOfTime):
            while numbers := self._take(batch, threads):
                started = monotonic()
                soups, first = soup_bits(map(self._text, numbers), self._symmetry), numbers.start
                while len(soups):
                    added = tally.add_soups(soups, places, first, CACHE_BYTES)
                    if added:
                        self._add(first, first + added, tally.harvest())
                    if added < len(soups):
                        tally.clear_cache()
                    soups, first = soups[added:], first + added
                quick = monotonic() - started < _BATCH_SECONDS
                batch = min(2 * batch, _MAX_BATCH) if quick else max(batch // 2, 1)

    def _take(self, batch: int, threads: int) -> range:
        """Batches shrink towards the end, so that the threads finish together."""
        with self._lock:
            first, left = self._taken, self._soups - self._taken
            self._taken += min(batch, left // (2 * threads) + 1, left)
            return range(first, self._taken)

    def _add(self, first: int, end: int, harvest: _Harvest) -> None:
        """Take the finds of some soups, which wait until all before them are in."""
        with self._lock:
            self._waiting[first] = end, harvest
            while self._latest[0] in self._waiting:
                self._totals |= self._latest[1]
                end, harvest = self._waiting.pop(self._latest[0])
                changes: _Totals = {}
                for name, count, numbers in harvest:
                    total, samples = changes.get(name) or self._totals.get(name) or (0, [])
                    if len(samples) < SAMPLES or numbers[0] < samples[-1]:
                        samples = sorted({*samples, *numbers})[:SAMPLES]
                    changes[name] = total + count, samples
                self._latest = end, changes
