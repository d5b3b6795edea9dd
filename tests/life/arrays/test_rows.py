"""Wolfram's rules on a 1-D array."""

import pickle

import numpy as np
import pytest

from fastcore import life
from pyref.life_rules import elementary
from tests.life.soups import soup


def test_all_256_rules():
    row = soup(1, 37)[0].tolist()
    for number in range(256):
        expected = elementary(number, elementary(number, row))
        assert life.step(row, 2, rule=f"W{number}").tolist() == expected, number


@pytest.mark.parametrize("method", ["auto", "bitsliced", "plain"])
@pytest.mark.parametrize("boundary", ["torus", "dead"])
@pytest.mark.parametrize("width", [1, 2, 300])
def test_each_engine_and_edge(method, boundary, width):
    rows = [soup(1, width)[0].tolist()]
    for _ in range(9):
        rows.append(elementary(45, rows[-1], boundary))
    assert life.history(rows[0], 10, rule="w45", boundary=boundary, method=method).tolist() == rows


def test_a_row_is_the_last_of_gollys_picture():
    picture = life.loads("o!").with_rule("W30").advance(9).to_array()
    assert np.array_equal(life.history(picture[0], 10, rule=life.Rule.from_name("W30")), picture)


def test_out_and_a_world():
    row = soup(1, 80)[0]
    expected, world = life.step(row, 5, rule="W111"), life.World(row, rule="W111")
    strided = np.zeros(160, np.uint8)[::2]
    assert np.array_equal(life.step(row, 5, rule="W111", out=strided), expected)
    world = pickle.loads(pickle.dumps(world))
    world.step(5)
    assert (world.cells.tolist(), world.rule) == (expected.tolist(), "W111")
    assert world.populations.tolist() == [expected.sum()]


def test_a_dask_row():
    row = soup(1, 200)[0]
    chunked = pytest.importorskip("dask.array").from_array(row, 64)
    assert np.array_equal(
        life.history(chunked, 3, every=9, rule="W45").compute(),
        life.history(row, 3, every=9, rule="W45"),
    )


@pytest.mark.parametrize("rule", ["B3/S23", "W256", "W30:T3,1", ["W30"]])
def test_a_row_takes_no_other_rule(rule):
    with pytest.raises(ValueError, match="W0 to W255"):
        life.step([0, 1, 0], rule=rule)


def test_an_empty_row_is_refused():
    with pytest.raises(ValueError, match="at least one cell"):
        life.step([], rule="W30")
