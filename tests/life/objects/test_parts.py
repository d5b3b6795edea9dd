"""Crops, components, orientations, objects and ranges of rules."""

import random
from collections import Counter
from functools import reduce
from operator import or_

import pytest

from fastcore import life
from fastcore.life import Pattern
from pyref import patterns as reference
from tests.life.samples import (
    BLOCK,
    EMPTY,
    GLIDER,
    GUN,
    R_PENTOMINO,
    cells_of,
    filled_macrocell,
    soup,
)

PENTADECATHLON = life.loads("2bo4bo$2ob4ob2o$2bo4bo!")
EATER = life.loads("2o$obo$2bo$2b2o!")
RULES = ["B3/S23", "345/2/4"]  # The first is held as a list, and the second as a tree.


def sparse(seed, rule, side=40):
    return soup(seed, side, side, rule, (-17, -9)) & soup(seed + 99, side, side, rule, (-20, -3))


def cell_set(pattern):
    return frozenset(cells_of(pattern))


@pytest.mark.parametrize("rule", RULES)
def test_crop(rule):
    chance, pattern = random.Random(0), soup(0, 70, 70, rule, (-30, -20)).advance(1)
    for _ in range(30):
        corner = [chance.randint(-50, 50) for _ in "xy"]
        box = [*corner, *(chance.choice([0, 1, 16, 32, chance.randrange(90)]) for _ in "wh")]
        part = pattern.crop(box)
        assert (cells_of(part), part.generation) == (reference.crop(cells_of(pattern), *box), 1)
    assert pattern.crop((-(10**40), -(10**40), 10**41, 10**41)) == pattern
    assert not pattern.crop((10**40, 0, 5, 5))


def test_crop_and_grow_at_any_size():
    blocks = life.loads(filled_macrocell(80))
    x, y, _, _ = blocks.bounds
    part = blocks.crop((x + 1, y, 10**20, 8 * 10**19 + 1))
    assert part.population == 10**20 // 4 * (2 * 10**19 + 1)
    assert blocks.grow().population == 4 * blocks.population
    assert BLOCK.grow(10**12).population == (2 * 10**12 + 2) ** 2
    assert len(blocks.orientations()) == 1


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("distance", [0, 1, 2, 5])
def test_grow_and_components(rule, distance):
    pattern = sparse(distance, rule) & soup(7, 40, 40, rule, (-20, -5))
    cells = cells_of(pattern)
    assert cells_of(pattern.grow(distance)) == reference.grow(cells, distance)
    parts = pattern.components(distance)
    assert list(map(cell_set, parts)) == reference.components(frozenset(cells), distance)
    assert reduce(or_, parts) == pattern


@pytest.mark.parametrize("distance", [9, 30, 45])
def test_components_of_many_columns(distance):
    chance = random.Random(distance)
    cells = {(chance.randrange(120), chance.randrange(3000)) for _ in range(110)}
    parts = Pattern.from_cells(cells).components(distance)
    assert list(map(cell_set, parts)) == reference.components(frozenset(cells), distance)


def test_far_apart_and_on_a_grid():
    far = GLIDER.shift(10**15, -5)
    assert (BLOCK | far).shift(10**30, 0).components(10**9) == [
        far.shift(10**30, 0),
        BLOCK.shift(10**30, 0),
    ]
    assert (BLOCK | far).components(10**40) == [BLOCK | far]
    edges = Pattern.from_cells([(-4, 0), (3, 0)], rule="B3/S23:T8,0")
    assert (len(edges.components()), edges.grow().population) == (2, 12)
    assert EMPTY.components() == EMPTY.objects() == []
    assert EMPTY.orientations() == [EMPTY.grow()] == [EMPTY.canonical()] == [EMPTY]


@pytest.mark.parametrize("rule", RULES)
def test_orientations(rule):
    for pattern in sparse(0, rule), BLOCK.with_rule(rule), EATER.with_rule(rule).shift(2**70, 1):
        images = pattern.orientations()
        assert list(map(cells_of, images)) == reference.orientations(cells_of(pattern))
        assert {image.shift(3, 4).canonical() for image in images} == {pattern.canonical()}
        assert pattern.canonical() in images


@pytest.mark.parametrize(
    ("rule", "count"),
    [("B2/S34H", 4), ("B3/S23:T9,9", 8), ("B3/S23:T9,7", 4), ("B3/S23:K9*,9", 4), ("B3/S23:S9", 4)],
)
def test_orientations_keep_the_rule(rule, count):
    pattern = Pattern.from_array([[1, 1, 1, 0, 1, 1, 1], [1, 0, 0, 0, 0, 0, 0]], rule=rule)
    images = pattern.orientations()
    assert len(images) == count
    assert {image.canonical() for image in images} == {pattern.canonical()}
    assert all(life.loads(image.dumps()) == image for image in images)


@pytest.mark.parametrize("rule", RULES)
def test_find_with_dead_cells(rule):
    pattern, matches = soup(0, 40, 40, rule), 0
    for seed in range(12):
        small, dead = soup(seed, 2, 2, rule, (3, 4)), soup(seed + 50, 3, seed % 4, rule, (2, 2))
        if small:
            expected = reference.find(cells_of(pattern), cells_of(small), cell_set(dead))
            assert pattern.find(small, dead=dead) == expected
            matches += len(expected)
    assert matches > 100


def test_find_sees_an_eater_in_a_tight_spot():
    ash = EATER | BLOCK.shift(4, -1)
    assert (ash.find(EATER), ash.find(EATER, dead=EATER.grow())) == ([], [(0, 0)])


@pytest.mark.parametrize(
    "pattern",
    [
        BLOCK | BLOCK.shift(3, 0) | GLIDER.shift(4, 6),
        GLIDER | GLIDER.rotate(2).shift(17, 12) | life.loads("2o$o!").shift(-9, 0),
        BLOCK | BLOCK.shift(3, 0) | life.loads("2o$o!").shift(0, 9),
        life.loads("bo2bo$o$o3bo$4o!").advance(1) | life.loads("3o!").shift(9, 0),
    ],
    ids=["settled", "bound to crash", "beside a spark", "a ship with a spark"],
)
def test_objects_against_the_definition(pattern):
    found = [
        (cell_set(part.pattern), part.period, part.displacement, part.apgcode)
        for part in pattern.objects()
    ]
    assert found == reference.objects(cell_set(pattern), "B3/S23", 44, 4)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2-a/S12"])
def test_the_objects_of_ash_are_those_that_settle_counts(rule):
    for seed in range(25):
        start = soup(seed, 9, 9, rule)
        lifespan, counts = start.settle(max_generations=1500)
        if lifespan is not None:
            ash = start.advance(lifespan)
            parts = ash.objects()
            assert Counter(part.apgcode for part in parts) == counts
            assert reduce(or_, (part.pattern for part in parts), ash - ash) == ash
            assert all(part.pattern.classify()[:4] == part[1:5] for part in parts)
            assert all(part.pattern.generation == lifespan for part in parts)


def test_a_pentadecathlon_is_one_part_in_every_phase():
    for phase in range(15):
        pattern = PENTADECATHLON.advance(phase)
        expected = pattern, "oscillator", 15, (0, 0), "xp15_4r4z4r4", "pentadecathlon"
        assert pattern.objects() == [expected]


def test_objects_wait_for_a_distant_near_miss():
    split = next(p for n in range(15) if len((p := PENTADECATHLON.advance(n)).components(2)) > 1)
    verdicts = set()
    for lane in range(4, 20):
        pattern = split | GLIDER.shift(-700 + lane, -700)
        settled = pattern.settle().lifespan == 0
        assert (len(pattern.objects()) == 2) == settled
        verdicts.add(settled)
    assert verdicts == {False, True}


def test_objects_far_apart_and_under_other_rules():
    names = Counter(part.name for part in R_PENTOMINO.advance(10**12).objects())
    assert (names["glider"], names["block"], names.total()) == (6, 8, 25)
    assert BLOCK.shift(10**30, 0).objects()[0].pattern == BLOCK.shift(10**30, 0)
    assert BLOCK.with_rule("B36/S23").objects()[0].name is None
    assert R_PENTOMINO.objects() == [(R_PENTOMINO, "unknown", None, None, None, None)]
    assert [part.name for part in GUN.advance(95).objects()][-2:] == ["glider"] * 2


@pytest.mark.parametrize(
    ("pattern", "generations"),
    [(GLIDER, 4), (R_PENTOMINO, 0), (R_PENTOMINO, 9), (soup(0, 5, 5, "B2-a/S12"), 3), (EMPTY, 2)],
)
def test_rule_range(pattern, generations):
    names = pattern.rule_range(generations)
    expected = reference.rule_range(cell_set(pattern), pattern.rule, generations)
    assert list(map(reference.live_squares, names)) == expected
    for name in names:
        twin = pattern.with_rule(name)
        assert twin.rule == name
        assert twin.advance(generations) == pattern.advance(generations).with_rule(name)


def test_rule_range_stops_at_a_repeat():
    assert GLIDER.rule_range(10**30) == GLIDER.rule_range(4) != GLIDER.rule_range(1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: BLOCK.crop((0, 0, -1, 1)), ValueError, "0 or more"),
        (lambda: BLOCK.crop((0, 0)), TypeError, "width, height"),
        (lambda: BLOCK.grow(-1), ValueError, "cells must be at least 0"),
        (lambda: BLOCK.components(1.5), TypeError, "distance"),
        (lambda: BLOCK.find(BLOCK, dead="2o!"), TypeError, "dead must be a Pattern"),
        (lambda: BLOCK.rule_range(-1), ValueError, "generations"),
        (lambda: BLOCK.with_rule("/2/3").objects(), ValueError, "objects takes B/S"),
        (lambda: BLOCK.with_rule("B03/S23").rule_range(1), ValueError, "rule_range takes B/S"),
        (lambda: life.loads(filled_macrocell(40)).objects(), ValueError, "at most 8,388,608"),
        (lambda: life.loads(filled_macrocell(40)).components(), ValueError, "over the limit"),
        (lambda: BLOCK.classify(max_population=-1), ValueError, "max_population"),
        (lambda: BLOCK.settle(max_population="9"), TypeError, "max_population"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
