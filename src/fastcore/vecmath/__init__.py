"""The fast inverse square root, and unit vectors."""

import fastcore.runtime  # noqa: F401 (first: it must be what loads OpenMP)
from fastcore.vecmath._roots.methods import METHODS
from fastcore.vecmath.arrays import normalize, rsqrt
from fastcore.vecmath.magic import best_magic, worst_error

__all__ = ["METHODS", "best_magic", "normalize", "rsqrt", "worst_error"]
