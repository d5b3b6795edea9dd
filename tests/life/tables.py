"""Random rule tables, of the sizes that take each path of the look-up kernels."""

import numpy as np

from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.rule import Rule

MOORE, VON_NEUMANN = (0, 2, 6, 8, 1, 3, 5, 7, 4), (1, 3, 5, 7, 4)


def random_table(states, cells, nodes):
    """An asymmetric rule that has so many nodes for each cell, and leaves empty space alone."""
    random = np.random.RandomState(states)
    levels = [random.randint(0, states, (nodes, states)) * (random.rand(nodes, states) < 0.9)]
    levels[0][0, 0] = 0
    for depth in range(len(cells) - 1):
        children = random.randint(0, nodes, (nodes, states))
        children[0, 0] = 0
        levels.append((depth * nodes + children) * states)
    levels[-1] = levels[-1][:1]
    entries = np.concatenate(levels).astype(np.int32).tobytes()
    return Rule(f"Random{states}", states, "moore", Diagram(states, cells, entries))


TABLES = {
    "one subtable": random_table(4, MOORE, 4),
    "two subtables": random_table(7, MOORE[::-1], 4),
    "five subtables": random_table(16, MOORE, 5),
    "one stage": random_table(8, VON_NEUMANN, 60),
    "three stages": random_table(9, MOORE, 60),
    "256 states": random_table(256, VON_NEUMANN, 300),
}


def by_diagram(cells, rule, generations, mode="constant"):
    """The definition, on an array whose edges are dead or wrap."""
    height, width = cells.shape[-2:]
    for _ in range(generations):
        padded = np.pad(cells, [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2, mode)
        config = [padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)]
        cells = rule.diagram.next_states(config)
    return cells
