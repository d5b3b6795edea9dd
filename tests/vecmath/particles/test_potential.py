import numpy as np
import pytest

from fastcore import vecmath
from pyref import vecmath as pyref
from tests.vecmath.particles.test_inverse_square import TOLERANCE, both_types, cluster


def assert_close(found, points, strengths, targets=None, softening=0):
    options = {"targets": None if targets is None else targets.tolist(), "softening": softening}
    expected = pyref.potential(points.tolist(), strengths.tolist(), **options)
    lengths = np.abs(pyref.potential(points.tolist(), abs(strengths).tolist(), **options))
    assert found.shape == lengths.shape
    assert (abs(found - expected) <= TOLERANCE[found.dtype.type] * lengths).all()


@both_types
@pytest.mark.parametrize(("axes", "softening"), [(2, 0), (3, 1e-20), (3, 0.1)])
def test_against_the_reference(isa, dtype, axes, softening):
    for count in 1, 2, 21:
        points, strengths = cluster(count, axes, dtype)
        points[count // 2] = points[0]
        for targets in None, points[::3], points[:5] + dtype(0.25):
            found = vecmath.potential(points, strengths, targets=targets, softening=softening)
            assert found.dtype == dtype
            assert_close(found, points, strengths, targets, softening)


@pytest.mark.native
def test_several_blocks_on_any_threads():
    points, strengths = cluster(6300, 3, np.float32)
    found = vecmath.potential(points, strengths, threads=1)
    assert_close(found[::3100], points, strengths, points[::3100])
    assert np.array_equal(vecmath.potential(points, strengths, threads=5), found)


@both_types
@pytest.mark.parametrize("near", [1e-10, 1.3e-22, 1.3e-26, 1e-30])
def test_wide_ranges_in_one_call(dtype, near):
    points, strengths = np.array([[0, 0], [near, 0], [1e15, 0]], dtype), np.array([1, 1e-3, 1e9])
    assert_close(vecmath.potential(points, strengths), points, strengths)


def test_the_field_is_its_downward_slope():
    points, strengths = cluster(9, 3, np.float64)
    steps = 1e-6 * np.eye(3)
    ahead, behind = (vecmath.potential(points, strengths, targets=s) for s in (steps, -steps))
    field = vecmath.inverse_square(points, strengths, targets=[[0, 0, 0]])[0]
    np.testing.assert_allclose((behind - ahead) / 2e-6, field, rtol=1e-6)


def test_out_of_range():
    with pytest.raises(ValueError, match="potential is about 1e60, which float32 cannot hold"):
        vecmath.potential(np.float32([[0, 0], [1e-30, 0]]), [1e30, 1e30])


def test_nothing_to_sum():
    assert vecmath.potential([], [], targets=[[1, 2, 3]]).tolist() == [0]
    assert vecmath.potential([[1, 2]], [1], targets=[]).shape == (0,)
