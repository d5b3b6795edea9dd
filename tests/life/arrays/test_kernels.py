"""The two kernels against pyref, and against each other where pyref would be too slow."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import life
from fastcore.life._arrays.choosing import suits_groups
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import parse_rule
from pyref import life as pyref
from tests.life.soups import LETTERS, METHODS, grids, rules, soup

BOUNDARIES = ["torus", "dead"]


def assert_all_match_pyref(cells, generations, **options):
    expected = pyref.step(cells.tolist(), generations, **options)
    methods = METHODS if parse_rule(options["rule"]).states <= 16 else ["bitsliced"]
    for method in methods:
        for threads in (1, 2, 5):
            stepped = life.step(cells, generations, method=method, threads=threads, **options)
            assert stepped.tolist() == expected, (method, threads)


@settings(max_examples=2 * settings().max_examples)
@given(
    size=st.tuples(st.integers(1, 19), st.integers(1, 12))
    | st.tuples(st.integers(1, 3), st.sampled_from([31, 32, 33, 63, 64, 65, 127, 130])),
    rule=rules(),
    boundary=st.sampled_from(BOUNDARIES),
    ages=st.booleans(),
    generations=st.integers(0, 4) | st.integers(14, 18),
    seed=st.integers(0, 99),
)
def test_any_rule_matches_pyref(isa, size, rule, boundary, ages, generations, seed):
    states = parse_rule(rule).states
    ages = ages and states == 2
    cells = soup(*size, states=16 if ages else states, seed=seed)
    assert_all_match_pyref(cells, generations, rule=rule, boundary=boundary, ages=ages)


@pytest.mark.parametrize("rule", ["B3/S23", "B0257/S1468", "B13468/S02357", "B2-a3ai4qz/S1e5-ky6n"])
def test_every_block_in_both_rows_of_a_pair(isa, rule):
    # Each of the 4,096 windows of four rows decides two cells that share their work.
    windows = (np.arange(4096)[:, None] >> np.arange(12) & 1).reshape(4096, 4, 3)
    table = np.frombuffer(parse_rule(rule).table, np.uint8)
    expected = [table[np.arange(4096) & 511], table[np.arange(4096) >> 3]]
    for top in (0, 1):
        cells = np.zeros((64, 4096 * 3), np.uint8)
        cells[top : top + 4] = np.hstack(windows)
        for method in METHODS:
            stepped = life.step(cells, rule=rule, method=method)
            assert np.array_equal(stepped[top + 1 : top + 3, 1::3], expected)


@pytest.mark.native
@pytest.mark.parametrize("count", range(1, 8))
def test_each_hensel_letter_matches_pyref(count):
    for letter in LETTERS[count]:
        table = parse_rule(f"B{count}{letter}/S").table
        for block in range(512):
            ring = tuple(block >> 3 * dy + dx + 4 & 1 for dx, dy in pyref.RING)
            assert table[block] == pyref.define(f"B{count}{letter}/S").next_state(
                block >> 4 & 1, ring
            )


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(
    ("rule", "ages"),
    [("B3/S23", False), ("B3/S23", True), ("B036/S23", False), ("2-i34q/3/5", False)],
)
def test_kernels_agree_on_many_slabs_and_blocks(isa, threads, rule, ages, boundary):
    for shape in [(529, 131), (77, 2049), (1040, 200), (3, 21, 333), (23, 40, 9), (700, 5)]:
        cells = soup(*shape, states=16 if ages else parse_rule(rule).states)
        options = {"rule": rule, "ages": ages, "boundary": boundary, "threads": threads}
        halo, sliced = (life.World(cells, method=method, **options) for method in METHODS)
        for generations in (1, 34):
            halo.step(generations)
            sliced.step(generations)
            assert np.array_equal(halo.cells, sliced.cells), shape
            assert halo.population == sliced.population == np.count_nonzero(halo.cells)


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_kernels_agree_at_every_small_size(isa, boundary):
    for height in range(1, 75):
        cells = soup(height, height * 7 % 71 + 1, seed=height)
        halo, sliced = (
            life.step(cells, 150, rule="B34/S34", boundary=boundary, method=method)
            for method in METHODS
        )
        assert np.array_equal(halo, sliced), cells.shape


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize("shape", [(256, 256), (2, 505, 128), (9, 9000)])
def test_the_layout_for_few_generations(threads, shape, boundary):
    cells, options = soup(*shape), {"boundary": boundary, "ages": True, "threads": threads}
    expected = life.step(cells, 3, method="halo", **options)
    assert np.array_equal(life.step(cells, 3, **options), expected)


@pytest.mark.parametrize("method", METHODS)
def test_worlds_of_a_batch_are_independent(isa, threads, method):
    batch = soup(7, 10, 140)
    stepped = life.step(batch, 20, method=method, threads=threads)
    assert np.array_equal(stepped, [life.step(cells, 20) for cells in batch])


@pytest.mark.native
@pytest.mark.parametrize("tiles", [(1, 16, 17), (2, 16, 17), (140, 1, 2)])
def test_halo_on_large_worlds_and_batches(threads, tiles):
    cells = soup(257, 256)
    stepped = life.step(np.tile(cells, tiles), 2, method="halo", threads=threads)
    assert np.array_equal(stepped, np.tile(life.step(cells, 2), tiles))


@pytest.mark.parametrize("grid", ["K8*+1,8", "C8,8", "S8", "T8,8+3"])
def test_a_batch_of_small_twisted_grids_has_small_margins(grid):
    batch, rule = soup(2000, 8, 8), f"B34/S234:{grid}"
    world = life.World(batch, rule=rule)
    assert world.nbytes < 2 * batch.size
    world.step(5)
    assert np.array_equal(world.cells[-3:], life.step(batch[-3:], 5, rule=rule))


@pytest.mark.native
@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 3), (6, 6), (7, 7), (8, 4)])
@pytest.mark.parametrize(
    ("rule", "ages"), [("B34/S234", True), ("B02-a/S12", False), ("345/2/20", False)]
)
def test_bounded_grids_match_pyref(width, height, rule, ages):
    cells = soup(height, width, states=parse_rule(rule).states, seed=3)
    for grid in grids(width, height):
        name = str(parse_rule(f"{rule}:{grid}"))
        assert_all_match_pyref(cells, 43 if width == 6 else 3, rule=name, ages=ages)


@pytest.mark.parametrize("states", [3, 4, 5, 16, 17, 33, 128, 129, 256])
def test_a_dying_cell_passes_through_every_state(isa, states):
    cells = np.arange(states, dtype=np.uint8)[None]
    for generations in (1, 2, states - 2, states - 1):
        expected = [state and state + generations for state in range(states)]
        stepped = life.step(cells, generations, rule=f"//{states}", method="bitsliced")
        assert stepped[0].tolist() == [state if state < states else 0 for state in expected]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(40, 70), (600, 5), (300, 5, 7)])
def test_an_engine_assumes_no_symmetry(method, shape, isa):
    table = soup(512, seed=5)
    rule = replace(parse_rule("B2-a/S12"), form=TruthTable(table.tobytes()))
    cells = soup(*shape)
    configs = sum(
        np.roll(cells, (1 - bit // 3, 1 - bit % 3), (-2, -1)).astype(int) << bit for bit in range(9)
    )
    assert np.array_equal(life.step(cells, rule=rule, method=method), table[configs])


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(
    ("rule", "ages"),
    [
        ("B3/S23", False),
        ("B3/S23", True),
        ("B0357/S148", True),
        ("2-i34q/3/5", False),
        ("345/2/4", False),
        ("W30", False),
    ],
)
def test_slicing_across_worlds_agrees_with_the_halo_engine(isa, rule, ages, boundary):
    shapes = [(260, 1, 1), (256, 1, 9), (250, 7, 1), (515, 8, 8), (255, 35, 9), (250, 2, 300)]
    for shape, threads in zip(shapes, [1, 2, 5] * 2, strict=True):
        cells = soup(*shape, states=16 if ages else parse_rule(rule).states)
        options = {"rule": rule, "ages": ages, "boundary": boundary, "threads": threads}
        halo, sliced = (life.World(cells, method=method, **options) for method in METHODS)
        assert suits_groups(*shape)
        for generations in (0, 1, 17):
            halo.step(generations)
            sliced.step(generations)
            assert np.array_equal(halo.cells, sliced.cells), shape
        assert np.array_equal(sliced.populations, np.count_nonzero(halo.cells, axis=(1, 2)))
