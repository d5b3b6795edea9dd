"""Runs a pattern on a bounded grid, which may be far larger than the pattern, or infinite.

No signal moves more than a cell in a generation. So a pattern that is clear of the edges can run
on the plane until it might reach one, and otherwise it needs only a window of the grid. Where that
window would be mostly empty, the pattern runs on the plane among copies of itself, if the edges are
joined, and in parts that are too far apart to meet, if they are dead.
"""

import math
from dataclasses import replace

from fastcore.life._bounded.dense import advance_grid
from fastcore.life._bounded.sparse import clusters, on_grid, with_copies
from fastcore.life._plane.islands import union
from fastcore.life._plane.scheduling import Run
from fastcore.life._quadtree.algebra import same_cells
from fastcore.life._quadtree.tree import Bounds, Tree
from fastcore.life._rules.background import background
from fastcore.life._rules.topology import Topology
from fastcore.runtime.checks import brief

_SMALL_GRID = 1 << 20
"""Up to this many cells, the whole grid is always run."""
_SHORTEST_TURN = 64
_BYTES_PER_CELL = 4
_SPARSE_AREA = 1 << 14
"""The cells of a window, for each 16×16 block that holds any, from which an array is slower."""
_FEW_BLOCKS = 1 << 10


def finish_anywhere(run: Run, engine: str) -> Tree:
    """The end of a run, on its rule's grid or else on the plane."""
    grid = run.rule.topology
    return _finish_on_grid(run, grid, engine) if grid and run.total else run.finish(engine)


def _finish_on_grid(run: Run, grid: Topology, engine: str) -> Tree:
    if 0 < grid.width * grid.height <= _SMALL_GRID:
        _run_window(run, grid, (grid.left, grid.top, grid.width, grid.height), run.total)
        return run.tree

    earlier, earlier_done, turns = run.tree, 0, 0
    while run.left and (bounds := run.tree.bounds()):
        _take_turn(run, grid, engine, bounds)
        # Brent's method: compare with one earlier state, and renew it when the turns have doubled.
        in_step = background(run.rule, run.done) == background(run.rule, earlier_done)
        if in_step and (shift := _repeat(grid, earlier, run.tree)):
            laps = run.left // (run.done - earlier_done)
            run.tree = run.tree.shifted(laps * shift[0], laps * shift[1])
            run.done += laps * (run.done - earlier_done)
        turns += 1
        if turns.bit_count() == 1:
            earlier, earlier_done = run.tree, run.done
    return run.tree


def _take_turn(run: Run, grid: Topology, engine: str, bounds: Bounds) -> None:
    gap = min(_gaps(grid, bounds))
    turn = min(run.left, max(_SHORTEST_TURN, min(run.done, max(bounds[2:]) // 4)))
    window = _window(grid, bounds, turn)
    area, blocks = window[2] * window[3], run.tree.block_count()
    sparse = area > max(_SMALL_GRID, _SPARSE_AREA * blocks) or not _fits(run, window)
    if gap >= _SHORTEST_TURN:
        _run_plane(run, engine, int(min(gap, run.left)))
    elif sparse and grid.kind != "P":
        # Copies a whole side deep are nine times the work, but a ship circles in a few turns.
        side = min(filter(None, (grid.width, grid.height)))
        deepest = side if blocks <= _FEW_BLOCKS else max(side // 16, min(side, _SHORTEST_TURN))
        turn = min(run.left, deepest, max(_SHORTEST_TURN, run.done))
        run.tree = with_copies(run.tree, grid, turn)
        _run_plane(run, engine, turn)
        run.tree = on_grid(run.tree, grid)
    elif sparse and (split := clusters(run.tree, 2 * _SHORTEST_TURN)):
        _run_apart(run, grid, engine, split[0], min(run.left, split[1] // 2))
    else:
        _run_window(run, grid, window, turn)


def _run_apart(run: Run, grid: Topology, engine: str, parts: list[Tree], generations: int) -> None:
    def finish(part: Tree) -> Tree:
        alone = Run(
            part, run.rule, run.now, generations, run.max_memory, lambda _: run.progress(run.done)
        )
        return _finish_on_grid(alone, grid, engine)

    run.tree = union([finish(part) for part in parts])
    run.done += generations


def _fits(run: Run, window: Bounds) -> bool:
    return window[2] * window[3] * _BYTES_PER_CELL <= run.max_memory


def _gaps(grid: Topology, bounds: Bounds) -> tuple[float, float]:
    """The cells between the pattern and the nearer edge, across and down."""
    x, y, width, height = bounds
    return (
        min(x - grid.left, grid.left + grid.width - x - width) if grid.width else math.inf,
        min(y - grid.top, grid.top + grid.height - y - height) if grid.height else math.inf,
    )


def _window(grid: Topology, bounds: Bounds, generations: int) -> Bounds:
    """A part of the grid that, with its edges joined in the same way, gives the same result."""
    simple = grid.kind in "PT" and not (grid.shift_x or grid.shift_y)

    def span(start: int, length: int, grid_start: int, grid_length: int) -> tuple[int, int]:
        low, high = start - generations, start + length + generations
        if not grid_length:
            return low, high - low
        inner_low, inner_high = max(low, grid_start), min(high, grid_start + grid_length)
        if simple and (grid.kind == "P" or (inner_low, inner_high) == (low, high)):
            return inner_low, inner_high - inner_low
        return grid_start, grid_length

    x, width = span(bounds[0], bounds[2], grid.left, grid.width)
    y, height = span(bounds[1], bounds[3], grid.top, grid.height)
    return x, y, width, height


def _run_window(run: Run, grid: Topology, window: Bounds, generations: int) -> None:
    x, y, width, height = window
    if not _fits(run, window):
        raise MemoryError(
            f"{brief(width)} by {brief(height)} cells of the grid :{grid} need more than "
            f"max_memory, {run.max_memory:,} bytes"
        )
    cells = advance_grid(
        run.tree.to_cells(window),
        replace(run.rule, topology=grid._replace(width=width, height=height)),
        generations,
        generation=run.now,
        progress=lambda done: run.progress(run.done + done),
    )
    run.tree = Tree.from_cells(cells, run.rule.states, x, y)
    run.done += generations


def _run_plane(run: Run, engine: str, generations: int) -> None:
    def progress(done: int) -> None:
        run.progress(run.done + done)

    on_plane = Run(run.tree, run.rule, run.now, generations, run.max_memory, progress)
    run.tree = on_plane.finish(engine)
    run.done += generations


def _repeat(grid: Topology, earlier: Tree, later: Tree) -> tuple[int, int] | None:
    """How far the same cells have moved, if that is only along an infinite side."""
    before, after = earlier.bounds(), later.bounds()
    if not (before and after):
        return None
    dx = 0 if grid.width else after[0] - before[0]
    dy = 0 if grid.height else after[1] - before[1]
    return (dx, dy) if same_cells(earlier.shifted(dx, dy), later) else None
