"""Patterns that are held as lists, against sets of cells and against the same patterns as trees."""

import copy
import pickle
import random
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from operator import and_, or_, sub, xor

import pytest

from fastcore import life
from fastcore.life import Pattern
from pyref import life as reference
from tests.life.samples import BLOCK, GLIDER, R_PENTOMINO, TWO_STATE_RULES, cells_of, soup


def places(pattern):
    xy = pattern.to_cells()[0].tolist()
    assert xy == sorted(xy, key=lambda place: place[::-1])
    return set(map(tuple, xy))


def scattered(chance, reach):
    count = chance.choice([0, 1, 5, 13, 60])
    return {(chance.randint(-reach, reach), chance.randint(-reach, reach)) for _ in range(count)}


@pytest.mark.parametrize("reach", [3, 20, 2000, 2**28 + 2**26])
def test_operations_against_sets(reach):
    chance = random.Random(reach)
    for _ in range(25 if reach < 2**20 else 4):
        ours, theirs = scattered(chance, reach), scattered(chance, reach)
        a, b = Pattern.from_cells(ours), Pattern.from_cells(theirs)
        results = [(op(a, b), op(ours, theirs)) for op in (or_, and_, sub, xor)] + [
            (a.shift(7, -2), {(x + 7, y - 2) for x, y in ours}),
            (a.rotate(1), {(y, -x) for x, y in ours}),
            (a.flip("x"), {(-x, y) for x, y in ours}),
        ]
        for result, expected in results:
            fresh = Pattern.from_cells(expected)
            assert (places(result), result.bounds) == (expected, fresh.bounds)
            assert (result, hash(result), bool(result)) == (fresh, hash(fresh), bool(expected))


@pytest.mark.parametrize("rule", [*TWO_STATE_RULES, "B2/S34H", "W30"])
def test_short_runs_against_the_definition(isa, rule):
    pattern = soup(3, 6, 7, rule, origin=(-40, 9))
    expected = reference.advance(cells_of(pattern), pattern.rule, 2)
    assert cells_of(pattern.advance(2)) == expected
    for generations in 0, 1, 3, 33, 300:
        ours, tiles = pattern.advance(generations), pattern.advance(generations, engine="tiles")
        assert (ours, ours.generation, hash(ours)) == (tiles, generations, hash(tiles))


@pytest.mark.parametrize("far", [2**29 - 3, 2**29 + 9, 2**60 - 2, 2**63, -(2**63), 2**64, 10**40])
def test_beyond_the_range_of_a_list(far):
    moved = GLIDER.shift(far, far)
    assert moved.advance(8).bounds == (far + 2, far + 2, 3, 3)
    assert moved.advance(8) == moved.shift(2, 2)
    assert hash(moved.advance(8)) == hash(moved.shift(2, 2))
    assert moved.rotate(2).shift(far, far) == GLIDER.rotate(2)
    both = moved | GLIDER.rotate(2)
    for generations in 1, 12:
        apart = moved.advance(generations) | GLIDER.rotate(2).advance(generations)
        assert both.advance(generations) == apart
    assert hash(both - moved) == hash(GLIDER.rotate(2))
    assert both.classify(max_generations=8).kind == "unknown"


def test_a_long_list_hashes_as_its_tree():
    halves = soup(1, 100, 100), soup(2, 100, 100, origin=(200, 0))
    whole = or_(*halves)
    assert max(half.population for half in halves) <= 4096 < whole.population
    assert len({whole, life.loads(whole.dumps())}) == 1
    assert whole.canonical() == life.loads(whole.rotate(1).dumps()).canonical()


def test_a_pattern_that_is_built_by_doubling_stays_small():
    field = BLOCK
    tracemalloc.start()
    try:
        for level in range(10):
            field |= field.shift(4 << level, 0)
            field |= field.shift(0, 4 << level)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < field.population == 4**11


@pytest.mark.parametrize("far", [2**60 - 1, -(2**60) - 1, 2**70])
def test_objects_at_the_edge_of_the_range_of_a_list(far):
    pattern = BLOCK | R_PENTOMINO.shift(40, 40)
    expected = [part._replace(pattern=part.pattern.shift(far, far)) for part in pattern.objects()]
    assert pattern.shift(far, far).objects() == expected


@pytest.mark.parametrize(("rule", "far"), [("B3/S23", 0), ("B3/S23", 2**80), ("/2/3", 0)])
def test_the_hash_sees_the_cells(rule, far):
    frame = [(0, 0), (9, 9)]
    inside = [(x, y) for x in range(1, 9) for y in range(1, 9)]
    patterns = [Pattern.from_cells([*frame, cell], rule=rule).shift(far, 0) for cell in inside]
    assert len(set(map(hash, patterns))) == len(inside)


def test_subclasses_weak_references_and_copies():
    class Mine(Pattern):
        def __init__(self, pattern):
            super().__init__(pattern._contents())
            self.note = "mine"

    mine = Mine(GLIDER)
    assert (mine, mine.note, mine.shift(1, 1)) == (GLIDER, "mine", GLIDER.advance(4))
    later = GLIDER.with_notes(name="G").advance(5)
    for twin in copy.copy(later), copy.deepcopy(later), pickle.loads(pickle.dumps(later)):
        assert (twin, twin.generation, twin.name) == (later, 5, "G")
    link = weakref.ref(later)
    assert link() is later
    del later
    assert link() is None
    with pytest.raises((TypeError, AttributeError)):
        Pattern.__new__(Pattern).advance(1)


def test_pickles_of_the_second_release_open():
    pattern = pickle.loads(
        b"\x80\x02cfastcore.life\nloads\nX9\x00\x00\x00[M2] (fastcore format 2)\n#R B3/S23\n"
        b".*$..*$***$\n4 1 0 0 0\n\x85R}(X\x05\x00\x00\x00shiftK\rK\x0e\x86X\x05\x00\x00\x00notes"
        b"X\x01\x00\x00\x00GX\x00\x00\x00\x00)\x87ub."
    )
    assert (pattern, hash(pattern), pattern.name) == (later := GLIDER.shift(5, 7), hash(later), "G")
    stored = b"\x80\x02cfastcore.life\nSettlement\nK\x00}X\x07\x00\x00\x00xq4_153K\x01s\x86\x81."
    assert pickle.loads(stored) == GLIDER.settle()


def test_threads_share_no_scratch():
    def fate(number):
        rule = "B36/S23" if number % 2 else "B3/S23"
        start = (R_PENTOMINO | BLOCK.shift(number // 2 - 8, 5)).with_rule(rule)
        return start.advance(90), start.settle(max_generations=300), start.advance(99).objects()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fate, range(32))) == list(map(fate, range(32)))
