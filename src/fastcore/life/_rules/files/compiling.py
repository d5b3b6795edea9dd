"""Applies a table's symmetries to its transitions, and gathers them into one diagram."""

from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from fastcore.life._rules.files.overlays import Overlays
from fastcore.life._rules.forms.diagram import Diagram, from_levels
from fastcore.life._rules.forms.symmetry import SQUARE, Symmetry, moved_cell

MAX_WORK = 10**8
"""A step is an entry of a diagram that is made on the way, or other work that takes as long."""

Inputs: TypeAlias = tuple[bytes, ...]
"""The states that a transition takes in each cell."""


class Neighbourhood(NamedTuple):
    name: str
    cells: tuple[int, ...]
    """In the order of a transition: the centre, and then a ring, clockwise."""
    symmetries: tuple[str, ...]


_ANY = "none", "permute"
_FOURFOLD = *_ANY, "reflect_horizontal", "rotate4", "rotate4reflect"
NEIGHBOURHOODS = {
    "Moore": Neighbourhood(
        "moore", (4, 1, 2, 5, 8, 7, 6, 3, 0), (*_FOURFOLD, "rotate8", "rotate8reflect")
    ),
    "vonNeumann": Neighbourhood("von neumann", (4, 1, 5, 7, 3), _FOURFOLD),
    "hexagonal": Neighbourhood(
        "hexagonal",
        (4, 1, 5, 8, 7, 3, 0),
        (*_ANY, "rotate2", "rotate3", "rotate6", "rotate6reflect"),
    ),
    "oneDimensional": Neighbourhood("one-dimensional", (4, 3, 5), (*_ANY, "reflect")),
}


class Compiler:
    """Raises OverflowError past `MAX_WORK`."""

    TOO_LARGE = f"the table expands past the limit of {MAX_WORK:,} steps of compiling"

    def __init__(self, states: int, neighbourhood: Neighbourhood, symmetries: str) -> None:
        self._states, self._cells = states, neighbourhood.cells
        self._permute = symmetries == "permute"
        self._orders = _orders(len(self._cells) - 1, symmetries)
        self._images = [itemgetter(*order) for order in self._orders]
        self._overlays = Overlays(len(self._cells), states, MAX_WORK)
        self._unordered: dict[tuple[Inputs, int], int] = {}
        self._pending: list[int] = []
        self._count = 0

    def add(self, inputs: Inputs, output: int) -> None:
        overlays, node = self._overlays, 0
        if self._permute:
            node = overlays.chain(0, inputs[:1], self._any_order(tuple(sorted(inputs[1:])), output))
        else:
            for image in dict.fromkeys(image(inputs) for image in self._images):
                node = overlays.overlay(0, node, overlays.chain(0, image, output + 1))
        # As in a merge sort, only diagrams of equally many transitions are joined.
        self._count += 1
        for _ in range((self._count & -self._count).bit_length() - 1):
            node = overlays.overlay(0, self._pending.pop(), node)
        self._pending.append(node)

    def finish(self) -> Diagram:
        overlays, anything, root = self._overlays, bytes(range(self._states)), 0
        for node in reversed(self._pending):
            root = overlays.overlay(0, node, root)
        for state in range(self._states):  # Where nothing matches, a cell stays as it is.
            inputs = bytes([state]), *[anything] * (len(self._cells) - 1)
            root = overlays.overlay(0, root, overlays.chain(0, inputs, state + 1))
        levels = [overlays.children(level) for level in range(len(self._cells))]
        levels[-1] -= 1
        diagram = from_levels(self._cells, levels, root)
        return replace(diagram, symmetries=frozenset(filter(self._keeps, SQUARE)))

    def _any_order(self, inputs: Inputs, output: int) -> int:
        """The node that matches these last cells in any order, without listing all 8! of them."""
        if not inputs:
            return output + 1
        if (inputs, output) not in self._unordered:
            level, node = len(self._cells) - len(inputs), 0
            for first in map(inputs.index, dict.fromkeys(inputs)):
                rest = self._any_order(inputs[:first] + inputs[first + 1 :], output)
                chain = self._overlays.chain(level, (inputs[first],), rest)
                node = self._overlays.overlay(level, node, chain)
            self._unordered[inputs, output] = node
        return self._unordered[inputs, output]

    def _keeps(self, symmetry: Symmetry) -> bool:
        moved = [moved_cell(cell, symmetry) for cell in self._cells]
        if set(moved) != set(self._cells):
            return False
        return self._permute or tuple(map(self._cells.index, moved)) in self._orders


def _orders(ring: int, symmetries: str) -> list[tuple[int, ...]]:
    """The ways to reorder a transition's inputs. The centre stays first."""
    turns = 2 if symmetries == "reflect" else int("".join(filter(str.isdigit, symmetries)) or 1)
    return [
        (0, *(1 + (start + sense * place) % ring for place in range(ring)))
        for sense in ((1, -1) if "reflect" in symmetries else (1,))
        for start in range(0, ring, ring // turns)
    ]
