"""Every machine must give these same bytes."""

import pytest

from fastcore import life
from fastcore.life._rules.rule import parse_rule
from tests.life.soups import METHODS, soup
from tests.support import digest

RUNS = [
    ("B3/S23", "torus", False, "d3854ecc214f3f6c"),
    ("B3/S23", "dead", True, "773e248832015ded"),
    ("B0368/S245", "dead", False, "181be3d752ebd351"),
    ("B3/S2-i34q", "torus", True, "229d0e9002baeeb3"),
    ("345/2/4", "torus", False, "7ed0aff4f425be1d"),
    ("2-a34/2e3/13", "dead", False, "b5c5208fd075056b"),
    ("B3/S23:K333*,201", "torus", False, "c4fae098e793e0b4"),
]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("rule", "boundary", "ages", "expected"), RUNS)
def test_step(isa, method, rule, boundary, ages, expected):
    cells = soup(201, 333, states=parse_rule(rule).states)
    stepped = life.step(cells, 100, rule=rule, boundary=boundary, ages=ages, method=method)
    assert digest(stepped) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("R5,C0,M1,S34..58,B34..45,NM", "7ce7f384a4969a76"),
        ("R12,C3,M0,S50..156,B20..150,NN", "434946dc866a1ceb"),
        ("R4,C0,M1,S20..38,B20..28,NC", "05d4b7f99fd26c92"),
    ],
)
def test_larger_than_life(isa, rule, expected):
    assert digest(life.history(soup(101, 333), 5, every=2, rule=rule)) == expected


def test_a_batch_of_small_worlds(isa):
    rules = ["B3/S23", "B2-a/S12", "B0368/S245"] * 300 + ["B36/S23", "B2/S", "B357/S1358"] * 50
    assert digest(life.history(soup(1050, 7, 9), 4, every=3, rule=rules)) == "b607d1d4a9c92f95"


def test_draw():
    assert digest(life.draw(soup(50, 70, states=20), zoom=3)) == "f66d8a63cac08223"


def test_a_history_rule_and_a_row(isa):
    marked = life.step(soup(90, 201, states=7), 9, rule="B36/S23History")
    assert digest(marked) == "6e8bb80f8f1fde16"
    assert digest(life.history(soup(1, 999)[0], 40, rule="W45")) == "45e7607ad33db70c"
