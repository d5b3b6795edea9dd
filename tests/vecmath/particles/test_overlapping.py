from functools import cache

import numpy as np
import pytest

from fastcore import vecmath
from fastcore.vecmath import particles
from pyref import vecmath as pyref


def scenes(axes, count=400):
    rng = np.random.default_rng(axes)
    corner, side = rng.random((count, axes)), rng.random((count, axes)) * 0.08 * axes
    number = np.arange(count)[:, None]
    lattice = rng.integers(0, 12, (count, axes)), rng.integers(-2, 3, (count, axes))
    parts = {
        "even": (corner, side),
        "shared edges, and sides of 0 or less": lattice,
        "one huge": (np.where(number, corner, -9), np.where(number, side, 99)),
        "sizes spread": (corner, 10 ** rng.uniform(-3, 0, (count, 1)) + 0 * side),
        "far clumps": (corner + 1e12 * (number % 3), side),
        "log-uniform": (2.0 ** (lattice[0] * 3), 2.0 ** (lattice[0] * 3) * (lattice[1] + 5)),
        "a stray": (np.where(number, corner, 1e30), side),
        "crossing rods": (corner, np.where(number % axes == np.arange(axes), 1, 0.01)),
        "all alike": (0 * corner[:150], 1 + 0 * side[:150]),
        "edges overflow": ((corner[:150] - 0.5) * 1.7e308 * 2, np.sign(corner[:150] - 0.5) * 1e308),
        "subnormal": (lattice[0] * 5e-324, lattice[1] * 5e-324),
    }
    return {f"{name}, {axes}-D": np.hstack(both) for name, both in parts.items()}


SCENES = scenes(2) | scenes(3)


def listed(pairs):
    return sorted(zip(*(side.tolist() for side in pairs), strict=True))


def meetings(boxes):
    """By NumPy, as the reference would take seconds."""
    start, side = np.hsplit(np.float64(boxes), 2)
    with np.errstate(over="ignore"):
        edges = np.minimum(start, start + side).T, np.maximum(start, start + side).T
    shared = [np.maximum.outer(a, a) < np.minimum.outer(b, b) for a, b in zip(*edges, strict=True)]
    return np.all(shared, axis=0)


@cache
def expected(name):
    return meetings(SCENES[name])


@pytest.mark.parametrize("name", SCENES)
def test_every_pair_comes_once(isa, name):
    boxes, meet = SCENES[name], expected(name)
    assert listed(vecmath.overlapping(boxes)) == listed(np.triu(meet, 1).nonzero())
    for rows, columns in (slice(None), slice(0, None, 3)), (slice(9), slice(None)):
        found = vecmath.overlapping(boxes[rows], others=boxes[columns])
        assert listed(found) == listed(meet[rows, columns].nonzero())


def tangles(axes, count=1400):
    """Layouts that no grid divides. Each half of the boxes is also taken as a set."""
    rng, number = np.random.default_rng(axes), np.arange(count)[:, None]
    place, first = rng.integers(0, 300, (count, axes)), number < count // 2
    slope = np.hstack([place[:, 1:], -place[:, 1:].sum(axis=1, keepdims=True)])
    is_long, tiny = number % axes == np.arange(axes), 0.5 ** (place / 2)
    parts = {
        "heaps on a diagonal": (slope + 9 * first, np.where(first, -2000, 2000) + 0 * place),
        "woven rods": (np.where(is_long, 0, place), np.where(is_long, 300, 2)),
        "few places": (place % 3, rng.integers(1, 3, place.shape)),
        "ever smaller": (tiny, tiny * 9),
        "ever smaller on one axis": (tiny * (np.arange(axes) == 0), tiny),
        "a tenth huge": (place, np.where(number % 10, 5, 400) * rng.choice([-1, 1], place.shape)),
    }
    return {f"{name}, {axes}-D": np.hstack(both) for name, both in parts.items()}


TANGLES = tangles(2) | tangles(3)


@pytest.mark.parametrize("name", TANGLES)
def test_every_pair_of_a_tangle_comes_once(name):
    boxes, half = TANGLES[name], len(TANGLES[name]) // 2
    meet = meetings(boxes)
    for (i, j), wanted in (
        (vecmath.overlapping(boxes), np.triu(meet, 1)),
        (vecmath.overlapping(boxes[:half], others=boxes[half:]), meet[:half, half:]),
    ):
        assert len(i) == np.count_nonzero(wanted) > 0
        wanted[i, j] = False
        assert not wanted.any()


@pytest.mark.native
def test_threads_change_no_pair_of_a_tangle():
    boxes, others = np.split(tangles(3, 12_000)["heaps on a diagonal, 3-D"], 2)
    boxes[::1000, 3] = 0
    one, many = (vecmath.overlapping(boxes, others=others, threads=n) for n in (1, 3))
    assert len(one[0]) > 1000
    assert np.array_equal(one, many)


@pytest.mark.parametrize("name", SCENES)
def test_against_the_reference(name):
    boxes = SCENES[name][:45].tolist()
    assert listed(vecmath.overlapping(boxes)) == pyref.overlapping(boxes)
    found = vecmath.overlapping(boxes[:9], others=boxes)
    assert listed(found) == pyref.overlapping(boxes[:9], others=boxes)


@pytest.mark.parametrize(("kind", "unit"), [("Rect", 1), ("FRect", 0.25)])
def test_as_pygame_collides_them(kind, unit):
    make = getattr(pytest.importorskip("pygame"), kind)
    boxes = SCENES["shared edges, and sides of 0 or less, 2-D"][:150] * unit
    rects = [make(row) for row in boxes.tolist()]
    pairs = [(i, j) for i, a in enumerate(rects) for j, b in enumerate(rects) if a.colliderect(b)]
    assert listed(vecmath.overlapping(rects, others=rects)) == pairs


@pytest.mark.parametrize(
    "form",
    [
        np.int32,
        np.float32,
        np.asfortranarray,
        list,
        lambda boxes: boxes.astype(">i4"),
        lambda boxes: tuple(map(tuple, boxes)),
        lambda boxes: [*boxes.tolist(), (2**70, 0, 1, 1)],
    ],
)
def test_any_form_of_boxes(form):
    boxes = SCENES["shared edges, and sides of 0 or less, 2-D"]
    assert np.array_equal(vecmath.overlapping(form(boxes)), vecmath.overlapping(boxes))


def test_edges_are_worked_in_float64():
    assert listed(vecmath.overlapping(np.int32([[2**31 - 2, 0, 9, 1]] * 2))) == [(0, 1)]
    assert listed(vecmath.overlapping(np.float32([[2**24, 0, 0.5, 1]] * 2))) == [(0, 1)]


@pytest.mark.parametrize(
    ("boxes", "others"), [([], None), ([], []), ([], [[0] * 6]), ([[1] * 6], []), ([[0] * 4], None)]
)
def test_no_boxes(boxes, others):
    for side in vecmath.overlapping(boxes, others=others):
        assert (side.shape, side.dtype) == ((0,), np.intp)


@pytest.mark.parametrize(
    ("others", "error", "message"),
    [
        ([(0, 0, 1, 1), (0, 0, np.inf, 1)], ValueError, r"others\[1\] must be finite"),
        (np.float32([(np.nan, 0, 0, 0)]), ValueError, r"others\[0\] must be finite"),
        ([(0, 0, 1, 1), (0, 0, 1)], ValueError, r"others\[1\] must have 4 numbers"),
        ([(0, 0, 0, 1, 1, 1)], ValueError, r"shape \(N, 4\), not \(1, 6\)"),
        ((0, 0, 1, 1), TypeError, r"others\[0\] must be a Rect"),
        ([(0, 0, 1, 1), None], TypeError, r"others\[1\] must be a Rect"),
        ([(0, 0, 1, "1")], TypeError, "must hold integers"),
        ({(0, 0, 1, 1)}, TypeError, r"s.rect for s in group"),
        (np.ma.ones((1, 4)), TypeError, "masked"),
        (np.broadcast_to(0.0, (2**28 + 1, 4)), ValueError, "at most 268,435,456"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_boxes(others, error, message):
    with pytest.raises(error, match=message):
        vecmath.overlapping([(0, 0, 1, 1)], others=others)


@pytest.mark.native
def test_more_pairs_than_the_first_round_keeps():
    boxes = scenes(2, 32_000)["even, 2-D"] * (1, 1, 0.01, 0.01)
    boxes[:1100] = 0, 0, 0.01, 0.01
    one, many = (vecmath.overlapping(boxes, threads=threads) for threads in (1, 8))
    assert np.array_equal(one, many)
    assert (one[1] < 1100).sum() == 1100 * 1099 // 2


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(particles, "default_max_memory", lambda: 1 << 20)
    with pytest.raises(MemoryError, match="more than 65,536 pairs"):
        vecmath.overlapping(np.ones((100_000, 4)))


def test_large_sets_that_the_first_cut_does_not_divide():
    """Two heaps side by side, which only a cut at their shared edge parts."""
    left = np.tile([0, 0, 1, 1], (70_000, 1))
    right = np.tile([1, 0, 1, 1], (70_000, 1))
    left[5], right[7] = (-9, 0, 1, 1), (-9, 0, 1, 1)
    assert listed(vecmath.overlapping(left, others=right)) == [(5, 7)]
