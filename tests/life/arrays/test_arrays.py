"""The arguments of `step`, `World` and `draw`."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import life
from fastcore.life._rules.rule import parse_rule
from pyref import life as pyref
from tests.life.soups import METHODS, grids, soup

CELLS = soup(20, 30)
CELLS.flags.writeable = False
NEXT = np.array(pyref.step(CELLS.tolist()))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "cells",
    [
        CELLS.tolist(),
        CELLS.astype(bool),
        (CELLS * 2).view(bool),
        CELLS * 255,
        CELLS * 128,
        -CELLS.astype(np.int8),
        CELLS.astype(">u2") * 256,
        CELLS.astype(np.int64) << 40,
        CELLS * 0.25,
        np.asfortranarray(CELLS),
        np.repeat(CELLS[::-1], 2, axis=1)[::-1, ::2],
    ],
)
def test_any_non_zero_cell_is_alive(isa, cells, method):
    before = copy.deepcopy(cells)
    stepped = life.step(cells, method=method)
    assert stepped.dtype == np.uint8
    assert np.array_equal(stepped, NEXT)
    assert np.array_equal(life.step(cells, 0, method=method), CELLS)
    assert np.array_equal(life.World(cells, method=method, rule="23/3:K30,20").cells, CELLS)
    assert np.array_equal(cells, before)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", ["u1", ">i4", "f4"])
def test_ages_over_15_count_as_15(method, dtype):
    block = np.pad(np.array([[1, 14], [16, 240]]), 1).astype(dtype)
    assert life.step(block, ages=True, method=method)[1:3, 1:3].tolist() == [[2, 15], [15, 15]]


def test_out_may_be_the_input_or_overlap_it():
    cells = CELLS.copy()
    assert life.step(cells, out=cells) is cells
    assert np.array_equal(cells, NEXT)
    cells = CELLS.copy()
    life.step(cells, out=cells[::-1, ::-1])
    assert np.array_equal(cells[::-1, ::-1], NEXT)


def test_a_strided_out_keeps_what_lies_between():
    wide = np.full((20, 60), 7, np.uint8)
    life.step(CELLS, out=wide[:, ::2])
    assert np.array_equal(wide[:, ::2], NEXT)
    assert (wide[:, 1::2] == 7).all()


def test_an_empty_batch():
    assert life.step(np.zeros((0, 4, 5))).shape == (0, 4, 5)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"cells": [1, 0]}, ValueError, r"1-D array.*W0 to W255.*\(H, W\)"),
        ({"cells": np.zeros((3, 0))}, ValueError, "at least 1"),
        ({"cells": np.zeros((1, 1, 3, 3))}, ValueError, "shape"),
        ({"cells": [["o", "."]]}, TypeError, "bools or numbers"),
        ({"cells": None}, TypeError, "not None"),
        ({"cells": np.ma.zeros((3, 3))}, TypeError, "filled"),
        ({"cells": [[np.nan]]}, ValueError, "NaN"),
        ({"cells": [[np.nan]], "ages": True}, ValueError, "hold nan"),
        ({"cells": [[-1]], "ages": True}, ValueError, "hold -1"),
        ({"cells": [[1.5]], "ages": True}, ValueError, "hold 1.5"),
        ({"cells": [[3]], "rule": "/2/3"}, ValueError, "hold 3, .* 0 to 2"),
        ({"cells": [[257]], "rule": "/2/256"}, ValueError, "hold 257"),
        ({"generations": -1}, ValueError, "at least 0"),
        ({"generations": 2**64}, ValueError, "at most"),
        ({"generations": 1.0}, TypeError, "integer"),
        ({"boundary": "wrap"}, ValueError, "'torus', 'dead'"),
        ({"method": "fast"}, ValueError, "'bitsliced'"),
        ({"ages": "yes"}, TypeError, "True or False"),
        ({"threads": 0}, ValueError, "at least 1"),
        ({"rule": "/2/3", "ages": True}, ValueError, "two-state"),
        ({"rule": "/2/17", "method": "halo"}, ValueError, "at most 16 states"),
        ({"rule": "B3/S23:T20,30"}, ValueError, "not the whole grid"),
        ({"rule": "B3/S23:T30,20", "boundary": "dead"}, ValueError, "joins its edges"),
        ({"out": np.zeros((20, 30))}, TypeError, "uint8"),
        ({"out": CELLS}, ValueError, "read-only"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        life.step(**{"cells": CELLS} | arguments)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:C30,20"])
def test_a_world_counts_its_generations(method, rule):
    world = life.World(CELLS, rule=rule, ages=True, method=method)
    for generations in (1, 0, 20, 3, 50):
        world.step(generations)
    expected = life.step(CELLS, 74, rule=rule, ages=True)
    assert np.array_equal(world.cells, expected)
    assert (world.generation, world.population) == (74, np.count_nonzero(expected))
    assert repr(world) == f"<World (20, 30), rule {rule}, generation 74>"


def test_a_world_shares_no_memory_and_is_edited_by_assignment():
    cells = CELLS.copy()
    world = life.World(cells)
    cells[...] = 0
    first = world.cells
    world.step()
    assert np.array_equal(first, CELLS)
    with pytest.raises(ValueError, match="read-only"):
        world.cells[0, 0] = 1
    with pytest.raises(ValueError, match="keep the shape"):
        world.cells = CELLS.T
    world.cells = first
    world.step()
    assert world.generation == 2
    assert np.array_equal(world.cells, NEXT)


@pytest.mark.parametrize("duplicate", [copy.copy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_of_a_world_goes_its_own_way(duplicate):
    options = {"rule": "B36/S23", "boundary": "dead", "ages": True}
    world = life.World(CELLS, **options)
    world.step(3)
    other = duplicate(world)
    other.step(4)
    assert (world.generation, other.generation) == (3, 7)
    assert np.array_equal(other.cells, life.step(CELLS, 7, **options))


def test_memory(threads):
    assert life.World(np.zeros((64, 80)), ages=True, method="halo").nbytes == 82 * 66
    assert life.World(np.zeros((1024, 1024), bool), threads=threads).nbytes <= 0.3 * 1024**2
    assert life.World(np.zeros((100_000, 16), bool)).nbytes <= (100_000 + 32) * (16 + 95) / 8


@given(
    shape=st.tuples(st.integers(1, 9), st.integers(1, 9)),
    colors=st.integers(2, 256),
    zoom=st.integers(1, 4),
)
def test_draw_matches_pyref(shape, colors, zoom):
    cells, palette = soup(*shape, states=colors), soup(colors, 3, states=256).tolist()
    picture = life.draw(cells, palette=palette, zoom=zoom)
    assert picture.dtype == np.uint8
    assert picture.tolist() == pyref.draw(cells.tolist(), palette, zoom)


def test_the_default_palette_tells_every_age_apart():
    assert len(np.unique(life.draw([range(16)])[0], axis=0)) == 16
    assert life.draw([[255]]).tolist() == life.draw([[15]]).tolist()


def test_draw_takes_batches_and_views():
    batch = soup(3, 4, 5, states=16).mT
    assert np.array_equal(life.draw(batch, zoom=2), [life.draw(one, zoom=2) for one in batch])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"zoom": 0}, ValueError, "at least 1"),
        ({"zoom": 10**6}, ValueError, "limit of"),
        ({"cells": [[256]]}, ValueError, "hold 256"),
        ({"palette": [(0, 0, 0)]}, ValueError, "hold 1"),
        ({"palette": [(0, 0, 0), (0, 0, 256)]}, ValueError, "0 to 255"),
        ({"palette": [(0, 0), (1, 1)]}, ValueError, "r, g, b"),
        ({"palette": [(0.0, 0.0, 0.0), (1.0, 0.5, 0.0)]}, TypeError, "integers"),
    ],
)
def test_bad_arguments_to_draw(arguments, error, message):
    with pytest.raises(error, match=message):
        life.draw(**{"cells": CELLS} | arguments)


@pytest.mark.parametrize("grid", grids(10, 10))
def test_a_grid_skips_its_cycles(grid):
    rule = parse_rule(f"B3/S23:{grid}")
    cells = np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], (3, 4)).astype(np.uint8)
    world, seen = life.World(cells, rule=rule), {}
    while (state := world.cells.tobytes()) not in seen:
        seen[state] = world.generation
        world.step()
    states, start = list(seen), seen[state]
    pattern = life.Pattern.from_array(cells, rule=rule)
    for generations in (2**30, 10**40 + 7):
        done = []
        result = pattern.advance(generations, progress=done.append).to_array(pattern.grid_bounds)
        assert result.tobytes() == states[start + (generations - start) % (len(states) - start)]
        assert done == sorted(done)
        assert done[-1] <= generations


def test_a_world_or_pattern_in_place_of_cells_names_the_mend():
    with pytest.raises(TypeError, match=r"pass its \.cells"):
        life.draw(life.World([[1]]))
    with pytest.raises(TypeError, match=r"pass its \.to_array"):
        life.World(life.loads("o!"))


def test_a_stored_world_still_opens():
    world = pickle.loads((Path(__file__).parents[1] / "data/world.pickle").read_bytes())
    assert (world.generation, world.boundary, world.ages) == (3, "dead", True)
    assert world.cells.tolist() == [[0, 1, 0], [0, 4, 0], [0, 1, 0]]
