import copy
import itertools
import math
import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import life
from fastcore.life import Universe
from pyref import life as pyref
from tests import support
from tests.life.samples import EMPTY, GLIDER, GUN, R_PENTOMINO, cells_of, filled_macrocell, soup

ENGINES = ["auto", "tiles", "hashlife"]
RULES = ["B3/S23", "B2-a/S12", "B03/S23", "B0123478/S01234678", "345/2/4"]


def run_of(universe):
    return universe._universe_state.simulation._run


@pytest.mark.parametrize("grid", ["", ":T9,8", ":P9,8", ":K0300*,300", ":T0,8"])
@pytest.mark.parametrize("rule", RULES)
def test_steps_match_pyref(rule, grid):
    pattern = soup(1, 8, 7, rule + grid)
    universes = [Universe(pattern, engine=engine) for engine in ENGINES]
    cells, generation = cells_of(pattern), 0
    for step in [1, 0, 3, 3, 2, 1]:
        cells = pyref.advance(cells, pattern.rule, step, generation=generation)
        generation += step
        for universe in universes:
            universe.step(step)
            assert (universe.generation, universe.population) == (generation, len(cells))
            assert cells_of(universe.pattern) == cells


@settings(max_examples=10)
@given(
    steps=st.lists(st.integers(1, 700), min_size=1, max_size=3),
    max_memory=st.sampled_from([None, 200_000]),
)
def test_hashlife_takes_steps_of_any_length(steps, max_memory):
    start = soup(2, 40, 40)
    tiles = Universe(start, engine="tiles")
    hashlife = Universe(start, engine="hashlife", max_memory=max_memory)
    for step in steps * 2:
        assert hashlife.populations(2, every=step) == tiles.populations(2, every=step)
    assert hashlife.pattern == tiles.pattern


@pytest.mark.parametrize("every", [1024, 1000, 999_999])
def test_the_cache_lasts(every):
    universe = Universe(life.loads("10o!").advance(2), engine="hashlife")  # Of period 15.
    first = universe.populations(30, every=every)
    learnt = run_of(universe)._life.work
    assert universe.populations(30, every=every) == first
    assert run_of(universe)._life.work == learnt


def test_populations_while_engines_change_and_tiles_are_swept():
    pattern = R_PENTOMINO | GUN.shift(200, -300)
    counts = Universe(pattern).populations(9000)
    assert counts[::500] == [pattern.advance(age).population for age in range(1, 9000, 500)]


def test_populations_past_64_bits():
    for level in (31, 32, 33, 200):
        universe = Universe(life.loads(filled_macrocell(level)))
        assert universe.populations(2, every=5) == [4 ** (level - 2)] * 2


@pytest.mark.parametrize("grid", ["T400,300", "P400,300", "C300,400", "S333"])
def test_a_loop_on_a_large_grid_matches_the_array(grid):
    pattern = (R_PENTOMINO.shift(100, 90) | GLIDER).with_rule(f"B3/S23:{grid}")
    universe = Universe(pattern)
    world = life.World(pattern.to_array(pattern.grid_bounds), rule=pattern.rule)
    for step in [1, 7, 300, 1, 1, 5000, 1]:
        universe.step(step)
        world.step(step)
        assert universe.population == world.population
    assert np.array_equal(universe.to_array(pattern.grid_bounds), world.cells)


@pytest.mark.parametrize("rule", ["WireWorld", "R5,C0,M1,S34..58,B34..45,NM"])
@pytest.mark.parametrize("grid", ["", ":T30000,40", ":P30000,40"])
def test_other_kinds_of_rule(rule, grid):
    pattern = soup(3, 40, 40, rule + grid)
    window = (-250, -20, 500, 40) if grid else (-250, -250, 500, 500)
    boundary = "torus" if "T" in grid else "dead"
    universe, world = (
        Universe(pattern),
        life.World(pattern.to_array(window), rule=rule, boundary=boundary),
    )
    for step in [1, 2, 30, 1]:
        universe.step(step)
        world.step(step)
        assert universe.population == world.population
    assert np.array_equal(universe.to_array(window), world.cells)


def test_what_it_shows():
    universe = Universe(GLIDER.advance(4).with_notes(name="Glider"))
    universe.step(4)
    assert (universe.bounds, universe.rule) == ((2, 2, 3, 3), "B3/S23")
    assert (universe.pattern.name, universe.pattern.generation) == ("Glider", 8)
    assert np.array_equal(universe.to_array(), GLIDER.to_array())
    assert repr(universe) == "<Universe B3/S23, generation 8>"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("start", [EMPTY, life.loads("o!"), life.loads("o!").with_rule("B03/S")])
def test_without_cells(engine, start):
    universe = Universe(start, engine=engine)
    assert universe.populations(5, every=3) == [
        start.advance(3 * n).population for n in range(1, 6)
    ]


def test_editing():
    universe = Universe(GLIDER)
    universe.step(8)
    universe.pattern |= GLIDER.shift(20, 0)
    assert (universe.populations(1, every=4), universe.generation) == ([10], 12)
    with pytest.raises(TypeError, match="runs a Pattern"):
        universe.pattern = [[1]]


@pytest.mark.parametrize("clone", [copy.copy, lambda it: pickle.loads(pickle.dumps(it))], ids="cp")
def test_a_copy_goes_its_own_way(clone):
    universe = Universe(GLIDER, engine="hashlife")
    universe.step(4)
    other = clone(universe)
    other.step(4)
    assert (universe.pattern, other.pattern) == (GLIDER.shift(1, 1), GLIDER.shift(2, 2))
    assert b"fastcore.life.universe" not in pickle.dumps(universe)


@pytest.mark.parametrize("engine", ENGINES)
def test_it_goes_on_after_an_error(engine):
    seeds = soup(3, 20, 20, "B2/S")
    universe = Universe(seeds, engine=engine, max_memory=100_000)
    with pytest.raises(MemoryError, match="max_memory"):
        universe.step(2000)
    expected = seeds.advance(universe.generation)
    assert 0 < universe.generation < 2000
    assert (universe.pattern, universe.population) == (expected, expected.population)


@pytest.mark.parametrize(
    ("pattern", "generations", "options"),
    [
        (soup(1, 99, 99), 3000, {}),
        (soup(1, 99, 99), 3000, {"engine": "hashlife", "max_memory": 300_000}),
        (soup(1, 99, 99, "B03/S23:T99,99"), 999, {}),
        (soup(1, 99, 99, "R5,C0,M1,S34..58,B34..45,NM:T99,99"), 999, {}),
        (GLIDER.with_rule("B3/S23:T90000,90001"), 10**6, {}),
        ((GUN.shift(-49_990, 0) | GUN.shift(9999, 0)).with_rule("B3/S23:P100000,99999"), 9999, {}),
    ],
)
def test_steps_that_are_stopped_again_and_again_get_there(pattern, generations, options):
    universe, reports, stops = Universe(pattern, **options), itertools.count(1), 0

    def give_up(done):
        if math.sqrt(next(reports)).is_integer():
            raise TimeoutError

    while left := generations - universe.generation:
        stops += 1
        assert stops < 500
        with suppress(TimeoutError):
            universe.step(left, progress=give_up)
        assert universe.population == universe.pattern.population
    assert stops > 1
    assert universe.pattern == pattern.advance(generations)


def test_a_timeout_keeps_the_generations_and_the_engine():
    seeds = soup(3, 20, 20, "B2/S")
    universe = Universe(seeds, engine="tiles")
    universe.step()
    run = run_of(universe)
    with pytest.raises(TimeoutError, match="timeout of 0 s"):
        universe.step(10**9, timeout=0)
    assert universe.generation > 1
    universe.step(timeout=0)
    assert (run_of(universe), universe.pattern) == (run, seeds.advance(universe.generation))


def test_a_large_array_reports_between_its_generations():
    universe = Universe(soup(3, 999, 999, "R5,C0,M1,S34..58,B34..45,NM:T999,999"))
    with pytest.raises(TimeoutError):
        universe.step(999, timeout=0)
    assert universe.generation == 1


def test_short_steps_go_over_to_hashlife_when_the_tiles_are_full():
    square = life.loads("o!").with_rule("B12345678/S012345678")
    universe = Universe(square, max_memory=1 << 17)
    for _ in range(40):
        universe.step(16)
    assert (universe.generation, universe.population) == (640, 1281**2)


def test_progress_counts_from_the_step_and_cannot_use_the_universe():
    universe, reports = Universe(GLIDER), []
    universe.step(100)
    universe.step(8, progress=reports.append)
    assert max(reports) == reports[-1] == 8
    with pytest.raises(RuntimeError, match="this Universe is in use"):
        universe.step(8, progress=lambda done: universe.step())
    universe.step(120 - universe.generation)
    assert universe.pattern == GLIDER.shift(30, 30)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Universe([[1]]), TypeError, "Pattern.from_array"),
        (lambda: Universe(GLIDER, engine="quick"), ValueError, "'auto', 'tiles', 'hashlife'"),
        (lambda: Universe(GLIDER, max_memory=1), ValueError, "max_memory must be at least"),
        (lambda: Universe(GLIDER).step(-1), ValueError, "generations must be at least 0"),
        (lambda: Universe(GLIDER).step(True), TypeError, "generations must be an integer"),
        (lambda: Universe(GLIDER).step(2**1000), ValueError, r"below 2\*\*1000"),
        (lambda: Universe(GLIDER).step(progress=1), TypeError, "progress must be a function"),
        (lambda: Universe(GLIDER).populations(1, every=0), ValueError, "every must be at least"),
        (lambda: Universe(GLIDER).populations(4, every=2**998), ValueError, r"below 2\*\*1000"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


SETUP = """
from fastcore import life
seeds = life.loads("x = 6, y = 4, rule = B2/S\\nb2o2bo$2o$bo2bo$o2b2o!")
"""


@pytest.mark.native
@pytest.mark.parametrize(
    "options",
    ["seeds, engine='tiles'", "seeds, engine='hashlife', max_memory=1 << 22"],
    ids=["tiles", "hashlife"],
)
def test_ctrl_c_leaves_a_whole_generation(options):
    support.assert_interruptible(
        SETUP + f"universe = life.Universe({options})",
        "universe.step(10**9)",
        "universe.step(); assert universe.pattern == seeds.advance(universe.generation)",
    )


@pytest.mark.native
def test_no_leak():
    call = "[life.Universe(seeds, engine=it).populations(3) for it in ('tiles', 'hashlife')]"
    support.assert_no_leak(SETUP, call, calls=1000)


@pytest.mark.native
def test_fork():
    setup = SETUP + "universe = life.Universe(seeds); universe.step(99)"
    support.assert_survives_fork(setup, "universe.population, universe.pattern")
