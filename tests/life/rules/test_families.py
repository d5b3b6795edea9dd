"""Every family of rules against its definition: on arrays, on the plane and on grids."""

import numpy as np
import pytest

from fastcore import life
from fastcore.life._rules.forms.symmetry import SQUARE
from pyref import life as pyref
from tests.life import samples
from tests.life.rules.samples import HROT, LARGER, RULES, TABLES, TRUTH_TABLES, as_rule
from tests.life.soups import grids, soup
from tests.support import digest


@pytest.mark.parametrize("name", RULES)
def test_arrays(name):
    rule = as_rule(RULES[name])
    for boundary, shape in ("torus", (9, 11)), ("dead", (9, 11)), ("torus", (1, 2)):
        cells = soup(*shape, states=rule.states)
        expected = pyref.step(cells.tolist(), 3, rule=RULES[name], boundary=boundary)
        for method in "auto", "plain", *["halo", "bitsliced"] * (name in TRUTH_TABLES):
            stepped = life.step(cells, 3, rule=rule, boundary=boundary, method=method)
            assert stepped.tolist() == expected, (boundary, method)


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", LARGER["moore"], HROT["weighted"]])
def test_ages(rule):
    cells = soup(8, 9, states=16)
    expected = pyref.step(cells.tolist(), 2, rule=rule, ages=True)
    assert life.step(cells, 2, rule=rule, ages=True, method="plain").tolist() == expected


@pytest.mark.parametrize("name", ["wolfram", "hexagonal", "map", "map-generations"])
@pytest.mark.parametrize("shape", [(300, 5), (3, 40, 300), (200, 4, 4)])
def test_the_fast_engines_keep_a_rule_the_right_way_round(isa, name, shape):
    rule = as_rule(RULES[name])
    cells = soup(*shape, states=rule.states)
    expected = life.step(cells, 5, rule=rule, method="plain")
    for method in "auto", "halo", "bitsliced":
        assert np.array_equal(life.step(cells, 5, rule=rule, method=method), expected), method


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("table", "505db7f770c7c61f"),
        ("diamond", "117ad41e4be975b8"),
        ("state-weights", "28ce9b8a3ea684aa"),
    ],
)
def test_the_plain_engine_gives_the_same_everywhere(threads, name, expected):
    rule = as_rule(RULES[name])
    cells = soup(2, 201, 555, states=rule.states)
    assert digest(life.step(cells, 4, rule=rule, method="plain", threads=threads)) == expected


@pytest.mark.parametrize("name", RULES)
def test_auto_agrees_with_the_plain_engine_on_a_larger_world(name):
    rule = as_rule(RULES[name])
    cells = soup(70, 90, states=rule.states)
    expected = life.step(cells, 3, rule=rule, method="plain")
    assert np.array_equal(life.step(cells, 3, rule=rule), expected)


@pytest.mark.parametrize("grid", grids(6, 6))
@pytest.mark.parametrize("name", ["hexagonal", "map", "table", "wireworld"])
def test_grids(name, grid):
    text = f"{RULES[name]}:{grid}"
    rule = as_rule(text)
    cells = soup(6, 6, states=rule.states)
    expected = pyref.step(cells.tolist(), 4, rule=text)
    assert life.step(cells, 4, rule=rule).tolist() == expected
    pattern = life.Pattern.from_array(cells, rule=rule)
    assert pattern.advance(4).to_array(pattern.grid_bounds).tolist() == expected


@pytest.mark.parametrize("name", RULES)
def test_the_plane(name):
    pattern = samples.soup(1, 6, 7, as_rule(RULES[name]), origin=(29, -35))
    expected = pyref.advance(samples.cells_of(pattern), RULES[name], 4)
    for engine in ["auto", *["tiles", "hashlife"] * (name in TRUTH_TABLES | TABLES)]:
        assert samples.cells_of(pattern.advance(4, engine=engine)) == expected, engine


@pytest.mark.parametrize(
    ("name", "grid"),
    [(name, grid) for name in ("map", "table") for grid in ("K1100*,1100", "C1100,1100", "S1100")]
    + [(name, grid) for name in ("map", "table", "moore") for grid in ("T1100,1100", "P1100,1100")],
)
def test_the_corner_of_a_large_grid(name, grid):
    text = f"{RULES[name]}:{grid}"
    pattern = samples.soup(2, 6, 6, as_rule(text), origin=(-550, 544))
    cells = pyref.advance(samples.cells_of(pattern), text, 5)
    later = pattern.advance(5)
    assert later.population == len(cells)
    assert {place: later.to_array((*place, 1, 1)).item() for place in cells} == cells


@pytest.mark.parametrize("name", [name for name in RULES if name != "large-table"])
def test_a_rule_has_the_symmetries_that_it_claims(name):
    rule = as_rule(RULES[name])
    cells = soup(40, 40, states=rule.states)

    def keeps(symmetry):
        def image(array):
            array = array.T if symmetry.transpose else array
            return array[:: -1 if symmetry.flip_y else 1, :: -1 if symmetry.flip_x else 1]

        return (life.step(image(cells), rule=rule) == image(life.step(cells, rule=rule))).all()

    assert rule.symmetries == set(filter(keeps, SQUARE))


def test_wolframs_rule_30_adds_a_row_in_each_generation():
    assert life.loads("x = 1, y = 1, rule = W30\no!").advance(3).to_array().tolist() == [
        [0, 0, 0, 1, 0, 0, 0],
        [0, 0, 1, 1, 1, 0, 0],
        [0, 1, 1, 0, 0, 1, 0],
        [1, 1, 0, 1, 1, 1, 1],
    ]


def test_life_in_other_notations():
    as_map = (
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
    )
    cells = soup(20, 20)
    for rule in as_map, "1,3,3,3,4", "R1,C2,S2-3,B3", "R1,C0,M0,S2..3,B3..3,N@FF":
        assert np.array_equal(life.step(cells, 9, rule=rule), life.step(cells, 9)), rule


def test_a_rule_that_fills_empty_space_needs_a_finite_grid():
    rule = "R2,C0,M1,S3..9,B0..4,NM"
    with pytest.raises(ValueError, match="needs a finite grid"):
        life.Pattern.from_array([[1]], rule=rule)
    for grid in "T8,6", "P8,6":
        empty = life.Pattern.from_array([[0]], rule=f"{rule}:{grid}")
        for generations in 1, 2, 3:
            expected = pyref.advance({}, f"{rule}:{grid}", generations)
            assert samples.cells_of(empty.advance(generations)) == expected
    assert empty.with_rule(f"{rule}:T1100,1000").advance(1).population == 1_100_000


def test_an_engine_refuses_a_rule_that_it_cannot_run():
    with pytest.raises(ValueError, match=r"method='bitsliced' cannot run WireWorld.*method='auto'"):
        life.step([[0]], rule="WireWorld", method="bitsliced")
    with pytest.raises(ValueError, match="engine='hashlife' cannot run R2"):
        life.Pattern.from_array([[1]], rule=LARGER["moore"]).advance(1, engine="hashlife")
