"""A rule of any number of states on a 3×3 neighbourhood, as a decision diagram."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.forms.symmetry import IDENTITY, Symmetry
from fastcore.life._rules.forms.truth_table import CENTRE, TruthTable

DEAD, ALIVE, NOTED = range(3)
"""How a state counts in a neighbour. Of the last kind, a rule sees only whether there is any."""
NOTED_NEARBY = 1 << 9


@dataclass(frozen=True)
class Diagram:
    """Asks for the state of each of `cells` in turn, and never skips one.

    A node is `states` entries of `array`, and is known by the index of its first. So
    `at = root`, and then `at = array[at + state]` for each cell, ends with the next state.
    """

    states: int
    cells: tuple[int, ...]
    """Each is `3 * row + column`. A cell that is left out makes no difference."""
    entries: bytes = field(repr=False)
    """32-bit integers. A node comes after its children, and the root is last."""
    symmetries: frozenset[Symmetry] = field(default=frozenset({IDENTITY}), compare=False)
    """Those that it is known to have."""

    radius = 1

    @property
    def array(self) -> NDArray[np.int32]:
        return np.frombuffer(self.entries, np.int32)

    @property
    def root(self) -> int:
        return len(self.entries) // 4 - self.states

    @property
    def quiescent(self) -> bool:
        return not self.next_states([0] * 9)

    def next_states(self, config: Sequence[Any]) -> Any:
        """The outcome of nine states, or of nine arrays of them that broadcast together."""
        at, array = self.root, self.array
        for cell in self.cells:
            at = array[np.add(at, config[cell], dtype=np.int32)]
        return at

    def as_truth_table(self) -> TruthTable:
        """The same rule, if it has two states."""
        alive = [np.arange(512) >> cell & 1 for cell in range(9)]
        return TruthTable(self.next_states(alive).astype(np.uint8).tobytes())


def by_live_neighbours(
    states: int,
    outcomes: Callable[[int], Sequence[int]],
    symmetries: frozenset[Symmetry],
    kinds: Sequence[int] = (),
) -> Diagram:
    """A rule that sees only the kind of each neighbour's state. By default only 1 is `ALIVE`.

    `outcomes` takes the configuration of the live ones, with the bit `NOTED_NEARBY` if any is
    `NOTED`, and gives the next state for each state of the centre.
    """
    kinds = kinds or (DEAD, ALIVE, *[DEAD] * (states - 2))
    neighbours = (0, 1, 2, 3, 5, 6, 7, 8)
    bits = [(0, 1 << cell, NOTED_NEARBY)[: max(kinds) + 1] for cell in neighbours]
    nodes: dict[tuple[int, tuple[int, ...]], int] = {}

    @cache
    def node(config: int, asked: int) -> int:
        if asked == len(neighbours):
            entries = tuple(outcomes(config))
        else:
            children = [node(config | bit, asked + 1) for bit in bits[asked]]
            entries = tuple(map(children.__getitem__, kinds))
        return nodes.setdefault((asked, entries), len(nodes) * states)

    node(0, 0)
    array = np.array([entries for _, entries in nodes], np.int32)
    return Diagram(states, (*neighbours, 4), array.tobytes(), symmetries)


def from_truth_table(form: TruthTable, states: int) -> Diagram:
    table, older = form.table, [(state + 1) % states for state in range(states)]
    return by_live_neighbours(
        states,
        lambda config: (table[config], table[config | CENTRE] or older[1], *older[2:]),
        form.symmetries,
    )


def from_levels(cells: tuple[int, ...], levels: list[NDArray[np.uint32]], root: int) -> Diagram:
    """What `root` leads to, given each cell's nodes as rows of places in the next level."""
    states = levels[0].shape[1]
    used, rows = np.arange(len(levels[0])) == root, []
    for level, below in zip(levels, [*levels[1:], None], strict=True):
        rows.append(level[used].astype(np.int32))
        if below is not None:
            used = np.zeros(len(below), bool)
            used[rows[-1]] = True
            rows[-1] = (np.cumsum(used, dtype=np.int32) - 1)[rows[-1]]
    start = 0  # Of the level below, in nodes.
    for below_rows, level_rows in pairwise(reversed(rows)):
        level_rows += start
        level_rows *= states
        start += len(below_rows)
    return Diagram(states, cells, b"".join(level.tobytes() for level in reversed(rows)))
