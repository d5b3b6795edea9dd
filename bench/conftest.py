"""`clock` times a call, and `report` turns timings into the rows that `make bench` prints."""

import copy
import os
import statistics
from time import perf_counter, process_time
from typing import Any, NamedTuple

import pytest

from bench import released, results
from bench.results import Row
from fastcore.cli.console import duration

os.environ["SDL_VIDEODRIVER"] = "dummy"

_ROWS = []


class Timing(NamedTuple):
    tool: str
    seconds: float
    result: Any = None
    cut_off: bool = False


@pytest.fixture
def clock(benchmark):
    """clock(tool, call) is the median time of `call`, with its result.

    By default the call is repeated for half a second, and at least five times. Give `rounds` for a
    slow call, and with it `setup`, which runs untimed before each round and returns nothing. Give
    `threads` for a call that uses several.
    """

    def time(tool, call, *, rounds=None, setup=None, threads=1):
        if threads > 1:
            _wait_for_a_second_core(call)
        # A benchmark fixture times one call only, so each tool gets a copy.
        timer = copy.copy(benchmark)
        timer.name = f"{benchmark.name}: {tool}"
        timer.fullname = f"{benchmark.fullname}: {tool}"
        result = timer.pedantic(call, setup=setup, rounds=rounds) if rounds else timer(call)
        return Timing(tool, timer.stats.stats.median, result)

    yield time
    benchmark.skipped = True


def _wait_for_a_second_core(call, patience=10):
    """Linux may leave two threads on one core for seconds. Run `call` until it has spread them."""
    deadline = perf_counter() + patience
    while (start := perf_counter()) < deadline:
        used = process_time()
        while perf_counter() - start < 0.1:
            call()
        if process_time() - used > 1.3 * (perf_counter() - start):
            return


class Report:
    def __init__(self, family):
        self.family = family

    def versus(self, work, ours, *peers, target=None):
        """Our speed against the fastest of `peers`, which it returns as a ratio."""
        return self._compare("peers", work, ours, min(peers, key=lambda t: t.seconds), target)

    def versus_release(self, work, ours, prepare, *arguments, rounds=5, target=None):
        """Our speed against the call `prepare(*arguments)` under 0.2.0, which gives our result."""
        if not released.PYTHON:
            return self.figure(work, 1e3 * ours.seconds, "ms")
        theirs = Timing("fastcore 0.2.0", *released.timed_in_release(prepare, arguments, rounds))
        assert ours.result == theirs.result
        return self.versus(work, ours, theirs, target=target)

    def mean(self, work, against, ratios, *, target=None, lower_bound=False):
        """The geometric mean of several ratios. It is a lower bound if any of them is."""
        ratio = statistics.geometric_mean(ratios)
        goal = _at_least(target, ratio)
        self._add("peers", work, "", against, "", ratio, *goal, lower_bound=lower_bound)

    def median(self, work, against, ratios, *, target=None):
        """The median of several ratios, which one outlier cannot raise."""
        ratio = statistics.median(ratios)
        self._add("peers", work, "", against, "", ratio, *_at_least(target, ratio))

    def reference(self, work, ours, pyref):
        """Our speed against `pyref` on the same work."""
        self._compare("pyref", work, ours, pyref)

    def limit(self, work, ours, bound):
        """Our speed against a physical bound, such as copying the same bytes."""
        self._compare("limits", work, ours, bound)

    def growth(self, work, seconds, memory):
        """Time and bytes, each as a pair: for a job, and for one ten times the size."""
        for name, (small, large), show in (("time", seconds, duration), ("memory", memory, size)):
            self._add("growth", f"{work}: {name}", show(small), "", show(large), large / small)

    def figure(self, work, value, unit, *, at_most=None, at_least=None):
        """Any other measurement."""
        bound = () if at_most is None else (f"≤ {at_most:g} {unit}", bool(value <= at_most))
        if at_least is not None:
            bound = f"≥ {at_least:g} {unit}", bool(value >= at_least)
        self._add("figures", work, f"{value:,.4g} {unit}", "", "", None, *bound)

    def speed_ups(self, work, seconds, ratios, targets):
        """On two real cores, on two simulated, and on the machines that `targets` are for."""
        met = all(ratio >= least for ratio, least in zip(ratios[2:], targets, strict=False))
        real, *simulated = map(results.times, ratios)
        goal = " / ".join(f"{least:g}×" for least in targets)
        self._add("cores", work, duration(seconds), real, " / ".join(simulated), None, goal, met)

    def _compare(self, table, work, ours, other, target=None):
        ratio = other.seconds / ours.seconds
        times = duration(ours.seconds), other.tool, duration(other.seconds)
        self._add(table, work, *times, ratio, *_at_least(target, ratio), lower_bound=other.cut_off)
        return ratio

    def _add(self, *fields, lower_bound=False):
        _ROWS.append(Row(self.family, *fields, lower_bound=lower_bound))


def _at_least(target, ratio):
    return () if target is None else (f"{target:g}×", bool(ratio >= target))


def size(count):
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{count / 1e3:.3g} kB"


@pytest.fixture
def report(request):
    return Report(request.path.parent.name)


def pytest_benchmark_group_stats():
    """The ratios replace the plugin's own tables. `--benchmark-json` still has every round."""
    return []


def pytest_terminal_summary(terminalreporter):
    if not _ROWS:
        return
    results.save(_ROWS)
    lines = [results.HEADERS, *(row.cells() for row in _ROWS)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    terminalreporter.section("ratios")
    for cells in lines:
        padded = (cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        terminalreporter.write_line("  ".join(padded).rstrip())
