"""Conway's Life and its relatives, on arrays and on the unbounded plane."""

from fastcore.life.arrays import step
from fastcore.life.drawing import draw
from fastcore.life.world import World

__all__ = ["World", "draw", "step"]
