"""One NumPy ufunc for each method and step count, so that other kinds of array can dispatch."""

from fastcore.vecmath._roots.methods import MAX_STEPS, METHODS
from fastcore.vecmath._ufuncs.loops import make_ufunc

UFUNCS = [
    [make_ufunc(f"rsqrt_{method}_{steps}", number, steps) for steps in range(MAX_STEPS + 1)]
    for number, method in enumerate(METHODS)
]
# Pickle finds a ufunc by its name in a module, as Dask's workers need. Stored graphs name this one.
globals().update({ufunc.__name__: ufunc for row in UFUNCS for ufunc in row})
