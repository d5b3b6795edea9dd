import numpy as np

__all__ = ["UFUNCS"]

UFUNCS: list[list[np.ufunc]]
