import numpy as np
import pytest

from fastcore import vecmath
from pyref import vecmath as pyref
from tests.vecmath.oracle import PORTABLE_METHODS

TOLERANCE = {np.float32: 1e-5, np.float64: 1e-12}
both_types = pytest.mark.parametrize("dtype", TOLERANCE)


def cluster(count, axes, dtype):
    rng = np.random.default_rng(count)
    return rng.normal(size=(count, axes)).astype(dtype), rng.uniform(-1, 2, count)


def assert_close(field, points, strengths, targets=None, softening=0, *, tolerance=None):
    """Each vector is near a float64 sum, relative to the lengths of its terms."""
    places = np.float64(points if targets is None else targets)
    d = np.float64(points) - places[:, None]
    distance = np.hypot.reduce(d, axis=2)
    softened = np.where(distance > 0, np.hypot(distance, softening), np.inf)
    size = strengths / softened / softened
    error = np.hypot.reduce(field - (d / softened[..., None] * size[..., None]).sum(1), axis=1)
    allowed = (tolerance or TOLERANCE[field.dtype.type]) * (abs(size) * (distance / softened)).sum(
        1
    )
    assert (error <= allowed).all()


@both_types
@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("softening", [0, 1e-20, 0.1])
def test_within_the_bound(isa, dtype, axes, softening):
    for count in 1, 2, 9, 261:
        points, strengths = cluster(count, axes, dtype)
        points[count // 2] = points[0]
        for targets in None, points[::2], points[:5] + dtype(0.25):
            field = vecmath.inverse_square(points, strengths, targets=targets, softening=softening)
            assert field.dtype == dtype
            assert_close(field, points, strengths, targets, softening)


@both_types
@pytest.mark.parametrize("steps", range(4))
@pytest.mark.parametrize("method", PORTABLE_METHODS)
def test_against_the_reference(isa, dtype, method, steps):
    points, strengths = cluster(13, 2 + steps % 2, dtype)
    options = {"method": method, "steps": steps, "softening": steps // 2 * 0.1}
    expected = pyref.inverse_square(points.tolist(), strengths.tolist(), **options)
    tolerance = TOLERANCE[dtype] * np.abs(expected).max()
    field = vecmath.inverse_square(points, strengths, **options)
    np.testing.assert_allclose(field, expected, rtol=0, atol=tolerance)


@both_types
def test_the_processors_estimate(isa, dtype):
    points, strengths = cluster(50, 3, dtype)
    field = vecmath.inverse_square(points, strengths, method="hardware")
    assert_close(field, points, strengths, tolerance=6e-5)


@pytest.mark.native
@both_types
def test_several_blocks_on_any_threads(dtype):
    points, strengths = cluster(8300, 3, dtype)
    field = vecmath.inverse_square(points, strengths, threads=1)
    assert_close(field[::131], points, strengths, points[::131])
    assert np.array_equal(vecmath.inverse_square(points, strengths, threads=5), field)
    probes = vecmath.inverse_square(points, strengths, targets=points[:4200], threads=2)
    assert_close(probes[::131], points, strengths, points[:4200:131])


@pytest.mark.native
@pytest.mark.parametrize(("sources", "targets"), [(530_000, 3), (3, 70_000)])
def test_several_blocks_of_sources_or_of_targets(sources, targets):
    (points, strengths), places = cluster(sources, 2, np.float32), cluster(targets, 2, "f4")[0]
    field = vecmath.inverse_square(points, strengths, targets=places, threads=1)
    assert_close(field, points, strengths, places)
    assert np.array_equal(
        vecmath.inverse_square(points, strengths, targets=places, threads=5), field
    )


def test_many_equal_small_terms_after_a_large_one():
    points, strengths = np.ones((5000, 2), np.float32), np.full(5000, 5.9e-8)
    strengths[0] = 1
    field = vecmath.inverse_square(points, strengths, targets=[[0, 1]])
    assert_close(field, points, strengths, [[0, 1]])


@both_types
@pytest.mark.parametrize(
    ("length", "strength"), [(1.5e11, 2e30), (1e-15, 1.6e-19), (3e20, 1e42), (1e-30, 1e-60)]
)
def test_units_do_not_matter(dtype, length, strength):
    points, strengths = cluster(20, 3, dtype)
    points, strengths = points * dtype(length), strengths * strength
    for softening in 0, length:
        field = vecmath.inverse_square(points, strengths, softening=softening)
        assert_close(field, points, strengths, softening=softening)


@both_types
@pytest.mark.parametrize(
    ("points", "strengths", "softening"),
    [
        ([[0, 0], [1.5e11, 0], [1.5e11, 4e8], [1.5e11, 7e6]], [2e30, 6e24, 7e22, 1e-9], 0),
        ([[0, 0], [1e-15, 0], [1e15, 0]], [1, 1, 1], 0),
        ([[0, 0], [1e-30, 0], [1e30, 0]], [1e-30, 1e-30, 0], 0),
        ([[0, 0], [1e-30, 0], [1, 0]], [1, 1, 0], 1),
        ([[0.0, 1], [-0.0, 1], [1, 1]], [1, 1, 1], 0),
    ],
)
def test_wide_ranges_in_one_call(dtype, points, strengths, softening):
    points = np.array(points, dtype)
    field = vecmath.inverse_square(points, strengths, softening=softening)
    assert_close(field[:2], points, np.array(strengths), points[:2], softening)


def test_targets_keep_their_own_precision():
    points, targets = np.float32([[1, 0]]), [[1 + 1e-10, 0]]
    field = vecmath.inverse_square(points, [1], targets=targets)
    assert field.dtype == np.float32
    assert_close(field, points, np.ones(1), targets)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (np.float32([[0, 0], [1e-30, 0]]), "about 1e60, which float32 cannot hold"),
        (np.float32([[0, 0], [1e30, 0]]), "about 1e-60, which float32 cannot hold"),
        ([[0, 0], [1e-200, 0]], "about 1e400, which float64 cannot hold"),
        ([[0, 0], [1e-150, 0], [1e150, 0]], "too many powers of ten"),
    ],
)
def test_a_field_out_of_range_is_refused(points, message):
    with pytest.raises(ValueError, match=message):
        vecmath.inverse_square(points, np.ones(len(points)))


def test_nothing_to_sum():
    assert vecmath.inverse_square([], [], targets=[[1, 2, 3]]).tolist() == [[0, 0, 0]]
    assert vecmath.inverse_square([[1, 2]], [1], targets=[]).shape == (0, 2)
    assert not vecmath.inverse_square([[1, 2], [3, 4]], [0, 0]).any()
