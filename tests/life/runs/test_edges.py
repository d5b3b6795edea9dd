"""The tiles within the edges of a grid. On small grids `advance` would take an array instead."""

import numpy as np
import pytest

from fastcore import life
from fastcore.life._rules.topology import parse_topology
from fastcore.life._runs.engines import TileRun
from fastcore.life._runs.run import Settings
from pyref import life as pyref
from tests.life.samples import GLIDER, GUN, cells_of, soup
from tests.life.soups import grids
from tests.life.tables import TABLES


def on_tiles(pattern, *steps):
    """The pattern after each step."""
    run = TileRun(pattern._tree, pattern.generation, Settings(pattern._rule, "tiles", 1 << 30))
    for step in steps:
        run.advance(run.generation + step, None)
        later = pattern._after(run)
        assert run.population() == later.population
        yield later


@pytest.mark.parametrize("grid", [*grids(6, 6), "T1,5", "K2*,1", "T0,4", "T1,0", "P0,5"])
@pytest.mark.parametrize("rule", ["B3/S23", "B03/S23", "345/2/4"])
def test_small_grids_match_pyref(isa, rule, grid):
    _, _, width, height = life.loads("b!").with_rule(f"{rule}:{grid}").grid_bounds
    pattern = soup(1, height or 5, width or 5, f"{rule}:{grid}")
    (later,) = on_tiles(pattern, 7)
    assert cells_of(later) == pyref.advance(cells_of(pattern), pattern.rule, 7)


@pytest.mark.parametrize("grid", [*grids(70, 70), "T64,33", "T97-40,31", "K64,96*+1", "P32,65"])
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B245/S3H", "W110"])
def test_sleeping_tiles_and_ghosts_match_the_array(rule, grid):
    _, _, width, height = whole = life.loads("b!").with_rule(f"{rule}:{grid}").grid_bounds
    pattern = soup(2, height, width, f"{rule}:{grid}")
    world = life.World(pattern.to_array(whole), rule=pattern.rule)
    steps = [1, 1, 1, 30, 1, 1, 400 if rule == "B3/S23" else 9, 1]
    for step, later in zip(steps, on_tiles(pattern, *steps), strict=True):
        world.step(step)
        assert np.array_equal(later.to_array(whole), world.cells)


@pytest.mark.parametrize("grid", [*grids(40, 40), "T1,5", "T64,33", "K64,96*+1", "P32,65"])
def test_a_rule_table_matches_the_array(grid):
    rule = TABLES["two subtables"].on(parse_topology(grid))
    pattern = soup(3, rule.topology.height, rule.topology.width, rule)
    world, steps = life.World(pattern.to_array(pattern.grid_bounds), rule=rule), [1, 1, 1, 6, 1]
    for step, later in zip(steps, on_tiles(pattern, *steps), strict=True):
        world.step(step)
        assert np.array_equal(later.to_array(pattern.grid_bounds), world.cells)


@pytest.mark.parametrize("slope", [1, -1])
def test_an_electron_wakes_the_tiles_across_a_seam(slope):
    """Its wire winds round the torus, diagonally."""
    cells, along = np.zeros((100, 100), np.uint8), np.arange(100)
    cells[along, (slope * along + 7) % 100] = [2, 1, *[3] * 98]
    pattern = life.Pattern.from_array(cells, rule="WireWorld:T100,100")
    halfway, round_twice = on_tiles(pattern, 50, 150)
    assert halfway != round_twice == pattern


def test_a_glider_goes_round_a_torus_of_unequal_sides():
    glider = GLIDER.with_rule("B3/S23:T1000,1001")
    assert glider.advance(4 * 20_000 + 4) == glider.shift(1, -19)


def test_a_gun_fires_at_a_wall():
    gun = GUN.with_rule("B3/S23:P600,500")
    expected = life.step(gun.to_array(gun.grid_bounds), 3001, rule=gun.rule)
    assert np.array_equal(gun.advance(3001).to_array(gun.grid_bounds), expected)


@pytest.mark.parametrize("rule", ["B03/S23", "B01e2-a/S12"])
def test_an_alternating_background_in_a_wide_array(rule):
    """The array has several slabs, and so takes the generations in passes."""
    pattern = soup(3, 20, 2500, f"{rule}:P2500,20").advance(1)
    universe = life.Universe(pattern)
    for step, expected in zip([1, 37, 2], on_tiles(pattern, 1, 37, 2), strict=True):
        universe.step(step)
        assert (universe.pattern, universe.population) == (expected, expected.population)
