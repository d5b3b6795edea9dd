"""The engine for Larger than Life, against pyref, and against the plain engine on large worlds."""

from dataclasses import replace

import numpy as np
import pytest

from fastcore import life
from fastcore.life._arrays.choosing import check_options, start
from fastcore.life._arrays.larger.larger import Larger
from fastcore.life._rules.forms.totals import SHAPES
from fastcore.life._rules.rule import parse_rule
from pyref import life as pyref
from tests.life.soups import soup

BOUNDARIES = ["torus", "dead"]


def engine_for(cells, rule):
    return start(cells[None], check_options(rule, "torus", False, "auto", 1))


def by_parity(radius, shape, states=0):
    """A rule whose many short spans show a count that is wrong by one, around a soup's mean."""
    rule = parse_rule(f"R{radius},C{states},M0,S1..1,B1..1,N{shape}")
    total = int(rule.form.weights.sum())
    share = 0.25 + 0.25 / (max(states, 2) - 1)
    counts = {
        int(total * share * tenths / 10) + n for tenths in (3, 5, 7, 10) for n in range(-6, 7)
    }
    birth, survival = (
        tuple((n, n) for n in sorted(counts) if n % 2 == parity and 0 < n <= total)
        for parity in (0, 1)
    )
    return replace(rule, form=replace(rule.form, birth=birth, survival=survival))


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(
    ("rule", "ages"),
    [
        ("R2,C0,M1,S7..13,B7..10,NM", True),
        ("R3,C5,M0,S3..9,B4..7,NN", False),
        ("R2,C0,M0,S9..20,B0..8,NC", False),
        ("R2,C3,S1,3-4,B2,5,N3", False),
        ("R1,C0,S3-9,B4-6,NW123040007", False),
    ],
)
def test_against_pyref(isa, rule, ages, boundary):
    cells = soup(7, 9, states=16 if ages else parse_rule(rule).states)
    options = {"rule": rule, "ages": ages, "boundary": boundary}
    assert isinstance(engine_for(cells, rule), Larger)
    expected = pyref.step(cells.tolist(), 3, **options)
    for threads in (1, 2, 5):
        assert life.step(cells, 3, threads=threads, **options).tolist() == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_every_neighbourhood(isa, shape):
    cases = [(1, 3, 2), (2, 2, 70), (3, 65, 7), (4, 30, 300), (8, 50, 33), (13, 11, 64)]
    for number, (radius, height, width) in enumerate(cases):
        rule = by_parity(radius, shape, states=number % 3 and 4 + 252 * (number == 2))
        cells = soup(2, height, width, states=rule.states, seed=number)
        for boundary, threads in zip(BOUNDARIES, [(1, 5), (2, 1)][number % 2], strict=True):
            options = {"rule": rule, "boundary": boundary}
            world = life.World(cells, threads=threads, **options)
            for generations in (1, 2):
                world.step()
                expected = life.step(cells, generations, method="plain", **options)
                assert np.array_equal(world.cells, expected), (radius, boundary)
            assert np.array_equal(world.populations, np.count_nonzero(expected, axis=(1, 2)))


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize(
    ("rule", "ages"),
    [
        ("R2,C0,S3-9,B1-4,NM", True),  # It grows as fast as can be.
        ("R2,C0,M0,S3..9,B0..4,NM", False),  # Empty rows come alive.
        ("R3,C9,S30,B12-14,NC", False),  # Dying cells outlast the live ones.
        ("R8,C0,S9-60,B1-20,NM", False),
        ("R12,C3,S9-60,B2-9,NN", False),
    ],
)
def test_a_few_rows_of_cells_in_a_tall_world(isa, rule, ages, boundary):
    radius = parse_rule(rule).radius
    height, edge = 8 * radius + 9, range(radius + 4)
    tops = [*edge, height // 2, *(height - 5 - gap for gap in edge)]
    cells = np.zeros((len(tops) + 1, height, 37), np.uint8)
    for world, top in enumerate(tops):
        cells[world, top : top + 5, :6] = soup(5, 6, seed=world)
    options = {"rule": rule, "ages": ages, "boundary": boundary, "threads": 1}
    assert isinstance(engine_for(cells[0], rule), Larger)
    expected = life.history(cells, 12, method="plain", **options)
    assert np.array_equal(life.history(cells, 12, **options), expected)
    for world in range(0, len(cells), 2):  # In strips, the cells cross from one to the next.
        options["threads"] = 2 + world % 3
        assert np.array_equal(life.history(cells[world], 12, **options), expected[:, world])


@pytest.mark.parametrize("shape", "MNC")
@pytest.mark.parametrize("radius", [7, 8, 11, 63, 64, 128, 190])
def test_counts_and_changes_at_their_limits(radius, shape):
    # At the edges of the full half, a count changes as fast as it can, and between them it is full.
    total = int(parse_rule(f"R{radius},C0,M1,S1..1,B1..1,N{shape}").form.weights.sum())
    rule = f"R{radius},C0,M1,S{total}..{total},B{total // 3}..{total // 3 + radius},N{shape}"
    cells = np.zeros((4 * radius + 6, radius), np.uint8)
    cells[: 2 * radius + 3] = 1
    assert isinstance(engine_for(cells, rule), Larger)
    stepped = life.step(cells, rule=rule)
    assert stepped[radius : radius + 3].all()
    assert np.array_equal(stepped[:, :1], life.step(cells[:, :1], rule=rule, method="plain"))


@pytest.mark.parametrize("shape", "MNC")
def test_a_range_that_needs_several_sums_of_changes(isa, shape):
    rule, cells = by_parity(66, shape), soup(70, 90)
    stepped = life.step(cells, rule=rule, threads=2)
    assert stepped.any()
    assert np.array_equal(stepped, life.step(cells, rule=rule, method="plain"))


@pytest.mark.native
def test_a_generation_so_slow_that_its_strips_are_cut(threads):
    rule, cells = "R100,C3,M0,S11900..31000,B1..12100,NC", soup(3, 60, 60, states=3)
    expected = life.step(cells, 2, rule=rule, method="plain")
    assert 0 < np.mean(expected == 1) < 1
    for worlds, tiles in [(slice(1), (1, 25, 18)), (slice(3), (1, 10, 10))]:
        stepped = life.step(np.tile(cells[worlds], tiles), 2, rule=rule, threads=threads)
        assert np.array_equal(stepped, np.tile(expected[worlds], tiles))


@pytest.mark.parametrize(
    "rule", ["R1,C0,S1,B2,NW191111111", "R1,C3,S1,B2,NW111101111,012", "R40,C0,M0,S1..9,B1..9,NM"]
)
def test_what_it_cannot_run_well_is_left_to_the_plain_engine(rule):
    assert not isinstance(engine_for(soup(8, 8), rule), Larger)
