"""Patterns, rules and conversions that these tests share."""

import numpy as np
from hypothesis import strategies as st

from fastcore.life import Pattern, loads
from fastcore.life._rules.rule import parse_rule

GLIDER = loads("bo$2bo$3o!")
BLOCK = loads("2o$2o!")
R_PENTOMINO = loads("b2o$2o$bo!")
GUN = loads(
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
    "11bo3bo$12b2o!"
)
EMPTY = loads("!")

TWO_STATE_RULES = [
    "B3/S23",
    "B36/S23",
    "B1357/S1357",
    "B2/S",
    "B/S012345678",
    "B2-a/S12",
    "B3/S2-i34q",
    "B03/S23",
    "B0123478/S01234678",
    "B0124-k/S1c25",
    "B01c3/S2-a38",
]
GENERATIONS_RULES = ["/2/3", "345/2/4", "12-a/2a3/5", "23/3/26", "2/13/256"]


def cells_of(pattern):
    """The cells as pyref holds them."""
    left, top, _, _ = pattern.bounds or (0, 0, 0, 0)
    states = pattern.to_array()
    return {(left + x, top + y): int(states[y, x]) for y, x in np.argwhere(states).tolist()}


def soup(seed, height, width, rule="B3/S23", origin=None):
    """About a third of the cells are alive, and under Generations another third are dying."""
    random = np.random.RandomState(seed)
    kinds = random.randint(0, 3, (height, width))
    dying = random.randint(0, parse_rule(rule).states, (height, width)) * (kinds == 2)
    cells = np.where(dying > 1, dying, kinds == 1)
    return Pattern.from_array(cells, rule=rule, origin=origin)


def filled_macrocell(level):
    """A few bytes for a square of blocks, with side 2**level."""
    nodes = [f"{n} {n - 3} {n - 3} {n - 3} {n - 3}" for n in range(4, level + 1)]
    return "\n".join(["[M2]", "**$**$", *nodes])


def soups(rule="B3/S23", side=40, reach=70):
    sides, places = st.integers(0, side), st.integers(-reach, reach)
    return st.builds(
        soup, st.integers(0, 999), sides, sides, st.just(rule), st.tuples(places, places)
    )
