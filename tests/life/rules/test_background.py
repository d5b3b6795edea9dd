"""Under B0 a pattern holds the cells that differ from the background, on every grid."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from fastcore import life
from fastcore.life._rules.rule import parse_rule
from pyref import life as pyref
from tests.life.samples import EMPTY, GLIDER, R_PENTOMINO, cells_of, soup
from tests.life.soups import grids

DATA = Path(__file__).parents[1] / "data"
ANTILIFE = "B0123478/S01234678"
STROBING = ["B03/S23", "B0124-k/S1c25"]
STEADY = ["B0134/S238", "B01c3/S2-a38"]


def whole(pattern):
    grid = parse_rule(pattern.rule).topology
    return pattern.to_array((grid.left, grid.top, grid.width, grid.height))


def true_cells(pattern):
    steady = pattern.rule.partition(":")[0].endswith("8")
    return whole(pattern) ^ (1 if steady else pattern.generation % 2)


def test_a_glider_under_antilife_keeps_five_cells():
    glider = life.loads(f"x = 3, y = 3, rule = {ANTILIFE}:T20,20\nbo$2bo$3o!")
    assert glider.advance(4).population == 5
    assert glider.advance(4) == glider.shift(1, 1)
    assert np.array_equal(glider.advance(4).to_array(), GLIDER.to_array())
    assert life.Pattern.from_array(GLIDER.to_array(), rule=glider.rule) == glider


@pytest.mark.parametrize("grid", [*grids(8, 8), "T0,8", "T8,0", "P0,8", "P8,0"])
@pytest.mark.parametrize("rule", STROBING + STEADY)
def test_grids_match_pyref_from_even_and_odd_generations(rule, grid):
    pattern = soup(1, 8, 8, f"{rule}:{grid}")
    for generations in 3, 2, 1, 2:
        start = pattern.generation
        expected = pyref.advance(cells_of(pattern), pattern.rule, generations, generation=start)
        pattern = pattern.advance(generations)
        assert cells_of(pattern) == expected


@pytest.mark.parametrize("grid", grids(12, 12)[1:])
@pytest.mark.parametrize("rule", [STROBING[0], STEADY[0]])
def test_on_a_joined_grid_step_gives_the_true_cells_of_the_same_world(rule, grid):
    pattern = soup(2, 12, 12, f"{rule}:{grid}").advance(1)
    for generations in 250, 251:
        expected = life.step(true_cells(pattern), generations, rule=pattern.rule)
        assert np.array_equal(true_cells(pattern.advance(generations)), expected)


def test_beyond_an_edge_lies_background_for_a_pattern_and_dead_cells_for_an_array():
    rule = "B0/S8:P3,3"
    assert not EMPTY.with_rule(rule).advance(1)
    assert life.step(np.ones((3, 3)), rule=rule).tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize("grid", ["P5,4", "T5,4", "K5*,4"])
def test_skipping_cycles_keeps_the_background_in_step(grid):
    history = [soup(3, 4, 5, f"B03/S23:{grid}").advance(1)]
    while (following := history[-1].advance(1)) not in history:
        history.append(following)
    start = history.index(following)
    for generations in 10**30, 10**30 + 1:
        expected = history[start + (generations - start) % (len(history) - start)]
        assert history[0].advance(generations) == expected


@pytest.mark.parametrize(
    ("seed", "grid"),
    [(GLIDER, "T2000000000"), (GLIDER, "P0,2000000000"), (GLIDER, "T0,10"), (R_PENTOMINO, "P300")],
)
def test_antilife_runs_as_life_does_on_any_grid(seed, grid):
    anti, plain = (
        seed.with_rule(f"{rule}:{grid}").advance(10**20 + 1) for rule in (ANTILIFE, "B3/S23")
    )
    assert anti.with_rule(plain.rule) == plain


def test_a_run_of_several_turns_in_a_tube_matches_pyref():
    pattern = GLIDER.with_rule("B03/S23:T0,9").advance(1)
    assert cells_of(pattern.advance(131)) == pyref.advance(
        cells_of(pattern), pattern.rule, 131, generation=1
    )


@pytest.mark.parametrize("grid", grids(10**9, 10**9))
def test_the_edges_of_a_huge_grid_match_pyref_from_an_odd_generation(grid):
    near, far = -(10**9) // 2, 10**9 // 2 - 4
    rule = f"B03/S23:{grid}"
    pattern, cells = EMPTY.with_rule(rule).advance(1), {}
    for seed, corner in enumerate([(near, near), (far, far), (near, 7), (0, 0)]):
        part = soup(seed, 4, 4, rule, corner)
        pattern, cells = pattern | part, cells | cells_of(part)
    later, expected = pattern.advance(5), pyref.advance(cells, rule, 5, generation=1)
    assert later.population == len(expected)
    assert all(later.to_array((*place, 1, 1)).item() for place in expected)


@pytest.mark.parametrize("grid", ["", ":T16,12", ":P16,12"])
def test_parity_counts_in_equality_only_where_the_background_alternates(grid):
    def odd_and_even(rule):
        odd = GLIDER.with_rule(rule + grid).advance(1)
        return odd, life.Pattern.from_array(odd.to_array(), rule=odd.rule, origin=odd.bounds[:2])

    odd, even = odd_and_even("B03/S23")
    assert odd != even
    assert (odd.advance(1).population, even.advance(1).population) == (6, 30)
    later = EMPTY.with_rule(odd.rule).advance(7) | odd
    assert len({odd, later}) == 1
    for rule in ANTILIFE, "B3/S23":
        assert len(set(odd_and_even(rule))) == 1


@pytest.mark.parametrize("rule", ["B03/S23:T16,12", "B0134/S238:K16*,12", "B03/S23:P16,12"])
@pytest.mark.parametrize("generations", [2, 3])
def test_files_and_pickles_keep_the_cells_and_the_phase(rule, generations):
    pattern = GLIDER.with_rule(rule).advance(generations)
    assert pickle.loads(pickle.dumps(pattern)) == pattern
    for kind in "rle", "plaintext", "macrocell":
        assert life.loads(pattern.dumps(kind)) == pattern


# Version 0.1.0 wrote the files below. Each started as a glider.


def test_a_stored_pickle_is_the_same_world():
    stored = pickle.loads((DATA / "b0_torus.pickle").read_bytes())
    assert (stored.generation, stored.population, true_cells(stored).sum()) == (1, 17, 175)
    assert stored == GLIDER.shift(-2, -2).with_rule("B03/S23:T16,12").advance(1)


@pytest.mark.parametrize("name", ["klein_even", "sphere_odd", "s8_cross", "plane_odd"])
def test_a_stored_macrocell_has_the_same_true_cells(name):
    stored = life.load(DATA / f"b0_{name}.mc")
    first = whole(GLIDER.shift(-1, -1).with_rule(stored.rule))
    expected = life.step(first, stored.generation, rule=stored.rule)
    assert np.array_equal(true_cells(stored), expected)
    assert life.loads(stored.dumps("macrocell")) == stored


def test_a_stored_huge_grid_needs_no_array():
    stored = life.load(DATA / "b0_s8_huge.mc")
    assert stored.population == (2 * 10**9) ** 2 - 5
    assert np.array_equal(stored.to_array((-1, -1, 3, 3)), 1 - GLIDER.to_array())


def test_stored_patterns_with_an_infinite_side_keep_their_cells():
    assert life.load(DATA / "b0_s8_tube.mc") == GLIDER.shift(-1, -1).with_rule("B03/S238:T0,12")
    assert life.load(DATA / "b0_unbounded.mc") == GLIDER.with_rule("B03/S23").advance(3)
