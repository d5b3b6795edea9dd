"""`history`, a rule for each world, and `World.populations`."""

import copy
import pickle

import numpy as np
import pytest

from fastcore import life
from pyref import life as pyref
from tests.life.soups import METHODS, soup

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
FAMILIES = ["B3/S23", "B36/S23", "/2/3", "B2-a/S12", "W30", BOSCO, "WireWorld", "B3/S23:K20*,12"]


def random_rules(count, ending="", lowest=0):
    def digits(bits):
        return "".join(str(n) for n in range(9) if bits[n])

    return [
        f"{digits(survival)}/{digits(birth * (np.arange(9) >= lowest))}{ending}"
        for birth, survival in soup(count, 2, 9, seed=7)
    ]


def one_by_one(batch, generations, rules, **options):
    pairs = zip(batch, rules, strict=True)
    return np.array([life.step(cells, generations, rule=rule, **options) for cells, rule in pairs])


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((12, 20), {}),
        ((12, 20), {"ages": True, "boundary": "dead"}),
        ((300, 4, 5), {"rule": "/2/3"}),
        ((12, 20), {"rule": BOSCO}),
        ((8, 12, 20), {"rule": FAMILIES}),
    ],
)
def test_history_is_each_step(shape, options):
    cells = soup(*shape)
    frames = life.history(cells, 4, every=3, **options)
    assert frames.dtype == np.uint8
    assert np.array_equal(frames, [life.step(cells, 3 * i, **options) for i in range(4)])


def test_history_starts_with_the_cells_as_states():
    assert life.history([[0, 0.5, 7]], 1).tolist() == [[[0, 1, 1]]]
    assert life.history(soup(3, 4), 0).shape == (0, 3, 4)
    assert life.history(np.zeros((0, 3, 4)), 2, rule=[]).shape == (2, 0, 3, 4)


def test_history_into_a_file_or_over_its_input(tmp_path):
    cells = soup(12, 20)
    expected = life.history(cells, 5)
    out = np.lib.format.open_memmap(tmp_path / "run.npy", "w+", np.uint8, (5, 12, 20))
    assert life.history(cells, 5, out=out) is out
    out.flush()
    assert np.array_equal(np.load(tmp_path / "run.npy"), expected)
    last = np.zeros((12, 20, 5), np.uint8)
    last[..., 2] = cells
    life.history(last[..., 2], 5, out=np.moveaxis(last, -1, 0))
    assert np.array_equal(np.moveaxis(last, -1, 0), expected)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"frames": -1}, ValueError, "frames must be at least 0"),
        ({"frames": 2.0}, TypeError, "frames must be an integer"),
        ({"frames": 2**61}, MemoryError, "frames of 12 cells"),
        ({"every": 0}, ValueError, "every must be at least 1"),
        ({"every": 2**62}, ValueError, "every must be at most"),
        ({"out": np.zeros((3, 4), np.uint8)}, ValueError, r"shape \(3, 3, 4\)"),
    ],
)
def test_bad_arguments_to_history(arguments, error, message):
    with pytest.raises(error, match=message):
        life.history(**{"cells": soup(3, 4), "frames": 3} | arguments)


def test_pooled_rules_match_pyref(isa):
    batch, rules = soup(40, 4, 5), [life.Rule.from_name(rule).name for rule in random_rules(40)]
    expected = [pyref.step(w.tolist(), 2, rule=r) for w, r in zip(batch, rules, strict=True)]
    assert life.step(batch, 2, rule=rules).tolist() == expected


@pytest.mark.parametrize(
    ("ending", "states", "options"),
    [
        ("", 2, {"threads": 2}),
        ("", 16, {"ages": True, "boundary": "dead"}),
        ("/5", 5, {}),
        (":K7*,6", 2, {}),
    ],
)
def test_pooled_rules_over_several_groups(isa, ending, states, options):
    rules = random_rules(30, ending, lowest=states == 5)
    batch = soup(10, 30, 6, 7, states=states)
    stepped = life.step(batch.reshape(-1, 6, 7), 18, rule=rules * 10, **options)
    expected = one_by_one(batch.swapaxes(0, 1), 18, rules, method="halo", **options)
    assert np.array_equal(stepped.reshape(batch.shape), expected.swapaxes(0, 1))


@pytest.mark.parametrize("order", [np.tile, np.repeat])
def test_every_family_in_one_batch(threads, order):
    batch, rules = soup(24, 12, 20), order(FAMILIES, 3)
    world = life.World(batch, rule=rules, threads=threads)
    world.step(5)
    expected = one_by_one(batch, 5, rules)
    assert np.array_equal(world.cells, expected)
    assert np.array_equal(world.populations, np.count_nonzero(expected, axis=(1, 2)))
    assert (world.population, world.generation) == (np.count_nonzero(expected), 5)
    assert world.rule == tuple(rules)
    assert repr(world) == "<World (24, 12, 20), 8 rules, generation 5>"


def test_each_world_is_read_by_its_own_rule():
    batch = np.full((2, 1, 1), 2)
    assert life.step(batch, 0, rule=["B3/S23", "/2/3"]).ravel().tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"hold 3, but the states of /2/3"):
        life.step(batch + 1, rule=["B3/S23", "/2/3"])


def test_two_files_rules_of_one_name_stay_apart():
    text = (
        "@RULE Same\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{}\n"
    )
    worlds = [life.World([[0]], rule=life.Rule.from_text(text.format(n))) for n in (0, 2)]
    stepped = life.step([[[1]], [[1]]], rule=[world.rule for world in worlds], boundary="dead")
    assert stepped.ravel().tolist() == [0, 2]


@pytest.mark.parametrize("duplicate", [copy.copy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_keeps_each_rule_and_its_edges(duplicate):
    batch, rules = soup(3, 6, 7), ["B34/S34:P7,6", "B34/S34", life.Rule.from_name("/2/3")]
    world = life.World(batch, rule=rules)
    world.cells = batch[::-1]
    world.step(2)
    other = duplicate(world)
    other.step(3)
    assert np.array_equal(other.cells, one_by_one(batch[::-1], 5, rules))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rule": ["B3/S23"]}, ValueError, r"shape \(1, H, W\), not \(2, 3, 4\)"),
        ({"cells": soup(2, 4)}, ValueError, "broadcast_to"),
        ({"rule": ["B3/S23", "B9/S"]}, ValueError, r"rule\[1\]: .* 8 neighbours"),
        ({"rule": [["B3/S23"], "B3/S23"]}, TypeError, r"rule\[0\]: .* string"),
        ({"rule": {"B3/S23", "B2/S"}}, TypeError, "a list of one for each world"),
        ({"rule": b"ab"}, TypeError, "a list of one for each world"),
        ({"rule": ["B3/S23", "B3/S23:T9,9"]}, ValueError, "not the whole grid"),
        ({"ages": True}, ValueError, r"rule\[1\]: ages need a two-state rule"),
        ({"boundary": "wrap"}, ValueError, "^boundary must"),
    ],
)
def test_bad_lists_of_rules(arguments, error, message):
    with pytest.raises(error, match=message):
        life.step(**{"cells": soup(2, 3, 4), "rule": ["B3/S23", "/2/3"]} | arguments)


@pytest.mark.parametrize("method", [*METHODS, "plain"])
@pytest.mark.parametrize(
    ("shape", "rule"),
    [((9, 200), "B3/S23"), ((3, 9, 200), "/2/3"), ((2, 400, 3), "W30"), ((3, 5, 6), "23/3:C6,5")],
)
def test_populations(shape, rule, method):
    world = life.World(soup(*shape), rule=rule, method=method, threads=2)
    world.step(2)
    expected = np.count_nonzero(world.cells, axis=(-2, -1))
    assert world.populations.tolist() == np.atleast_1d(expected).tolist()


def test_animate_refuses_a_batch_of_rules(tmp_path):
    with pytest.raises(ValueError, match="is a batch"):
        life.animate(life.World(soup(2, 3, 4), rule=["B3/S23", "/2/3"]), tmp_path / "a.gif")
