"""Conway's Life and its relatives, on arrays and on the unbounded plane."""

from fastcore.life._analysis.ash import Settlement
from fastcore.life._analysis.classifying import Classification
from fastcore.life._rules.rule import Rule, load_rule
from fastcore.life.animation import Animation, animate
from fastcore.life.arrays import history, step
from fastcore.life.census import Census, census, soup
from fastcore.life.drawing import draw
from fastcore.life.naming import named
from fastcore.life.pattern import Part, Pattern, load, loads
from fastcore.life.universe import Universe
from fastcore.life.viewport import Viewport
from fastcore.life.world import World
from fastcore.runtime.pickling import name_by_package

__all__ = [
    "Animation",
    "Census",
    "Classification",
    "Part",
    "Pattern",
    "Rule",
    "Settlement",
    "Universe",
    "Viewport",
    "World",
    "animate",
    "census",
    "draw",
    "history",
    "load",
    "load_rule",
    "loads",
    "named",
    "soup",
    "step",
]
name_by_package(globals())
