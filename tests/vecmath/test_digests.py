import numpy as np
import pytest

from fastcore import vecmath
from tests.support import digest
from tests.vecmath.oracle import PORTABLE_METHODS


@pytest.mark.parametrize(("size", "expected"), [(4, "35ce1a0032b940e7"), (8, "1e43841372651fad")])
def test_every_machine_gives_the_same_bits(isa, size, expected):
    raw = np.random.PCG64(1).random_raw(1500 * size)
    anything = raw.view(f"f{size}")
    ordinary = (raw % 99_991 + 1).astype(f"f{size}") / 7
    results = [
        function(values.reshape(-1, width), method=method, steps=steps)
        for values in (anything, ordinary)
        for function, width in [(vecmath.rsqrt, 1), *((vecmath.normalize, w) for w in (3, 4, 300))]
        for method in PORTABLE_METHODS
        for steps in (1, 2)
    ]
    assert digest(*(np.where(np.isnan(result), 9, result) for result in results)) == expected
