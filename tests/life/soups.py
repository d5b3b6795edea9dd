"""Random worlds and rules, for the tests of Life on arrays."""

import numpy as np
from hypothesis import strategies as st

from fastcore.life._rules.rule import parse_rule

METHODS = ["halo", "bitsliced"]
LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]


def soup(*shape, states=2, seed=0):
    """Half the cells are 0, a quarter or more are 1. The same with every version of NumPy."""
    noise = np.random.PCG64(seed).random_raw(np.prod(shape)).reshape(shape)
    return np.choose(noise >> 62 == 3, [noise >> 63, (noise >> 8) % (states - 1) + 1]).astype("u1")


@st.composite
def half_rules(draw, *, hensel, lowest=0):
    text = ""
    for count in sorted(draw(st.sets(st.integers(lowest, 8), min_size=1, max_size=5))):
        letters = draw(st.sets(st.sampled_from(LETTERS[count]))) if hensel and count % 8 else ""
        text += f"{count}{''.join(letters)}"
    return text


@st.composite
def rules(draw, *, most_states=256):
    """The canonical name of a rule of any family."""
    if draw(st.integers(0, 3)) == 0:
        return "B3/S23"
    states = draw(st.just(2) | st.integers(3, 9) | st.integers(3, most_states))
    hensel = draw(st.booleans())
    birth = draw(half_rules(hensel=hensel, lowest=int(states > 2)))
    return parse_rule(f"{draw(half_rules(hensel=hensel))}/{birth}/{states}").name


def grids(width, height):
    """A suffix of each kind, for a grid of this size."""
    return [
        f"P{width},{height}",
        f"T{width},{height}",
        f"T{width}+3,{height}",
        f"T{width}-1,{height}",
        f"T{width},{height}+2",
        f"T{width},{height}-5",
        f"K{width}*,{height}",
        f"K{width},{height}*",
        f"K{width}*+1,{height}",
        f"K{width},{height}*+1",
        f"C{width},{height}",
        *([f"S{width}"] if width == height else []),
    ]
