"""Runs a pattern on a bounded grid, which may be far larger than the pattern, or infinite.

The run is a series of turns, and each takes the cheapest way that is right for its length. No
signal moves further than the rule's radius in a generation. So a pattern that is clear of the edges
can run on the plane until it might reach one, and parts that are far apart can run alone.

To a rule that only arrays can run, the plane is a grid with two infinite sides.
"""

import math

from fastcore.life._bounded.dense import ArrayRun, array_fits
from fastcore.life._bounded.sparse import clusters, on_grid, with_copies
from fastcore.life._plane.engines import (
    HASHLIFE,
    TILES_ON_GRIDS,
    TileRun,
    costs_of,
    tile_count,
    tiles_fit,
    within_words,
)
from fastcore.life._plane.runs import Progress, Resting, Run, Settings
from fastcore.life._plane.scheduling import start_on_plane
from fastcore.life._plane.tiles.lane import Lane
from fastcore.life._quadtree.algebra import same_cells, union
from fastcore.life._quadtree.tree import Bounds, Tree
from fastcore.life._rules.background import background
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.rule import Rule
from fastcore.life._rules.topology import Topology

_PLANE = Topology("P", 0, 0)

_SMALL_GRID, _SMALL_TABLE_GRID, _SMALL_WINDOW = 1 << 16, 1 << 12, 1 << 20
"""An array of so few cells costs little, however empty: against the tiles, and without them."""
_CELLS_PER_TILE = 1 << 11
"""An array steps about so many cells in the time of one tile."""
_SPARSE_AREA = 1 << 14
"""A window is sparse if it has more cells than this for each 16×16 block that holds any."""
_FEW_BLOCKS, _REPETITIVE = 1 << 10, 4
_SHORTEST_TURN = 64
# In steps of one tile.
_WORTH_A_CHANGE, _WORTH_A_DETOUR = 1 << 15, 1 << 19
"""The work that repays a change to the plane, and making copies or cutting out parts."""
_LOOK_COST, _LOOK_COST_PER_TILE = 1 << 14, 128
"""The work that repays a look at the cells between two turns of the tiles."""
_TILE_TURN = 480
"""Generations, or ten times as many as often as need be. Most periods divide it."""


def start_run(tree: Tree, generation: int, settings: Settings) -> Run:
    """A run on the rule's grid, or else on the plane."""
    rule = settings.rule
    if not rule.topology and HASHLIFE.runs(rule):
        return start_on_plane(tree, generation, settings)
    grid = rule.topology or _PLANE
    area = grid.width * grid.height
    most = _SMALL_WINDOW
    if TILES_ON_GRIDS.runs(rule):
        most = _SMALL_TABLE_GRID if isinstance(rule.form, Diagram) else _SMALL_GRID
    if rule.fills_space or (0 < area <= most and _suits_arrays(grid, settings)):
        return ArrayRun(tree, generation, settings, grid, _whole(grid))
    return GridRun(tree, generation, settings, grid)


class GridRun:
    def __init__(self, tree: Tree, generation: int, settings: Settings, grid: Topology) -> None:
        self._settings, self._grid, self._first = settings, grid, generation
        self._run: Run = Resting(tree, generation)
        self._turn_end: float = generation
        self._on_plane = False
        self._parts: list[Run] = []  # Of a turn that was stopped, for the next step to finish.
        self._parts_span = generation, generation
        self._turns, self._earlier, self._earlier_at = 0, tree, generation

    @property
    def generation(self) -> int:
        return self._run.generation

    def population(self) -> int:
        return self._run.population()

    def tree(self) -> Tree:
        return self._run.tree()

    def advance(self, target: int, progress: Progress) -> None:
        while (now := self._run.generation) < target:
            if now < self._turn_end:
                self._run.advance(int(min(target, self._turn_end)), progress)
            elif not (bounds := (tree := self._run.tree()).bounds()):
                self._run, self._turn_end = Resting(tree, now), math.inf
            elif not self._skip_laps(tree, target):
                self._start_turn(tree, bounds, target, progress)

    def lane(self, until: int) -> Lane | None:
        return self._run.lane(int(min(until, self._turn_end)))

    def _skip_laps(self, tree: Tree, target: int) -> bool:
        """Brent's method: compare with one earlier state, and renew it as the turns double."""
        rule, now = self._settings.rule, self.generation
        period = now - self._earlier_at
        in_step = background(rule, now) == background(rule, self._earlier_at)
        laps = (target - now) // period if period and in_step else 0
        if laps and (shift := _repeat(self._grid, self._earlier, tree)):
            self._rest(tree.shifted(laps * shift[0], laps * shift[1]), now + laps * period)
            self._turns, self._earlier, self._earlier_at = 0, self.tree(), self.generation
            return True
        self._turns += 1
        if self._turns.bit_count() == 1:
            self._earlier, self._earlier_at = tree, now
        return False

    def _start_turn(self, tree: Tree, bounds: Bounds, target: int, progress: Progress) -> None:
        settings, grid, now = self._settings, self._grid, self.generation
        rule, past = settings.rule, max(now - self._first, _SHORTEST_TURN)
        tiled = TILES_ON_GRIDS.runs(rule) and tiles_fit(tree, settings) and within_words(tree)
        awake = self._run.awake if isinstance(self._run, TileRun) else tile_count(tree)
        # What the tiles would cost for a generation. Without them, every other way is worth it.
        rate = 2 + awake * costs_of(rule).tile if tiled else math.inf
        blocks = tree.block_count()
        depth = min(_turn_among_copies(grid, rule, blocks, len(tree.leaves)), target - now, past)

        # Turns of one length meet a cycle soonest, so ships that keep circling take only these.
        circling = depth == _shorter_side(grid) and depth * depth > _SPARSE_AREA * blocks
        if circling and depth * rate >= _WORTH_A_CHANGE:
            return self._run_among_copies(tree, depth, progress)
        gap = _gap(grid, bounds)
        if HASHLIFE.runs(rule) and gap >= _SHORTEST_TURN and gap * rate >= _WORTH_A_CHANGE:
            return self._start_on_plane(tree, gap)

        turn = min(past, max(max(bounds[2:]) // 4, _SHORTEST_TURN)) // rule.radius or 1
        window = _window(grid, bounds, turn * rule.radius)
        sparse = window[2] * window[3] > max(_SMALL_WINDOW, _SPARSE_AREA * blocks)
        if sparse or not array_fits(window, settings):
            least = max(math.ceil(_WORTH_A_DETOUR / rate), 1)
            if depth >= least:
                return self._run_among_copies(tree, depth, progress)
            apart = 2 * max(_SHORTEST_TURN, least, rule.radius)
            if grid.kind == "P" and target - now >= least and (split := clusters(tree, apart)):
                turn = min(target - now, split[1] // (2 * rule.radius))
                return self._run_apart(split[0], turn, progress)

        if not tiled:
            return self._start_array(tree, window, turn)
        busy = awake * _CELLS_PER_TILE > grid.width * grid.height
        if isinstance(rule.form, Diagram) and not isinstance(self._run, TileRun):
            busy = False  # Most cells of a table's pattern may be asleep, as a turn will show.
        if busy and _suits_arrays(grid, settings):
            return self._start_array(tree, _whole(grid), turn)
        return self._start_tiles(tiled, _tile_turn(rate, tile_count(tree)))

    def _start_on_plane(self, tree: Tree, turn: int) -> None:
        now = self.generation
        if not self._on_plane:
            self._rest(tree, now)
            self._run, self._on_plane = start_on_plane(tree, now, self._settings), True
        self._turn_end = now + turn

    def _start_tiles(self, tree: Tree, turn: int) -> None:
        now = self.generation
        if self._on_plane or not isinstance(self._run, TileRun):
            self._rest(tree, now)
            self._run = TileRun(tree, now, self._settings, self._grid)
        self._turn_end = now + turn if self._run.awake else math.inf

    def _start_array(self, tree: Tree, window: Bounds, turn: int) -> None:
        now = self.generation
        self._rest(tree, now)
        self._run = ArrayRun(tree, now, self._settings, self._grid, window)
        self._turn_end = math.inf if window == _whole(self._grid) else now + turn

    def _run_among_copies(self, tree: Tree, turn: int, progress: Progress) -> None:
        now = self.generation
        self._rest(tree, now)
        rule = self._settings.rule
        copies = with_copies(tree, self._grid, turn * rule.radius)
        run = start_run(copies, now, self._settings._replace(rule=rule.on(None)))
        try:
            run.advance(now + turn, progress)
        finally:  # A turn that is stopped keeps its generations.
            self._rest(on_grid(run.tree(), self._grid), run.generation)

    def _run_apart(self, parts: list[Tree], turn: int, progress: Progress) -> None:
        now, (start, end) = self.generation, self._parts_span
        if not start == now < end <= now + turn:
            self._parts = [GridRun(part, now, self._settings, self._grid) for part in parts]
            self._parts_span = _, end = now, now + turn
        report = None if progress is None else lambda _: progress(now)
        for index, run in enumerate(self._parts):
            run.advance(end, report)
            self._parts[index] = Resting(run.tree(), end)
        self._rest(union([run.tree() for run in self._parts]), end)
        self._parts = []

    def _rest(self, tree: Tree, generation: int) -> None:
        """End the turn, and let go of its engine."""
        self._run, self._turn_end, self._on_plane = Resting(tree, generation), generation, False


def _whole(grid: Topology) -> Bounds:
    return grid.left, grid.top, grid.width, grid.height


def _suits_arrays(grid: Topology, settings: Settings) -> bool:
    """Whether an array can hold the whole grid."""
    return bool(grid.width and grid.height) and array_fits(_whole(grid), settings)


def _shorter_side(grid: Topology) -> int:
    return min(filter(None, (grid.width, grid.height)), default=-1)


def _turn_among_copies(grid: Topology, rule: Rule, blocks: float, distinct_blocks: int) -> int:
    """The most generations to run among copies of the grid, which is 0 if there are none."""
    if grid.kind == "P":
        return 0
    if grid.kind != "T" and not rule.isotropic:  # Mirrored copies would go their own way.
        return 1
    side = _shorter_side(grid)
    if not HASHLIFE.runs(rule):
        return min(side, max(_SHORTEST_TURN, rule.radius)) // rule.radius
    # Copies a whole side deep are nine times the work, but a ship circles in a few turns.
    share = 1 if blocks <= _FEW_BLOCKS else 4 if blocks > _REPETITIVE * distinct_blocks else 16
    return max(side // share, min(side, _SHORTEST_TURN))


def _tile_turn(rate: float, tiles: float) -> int:
    turn = _TILE_TURN
    while turn * rate < _LOOK_COST + _LOOK_COST_PER_TILE * tiles:
        turn *= 10
    return turn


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


def _repeat(grid: Topology, earlier: Tree, later: Tree) -> tuple[int, int] | None:
    """How far the same cells have moved, if that is only along an infinite side."""
    before, after = earlier.bounds(), later.bounds()
    if not (before and after):
        return None
    dx = 0 if grid.width else after[0] - before[0]
    dy = 0 if grid.height else after[1] - before[1]
    return (dx, dy) if same_cells(earlier.shifted(dx, dy), later) else None
