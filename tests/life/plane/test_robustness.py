from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastcore import life
from tests import support
from tests.life.samples import filled_macrocell, soup

pytestmark = pytest.mark.native

SETUP = f"""
import pickle
import numpy as np
from fastcore import life
seeds = life.loads("x = 6, y = 4, rule = B2/S\\nb2o2bo$2o$bo2bo$o2b2o!")
before = seeds.advance(3)
blocks = life.loads({filled_macrocell(15)!r})
"""
UNHARMED = "assert (seeds.advance(3), blocks.population) == (before, 4**13)"


def test_fork():
    support.assert_survives_fork(
        SETUP, "seeds.with_rule('B2/S:T900,900').advance(99), seeds.advance(99, engine='hashlife')"
    )


def test_eight_threads_share_a_pattern():
    def work(pattern):
        later = (pattern.advance(99, engine=engine) for engine in ("tiles", "hashlife"))
        return pattern.bounds, hash(pattern), *((p ^ pattern).dumps() for p in later)

    shared = soup(1, 200, 200)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, [shared] * 16)) == {work(soup(1, 200, 200))}


@pytest.mark.parametrize(
    "call",
    [
        "seeds.advance(10**9, engine='tiles')",
        "seeds.advance(10**9, engine='hashlife')",
        "seeds.with_rule('B2/S:T0,999').advance(10**9)",
        "seeds.classify(max_generations=10**9, max_population=10**12)",
        "blocks.to_array()",
        "blocks.dumps()",
        "life.Pattern.from_array(np.zeros((1 << 16, 1 << 15), np.uint8))",
        "life.loads('2o14b' * 5_000_000 + '!')",
    ],
)
def test_ctrl_c(call):
    support.assert_interruptible(SETUP, call, UNHARMED)


def test_ctrl_c_while_compressing(tmp_path):
    noise = (
        "noise = life.Pattern.from_array(np.random.default_rng(0).integers(2, size=(4096, 4096)))"
    )
    call = f"noise.save({str(tmp_path / 'a.cells.gz')!r})"
    support.assert_interruptible(SETUP + noise, call, UNHARMED)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "call",
    [
        "blocks.advance(1, engine='tiles')",
        "seeds.advance(10**9, engine='hashlife')",
        "life.loads('4000000o!')",
    ],
)
def test_memory_error(call):
    support.assert_memory_error(SETUP, call, UNHARMED, headroom=8 << 20)


@pytest.mark.parametrize(
    "call",
    [
        "seeds.advance(9, engine='tiles').advance(9, engine='hashlife').bounds",
        "life.loads(seeds.dumps()).to_array(), life.Pattern.from_array([[1]]) | blocks & blocks",
    ],
    ids=["engines", "files"],
)
def test_no_leak(call):
    support.assert_no_leak(SETUP + "blocks = life.loads('2o$2o!')", call, calls=1000)


@pytest.mark.huge
def test_more_than_two_billion_cells():
    cells = np.zeros((1 << 15, (1 << 16) + 5), np.uint8)
    cells[0, 0] = cells[-1, -3:] = 1
    pattern = life.Pattern.from_array(cells)
    assert (pattern.population, pattern.bounds) == (4, (0, 0, *cells.shape[::-1]))
    again = pattern.to_array()
    assert (np.count_nonzero(again), again[-1, -4:].tolist()) == (4, [0, 1, 1, 1])
