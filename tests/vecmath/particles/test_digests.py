import numpy as np
import pytest

from fastcore import vecmath
from tests.support import digest

RAW = np.random.PCG64(1).random_raw((9000, 4)) % 99_991 / 99_991


@pytest.mark.parametrize(
    ("dtype", "expected"), [("f4", "795df8a20e9dc1a3"), ("f8", "8300163684e15cff")]
)
def test_fields_are_the_same_everywhere(isa, threads, dtype, expected):
    points, strengths = RAW[:1100].astype(dtype), RAW[:1100, 3]
    fields = [
        vecmath.inverse_square(points[:300, :3], strengths[:300], threads=threads),
        vecmath.inverse_square(points[:, :2], strengths, targets=points[:20, 2:], softening=0.1),
        vecmath.inverse_square(points[:50, :3], strengths[:50], method="tuned", steps=2),
    ]
    assert digest(*fields) == expected


@pytest.mark.parametrize(
    ("axes", "radius", "side", "expected"),
    [
        (2, 0.01, None, "e639ec80a99d3da5"),
        (2, 0.02, 0.875, "5335b8823e2ebda0"),
        (3, 0.05, 0.9, "cf1088c30876d8cd"),
        (3, 0.01, 1, "a3c713178ec47f6d"),
    ],
)
def test_pairs_and_sums_are_the_same_everywhere(isa, threads, axes, radius, side, expected):
    points, options = RAW[:, :axes], {"box": side and [side] * axes, "threads": threads}
    narrow = vecmath.neighbours(np.float32(points * 0.9), radius, values=RAW[:, :3], **options)
    near = vecmath.neighbours(points, radius, values=RAW, **options)
    one_set = vecmath.pairs_within(points, radius, **options)
    two_sets = vecmath.pairs_within(points, radius, others=RAW[:500, -axes:], **options)
    assert digest(*vars(near).values(), *vars(narrow).values(), *one_set, *two_sets) == expected


@pytest.mark.parametrize(
    ("dtype", "expected"), [("f4", "ffab3332becea031"), ("f8", "81635cf9481b685f")]
)
def test_trees_and_potentials_are_the_same_everywhere(isa, threads, dtype, expected):
    points, strengths = RAW[:1200].astype(dtype), RAW[:1200, 3] - 0.2
    options = {"softening": 0.01, "tolerance": 0.002, "targets": points[:700, 2:]}
    results = [
        vecmath.inverse_square(points[:, :3], strengths, tolerance=0.02, threads=threads),
        vecmath.potential(points[:, :2], strengths, threads=threads, **options),
        vecmath.potential(points[:300, :3], strengths[:300], threads=threads),
    ]
    assert digest(*results) == expected


def test_overlaps_are_the_same_everywhere(isa, threads):
    flat, solid = RAW * (1, 1, 0.02, 0.02), np.hstack([RAW[:, :3], RAW[::-1, :3] / 16])
    one_set = vecmath.overlapping(flat, threads=threads)
    two_sets = vecmath.overlapping(solid[:700], others=solid, threads=threads)
    assert digest(*one_set, *two_sets) == "0be1b25917b8259e"
