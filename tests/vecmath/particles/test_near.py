"""pairs_within and neighbours."""

import pickle
from functools import cache
from itertools import product

import numpy as np
import pytest

from fastcore import vecmath
from fastcore.vecmath import particles
from pyref import vecmath as pyref


def scenes(axes):
    """Points, radius and box, by name. Between them they reach every kind of grid."""
    rng = np.random.default_rng(axes)
    even = rng.random((131, axes))
    lattice = rng.integers(-3, 4, (90, axes)).astype(float)
    clumps = even + rng.normal(0, 1e5, (3, axes))[np.arange(131) % 3]
    unit, uneven = (1.0,) * axes, (0.9, 0.31, 2.0)[:axes]
    return {
        "even": (even, 0.2, None),
        "float32": (even.astype(np.float32), 0.2, None),
        "sparse": (even, 0.03 * axes - 0.04, None),
        "one point": (even[:1], 5, unit),
        "all near": (even[:30], 7, None),
        "flat": (even * (0, 1, 0)[:axes], 0.02, None),
        "diagonal": (even[:, :1] * unit, 0.01, None),
        "at the radius": (lattice, 2, None),
        "rounded to the radius": (lattice * 0.1, 0.3, None),
        "float32 at the radius": (np.float32(lattice * 0.1), 0.1, unit),
        "float32 near the radius": (np.float32(lattice * 0.1), 0.3, None),
        "float32, wrapping": (np.float32(even), 0.15, unit),
        "float32 across the seams": (np.float32((even - 0.5) * 0.3 % 1), 0.1, unit),
        "float32 at the radius across a seam": (np.float32(lattice % 16), 2, (16.0,) * axes),
        "float32, seam and middle": (np.float32(even), 0.3, unit),
        "float32, a side that it cannot hold": (np.float32(even * 0.9), 0.15, (0.9,) * axes),
        "float32, all but touching": (np.float32(lattice * 1e-25), 1, None),
        "float32 far apart": (np.float32(lattice * 1e38), 1, None),
        "radius 0": (lattice, 0, None),
        "outlier": (np.vstack([even, [[1e30] * axes] * 2]), 0.2, None),
        "clumps": (clumps, 0.3, None),
        "far from 0": (np.vstack([lattice + 2.0**52, -lattice * 256 - 2.0**60]), 1, None),
        "at the end of the cells": (np.vstack([lattice * 512 + 2.0**62, lattice]), 1, None),
        "squares underflow": (lattice * 1e-162, 0, None),
        "differences overflow": (lattice * 5e307, 1, None),
        "wrapping": (even, 0.15, unit),
        "outside the box": (np.float32(even * 9 - 4), 0.12, uneven),
        "small box": (even[:40], 0.6, uneven),
        "half a side": (lattice, 2, (4.0,) * axes),
        "on the seam": (lattice * 1e-20, 1e-20, unit),
        "clump in a corner": (even - 0.5, 0.2, (1e6,) * axes),
        "open along x": (even * 3 - 2, 0.3, (np.inf, 1.0, 0.7)[:axes]),
        "open along y": (np.float32(even - (0, 9, 0)[:axes]), 0.2, (1.0, np.inf, 1.0)[:axes]),
        "open, with clumps": (clumps, 0.3, (1.0, np.inf, np.inf)[:axes]),
        "all open": (even - 0.5, 0.2, (np.inf,) * axes),
        "one side is endless": (even, 0.2, (1e30, 1.0, 1.0)[:axes]),
    }


SCENES = {f"{name}, {axes}-D": scene for axes in (2, 3) for name, scene in scenes(axes).items()}


def listed(pairs):
    return sorted(zip(*(indices.tolist() for indices in pairs), strict=True))


def values_of(name):
    """Each scene has its own number of columns, from 1 to 9."""
    shape = len(SCENES[name][0]), list(SCENES).index(name) % 9 + 1
    return np.random.default_rng(1).normal(size=shape)


@cache
def expected(name):
    points, radius, box = SCENES[name]
    points = points.tolist()
    return (
        pyref.pairs_within(points, radius, box=box),
        pyref.pairs_within(points[::3], radius, others=points[::-2], box=box),
        pyref.neighbours(points, radius, values=values_of(name).tolist(), box=box),
    )


@pytest.mark.parametrize("name", SCENES)
def test_against_the_reference(isa, name):
    points, radius, box = SCENES[name]
    one_set, two_sets, sums = expected(name)
    assert listed(vecmath.pairs_within(points, radius, box=box)) == one_set
    between = vecmath.pairs_within(points[::3], radius, others=points[::-2], box=box)
    assert listed(between) == two_sets

    near = vecmath.neighbours(points, radius, values=values_of(name), box=box)
    assert near.count.tolist() == [point.count for point in sums]
    for field in "offset", "push", "values":
        ours, theirs = getattr(near, field), np.array([getattr(point, field) for point in sums])
        assert ours.dtype == points.dtype
        tolerance = 16 * np.finfo(points.dtype).eps * np.abs(theirs).max()
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("box", [None, 1.0, 1e3])
def test_many_points_against_scipy(threads, axes, box):
    spatial = pytest.importorskip("scipy.spatial")
    points = np.random.default_rng(1).random((20_001, axes)) - 0.5
    radius, sides = (0.01, 0.04)[axes - 2], box and [box] * axes
    tree = spatial.cKDTree(points % box if box else points, boxsize=box)
    theirs = tree.query_pairs(radius, output_type="ndarray")
    i, j = vecmath.pairs_within(points, radius, box=sides, threads=threads)
    assert np.array_equal(np.sort(i << 20 | j), np.sort(theirs[:, 0] << 20 | theirs[:, 1]))
    near = vecmath.neighbours(points, radius, box=sides, threads=threads)
    assert np.array_equal(near.count, np.bincount(theirs.ravel(), minlength=len(points)))


@pytest.mark.parametrize("box", [(64, 48), (20, 16, 12)])
def test_float32_sums_across_seams_match_float64(isa, box):
    points = np.float32(np.random.default_rng(2).random((3001, len(box))) * box)
    narrow, wide = (vecmath.neighbours(p, 2, box=box) for p in (points, points.astype(float)))
    assert np.array_equal(narrow.count, wide.count)
    np.testing.assert_allclose(narrow.offset, wide.offset, rtol=0, atol=1e-5)
    np.testing.assert_allclose(narrow.push, wide.push, rtol=1e-6, atol=1e-5)


@pytest.mark.parametrize("axes", [2, 3])
def test_one_point_outside_the_box_is_noticed_wherever_it_is_listed(axes):
    ring = np.arange(29.0)[:, None] * np.ones(axes)
    for item, shift in product(range(ring.size), (-87, 87)):
        points = ring.copy()
        points.flat[item] += shift
        assert len(vecmath.pairs_within(points, 2, box=[29] * axes)[0]) == 29


@pytest.mark.native
def test_pairs_too_many_to_keep_are_found_again_in_the_same_order():
    # The clump falls into one chunk, whose hits outgrow its share.
    points = np.vstack([np.zeros((1700, 2)), np.arange(2, 120_002.0).reshape(-1, 2)])
    i, j = vecmath.pairs_within(points, 1, threads=1)
    seen = np.zeros((1700, 1700), bool)
    seen[i, j] = True
    assert len(i) == 1700 * 1699 // 2
    assert np.array_equal(seen, ~np.tri(1700, dtype=bool))
    assert np.array_equal(vecmath.pairs_within(points, 1, threads=5), (i, j))


def test_more_pairs_than_memory(monkeypatch, threads):
    monkeypatch.setattr(particles, "default_max_memory", lambda: 45 * 16)
    assert len(vecmath.pairs_within(np.zeros((10, 2)), 1, threads=threads)[0]) == 45
    for count in 11, 200_000:
        with pytest.raises(MemoryError, match="more than 45 pairs"):
            vecmath.pairs_within(np.zeros((count, 2)), 1, threads=threads)


def test_a_radius_whose_square_overflows():
    assert listed(vecmath.pairs_within([[-1e308, 0], [1e308, 0]], 1e200)) == [(0, 1)]


def test_others_keep_their_own_precision():
    assert listed(vecmath.pairs_within(np.float32([[1, 0]]), 0, others=[[1 + 1e-12, 0]])) == []


def test_a_points_own_value_leaves_no_trace():
    near = vecmath.neighbours([[0, 0], [0, 0], [5, 5]], 1, values=[1e30, 1, 7])
    assert near.values.tolist() == [1, 1e30, 0]
    assert (near.count.tolist(), near.push.any()) == ([1, 1, 0], False)


def test_values_that_the_points_type_cannot_hold():
    with pytest.raises(ValueError, match="values holds a number too large for float32"):
        vecmath.neighbours(np.float32([[0, 0]]), 1, values=[1e39])
    with pytest.raises(ValueError, match=r"values\[1\] must be finite, not nan"):
        vecmath.neighbours(np.float32([[0, 0], [1, 1]]), 1, values=[1e39, np.nan])


def test_no_points():
    some = np.ones((2, 3))
    for points, others in ([], None), ([], some), (some, []), (some[:0], some):
        i, j = vecmath.pairs_within(points, 1, others=others, box=(1, 2, 3))
        assert (i.shape, j.shape, i.dtype) == ((0,), (0,), np.intp)
    near = vecmath.neighbours(some[:0], 1)
    assert (near.count.shape, near.push.shape, near.values) == ((0,), (0, 3), None)


def test_neighbours_pickle_by_their_public_name():
    stored = pickle.dumps(vecmath.neighbours([[0, 0], [1, 0]], 1))
    assert b"particles" not in stored
    assert pickle.loads(stored).offset.tolist() == [[1, 0], [-1, 0]]
