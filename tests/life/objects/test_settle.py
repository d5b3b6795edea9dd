import numpy as np
import pytest

from fastcore import life
from fastcore.life._analysis import ash
from fastcore.life._objects import grouping
from pyref import census as reference
from tests.life.samples import BLOCK, EMPTY, GLIDER, GUN, R_PENTOMINO, cells_of, filled_macrocell

PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"
LIGHTWEIGHT = life.loads("bo2bo$o$o3bo$4o!")
QUEEN_BEE_SHUTTLE = life.loads("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!")


def by_definition(pattern, by, span):
    return reference.settle(frozenset(cells_of(pattern)), pattern.rule, by, span)


def test_methuselahs(isa):
    lifespan, objects = R_PENTOMINO.settle()
    assert (lifespan, sum(objects.values())) == (1103, 25)
    assert list(objects.items())[:3] == [("xs4_33", 8), ("xq4_153", 6), ("xp2_7", 4)]
    acorn = life.loads("bo$3bo$2o2b3o!").settle()
    assert (acorn.lifespan, acorn.objects["xq4_153"], acorn.objects["xp2_7"]) == (5206, 13, 41)


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S125", "B3678/S34678", "B45/S0123", "B2-a/S12", "B2cek/S0123"]
)
def test_small_soups_against_the_definition(rule):
    random, compared = np.random.RandomState(5), 0
    while compared < 6:
        pattern = life.Pattern.from_array(random.rand(6, 6) < 0.4, rule=rule)
        if not 0 < pattern.advance(30).population < 30:
            continue
        lifespan, objects = pattern.settle(max_generations=30)
        span = max([1, *(int(name[2:].split("_")[0]) for name in objects if name[1] != "s")])
        if lifespan is not None and span <= 6:
            assert (lifespan, objects) == by_definition(pattern, 32, span)
            compared += 1


@pytest.mark.parametrize(
    ("code", "objects"),
    [
        ("xs8_rr", {"xs4_33": 2}),  # A bi-block.
        ("xs12_raar", None),  # Each table needs the other.
        ("xs12_330f96", None),  # The block needs nothing, but the cap needs the block.
        ("xs12_g8o653z11", None),  # Two ships touch at a corner.
        (PULSAR, None),
        ("xp15_4r4z4r4", None),  # Some of its phases are two halves, far apart.
        ("xq4_27deee6", None),  # Its sparks lie apart.
        ("xp2_s01110szw222", {"xp2_7": 4}),  # A traffic light.
    ],
)
def test_what_counts_as_one_object(code, objects):
    pattern = life.Pattern.from_apgcode(code)
    for view in pattern, pattern.advance(1).rotate(), pattern.advance(7).flip("x").shift(2**70, -5):
        assert view.settle() == (0, objects or {code: 1})


@pytest.mark.parametrize(
    "text",
    [
        "6bo$2bo3bo$b2obobo$7bo$2b3obo$2o4bo$6bo!",
        "3o$o4bo$o4bo$o2bobo$o2bobo$2obobo$5bo$bob3o$b2o!",
        "3bo3b2o$3bob2o$bo5bo$bobob3o$o2bo$bo3bob2o$b3o$4b4o!",
    ],
    ids=["three", "two", "six islands"],
)
def test_an_island_that_needs_either_of_two_others(text, monkeypatch):
    pattern = life.loads(text).with_rule("B2cek/S0123")
    expected = by_definition(pattern, 0, 1)
    for turns in range(4):
        assert (
            pattern.rotate(turns).settle() == pattern.rotate(turns).flip("x").settle() == expected
        )

    monkeypatch.setattr(grouping, "MAX_SEARCH", 0)
    BLOCK.settle()  # A call under another rule drops the shapes that were kept.
    coarse = pattern.settle().objects
    BLOCK.settle()
    assert sum(coarse.values()) < expected[1].total()
    parts = [life.Pattern.from_apgcode(code, rule=pattern.rule) for code in coarse]
    assert all(part.advance(1) == part for part in parts)


@pytest.mark.parametrize(
    "pattern",
    [
        GLIDER | BLOCK.shift(2000, 2001),
        GLIDER | GLIDER.rotate(2).shift(1500, 1501),
        GLIDER | GLIDER.flip("x").shift(3000, 1),
        GLIDER | LIGHTWEIGHT.shift(1500, 500),
        GLIDER.shift(-900, -900) | R_PENTOMINO,
        GLIDER.rotate(2).shift(-75, -75) | R_PENTOMINO.shift(-150, -150),
    ],
    ids=["block", "head on", "right angle", "lightweight", "ash", "chaos"],
)
def test_a_late_crash_is_waited_for(pattern):
    lifespan, objects = pattern.settle()
    assert lifespan > 1000
    assert pattern.advance(lifespan - 1).settle() == (1, objects)
    assert pattern.advance(10**6).settle() == (0, objects)
    assert pattern.settle(max_generations=1000) == (None, {})


@pytest.mark.parametrize("turns", range(4))
def test_a_cluster_is_whole_wherever_it_lies(turns):
    tables = life.Pattern.from_apgcode("xs12_raar").rotate(turns)
    for x in range(8):
        for y in range(8):
            # The block fixes the corner, so the tables cross each edge of the envelope's squares.
            assert "xs12_raar" in (BLOCK | tables.shift(16 + x, 16 + y)).settle().objects


def test_ships_that_never_meet():
    assert (GLIDER | BLOCK.shift(2000, 2020)).settle() == (0, {"xq4_153": 1, "xs4_33": 1})
    assert (GLIDER | GLIDER.shift(5, 0) | GLIDER.shift(5, 5)).settle() == (0, {"xq4_153": 3})
    fleet = life.Pattern.from_array(np.tile(np.pad(GLIDER.to_array(), (0, 57)), (40, 40)))
    assert fleet.settle() == (0, {"xq4_153": 1600})


def test_periods_that_share_no_factor():
    parts = [QUEEN_BEE_SHUTTLE, life.Pattern.from_apgcode("xp8_gk2gb3z11").shift(50, 0), GLIDER]
    pattern = parts[0] | parts[1] | parts[2].shift(0, 30)
    assert pattern.settle() == (0, {part.classify().apgcode: 1 for part in parts})


def test_max_generations_is_exact():
    assert R_PENTOMINO.settle(max_generations=1103).lifespan == 1103
    assert R_PENTOMINO.settle(max_generations=1102) == (None, {})
    assert QUEEN_BEE_SHUTTLE.settle(max_generations=0).lifespan == 0


def test_a_long_fuse_among_objects_that_outlast_it():
    fuse = life.Pattern.from_cells([(n, n) for n in range(3000)])
    blocks = BLOCK.shift(0, 100) | BLOCK.shift(2900, 0) | BLOCK.shift(1500, 2900)
    assert (fuse | blocks).settle() == (1500, {"xs4_33": 3})


def test_other_fates():
    assert EMPTY.settle() == (0, {})
    assert life.loads("6bo$2o$bo3b3o!").settle() == (130, {})
    assert GUN.settle(max_generations=2000) == (None, {})
    assert BLOCK.with_rule("B12345678/S012345678").settle() == (None, {})


def test_an_object_too_large_for_a_code():
    diagonal = life.Pattern.from_array(np.eye(1100), rule="B/S12")
    assert diagonal.settle() == (0, {"ov_s1100": 1})


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("B03/S23", "has B0"),
        ("345/2/4", "has 4 states"),
        ("WireWorld", "has 4 states"),
        ("B2/S34H", "turned or mirrored"),
        ("W30", "turned or mirrored"),
        ("R2,C0,M1,S5..9,B7..9,NM", "Larger than Life"),
        ("B3/S23:T30,30", "bounded grid"),
    ],
)
def test_rules_that_are_refused(rule, fault):
    with pytest.raises(ValueError, match=f"settle takes B/S and Hensel.*{fault}"):
        BLOCK.with_rule(rule).settle()
    with pytest.raises(ValueError, match=f"census takes B/S and Hensel.*{fault}"):
        life.census(1, rule=rule)


def test_limits(monkeypatch):
    assert (BLOCK | BLOCK.shift(2**29 - 2, 2**29 - 2)).settle() == (0, {"xs4_33": 2})
    for pattern in BLOCK | BLOCK.shift(0, 2**29), life.loads(filled_macrocell(25)):
        with pytest.raises(ValueError, match="settle takes a pattern of at most"):
            pattern.settle()
    for limit, error in (-1, ValueError), (10**8 + 1, ValueError), (1.5, TypeError):
        with pytest.raises(error, match="max_generations"):
            BLOCK.settle(max_generations=limit)
    monkeypatch.setattr(ash, "default_max_memory", lambda: 10_000)
    with pytest.raises(MemoryError, match="scattered cells"):
        life.loads(filled_macrocell(9)).settle()


def test_progress_and_a_timeout():
    reports = []
    assert life.loads("b2o$2o$bo!").settle(progress=reports.append, timeout=600).lifespan == 1103
    assert reports[-1] >= 1103

    endless = life.soup("0", rule="B4567/S2345")
    with pytest.raises(TimeoutError, match=r"timeout of 0\.01 s") as caught:
        endless.settle(max_generations=10**8, timeout=0.01)
    assert caught.type is TimeoutError

    def give_up(done):
        reports.append(done)
        if len(reports) == 3:
            raise TimeoutError("enough")

    reports.clear()
    with pytest.raises(TimeoutError, match="enough"):
        endless.settle(max_generations=10**8, progress=give_up)
    assert reports == sorted(reports)
    assert 0 < reports[-1] < 10**8
