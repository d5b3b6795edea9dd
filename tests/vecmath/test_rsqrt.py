import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import vecmath
from fastcore.vecmath._ufuncs import UFUNCS
from tests.vecmath import oracle
from tests.vecmath.oracle import assert_same_bits

ONE_STEP_BOUNDS = {
    "quake": 1.752339e-3,
    "lomont": 1.751302e-3,
    "tuned": 6.502e-4,
    "hardware": 2e-5,
    "exact": 1.2e-7,
}
LARGE = 700_001


@given(data=st.data(), dtype=oracle.dtypes, size=st.integers(0, 700), recipe=oracle.recipes)
def test_matches_pyref(isa, threads, data, dtype, size, recipe):
    values = data.draw(oracle.mostly_ordinary(dtype, size))
    guarded = np.full(size + 2, 7, dtype)
    vecmath.rsqrt(values, out=guarded[1:-1], threads=threads, **recipe)
    assert_same_bits(guarded[1:-1], oracle.rsqrt(values, **recipe))
    assert guarded[0] == guarded[-1] == 7


@pytest.mark.parametrize("dtype", oracle.PRECISIONS)
@pytest.mark.parametrize("method", oracle.PORTABLE_METHODS)
def test_an_edge_value_is_noticed_at_every_position(isa, dtype, method):
    edges = oracle.edge_values(dtype)
    for edge, expected in zip(edges, oracle.rsqrt(edges, method), strict=True):
        values = np.full((256, 256), 2, dtype)
        np.fill_diagonal(values, edge)
        results = vecmath.rsqrt(values, method=method)
        assert_same_bits(results.diagonal(), np.full(256, expected))


@pytest.mark.parametrize("dtype", oracle.PRECISIONS)
@pytest.mark.parametrize("method", vecmath.METHODS)
@pytest.mark.parametrize("steps", range(4))
def test_special_values_give_what_numpy_gives(isa, dtype, method, steps):
    values = np.array([0, -0.0, -1, -1e-40, np.inf, -np.inf, np.nan], dtype)
    with np.errstate(all="ignore"):
        expected = 1 / np.sqrt(values)
    with np.errstate(all="raise"):
        assert_same_bits(vecmath.rsqrt(values, method=method, steps=steps), expected)


@pytest.mark.parametrize(("method", "bound"), ONE_STEP_BOUNDS.items())
@pytest.mark.parametrize("dtype", oracle.PRECISIONS)
def test_error_bound_holds_from_the_smallest_subnormal_up(isa, dtype, method, bound):
    unsigned = np.dtype(f"u{np.dtype(dtype).itemsize}")
    end = int(np.array(np.inf, dtype).view(unsigned))
    rng = np.random.default_rng(1)
    bits = rng.integers(1, end, 100_000, unsigned)
    subnormal = bits >> rng.integers(12, 24, bits.size, unsigned) | 1
    values = np.concatenate([bits, subnormal, np.array([1, end - 1], unsigned)]).view(dtype)
    error = vecmath.rsqrt(values, method=method) * np.sqrt(values, dtype=np.float64) - 1
    assert np.abs(error).max() <= bound


def test_a_ufunc_pickled_by_the_first_release_loads():
    stored = b"cfastcore.vecmath._ufuncs\nrsqrt_tuned_2\np0\n."
    assert pickle.loads(stored) is UFUNCS[2][2]


@pytest.mark.parametrize("method", oracle.PORTABLE_METHODS)
def test_runs_of_every_exponent_match_pyref(isa, method):
    """A whole run at each end of a binade, so that the fast loop meets the edges of its range."""
    firsts = np.arange(512, dtype=np.uint32) << 23
    values = np.concatenate([firsts, firsts + 0x7FFFFF]).view(np.float32)
    results = [vecmath.rsqrt(np.full(64, value), method=method, steps=2)[9] for value in values]
    assert_same_bits(np.array(results), oracle.rsqrt(values, method, 2))


def test_tuned_bound_holds_for_every_mantissa():
    for first in range(0x00800000, 0x02000000, 1 << 20):
        values = np.arange(first, first + (1 << 20), dtype=np.uint32).view(np.float32)
        error = vecmath.rsqrt(values, method="tuned") * np.sqrt(values, dtype=np.float64) - 1
        assert np.abs(error).max() <= ONE_STEP_BOUNDS["tuned"]


def test_the_estimate_is_the_bit_trick():
    bits = np.float32(0.15625).view(np.uint32)
    estimate = vecmath.rsqrt(np.float32(0.15625), method="quake", steps=0)
    assert estimate.view(np.uint32) == 0x5F3759DF - (bits >> 1) == 0x402759DF


@pytest.mark.parametrize("size", [3, LARGE])
@pytest.mark.parametrize(
    "code", ["?", "i1", "u1", "i2", "u2", "i4", "u8", "f2", "f4", ">f4", ">f8"]
)
def test_result_types(code, size):
    dtype = np.float32 if code[-2:] in ("f2", "f4") else np.float64
    expected = np.full(size, vecmath.rsqrt(dtype(1)))
    assert_same_bits(vecmath.rsqrt(np.ones(size, code)), expected)


def test_scalars_and_lists():
    assert type(vecmath.rsqrt(4)) is type(vecmath.rsqrt(4.0, threads=2)) is np.float64
    assert type(vecmath.rsqrt(np.float32(4))) is np.float32
    assert vecmath.rsqrt(2**100, method="exact") == 2.0**-50
    assert vecmath.rsqrt([[1, 4], [16, 2**80]], method="exact").tolist() == [
        [1, 0.5],
        [0.25, 2.0**-40],
    ]
    assert vecmath.rsqrt([], threads=2).shape == (0,)


@pytest.mark.parametrize("size", [1001, LARGE])
def test_layouts_and_overlaps(size, threads):
    values = np.linspace(1, 99, size, dtype=np.float32)
    expected = vecmath.rsqrt(values, threads=1)
    values.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + values.tobytes(), np.float32, offset=1)
    assert_same_bits(vecmath.rsqrt(unaligned, threads=threads), expected)
    assert_same_bits(vecmath.rsqrt(values[::-3], threads=threads), expected[::-3])
    columns = values[1:].reshape(-1, 10).T
    assert_same_bits(vecmath.rsqrt(columns, threads=threads), expected[1:].reshape(-1, 10).T)
    swapped = np.empty(size, ">f4")
    assert (vecmath.rsqrt(values, out=swapped, threads=threads) == expected).all()

    whole, head, tail, backwards = slice(None), slice(-1), slice(1, None), slice(None, None, -1)
    for source, target in [(whole, whole), (head, tail), (tail, head), (backwards, whole)]:
        shared = values.copy()
        out = shared[target]
        assert vecmath.rsqrt(shared[source], out=out, threads=threads) is out
        assert_same_bits(out, expected[source])


def test_masked_arrays_keep_their_mask():
    result = vecmath.rsqrt(np.ma.array([4, -1, 16], mask=[0, 1, 0]), method="exact")
    assert result.tolist() == [0.5, None, 0.25]


def test_pandas_keeps_labels_and_each_column_type():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"a": np.float32([4, 16]), "b": np.int8([1, 4])}, index=["p", "q"])
    expected = pd.DataFrame({"a": np.float32([0.5, 0.25]), "b": [1, 0.5]}, index=["p", "q"])
    pd.testing.assert_frame_equal(vecmath.rsqrt(frame, method="exact"), expected)
    pd.testing.assert_series_equal(vecmath.rsqrt(frame["a"], method="exact"), expected["a"])


def test_xarray_keeps_coordinates():
    xr = pytest.importorskip("xarray")
    labelled = xr.DataArray([4.0, 16.0], coords={"t": [10, 20]})
    xr.testing.assert_identical(vecmath.rsqrt(labelled, method="exact"), labelled**-0.5)


def test_dask_stays_lazy_and_can_be_sent_to_workers():
    da = pytest.importorskip("dask.array")
    values = np.arange(1, 100, dtype=np.float32)
    lazy = vecmath.rsqrt(da.from_array(values, chunks=7), method="tuned", steps=2)
    assert isinstance(lazy, da.Array)
    assert_same_bits(lazy.compute(), oracle.rsqrt(values, "tuned", 2))
    assert all(pickle.loads(pickle.dumps(ufunc)) is ufunc for row in UFUNCS for ufunc in row)


@pytest.mark.parametrize("function", [vecmath.rsqrt, vecmath.normalize])
@pytest.mark.parametrize(
    ("values", "options", "error", "message"),
    [
        ([1.0], {"method": "fast"}, ValueError, "one of 'quake'.*not 'fast'"),
        ([1.0], {"steps": 4}, ValueError, "at most 3, not 4"),
        ([1.0], {"steps": 1.0}, TypeError, "steps must be an integer"),
        ([], {"threads": 0}, ValueError, "at least 1, not 0"),
        ([1.0], {"out": np.empty(2)}, ValueError, r"shape \(1,\)"),
        ([1.0], {"out": np.empty(1, np.float32)}, TypeError, "dtype float64"),
        ([1.0], {"out": np.broadcast_to(1.0, 1)}, ValueError, "read-only"),
        ([1.0], {"out": [0.0]}, TypeError, "NumPy array"),
        ([1j], {}, TypeError, "complex128"),
        (["4"], {}, TypeError, "must hold integers"),
        ([None], {}, TypeError, "must hold integers"),
        ([10**400], {}, ValueError, "too large for float64"),
    ],
)
def test_bad_arguments(function, values, options, error, message):
    with pytest.raises(error, match=message):
        function(values, **options)
