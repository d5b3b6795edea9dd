"""Turns a decision diagram into a few tables, which a kernel looks up one after another."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.forms.diagram import Diagram

_SUBTABLE = 16
"""The entries that one vector instruction can look up."""
_LARGEST_FOR_VECTORS = 256
"""An index must fit a byte."""
_LARGEST_MERGED = 1 << 16
"""The states of a stage's cells must fit a 16-bit index, and its table the second cache."""
# Nanoseconds a cell.
_SUBTABLE_COST, _CELL_COST, _STAGE_COST = 0.03, 0.05, 0.4


class Stages(NamedTuple):
    """Each stage reads the next few of the diagram's cells as one number, in base `states`.

    It adds that to the entry that the last stage found, or to 0, and looks the sum up in its own
    table. The entries of the last table are states.
    """

    cell_counts: tuple[int, ...]
    sizes: tuple[int, ...]
    entries: NDArray[Any]
    """All the tables: bytes, if they are for vectors, and otherwise 32-bit integers."""
    cost: float
    """Roughly, in nanoseconds a cell."""

    @property
    def for_vectors(self) -> bool:
        return self.entries.itemsize == 1


@lru_cache(maxsize=16)
def stages_of(diagram: Diagram) -> Stages:
    """A small diagram goes by vectors, which makes WireWorld 9x as fast."""
    levels = _levels(diagram)
    merged = _merged(levels)
    if max(level.size for level in levels) > _LARGEST_FOR_VECTORS:
        return merged
    return min(_in_subtables(levels), merged, key=lambda stages: stages.cost)


def _levels(diagram: Diagram) -> list[NDArray[Any]]:
    """For each cell, an array `[node, state]` of the next level's nodes, or at last of states."""
    rows = diagram.array.reshape(-1, diagram.states)
    level, levels = rows[-1:], []
    for _ in diagram.cells[1:]:
        children = level // diagram.states
        reached = np.zeros(len(rows), np.bool_)
        reached[children] = True
        levels.append((reached.cumsum(dtype=np.int32) - 1)[children])
        level = rows[reached]
    return [*levels, level]


def _in_subtables(levels: list[NDArray[Any]]) -> Stages:
    """A stage for each cell, with its table filled up to whole subtables."""
    tables = [np.pad(table, (0, -len(table) % _SUBTABLE)) for table in _linked(levels)]
    entries = np.concatenate(tables).astype(np.uint8)
    cost = _SUBTABLE_COST * len(entries) / _SUBTABLE
    return Stages((1,) * len(levels), tuple(map(len, tables)), entries, cost)


def _merged(levels: list[NDArray[Any]]) -> Stages:
    """As few stages as will fit."""
    tables, counts = levels[:1], [1]
    for level in levels[1:]:
        if tables[-1].size * level.shape[1] <= _LARGEST_MERGED:
            tables[-1] = level[tables[-1]].reshape(len(tables[-1]), -1)
            counts[-1] += 1
        else:
            tables.append(level)
            counts.append(1)
    entries = np.concatenate(_linked(tables)).view(np.uint32)
    cost = _CELL_COST * len(levels) + _STAGE_COST * len(tables)
    return Stages(tuple(counts), tuple(table.size for table in tables), entries, cost)


def _linked(tables: list[NDArray[Any]]) -> list[NDArray[Any]]:
    """Flat tables, whose entries say where a node's row starts in the next one."""
    widths = [table.shape[1] for table in tables[1:]]
    return [table.reshape(-1) * width for table, width in zip(tables, [*widths, 1], strict=True)]
