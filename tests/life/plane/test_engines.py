import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import life
from fastcore.life import Pattern
from pyref import life as pyref
from tests.life.samples import (
    BLOCK,
    EMPTY,
    GENERATIONS_RULES,
    GLIDER,
    GUN,
    R_PENTOMINO,
    TWO_STATE_RULES,
    cells_of,
    filled_macrocell,
    soup,
    soups,
)

ENGINES = ["auto", "tiles", "hashlife"]


@pytest.mark.parametrize("rule", TWO_STATE_RULES + GENERATIONS_RULES)
@settings(max_examples=4)
@given(data=st.data(), first=st.integers(0, 3), second=st.integers(1, 10))
def test_engines_match_pyref(isa, rule, data, first, second):
    pattern = data.draw(soups(rule, side=18))
    expected = pyref.advance(cells_of(pattern), rule, first + second)
    for engine in ENGINES:
        later = pattern.advance(first, engine=engine).advance(second, engine=engine)
        assert cells_of(later) == expected
        assert (later.generation, later.population) == (first + second, len(expected))


@pytest.mark.parametrize("rule", TWO_STATE_RULES + GENERATIONS_RULES)
def test_long_runs_match_the_array_kernel(isa, rule):
    pattern, generations = soup(1, 70, 100, rule), 206
    window = (-210, -210, 520, 490)
    background = rule.startswith("B0") and rule.endswith("8")
    expected = life.step(pattern.to_array(window) ^ background, generations, rule=rule) ^ background
    for engine in ENGINES:
        later = pattern.advance(generations, engine=engine)
        assert np.array_equal(later.to_array(window), expected)
        assert later.population == np.count_nonzero(expected)


@settings(max_examples=15)
@given(pattern=soups(side=70), generations=st.integers(0, 3000))
def test_engines_agree_while_tiles_sleep_and_wake(pattern, generations):
    tiles, hashlife = (pattern.advance(generations, engine=engine) for engine in ENGINES[1:])
    assert tiles == hashlife


def test_tiles_in_a_wake_are_given_back():
    pair = GLIDER | BLOCK.shift(-40, 0)
    later = pair.advance(400_000, engine="tiles", max_memory=200_000)
    assert later == GLIDER.shift(100_000, 100_000) | BLOCK.shift(-40, 0)


@pytest.mark.parametrize("engine", ENGINES)
def test_what_has_settled_takes_no_time(engine):
    blinker = life.loads("3o!")
    assert blinker.advance(10**200 + 1, engine=engine) == blinker.advance(1)
    assert blinker.advance(10**200, engine=engine) == blinker
    gone = life.loads("2o!").advance(10**200, engine=engine)
    assert (gone, gone.bounds, gone.generation) == (EMPTY, None, 10**200)


def test_numbers_are_exact_past_64_bits():
    laps = 2**90
    later = GUN.advance(60 * laps)
    assert (later.generation, later.population) == (60 * laps, GUN.population + 10 * laps)
    _, _, width, height = GUN.advance(600).bounds
    assert later.bounds == (0, 0, width + 15 * (laps - 10), height + 15 * (laps - 10))
    assert np.array_equal(later.to_array((0, 0, 99, 99)), GUN.advance(600).to_array((0, 0, 99, 99)))
    assert life.loads(filled_macrocell(200)).advance(12345).population == 4**198


def test_the_limit_of_numbers():
    assert GLIDER.advance(2**999).bounds == (2**997, 2**997, 3, 3)
    with pytest.raises(ValueError, match=r"below 2\*\*1000"):
        GLIDER.advance(2**999).advance(2**999)
    with pytest.raises(ValueError, match=r"within ±2\*\*1000"):
        GLIDER.shift(2**1000 - 3, 0).advance(4)


@pytest.mark.parametrize(
    ("rule", "engine"), [("B3/S23", "tiles"), ("B3/S23", "auto"), ("345/2/4", "auto")]
)
def test_parts_that_are_far_apart(rule, engine):
    places = [(0, 0), (2**70 - 9, -5), (-(2**100), 2**64 - 3), (2**70, 2**52)]
    whole = expected = EMPTY.with_rule(rule)
    for seed, place in enumerate(places):
        part = soup(seed, 20, 20, rule, place)
        whole, expected = whole | part, expected | part.advance(33)
    assert whole.advance(33, engine=engine) == expected


def test_a_pattern_too_wide_for_the_tiles_runs_all_the_same():
    blocks = life.loads(filled_macrocell(70))
    assert blocks.advance(5, engine="tiles") == blocks


@pytest.mark.parametrize("max_memory", [300_000, 1_000_000])
def test_hashlife_collects_garbage(max_memory):
    pattern = soup(2, 128, 128)
    later = pattern.advance(3001, engine="hashlife", max_memory=max_memory)
    assert later == pattern.advance(3001, engine="tiles")


@pytest.mark.parametrize("engine", ENGINES)
def test_too_little_memory(engine):
    pattern = soup(3, 20, 20, "B2/S")
    before = cells_of(pattern)
    with pytest.raises(MemoryError, match="max_memory, 100,000 bytes"):
        pattern.advance(2000, engine=engine, max_memory=100_000)
    assert cells_of(pattern) == before


def test_tiles_refuse_a_huge_pattern_at_once():
    with pytest.raises(MemoryError, match="max_memory"):
        life.loads(filled_macrocell(40)).advance(1, engine="tiles")


def test_auto_changes_engine_during_a_run():
    """The tiles would take days, and HashLife is slow until the soup has settled."""
    pattern = soup(4, 400, 400)
    settled = pattern.advance(20_001, engine="tiles")
    assert pattern.advance(2**40 + 1) == settled.advance(2**40 - 20_000, engine="hashlife")


def test_auto_leaves_hashlife_to_chaos():
    pattern = soup(5, 60, 60, "B3678/S34678") | soup(5, 200, 200, "B3678/S34678", (99, 0))
    assert pattern.advance(9001) == pattern.advance(9001, engine="tiles")


@pytest.mark.parametrize(("engine", "total"), [("auto", 4000), ("tiles", 4000), ("hashlife", 256)])
def test_progress(engine, total):
    reports = []
    soup(6, 800, 800).advance(total, engine=engine, progress=reports.append)
    assert reports == sorted(reports)
    assert any(0 < done < total for done in reports)
    assert reports[-1] == total


@pytest.mark.parametrize("error", [TimeoutError, MemoryError])
@pytest.mark.parametrize("engine", ENGINES)
def test_progress_can_end_a_run(engine, error):
    errors = [error("enough")]

    def give_up(done):
        raise errors.pop()

    with pytest.raises(error, match="enough"):
        soup(7, 30, 30, "B2/S").advance(10**9, engine=engine, progress=give_up)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_timeout(engine):
    with pytest.raises(TimeoutError, match=r"timeout of 0\.01 s"):
        soup(7, 30, 30, "B2/S").advance(10**12, engine=engine, timeout=0.01)
    assert GLIDER.advance(4, engine=engine, timeout=600) == GLIDER.shift(1, 1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: GLIDER.advance(-1), ValueError, "generations must be at least 0"),
        (lambda: GLIDER.advance(1e6), TypeError, "generations must be an integer"),
        (lambda: GLIDER.advance(1, engine="quick"), ValueError, "'auto', 'tiles', 'hashlife'"),
        (lambda: GLIDER.advance(1, max_memory=64), ValueError, "max_memory must be at least"),
        (lambda: GLIDER.advance(1, progress=True), TypeError, "progress must be a function"),
        (lambda: GLIDER.advance(1, timeout=-1), ValueError, "timeout must be 0 seconds or more"),
        (lambda: Pattern([[1]]), TypeError, "from_array"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_r_pentomino():
    assert R_PENTOMINO.advance(1103).bounds[2:] == (501, 525)


def test_auto_sees_repetition_in_a_short_run():
    """Progress shows the leaps of HashLife."""
    blocks = life.loads(filled_macrocell(14))
    reports = []
    assert blocks.advance(100, progress=reports.append) == blocks
    assert [done for done in reports if done] == [32, 64, 100, 100]


def test_auto_gives_a_gun_to_hashlife_at_once():
    reports = []
    GUN.advance(8192, progress=reports.append)
    assert sorted(set(reports) - {0}) == [2**power for power in range(5, 14)]


def test_auto_gives_a_soup_to_the_tiles_first():
    """HashLife would report before it had gained a generation."""
    reports = []
    soup(8, 400, 400, "B3-cnqy/S23-a4itz").advance(2000, progress=reports.append)
    assert reports[0] >= 256
