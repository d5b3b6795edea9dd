import numpy as np
import pytest

from fastcore import vecmath
from pyref import vecmath as pyref


@pytest.mark.parametrize(
    ("magic", "error"), [(0x5F3759DF, "1.752339e-03"), (0x5F375A86, "1.751302e-03")]
)
def test_published_errors(isa, magic, error):
    assert f"{vecmath.worst_error(magic):.6e}" == error


@pytest.mark.parametrize("steps", [0, 2, 3])
def test_worst_error_is_pyrefs_error_at_the_worst_input(steps):
    # The lowest binade, and a pair from far above those that the kernel scans.
    suspects = []
    for binade in (1, 200, 201):
        for first in range(binade << 23, binade + 1 << 23, 1 << 20):
            x = np.arange(first, first + (1 << 20), dtype=np.uint32).view(np.float32)
            y = vecmath.rsqrt(x, method="quake", steps=steps)
            suspects.append(float(x[np.abs(y * np.sqrt(x, dtype=np.float64) - 1).argmax()]))
    expected = max(pyref.relative_error(x, 0x5F3759DF, steps) for x in suspects)
    assert vecmath.worst_error(0x5F3759DF, steps=steps) == expected


def test_a_constant_that_gives_nan_has_infinite_error():
    assert vecmath.worst_error(0) == np.inf


@pytest.mark.native
def test_best_magic():
    assert vecmath.best_magic() == 0x5F375A87
    assert vecmath.worst_error(0x5F375A87) < vecmath.worst_error(0x5F375A86)
    assert vecmath.best_magic(steps=0) == 0x5F37642F


@pytest.mark.parametrize(
    ("magic", "error"), [(-1, ValueError), (2**32, ValueError), ("5", TypeError)]
)
def test_bad_constants(magic, error):
    with pytest.raises(error, match="magic must be"):
        vecmath.worst_error(magic)
