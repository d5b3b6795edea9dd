"""The two engines of the plane as runs, with the rules that they take and what they cost.

The unit of cost is a step of one tile under B3/S23, which takes about 35 ns. Each engine counts its
`cost`, and its `advance` returns early once that reaches the `limit` which a scheduler has set.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from fastcore.life._plane.hashlife.hashlife import HashLife
from fastcore.life._plane.tiles.tiles import Tiles
from fastcore.life._quadtree.algebra import IN_CORNER, trimmed
from fastcore.life._quadtree.tree import LEAF_LEVEL, WORD_LEVEL, Tree, layers_for
from fastcore.life._rules.abilities import Abilities
from fastcore.life._rules.background import rules_from, strobes
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule
from fastcore.life._runs.run import Monitor, Run, Settings
from fastcore.life._runs.seams import box_of, seams_of
from fastcore.life._tables.stages import stages_of

PLANE_RULES = Abilities((TruthTable, Diagram))

REPORT_COST = 1 << 20
"""The cost of the work between two reports of progress, which is some tens of milliseconds."""

_FIRST_LEAP = 32
_LEAP_OVERHEAD = 16
"""A leap costs as much as so many results, even if it needs none."""
_CACHED_RESULTS = 1 << 15
"""So many results cost half as much, since HashLife's tables are still in the processor's cache."""


class Costs(NamedTuple):
    tile: float
    """The cost of a step of one tile."""
    result: float
    """The cost of a result that HashLife has to work out."""
    tile_bytes: int


@lru_cache(maxsize=64)
def costs_of(rule: Rule) -> Costs:
    if isinstance(rule.form, Diagram):
        cell = stages_of(rule.form).cost / 25
        return Costs(4 + 870 * cell, 4 + 64 * cell, 2112)
    layers = layers_for(rule.states)
    tile = 1.0 if rule.name == "B3/S23" else 1.2 + len(rule.gates) / 100 + (layers > 1) * layers
    return Costs(tile, 3 + 4 * tile, 320 * layers)


def tile_count(tree: Tree) -> int:
    return tree.block_count(LEAF_LEVEL + 1)


def within_words(tree: Tree) -> Tree | None:
    """The same cells in a tree whose coordinates fit in 64 bits, if there is one."""
    tree = trimmed(tree) if tree.level > WORD_LEVEL else tree
    return tree if tree.level <= WORD_LEVEL else None


def tiles_fit(tree: Tree, settings: Settings) -> bool:
    fits = tile_count(tree) * costs_of(settings.rule).tile_bytes <= settings.max_memory
    return fits and within_words(tree) is not None


class TileRun(Run):
    """The tiles, within the edges of the rule's grid if it has one."""

    def __init__(self, tree: Tree, generation: int, settings: Settings) -> None:
        if not tiles_fit(tree, settings):
            raise MemoryError(f"the tiles need more than max_memory, {settings.max_memory:,} bytes")
        tree = within_words(tree) or tree
        self.limit = math.inf
        self._start, self._corner = generation, (tree.x, tree.y)
        self._tile_cost = costs_of(settings.rule).tile
        self._tiles = Tiles(rules_from(settings.rule, generation), settings.max_memory)
        if grid := settings.rule.topology:
            self._tiles.bound(box_of(grid, *self._corner), seams_of(grid, *self._corner))
        self._tiles.load(tree.blocks(), tree.leaves)

    @property
    def generation(self) -> int:
        return self._start + self._tiles.generation

    @property
    def cost(self) -> float:
        return self._tiles.work * self._tile_cost

    @property
    def awake(self) -> int:
        return self._tiles.awake

    def population(self) -> int:
        return self._tiles.population()

    def tree(self) -> Tree:
        return Tree(*self._tiles.cells()).shifted(*self._corner)

    def advance(self, target: int, monitor: Monitor | None) -> None:
        tiles = self._tiles
        while left := target - self._start - tiles.generation:
            if not tiles.awake:  # They all have period 1 or 2.
                self._start += left - left % 2
                tiles.run(left % 2, 1)
            elif (more := min(self.limit - self.cost, REPORT_COST)) > 0:
                tiles.run(min(left, REPORT_COST), math.ceil(more / self._tile_cost))
            else:
                return
            if monitor:
                monitor(self.generation)

    def tiles_until(self, generation: int) -> Tiles:
        self._tiles.last_generation = min(generation - self._start, 1 << 62)
        self._tiles.most_work = self.limit / self._tile_cost if self.awake else math.inf
        return self._tiles


class _OverLimitError(Exception):
    """Abandons a leap of HashLife."""


class HashLifeRun(Run):
    """HashLife, on the plane, for a tree that holds cells.

    At the `limit` it abandons a leap. At the lower cost of `pause`, it returns between two leaps.
    """

    def __init__(self, tree: Tree, generation: int, settings: Settings) -> None:
        self.limit = self.pause = math.inf
        self._settings, self._first, self._paused_at = settings, generation, generation
        self._result_cost, self._strobes = costs_of(settings.rule).result, strobes(settings.rule)
        self._monitor: Monitor | None = None
        self._other_work = 0
        self._load(tree, generation)

    @property
    def generation(self) -> int:
        return self._start + self._life.generation

    @property
    def cost(self) -> float:
        work = self._other_work + self._life.work
        cheap = work if work < _CACHED_RESULTS else _CACHED_RESULTS
        return (work - cheap / 2) * self._result_cost

    def population(self) -> int:
        count = self._life.population()
        return self.tree().population() if count is None else count

    def tree(self) -> Tree:
        leaves, nodes = self._life.cells()
        half = 8 << len(nodes)
        return Tree(self._centre[0] - half, self._centre[1] - half, leaves, nodes)

    def advance(self, target: int, monitor: Monitor | None) -> None:
        """A leap is at most as long as all before it, so that there is progress to report."""
        self._monitor = monitor
        while left := target - (now := self._start + self._life.generation):
            if self._strobes and self._life.generation % 2:  # Its results are for the other parity.
                if (tree := self.tree()).empty:
                    self._start += left
                    return
                self._other_work += self._life.work
                self._load(tree, now)
            if self.cost >= self.pause and now > self._paused_at:
                self._paused_at, self._life.due = now, 0  # The limit may be about to change.
                return
            if left > (gained := now - self._first):
                left = min(left, 1 << max(gained, _FIRST_LEAP).bit_length() - 1)
            try:
                self._life.leap(left, self._watch, self._report if monitor else None)
            except _OverLimitError:
                return
            self._other_work += _LEAP_OVERHEAD
            if monitor:
                monitor(now + left)

    def _load(self, tree: Tree, generation: int) -> None:
        # With its centre at a corner of tiles, a small pattern comes back in as few as it went in.
        tree = tree._replace(nodes=tree.nodes + (IN_CORNER,) * (2 - len(tree.nodes)))
        half = 1 << tree.level - 1
        life = HashLife(rules_from(self._settings.rule, generation), self._settings.max_memory)
        life.load(tree.leaves, tree.nodes)
        self._life, self._start, self._centre = life, generation, (tree.x + half, tree.y + half)

    def _report(self) -> None:
        if self._monitor:
            self._monitor(self.generation)

    def _watch(self) -> int:
        self._report()
        if (more := min(self.limit - self.cost, REPORT_COST)) <= 0:
            raise _OverLimitError
        return self._life.work + math.ceil(more / self._result_cost)
