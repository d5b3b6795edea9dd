import pytest

from tests import support

pytestmark = pytest.mark.native

SETUP = """
import numpy as np
from fastcore import life
before = life.census(20, threads=2)
"""
UNHARMED = "assert life.census(20, threads=2) == before"


def test_fork():
    support.assert_survives_fork(SETUP, "life.census(50, threads=2)")


@pytest.mark.parametrize(
    "call",
    ["life.census(10**9, rule='B37/S23', threads=3)", "life.soup('', rule='B34/S34').settle()"],
    ids=["census", "settle"],
)
def test_interrupt(call):
    support.assert_interruptible(SETUP, call, UNHARMED)


def test_memory_error():
    maze = "maze = life.Pattern.from_array(np.ones((1000, 1000)), rule='B/S012345678')"
    support.assert_memory_error(SETUP + maze, "maze.settle()", UNHARMED)


def test_no_leak():
    support.assert_no_leak(SETUP, "life.census(2, rule='B45/S0123', threads=2)", calls=100)


GROWER = "life.soup('', rule='B34/S34')"


@pytest.mark.parametrize(
    "call",
    [
        f"{GROWER}.classify(max_generations=10**9, max_population=10**9)",
        f"{GROWER}.rule_range(10**9)",
    ],
    ids=["classify", "rule_range"],
)
def test_interrupt_on_a_list(call):
    support.assert_interruptible(SETUP, call, "assert life.soup('').settle().lifespan")


def test_small_patterns_leak_nothing():
    call = (
        "(soup | soup.rotate().shift(30, 0)).advance(99).objects(), soup.settle(), soup.classify()"
    )
    support.assert_no_leak(SETUP + "soup = life.loads('3o$obo$obo!')", call, calls=100)
