"""Runs a pattern on a bounded grid, which may be far larger than the pattern, or infinite.

The run is a series of turns, and each takes the cheapest way that is right for its length. No
signal moves further than the rule's radius in a generation. So a pattern that is clear of the edges
can run on the plane until it might reach one, and parts that are far apart can run alone.

To a rule that only arrays can run, the plane is a grid with two infinite sides.
"""

import math
from contextlib import nullcontext

from fastcore.life._plane.tiles.tiles import Tiles
from fastcore.life._quadtree.algebra import same_cells, union
from fastcore.life._quadtree.tree import Bounds, Tree
from fastcore.life._rules.background import background
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.rule import Rule
from fastcore.life._rules.topology import Topology
from fastcore.life._runs.auto import start_on_plane
from fastcore.life._runs.dense import ArrayRun, array_fits
from fastcore.life._runs.engines import PLANE_RULES, TileRun, costs_of, tile_count, tiles_fit
from fastcore.life._runs.run import Monitor, Resting, Run, Scheduler, Settings
from fastcore.life._runs.sparse import clusters, on_grid, with_copies

_PLANE = Topology("P", 0, 0)

_SMALL_GRID = 1 << 12
"""A grid of so few cells is an array from the start, which makes short runs 1.2 to 5× as fast."""
_CELLS_PER_TILE = 1 << 11
"""An array steps about so many cells in the time of one tile."""
_SPARSE_AREA = 1 << 14
"""An area is sparse if it has more cells than this for each 16×16 block that holds any."""
_SMALL_WINDOW = 1 << 20
"""An array of so few cells costs little, however empty it is."""
_SHORTEST_TURN = 64
_TILE_TURN = 480
"""A turn of the tiles lasts so many generations, times a power of ten. Most periods divide it."""
_WORTH_A_CHANGE, _WORTH_A_DETOUR = 1 << 15, 1 << 19
"""The tiles' cost that repays a change to the plane, and making copies or cutting out parts."""


def start_run(tree: Tree, generation: int, settings: Settings) -> Run:
    """A run on the rule's grid, or else on the plane."""
    rule, grid = settings.rule, settings.rule.topology or _PLANE
    if not rule.topology and PLANE_RULES.runs(rule):
        return start_on_plane(tree, generation, settings)
    if rule.fills_space or 0 < grid.width * grid.height <= _SMALL_GRID:
        return ArrayRun(tree, generation, settings, grid, grid.bounds)
    return GridRun(tree, generation, settings, grid)


class GridRun(Scheduler):
    """Runs a grid in turns. `_start_turn` chooses the way for each."""

    def __init__(self, tree: Tree, generation: int, settings: Settings, grid: Topology) -> None:
        self._settings, self._grid, self._first = settings, grid, generation
        self._unbounded = settings._replace(rule=settings.rule.on(None))
        self._run = Resting(tree, generation)
        self._turn_end: float = generation
        self._on_plane = False
        self._parts: list[Run] = []  # Those of a turn that was stopped, for the next step.
        self._parts_span = generation, generation
        self._turns, self._earlier, self._earlier_at = 0, tree, generation
        self._earlier_bounds: Bounds = 0, 0, 0, 0

    def advance(self, target: int, monitor: Monitor | None) -> None:
        while (now := self._run.generation) < target:
            if now < self._turn_end:
                self._run.advance(int(min(target, self._turn_end)), monitor)
            elif not (bounds := (tree := self._run.tree()).bounds()):
                self._run, self._turn_end = Resting(tree, now), math.inf
            elif not self._skip_periods(tree, bounds, target):
                self._start_turn(tree, bounds, target, monitor)

    def tiles_until(self, generation: int) -> Tiles | None:
        return self._run.tiles_until(int(min(generation, self._turn_end)))

    def _skip_periods(self, tree: Tree, bounds: Bounds, target: int) -> bool:
        """Brent's method: compare with one earlier state, and renew it as the turns double."""
        rule, grid, now = self._settings.rule, self._grid, self.generation
        period, (x, y, *size) = now - self._earlier_at, self._earlier_bounds
        # A pattern may move only along an infinite side.
        dx, dy = 0 if grid.width else bounds[0] - x, 0 if grid.height else bounds[1] - y
        if (
            0 < period <= target - now
            and bounds == (x + dx, y + dy, *size)
            and background(rule, now) == background(rule, self._earlier_at)
            and same_cells(self._earlier.shifted(dx, dy), tree)
        ):
            periods = (target - now) // period
            self._rest(tree.shifted(periods * dx, periods * dy), now + periods * period)
            self._turns, self._earlier_at = 0, self.generation
            return True
        self._turns += 1
        if self._turns.bit_count() == 1:
            self._earlier, self._earlier_bounds, self._earlier_at = tree, bounds, now
        return False

    def _start_turn(self, tree: Tree, bounds: Bounds, target: int, monitor: Monitor | None) -> None:
        settings, grid, now = self._settings, self._grid, self.generation
        rule, past = settings.rule, max(now - self._first, _SHORTEST_TURN)
        tiled, blocks = PLANE_RULES.runs(rule) and tiles_fit(tree, settings), tree.block_count()
        # What the tiles would cost for a generation. Without them, every other way is worth it.
        rate = 2 + self._awake(tree) * costs_of(rule).tile if tiled else math.inf
        depth = min(_most_among_copies(grid, rule), target - now, past)

        # Only turns of one length meet a cycle, so ships that keep circling the grid take no other.
        circling = depth == _shorter_side(grid) and depth * depth > _SPARSE_AREA * blocks
        if circling and depth * rate >= _WORTH_A_CHANGE:
            return self._run_among_copies(tree, depth, monitor)
        # This and the next two let HashLife run, and so gain without bound on a large grid.
        gap = _gap(grid, bounds)
        if PLANE_RULES.runs(rule) and gap >= _SHORTEST_TURN and gap * rate >= _WORTH_A_CHANGE:
            return self._start_on_plane(tree, gap)

        turn = min(past, max(max(bounds[2:]) // 4, _SHORTEST_TURN)) // rule.radius or 1
        window = _window(grid, bounds, turn * rule.radius)
        sparse = window[2] * window[3] > max(_SMALL_WINDOW, _SPARSE_AREA * blocks)
        if sparse or not array_fits(window, settings):
            least = max(math.ceil(_WORTH_A_DETOUR / rate), 1)
            if depth >= least:
                return self._run_among_copies(tree, depth, monitor)
            apart = 2 * max(_SHORTEST_TURN, least, rule.radius)
            if grid.kind == "P" and target - now >= least and (split := clusters(tree, apart)):
                turn = min(target - now, split[1] // (2 * rule.radius))
                return self._run_apart(split[0], turn, monitor)

        if not tiled:
            return self._start_array(tree, window, turn)
        if self._is_busy(tree):  # A soup on a 1024² torus is 2.8× as fast in an array.
            return self._start_array(tree, grid.bounds, turn)
        return self._start_tiles(tree, rate)

    def _awake(self, tree: Tree) -> float:
        return self._run.awake if isinstance(self._run, TileRun) else tile_count(tree)

    def _is_busy(self, tree: Tree) -> bool:
        """Whether an array of the whole grid would be faster than the tiles, and fits."""
        if isinstance(self._settings.rule.form, Diagram) and not isinstance(self._run, TileRun):
            return False  # Most of it may sleep, as a turn will show. Langton's ant gains 24×.
        area = self._grid.width * self._grid.height
        busy = 0 < area < self._awake(tree) * _CELLS_PER_TILE
        return busy and array_fits(self._grid.bounds, self._settings)

    def _start_on_plane(self, tree: Tree, turn: int) -> None:
        now = self.generation
        if not self._on_plane:
            self._rest(tree, now)
            self._run, self._on_plane = start_on_plane(tree, now, self._unbounded), True
        self._turn_end = now + turn

    def _start_tiles(self, tree: Tree, rate: float) -> None:
        now, turn = self.generation, _TILE_TURN
        if self._on_plane or not isinstance(self._run, TileRun):
            self._rest(tree, now)
            self._run = TileRun(tree, now, self._settings)
        # A turn must cost much more than the look at its cells that follows it.
        while turn * rate < _WORTH_A_CHANGE / 2 + 128 * tile_count(tree):
            turn *= 10
        self._turn_end = now + turn if self._run.awake else math.inf

    def _start_array(self, tree: Tree, window: Bounds, turn: int) -> None:
        now = self.generation
        self._rest(tree, now)
        self._run = ArrayRun(tree, now, self._settings, self._grid, window)
        self._turn_end = math.inf if window == self._grid.bounds else now + turn

    def _run_among_copies(self, tree: Tree, turn: int, monitor: Monitor | None) -> None:
        now = self.generation
        self._rest(tree, now)
        copies = with_copies(tree, self._grid, turn * self._settings.rule.radius)
        run = start_run(copies, now, self._unbounded)
        try:
            run.advance(now + turn, monitor)
        finally:  # A turn that is stopped keeps its generations.
            self._rest(on_grid(run.tree(), self._grid), run.generation)

    def _run_apart(self, parts: list[Tree], turn: int, monitor: Monitor | None) -> None:
        now, (start, end) = self.generation, self._parts_span
        if not start == now < end <= now + turn:
            self._parts = [GridRun(part, now, self._settings, self._grid) for part in parts]
            self._parts_span = _, end = now, now + turn
        with monitor.held_at(now) if monitor else nullcontext():
            for index, run in enumerate(self._parts):
                run.advance(end, monitor)
                self._parts[index] = Resting(run.tree(), end)
        self._rest(union([run.tree() for run in self._parts]), end)
        self._parts = []

    def _rest(self, tree: Tree, generation: int) -> None:
        """End the turn, and let go of its engine."""
        self._run, self._turn_end, self._on_plane = Resting(tree, generation), generation, False


def _shorter_side(grid: Topology) -> int:
    return min(filter(None, (grid.width, grid.height)), default=-1)


def _most_among_copies(grid: Topology, rule: Rule) -> int:
    """The most generations to run among copies of the grid, which is 0 if there are none."""
    if grid.kind == "P":
        return 0
    if not rule.suits_copies:  # Mirrored copies would go their own way.
        return 1
    if PLANE_RULES.runs(rule):
        return _shorter_side(grid)
    return min(_shorter_side(grid), max(_SHORTEST_TURN, rule.radius)) // rule.radius


def _gap(grid: Topology, bounds: Bounds) -> int:
    """The cells between the pattern and the nearest edge, or 0 if there is no edge."""
    spans = zip(
        bounds[:2], bounds[2:], (grid.left, grid.top), (grid.width, grid.height), strict=True
    )
    gaps = (min(at - start, start + side - at - size) for at, size, start, side in spans if side)
    return min(gaps, default=0)


def _window(grid: Topology, bounds: Bounds, margin: int) -> Bounds:
    """A part of the grid that, with its edges joined in the same way, gives the same result."""
    simple = grid.kind in "PT" and not (grid.shift_x or grid.shift_y)

    def span(start: int, length: int, grid_start: int, grid_length: int) -> tuple[int, int]:
        low, high = start - margin, start + length + margin
        if not grid_length:
            return low, high - low
        inner_low, inner_high = max(low, grid_start), min(high, grid_start + grid_length)
        if simple and (grid.kind == "P" or (inner_low, inner_high) == (low, high)):
            return inner_low, inner_high - inner_low
        return grid_start, grid_length

    x, width = span(bounds[0], bounds[2], grid.left, grid.width)
    y, height = span(bounds[1], bounds[3], grid.top, grid.height)
    return x, y, width, height
