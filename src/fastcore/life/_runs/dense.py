"""Runs a finite grid, or a window of one, as an array."""

from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.bitsliced.bitsliced import BitSliced
from fastcore.life._arrays.choosing import check_options, start
from fastcore.life._arrays.engine import Engine
from fastcore.life._quadtree.tree import Bounds, Tree
from fastcore.life._rules.background import background, rules_from, strobes
from fastcore.life._rules.rule import Rule
from fastcore.life._rules.topology import Topology
from fastcore.life._runs.run import Monitor, Run, Settings
from fastcore.runtime.checks import brief

_BYTES_PER_CELL = 4
_STRIDE = 120
"""The cells are compared at multiples of this, which most periods divide. It is even, so that they
are compared against the same background."""
_REPORT_SECONDS = 0.05
_FIRST_REPORT = 1 << 22
"""Cells times generations before the first report, which is soon enough under any rule."""


def array_fits(window: Bounds, settings: Settings) -> bool:
    return window[2] * window[3] * _BYTES_PER_CELL <= settings.max_memory


class ArrayRun(Run):
    """A window whose edges are joined as those of `grid` are. It skips ahead once it repeats."""

    def __init__(
        self, tree: Tree, generation: int, settings: Settings, grid: Topology, window: Bounds
    ) -> None:
        _, _, width, height = self._window = window
        if not array_fits(window, settings):
            where = f"the grid :{grid}" if settings.rule.topology else "the plane"
            raise MemoryError(
                f"{brief(width)} by {brief(height)} cells of {where} need more than "
                f"max_memory, {settings.max_memory:,} bytes"
            )
        rule = self._rule = settings.rule.on(grid._replace(width=width, height=height))
        self._start, cells = generation, tree.to_cells(window)
        # Joined edges show no background, so the true cells can run under the rule itself.
        self._true_cells = strobes(rule) and grid.kind != "P"
        first, second = rules_from(rule, generation)
        if self._true_cells:
            cells ^= background(rule, generation)
            first = second = rule
        self._engine = _start_engine(cells[None], first, second)
        self._period = 0
        self._between_reports = _FIRST_REPORT // (width * height * rule.radius**2) + 1
        self._remembered, self._remembered_at = b"", 0

    @property
    def generation(self) -> int:
        return self._start + self._engine.generation

    def population(self) -> int:
        count = self._engine.population()
        return self._window[2] * self._window[3] - count if self._inverted() else count

    def tree(self) -> Tree:
        cells = self._cells()
        if self._inverted():
            cells ^= 1
        return Tree.from_cells(cells, self._rule.states, *self._window[:2])

    def advance(self, target: int, monitor: Monitor | None) -> None:
        engine = self._engine
        while left := target - self._start - engine.generation:
            if self._period and left >= self._period:
                self._start += left - left % self._period
            else:
                stride = min(left, _STRIDE - engine.generation % _STRIDE)
                (self._step_briefly if monitor else engine.step)(stride)
                if left > _STRIDE and not (self._period or engine.generation % _STRIDE):
                    self._look_for_period()
            if monitor:
                monitor(self.generation)

    def _step_briefly(self, generations: int) -> None:
        """Stop short if a report is due, as a large array takes seconds over a stride."""
        most, started = self._between_reports, perf_counter()
        self._engine.step(min(generations, most))
        quick = perf_counter() - started < _REPORT_SECONDS
        self._between_reports = min(2 * most, _STRIDE) if quick else max(most // 2, 1)

    def _look_for_period(self) -> None:
        """Brent's method: compare with one remembered state, and replace it ever more rarely."""
        state, now = self._cells().tobytes(), self._engine.generation
        if state == self._remembered:
            self._period, self._remembered = now - self._remembered_at, b""
        elif now >= 2 * self._remembered_at:
            self._remembered, self._remembered_at = state, now

    def _inverted(self) -> bool:
        return self._true_cells and bool(background(self._rule, self.generation))

    def _cells(self) -> NDArray[np.uint8]:
        cells = np.empty((self._window[3], self._window[2]), np.uint8)
        self._engine.read(cells[None])
        return cells


def _start_engine(cells: NDArray[np.uint8], first: Rule, second: Rule) -> Engine:
    """The two rules take turns. They differ only within dead edges."""
    if first == second:
        return start(cells, check_options(first, "torus", False, "auto", None))
    engine = BitSliced(cells, first, False, False, None)
    engine.alternate_with(second)
    return engine
