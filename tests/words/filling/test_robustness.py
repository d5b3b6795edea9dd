import gc
import itertools
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from tests.support import (
    SANITIZED,
    assert_interruptible,
    assert_memory_error,
    assert_no_leak,
    assert_survives_fork,
    run_python,
)
from tests.words.filling.cases import RING, invented

SETUP = """
from fastcore.words import Dictionary, Grid, count_fills, fill, fills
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
