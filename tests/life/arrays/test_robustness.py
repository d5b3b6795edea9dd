import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastcore import life
from tests import support
from tests.life.soups import METHODS, soup

pytestmark = pytest.mark.native

SETUP = """
import numpy as np
from fastcore.life import World, draw, history, step
cells = np.random.default_rng(0).integers(2, size=(512, 1024), dtype=np.uint8)
"""
WORLDS = [
    "World(cells, ages=True)",
    "World(cells, method='halo', ages=True, threads=2)",
    "World(cells.reshape(-1, 8, 8), rule='2-i34q/3/5')",
    "World(cells, rule='B3/S23:C1024,512')",
    "World(cells, rule='R5,C0,M1,S34..58,B34..45,NM', threads=2)",
    "World(cells, method='plain', threads=2)",
    "World(cells.reshape(4, 128, -1), rule=['B34/S34', '/2/3', 'B34/S34', 'W30'])",
]


def test_fork():
    calls = (f"step(cells, 20, method={method!r}, threads=2).tobytes()" for method in METHODS)
    larger = "step(cells, 3, rule='R5,C0,M1,S34..58,B34..45,NM', threads=2).tobytes()"
    support.assert_survives_fork(SETUP, ", ".join([*calls, larger]))


@pytest.mark.parametrize(
    "options", [{"method": "halo"}, {"ages": True, "threads": 2}, {"rule": "B3/S23:K300*,200"}]
)
def test_eight_threads_share_a_world(options):
    cells = soup(200, 300)
    world = life.World(cells, **options)
    valid = {life.step(cells, 20 * turns, **options).tobytes() for turns in range(1, 25)}

    def take_a_turn(_):
        world.step(20)
        return world.cells.tobytes()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(take_a_turn, range(24))) <= valid
    assert world.generation == 480
    assert np.array_equal(world.cells, life.step(cells, 480, **options))


@pytest.mark.parametrize("world", WORLDS)
def test_ctrl_c_leaves_a_world_at_a_whole_generation(world):
    support.assert_interruptible(
        f"{SETUP}world, twin = {world}, {world}",
        "world.step(10**12)",
        """
        assert world.generation > 0
        twin.step(world.generation)
        assert np.array_equal(world.cells, twin.cells)
        world.step()
        """,
    )


def test_a_world_goes_on_after_ctrl_c_has_abandoned_a_generation():
    # The states of the dying cells count the generations.
    support.assert_interruptible(
        f"{SETUP}rule, cells = 'R100,C256,M0,S1..1,B1..15900,NC', cells[:60, :60]\n"
        "world = World(np.tile(cells, (60, 60)), rule=rule, threads=2)",
        "world.step(10**12)",
        """
        world.step()
        expected = step(cells, world.generation, rule=rule, method='plain')
        assert expected.any()
        assert np.array_equal(world.cells, np.tile(expected, (60, 60)))
        """,
    )


def test_ctrl_c_leaves_a_slow_rule_little_to_catch_up():
    # A generation of the second world takes as long as thousands of the first.
    support.assert_interruptible(
        f"{SETUP}rules = ['B3/S23', 'R200,C0,S1-5,B2,NX']\n"
        "world = World(cells[:8, :16].reshape(2, 8, 8), rule=rules, threads=1)",
        "world.step(10**12)",
        "assert 0 < world.generation < 100_000, world.generation",
    )


@pytest.mark.parametrize(("method", "tiles"), [("halo", (11, 6)), ("bitsliced", (24, 8))])
def test_ctrl_c_waits_for_the_end_of_a_slow_generation(method, tiles):
    # The world is made of equal parts, so each of them must stand at the same generation.
    support.assert_interruptible(
        f"{SETUP}rule, tiles = 'B2-a3ai4qz/S1e5-ky6n', {tiles}\n"
        f"world = World(np.tile(cells, tiles), rule=rule, method={method!r}, threads=1)",
        "world.step(10**12)",
        """
        expected = step(cells, world.generation, rule=rule)
        assert world.population == np.prod(tiles) * expected.sum()
        assert np.array_equal(world.cells, np.tile(expected, tiles))
        """,
    )


@pytest.mark.parametrize(
    "call",
    [
        "step(np.zeros((10**5, 8, 8), np.uint8), 1000, rule='B3/S23:K8*,8')",
        "step(np.zeros((1 << 15, 1 << 15), np.uint8), 1000)",
        "step(np.zeros((1 << 15, 1 << 15), np.uint8), 1000, method='halo')",
        "step(np.broadcast_to(0.5, (1 << 15, 1 << 15)))",
        "step(np.zeros((4000, 4000), np.uint8), 9, rule='R500,C0,M0,S1..9,B1..9,NC')",
        "history(cells, 100, every=10**6)",
        "draw(cells, zoom=40)",
    ],
)
def test_ctrl_c_on_a_large_array(call):
    support.assert_interruptible(SETUP, call)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_a_signal_handler_cannot_enter_a_world_that_is_stepping():
    world = life.World(soup(256, 256), ages=True)
    before = signal.signal(signal.SIGPROF, lambda *_: world.cells)
    signal.setitimer(signal.ITIMER_PROF, 0.02, 0.02)  # The first may come before the step.
    try:
        with pytest.raises(RuntimeError, match="middle of a step"):
            world.step(10**12)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    assert world.population == np.count_nonzero(world.cells)


@pytest.mark.parametrize(
    "call",
    [
        "World(huge)",
        "World(huge, method='halo')",
        "World(huge.reshape(-1, 8, 8))",
        "World(huge, rule='R2,C0,M1,S7..13,B7..10,NM')",
        "draw(huge[:999])",
    ],
)
def test_memory_error(call):
    setup = f"{SETUP}huge = np.zeros((1 << 15, 1 << 15), np.uint8)"
    support.assert_memory_error(setup, call, "step(cells)")


def test_no_leak():
    support.assert_no_leak(
        f"{SETUP}cells = cells[:24, :24].copy()",
        "step(cells, rule='B2-a/S12'), World(cells, method='halo').step(), draw(cells)",
        calls=4000,
    )


def test_no_leak_from_batches_or_larger_than_life():
    support.assert_no_leak(
        f"{SETUP}cells, rules = cells[:24, :24].copy(), ['B3/S23', 'B2/S'] * 18",
        "step(cells, rule='R2,C0,M1,S7..13,B7..10,NM'), step(cells.reshape(-1, 4, 4), rule=rules)",
        calls=1000,
    )


@pytest.mark.huge
@pytest.mark.parametrize("method", METHODS)
def test_more_than_two_billion_cells(method):
    support.run_python(
        SETUP,
        f"""
        huge = np.zeros((46_400, 46_400), np.uint8)
        huge[-1, -3:] = 1
        step(huge, 3, method={method!r}, out=huge)
        assert np.count_nonzero(huge) == 3 and huge[[-2, -1, 0], -2].all()
        huge[...] = 1
        assert World(huge, method={method!r}).population == huge.size > 2**31
        """,
    )
