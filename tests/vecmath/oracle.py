"""Inputs for the kernels, and pyref's answers as arrays."""

import numpy as np
from hypothesis import strategies as st

from pyref import vecmath as pyref

PRECISIONS = {np.float32: pyref.FLOAT32, np.float64: pyref.FLOAT64}
PORTABLE_METHODS = ["quake", "lomont", "tuned", "exact"]

dtypes = st.sampled_from(list(PRECISIONS))
recipes = st.fixed_dictionaries(
    {"method": st.sampled_from(PORTABLE_METHODS), "steps": st.integers(0, 3)}
)


def edge_values(dtype):
    info = np.finfo(dtype)
    tiny, top = info.smallest_normal, info.max
    sizes = [0, info.smallest_subnormal, tiny * 0.75, tiny, tiny * (1 + info.eps), 2 * tiny]
    sizes += [top / 2, top, np.inf, np.nan, 1]
    return np.array(sizes + [-size for size in sizes], dtype)


@st.composite
def mostly_ordinary(draw, dtype, size):
    """Long ordinary stretches, which take the fast paths, with a few values of any kind."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = (2 ** rng.uniform(-20, 20, size)).astype(dtype)
    unusual = st.floats(width=np.finfo(dtype).bits) | st.sampled_from(list(edge_values(dtype)))
    for value in draw(st.lists(unusual, max_size=min(size, 4))):
        values[rng.integers(size)] = value
    return values


def rsqrt(values, method="lomont", steps=1):
    real = PRECISIONS[values.dtype.type]
    return np.array([pyref.rsqrt(x, method, steps, real) for x in values.tolist()], values.dtype)


def normalize(vectors, method="exact", steps=1):
    real = PRECISIONS[vectors.dtype.type]
    rows = [pyref.normalize(vector, method, steps, real) for vector in vectors.tolist()]
    return np.array(rows, vectors.dtype).reshape(vectors.shape)


def assert_same_bits(actual, expected):
    """Equal down to the sign of a zero. Any NaN matches any other."""
    np.testing.assert_array_equal(actual, expected, strict=True)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(actual)[numbers], np.signbit(expected)[numbers])
