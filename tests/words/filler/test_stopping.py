"""Progress, and what comes out of a call that is stopped."""

import itertools
import time
from functools import partial

import numpy as np
import pytest

from fastcore.words import Dictionary, Grid, candidates, count_fills, design, fill, fills
from fastcore.words._filler.model import allowance, tables
from tests.support import interrupted
from tests.words.filler.cases import AMERICAN, RING, assert_fills, hurry_clock, invented

ENGLISH, HARD = Dictionary.english(), Grid.empty(9, 9)
LONG_CALLS = {
    "searching": partial(fill, HARD, ENGLISH),
    "improving": partial(fill, AMERICAN, ENGLISH, improve=600),
    "preferring": partial(
        fill, Grid.empty(5, 5), ENGLISH, prefer=ENGLISH.match("s????"), improve=600
    ),
    "counting": partial(count_fills, AMERICAN, ENGLISH),
    "laying out blocks": partial(design, [], ENGLISH, max_words=30),
    "improving a design": partial(design, [], ENGLISH, size=(7, 7), improve=600),
}


def raising_at(call_number, error):
    calls = itertools.count()

    def callback(_):
        if next(calls) == call_number:
            raise error

    return callback


@pytest.mark.parametrize("phase", LONG_CALLS)
def test_progress_never_falls_and_its_timeout_is_not_ours(phase):
    numbers, moments, error = [], [time.thread_time()], TimeoutError("mine")

    def progress(number):
        numbers.append(number)
        moments.append(time.thread_time())
        if len(numbers) == 4:
            raise error

    with pytest.raises(TimeoutError) as caught:
        LONG_CALLS[phase](progress=progress, timeout=None, threads=1)
    assert caught.value is error
    assert numbers == sorted(numbers)
    assert max(np.diff(moments)) < 0.5


@pytest.mark.parametrize(
    "call",
    [
        partial(fill, Grid.empty(3, 3), improve=5, prefer=["cat"], exclude=["dog"]),
        partial(fill, Grid(["...#...."]), max_shared=1, min_score=50, only=["1A", "2A"]),
        partial(count_fills, RING, min_score=90),
        partial(design, [], size=(3, 3), timeout=10),
    ],
)
def test_an_error_from_progress_comes_out_of_every_phase(monkeypatch, call):
    hurry_clock(monkeypatch)
    scores = {word: invented(60, 4).score(word) for word in invented(60, 4)}
    for number in range(40):
        error, reports = TimeoutError("mine"), []
        fail = raising_at(number, error)
        try:
            call(Dictionary(scores), progress=lambda n, r=reports, f=fail: (r.append(n), f(n)))
        except TimeoutError as caught:
            assert caught is error  # noqa: PT017
        else:
            assert 0 < len(reports) <= number


def test_a_loop_of_indexing_reports_as_it_goes(monkeypatch):
    hurry_clock(monkeypatch)
    scores = np.random.default_rng(0).integers(2**53, size=8_000_000)
    with pytest.raises(ZeroDivisionError):
        tables.best_first(scores, allowance.Allowance(30, raising_at(2, ZeroDivisionError())))


def test_a_count_reports_its_total_last():
    counts = []
    assert count_fills(RING, invented(30), progress=counts.append) == counts[-1] > counts[0] == 0


def test_a_timeout_from_an_observer_is_not_ours():
    error = TimeoutError("mine")
    for call in (partial(fill, improve=600), lambda *given, **more: list(fills(*given, **more))):
        with pytest.raises(TimeoutError) as caught:
            call(AMERICAN, ENGLISH, observer=raising_at(100, error))
        assert caught.value is error


def test_on_fill_is_given_each_better_fill():
    for call in (partial(fill, AMERICAN), partial(design, [], size=(7, 7))):
        results = []
        last = call(ENGLISH, improve=0.1, on_fill=results.append)
        scores = [result.score for result in results]
        assert (scores, results[-1].grid) == (sorted(set(scores)), last.grid)
        assert results[0].grid == call(ENGLISH).grid
    results = []
    last = fill(AMERICAN, ENGLISH, prefer=["jazz", "quiz"], on_fill=results.append)
    assert results[0].grid != results[-1].grid == last.grid
    for result in results:
        assert_fills(result.grid, AMERICAN, ENGLISH)


@pytest.mark.parametrize(
    "call",
    [
        partial(fill, RING),
        lambda words: next(fills(RING, words)),
        partial(count_fills, RING),
        lambda words: candidates(RING, words, "1A", verify=True, limit=1),
    ],
)
def test_ctrl_c_at_any_instant_comes_out(call):
    call = partial(call, Dictionary(["cat", "cow", "tin", "win"]))
    call()
    assert next(n for n in itertools.count() if not interrupted(n, call)) > 100


def test_freeing_a_dictionary_and_its_index_swallows_no_ctrl_c():
    held = [Dictionary(["cat", "cow", "tin", "win"])]
    assert count_fills(RING, held[0]) == 2
    assert not interrupted(0, held.clear)
