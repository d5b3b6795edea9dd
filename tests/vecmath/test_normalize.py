import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import vecmath
from tests.vecmath import oracle
from tests.vecmath.oracle import assert_same_bits

widths = st.integers(1, 4) | st.sampled_from([5, 7, 8, 9, 33, 256, 257, 530])


@given(data=st.data(), dtype=oracle.dtypes, width=widths, recipe=st.just({}) | oracle.recipes)
def test_matches_pyref(isa, threads, data, dtype, width, recipe):
    count = data.draw(st.integers(0, 1100 // width))
    vectors = data.draw(oracle.mostly_ordinary(dtype, count * width)).reshape(count, width)
    vectors[::3, 0] *= -1
    guarded = np.full((count + 2, width), 7, dtype)
    vecmath.normalize(vectors, out=guarded[1:-1], threads=threads, **recipe)
    assert_same_bits(guarded[1:-1], oracle.normalize(vectors, **recipe))
    assert (guarded[[0, -1]] == 7).all()


@pytest.mark.parametrize("dtype", oracle.PRECISIONS)
@pytest.mark.parametrize("width", [2, 3, 4, 9])
@pytest.mark.parametrize("method", ["exact", "lomont"])
def test_extreme_vectors_among_ordinary_ones_in_place(isa, dtype, width, method):
    edges = oracle.edge_values(dtype)
    vectors = np.ones((len(edges) * 17, width), dtype)
    vectors[::17] = edges[:, None] * np.linspace(1, 0.5, width, dtype=dtype)
    expected = oracle.normalize(vectors, method)
    assert vecmath.normalize(vectors, method=method, out=vectors) is vectors
    assert_same_bits(vectors, expected)


@pytest.mark.parametrize("method", vecmath.METHODS)
@pytest.mark.parametrize("length", [3e19, 1e-25, 3e38, 1e-38, 1])
def test_any_length_gives_the_same_direction(isa, method, length):
    direction = np.array([0.6, 0, -0.8])
    vectors = np.tile(direction * length, (40, 1)).astype(np.float32)
    result = vecmath.normalize(vectors, method=method, steps=3)
    np.testing.assert_allclose(result, np.tile(direction, (40, 1)), rtol=5e-7)


@pytest.mark.parametrize("method", vecmath.METHODS)
def test_a_zero_vector_stays_zero(isa, method):
    zeros = np.float32([[0, -0.0, 0]] * 40)
    assert_same_bits(vecmath.normalize(zeros, method=method), zeros)


def test_a_vector_along_an_axis_becomes_exactly_one(isa):
    vectors = np.zeros((1000, 3), np.float32)
    vectors[:, 1] = np.arange(1, 1001)
    assert (vecmath.normalize(vectors) == [0, 1, 0]).all()


def test_a_very_long_float32_vector_stays_accurate():
    result = vecmath.normalize(np.full(4_000_000, 0.1, np.float32))
    np.testing.assert_allclose(result, 1 / 2000, rtol=1e-6)


@pytest.mark.parametrize("shape", [(5, 7, 3), (2, 100_000, 3), (200_000, 2, 2), (2, 300_000)])
def test_layouts_and_overlaps(shape):
    vectors = np.random.default_rng(2).integers(-99, 99, shape)
    plain = vectors.astype(float)
    expected = vecmath.normalize(plain)
    for given_as in (vectors, np.asfortranarray(plain), plain.astype(">f8")):
        assert_same_bits(vecmath.normalize(given_as), expected)
    strided = np.empty((*shape, 2))[..., 0]
    assert_same_bits(vecmath.normalize(plain, out=strided), expected)
    vecmath.normalize(plain[:-1], out=plain[1:])
    assert_same_bits(plain[1:], expected[:-1])


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (0,), (2, 0, 3)])
def test_empty(shape):
    assert vecmath.normalize(np.empty(shape)).shape == shape


def test_other_kinds_come_back_plain():
    pd = pytest.importorskip("pandas")
    result = vecmath.normalize(pd.DataFrame({"x": [3], "y": [4]}))
    assert type(result) is np.ndarray
    assert result.tolist() == [[0.6, 0.8]]


def test_refuses_masked_arrays_and_scalars():
    with pytest.raises(TypeError, match="masked"):
        vecmath.normalize(np.ma.array([3.0, 4.0], mask=[0, 1]))
    with pytest.raises(ValueError, match="axis of components"):
        vecmath.normalize(5)
