"""The two engines of the plane as runs, with the rules that they take and what they cost.

The unit of cost is a step of one tile under B3/S23, which takes about 35 ns.
"""

import math
from functools import lru_cache
from typing import NamedTuple, Protocol

from fastcore.life._plane.hashlife.hashlife import HashLife
from fastcore.life._plane.runs import Progress, Settings, check_memory
from fastcore.life._plane.tiles.lane import Lane
from fastcore.life._plane.tiles.seams import box_of, seams_of
from fastcore.life._plane.tiles.tiles import Tiles
from fastcore.life._quadtree.algebra import IN_CORNER, trimmed
from fastcore.life._quadtree.tree import LEAF_LEVEL, WORD_LEVEL, Tree, layers_for
from fastcore.life._rules.abilities import Abilities
from fastcore.life._rules.background import rules_from, strobes
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule
from fastcore.life._rules.topology import Topology
from fastcore.life._tables.stages import stages_of
from fastcore.runtime.checks import choice

TILES = Abilities((TruthTable, Diagram))
TILES_ON_GRIDS = Abilities((TruthTable, Diagram))
HASHLIFE = Abilities((TruthTable, Diagram))

REPORT_COST = 1 << 20
"""Of the work between two reports of progress: some tens of milliseconds."""

_FIRST_LEAP = 32

_LEAP_OVERHEAD = 16
"""A leap costs as much as so many results, even if it needs none."""
_CACHED_RESULTS = 1 << 15
"""So many cost half as much, since HashLife's tables are still in the processor's cache."""


class Costs(NamedTuple):
    tile: float
    """Of a step of one tile."""
    result: float
    """Of a result that HashLife has to work out."""
    tile_bytes: int


@lru_cache(maxsize=64)
def costs_of(rule: Rule) -> Costs:
    if isinstance(rule.form, Diagram):
        cell = stages_of(rule.form).cost / 25
        return Costs(4 + 870 * cell, 4 + 64 * cell, 2112)
    layers = layers_for(rule.states)
    tile = 1.0 if rule.name == "B3/S23" else 1.2 + len(rule.gates) / 100 + (layers > 1) * layers
    return Costs(tile, 3 + 4 * tile, 320 * layers)


def check_settings(rule: Rule, engine: object, max_memory: object) -> Settings:
    engine = choice("engine", engine, ("auto", "tiles", "hashlife"))
    if engine != "auto":
        (TILES if engine == "tiles" else HASHLIFE).check(rule, "engine", engine)
    return Settings(rule, engine, check_memory(max_memory))


def tile_count(tree: Tree) -> float:
    return tree.above(LEAF_LEVEL + 1).block_count()


def within_words(tree: Tree) -> Tree | None:
    """The same cells in a tree whose coordinates fit in 64 bits, if there is one."""
    tree = trimmed(tree) if tree.level > WORD_LEVEL else tree
    return tree if tree.level <= WORD_LEVEL else None


def tiles_fit(tree: Tree, settings: Settings) -> bool:
    return tile_count(tree) * costs_of(settings.rule).tile_bytes <= settings.max_memory


class TileRun:
    """The tiles, on the plane or within the edges of `grid`. The tree is `within_words`."""

    def __init__(
        self, tree: Tree, generation: int, settings: Settings, grid: Topology | None = None
    ) -> None:
        if not tiles_fit(tree, settings):
            raise MemoryError(f"the tiles need more than max_memory, {settings.max_memory:,} bytes")
        self._start, self._corner = generation, (tree.x, tree.y)
        self._tile_cost = costs_of(settings.rule).tile
        self._report_work = math.ceil(REPORT_COST / self._tile_cost)
        self._tiles = Tiles(rules_from(settings.rule, generation), settings.max_memory)
        if grid:
            self._tiles.bound(box_of(grid, *self._corner), seams_of(grid, *self._corner))
        self._tiles.load(tree.blocks(), tree.leaves)

    @property
    def generation(self) -> int:
        return self._start + self._tiles.generation

    @property
    def cost(self) -> float:
        """Of all its steps so far."""
        return self._tiles.work * self._tile_cost

    @property
    def awake(self) -> int:
        return self._tiles.awake

    def population(self) -> int:
        return self._tiles.population()

    def tree(self) -> Tree:
        return Tree(*self._tiles.cells()).shifted(*self._corner)

    def advance(self, target: int, progress: Progress, most_cost: float = math.inf) -> None:
        """It stops short once its `cost` has reached `most_cost`, unless all the tiles sleep."""
        tiles, most_work, report = self._tiles, most_cost / self._tile_cost, self._report_work
        while left := target - self._start - tiles.generation:
            if not tiles.awake:
                self._start += left - left % 2
                tiles.run(left % 2, report)
            elif (work := most_work - tiles.work) > 0:
                tiles.run(
                    left if left < report else report, report if work > report else math.ceil(work)
                )
            else:
                return
            if progress:
                progress(self.generation)

    def lane(self, until: int, most_cost: float = math.inf) -> Lane:
        most_work = most_cost / self._tile_cost if self.awake else math.inf
        return Lane(self._tiles, until - self._start, most_work)


class OutrunError(Exception):
    """Stops HashLife where the tiles would be faster."""


class Judge(Protocol):
    limit: float
    """The cost at which a leap is stopped."""
    due: float
    """The cost from which there is a review before the next leap."""

    def review(self, run: "LeapRun") -> None: ...


class LeapRun:
    """HashLife, for a tree that holds cells."""

    def __init__(
        self, tree: Tree, generation: int, settings: Settings, judge: Judge | None = None
    ) -> None:
        self._settings, self._judge, self._first = settings, judge, generation
        self._result_cost, self._strobes = costs_of(settings.rule).result, strobes(settings.rule)
        self._progress: Progress = None
        self._other_work = 0
        self._load(tree, generation)

    @property
    def generation(self) -> int:
        return self._start + self._life.generation

    @property
    def cost(self) -> float:
        """Of all its results so far."""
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

    def advance(self, target: int, progress: Progress) -> None:
        """A leap is at most as long as all before it, so that there is progress to report."""
        self._progress = progress
        while left := target - (now := self._start + self._life.generation):
            if self._strobes and self._life.generation % 2:  # Its results are for the other turn.
                if (tree := self.tree()).empty:
                    self._start += left
                    return
                self._other_work += self._life.work
                self._load(tree, now)
            gained = now - self._first
            if self._judge and gained and self.cost >= self._judge.due:
                self._judge.review(self)
                self._life.due = 0  # The limit has changed.
            if left > gained:
                left = min(left, 1 << max(gained, _FIRST_LEAP).bit_length() - 1)
            self._life.leap(left, self._watch, self._report if progress else None)
            self._other_work += _LEAP_OVERHEAD
            if progress:
                progress(now + left)

    def lane(self, until: int) -> None:
        return None

    def _load(self, tree: Tree, generation: int) -> None:
        # With its centre at a corner of tiles, a small pattern comes back in as few as it went in.
        tree = tree._replace(nodes=tree.nodes + (IN_CORNER,) * (2 - len(tree.nodes)))
        half = 1 << tree.level - 1
        life = HashLife(rules_from(self._settings.rule, generation), self._settings.max_memory)
        life.load(tree.leaves, tree.nodes)
        self._life, self._start, self._centre = life, generation, (tree.x + half, tree.y + half)

    def _report(self) -> None:
        if self._progress:
            self._progress(self.generation)

    def _watch(self) -> int:
        self._report()
        more = self._judge.limit - self.cost if self._judge else math.inf
        if more <= 0:
            raise OutrunError
        return self._life.work + math.ceil(min(more, REPORT_COST) / self._result_cost)
