import gc
import itertools
import math
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from fastcore.words._filler.model import tables
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.bitsets import WordBits
from fastcore.words._filler.model.vocabulary import vocabulary_of
from tests.support import (
    SANITIZED,
    assert_interruptible,
    assert_memory_error,
    assert_no_leak,
    assert_survives_fork,
    run_python,
)
from tests.words.filler.cases import RING, hurry_clock, invented

SETUP = """
from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
english, ring = Dictionary.english(), Grid(["...", ".#.", "..."])
hard, cornered = Grid.empty(9, 9), Grid(["#......"] + ["." * 7] * 6)
"""
USABLE = "assert fill(ring, english).status == 'filled'"


@pytest.mark.native
@pytest.mark.parametrize(
    "call",
    [
        "fill(hard, english)",
        "fill(cornered, english, observer=id)",
        "fill(Grid.empty(5, 5), english, improve=30)",
        "fill(Grid.empty(6, 7), english, prefer=english.match('s?????'), timeout=None)",
        "candidates(hard, english, '1A', verify=True)",
        "list(fills(hard, english))",
        "count_fills(hard, english)",
        "count_fills(cornered, english)",
    ],
)
def test_ctrl_c(call):
    assert_interruptible(SETUP, call, USABLE)


@pytest.mark.native
def test_the_timeout_holds_in_processor_time():
    used = run_python(
        SETUP,
        """
        import time
        for grid, improve in [(hard, 0), (Grid(["." * 9 + "#" + "." * 9] * 9), 0), (cornered, 9)]:
            start = time.thread_time()
            fill(grid, english, timeout=0.1, improve=improve)
            print(time.thread_time() - start)
        """,
    )
    assert max(map(float, used.split())) < (3 if SANITIZED else 0.3)


@pytest.mark.huge
def test_the_timeout_holds_while_three_million_words_are_indexed():
    used = run_python(
        """
        import contextlib, time
        from fastcore.words import Dictionary, Grid, count_fills, fill
        words = Dictionary({f"{n * 7_654_321_987 % 10**12:012}": n for n in range(3_000_000)})
        for call, step in [(fill, 1), (count_fills, 0)]:
            for tenths in range(0, 16, 2):
                start = time.thread_time()
                with contextlib.suppress(TimeoutError):
                    call(Grid.empty(12, 12), words, timeout=tenths / 10, min_score=tenths * step)
                print(time.thread_time() - start - tenths / 10)
        """
    )
    assert max(map(float, used.split())) < 0.2


def test_every_long_loop_of_indexing_keeps_to_a_deadline():
    words, ample, past = invented(9000), Allowance(), Allowance()
    past.renew(-1)
    points, scores = words._of_length(11, math.inf)
    letters = np.ascontiguousarray(np.unique(points - 97, axis=0), np.uint16)
    order = tables.best_first(scores, ample)
    rows, _ = tables.graded_rows(letters, scores, order, ample)
    groups = np.empty((11, len(rows)), np.uint32), np.zeros((11, 22), np.uint32)
    for loop in (
        lambda spent: words._of_length(11, spent.hard_deadline),
        partial(tables.usable_words, points, scores, np.zeros(128, np.uint16), 1, 0),
        partial(tables.best_first, np.arange(20_000, dtype=np.int64)),
        partial(tables.graded_rows, letters, scores, order),
        partial(tables.alphabetical_rows, rows, order),
        partial(tables.group_by_letter, rows, *groups),
        partial(WordBits, rows, 20),
        partial(tables.find_words, rows, letters),
    ):
        with pytest.raises(TimeoutError):
            loop(past)


def test_running_out_of_time_while_indexing_leaves_the_dictionary_usable(monkeypatch):
    words = Dictionary(["cat", "cow", "tin", "win"])
    with monkeypatch.context() as patch:
        hurry_clock(patch)
        assert fill(RING, words, timeout=0).status == "timeout"
        for call in (fills, count_fills):
            with pytest.raises(TimeoutError, match="in 0 s"):
                call(RING, words, timeout=0)
    assert count_fills(RING, words) == 2


@pytest.mark.native
def test_fork():
    assert_survives_fork(SETUP, "count_fills(Grid.empty(4, 3), english, min_score=70, threads=2)")


@pytest.mark.native
def test_a_failed_allocation_in_the_search_is_a_memory_error():
    setup = """
    from fastcore.words import Dictionary, Grid, fill
    words = Dictionary(chr(0x4E00 + a % 20000) + chr(0x4E00 + a % 19997) for a in range(60000))
    grid = Grid(["..#" * 33, ".##" * 33, "###" * 33] * 10)
    fill(Grid.empty(2, 1), words)
    """
    after = "assert fill(Grid.empty(2, 1), words).status == 'filled'"
    assert_memory_error(setup, "fill(grid, words, threads=1)", after)


@pytest.mark.native
def test_no_leak():
    setup = SETUP + "words = Dictionary(english.match('[abc][aeo][btw]') + ['ebb', 'awe', 'two'])"
    calls = "fill(ring, words), next(fills(ring, words)), count_fills(Grid.empty(3, 3), words)"
    assert_no_leak(setup, f"{calls}, count_fills(ring, words)", calls=600)
    steered = "fill(ring, words, previous=ring, prefer=['cat'], exclude=['bat'], max_shared=2)"
    assert_no_leak(
        setup, f"{steered}, candidates(ring, words, '1A', verify=True, limit=2)", calls=200
    )


def test_eight_threads_share_a_grid_and_a_fresh_dictionary():
    def work(words, number):
        grid, rules = Grid.empty(3, 3), {"min_score": number % 6}
        return (
            fill(grid, words, seed=number, timeout=None, **rules).grid,
            count_fills(grid, words, **rules),
            candidates(RING, words, "1A", **rules),
            list(itertools.islice(fills(RING, words, **rules), 3)),
        )

    shared = Dictionary({word: invented(300).score(word) for word in invented(300)})
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(work, [shared] * 24, range(24)))
    assert answers == [work(invented(300), number) for number in range(24)]


def test_the_tables_do_not_keep_their_dictionary_alive():
    words = Dictionary(["cat", "cow", "tin", "win"])
    fill(RING, words)
    reference = weakref.ref(words)
    del words
    gc.collect()
    assert reference() is None


def test_values_of_min_score_that_keep_every_word_share_one_index():
    words = Dictionary({"cat": 20, "cow": 50})
    loose, default, exact, strict = (
        vocabulary_of(words, least, Allowance()) for least in (-(2**62), 1, 20, 21)
    )
    assert loose is default is exact is not strict
