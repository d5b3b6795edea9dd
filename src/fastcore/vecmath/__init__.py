"""Forces, flocks and collisions, unit vectors, and the fast inverse square root."""

from fastcore.runtime.pickling import name_by_package
from fastcore.vecmath._roots.methods import METHODS
from fastcore.vecmath.arrays import normalize, rsqrt
from fastcore.vecmath.magic import best_magic, worst_error
from fastcore.vecmath.particles import (
    Neighbours,
    inverse_square,
    neighbours,
    overlapping,
    pairs_within,
    potential,
)

__all__ = [
    "METHODS",
    "Neighbours",
    "best_magic",
    "inverse_square",
    "neighbours",
    "normalize",
    "overlapping",
    "pairs_within",
    "potential",
    "rsqrt",
    "worst_error",
]
name_by_package(globals())
