"""numba code can call the functions of `capi.pxd`, as docs/cython.md shows."""

import re

import pytest

from tests.support import ROOT, run_python

pytestmark = pytest.mark.native


def test_the_manual_and_the_example():
    pytest.importorskip("numba")
    (shown,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/cython.md").read_text("utf-8"))
    check = """
        from fastcore import vecmath
        values = np.arange(300, dtype=np.float32)
        expected = vecmath.rsqrt(values)
        inverse_roots(values)
        assert np.array_equal(values, expected)
    """
    example = (ROOT / "examples/from_numba.py").read_text("utf-8")
    printed = run_python("import numpy as np", shown, check, example, check)
    assert printed == "Diehard vanishes after 130 generations\n"
