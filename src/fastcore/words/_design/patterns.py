"""Anneals patterns and tries to fill them, and mends each where its fill got stuck."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import count, islice
from random import Random
from typing import NamedTuple

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._design.blocks import Annealer, anneal
from fastcore.words._design.outline import Limits, Outline
from fastcore.words._design.stages import Stage
from fastcore.words._design.weak_words import Fill, with_fewer_weak_words
from fastcore.words._filler.diagnosis import culprits
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import SLICE, Strategy, luby
from fastcore.words._filler.obstacles import lone_obstacle, plain_obstacle
from fastcore.words._filler.portfolio import Search
from fastcore.words._filler.solver import Solver
from fastcore.words._grids.cells import Slot


class _Run(NamedTuple):
    heat: int
    moves_a_cell: int


class _Blame(NamedTuple):
    stuck: tuple[Slot, ...]
    wordless: tuple[Slot, ...] = ()


RUNS_A_ROUND = 8
_FINALISTS = 2
_FIRST, _FINAL, _MENDING = _Run(400, 22), _Run(200, 22), _Run(80, 4)
_PRICES = (8, 5, 3, 2)
"""Of a block, in a stage's first rounds."""
_PATTERNS_A_ROUND, _FILLS_A_ROUND = 40, 4
"""A round ends after so many patterns, or after the work of so many whole fills."""
_MOST_BLAMED = 4
_MOST_REPEATS = 3
"""After so many mendings in a row give refuted patterns again, the worst slot is forbidden."""
_BY_CELLS = Strategy(portfolio=("probes", "proof"))
"""Word searches score better, but take many times as long to fill a hard pattern or refute it."""
_FILL_WORK = 8 * SLICE // 225  # For each cell: some 40 ms for a 15×15 pattern.
_QUICK_ROUNDS = 4  # After each so many, patterns may get several times that work.
# What annealing and setting up a fill take, in the filler's units of work.
_MOVE_WORK, _SETTING_UP = 400, SLICE // 2
_HOPELESS_ROUNDS = 200
"""So many in a row end a stage, if each of their patterns is proved to have no fill."""
_HOPELESS_FOR_A_START = 8
"""The same, before the last stage. A start has one placing, so more rounds find little new."""
_MOST_DRAWS = 10_000
"""A theme is refused if so many placings of it all force blocks that break a rule."""
_FALLBACK_DUE = (1 / 4, 9 / 10)
"""The parts of the timeout after which a call finds any fill, and takes out its weak words."""


class PatternSearch:
    """`draw` gives the outline for one run, or None if it is to be asked again."""

    def __init__(
        self,
        draw: Callable[[Random], Outline | None],
        limits: Limits,
        allowance: Allowance,
        rng: Random,
        team: int,
        *,
        is_start: bool = False,
    ) -> None:
        self._draw, self._limits, self._allowance = draw, limits, allowance
        self._rng, self._team, self._area = rng, team, limits.width * limits.height
        self._patience = _HOPELESS_FOR_A_START if is_start else _HOPELESS_ROUNDS
        self._has_place, self._hopeless_rounds, self._other_work = False, 0, 0.0
        self._refuted: dict[tuple[str, ...], _Blame] = {}
        self._fallback_stage: Callable[[], Stage] | None = None
        self._fallback: Fill | None = None
        self._fallback_rng, self._fallback_steps = copy(rng), list(_FALLBACK_DUE)
        self.solver: Solver | None = None
        """That of the last pattern."""
        self.tried = 0

    def best_fill(
        self, stages: Iterable[Stage], fallback: Callable[[], Stage] | None
    ) -> Fill | None:
        """The first fill with no weak word or, of each stage's first fill, the one with fewest.

        If the stages give none, it is a fill from the `fallback` stage. Raises OutOfTime if the
        time ends before any is found.
        """
        fills: list[Fill] = []
        try:
            for stage in stages:
                if fills and stage.is_last:
                    break
                is_needless = fills or (stage.is_last and self._fallback is None)
                self._fallback_stage = None if is_needless else fallback
                if (search := self._first_fill(stage)) and self.solver:
                    fills.append(with_fewer_weak_words(self.solver, search))
                    if not fills[-1].weak:
                        break
        except OutOfTime:
            if not fills and self._fallback is None:
                raise
        return min(fills, key=lambda fill: fill.weak, default=self._fallback)

    def _work_on_fallback(self) -> None:
        """It has random numbers and work of its own, so the clock changes no stage's result."""
        allowance, steps, work = self._allowance, self._fallback_steps, self._allowance.work
        if self._fallback_stage and steps and allowance.elapsed >= steps[0] * allowance.limit:
            del steps[0]
            if self._fallback is None:
                self._find_fallback(self._fallback_stage())
            else:
                self._fallback = with_fewer_weak_words(self._fallback.solver, self._fallback.search)
            self._other_work -= allowance.work - work

    def _find_fallback(self, stage: Stage) -> None:
        rng = self._fallback_rng
        other = PatternSearch(self._draw, self._limits, self._allowance, rng, self._team)
        try:
            if (search := other._first_fill(stage)) and other.solver:
                self._fallback = Fill(other.solver, search, len(search.words))
        finally:
            self.solver, self.tried = other.solver or self.solver, self.tried + other.tried

    def _first_fill(self, stage: Stage) -> Search | None:
        until, self._hopeless_rounds, self._refuted = self._work + stage.work, 0, {}
        patience = _HOPELESS_ROUNDS if stage.is_last else self._patience
        for number in count():
            self._hopeless_rounds += 1
            if search := self._round(stage, number, until):
                return search
            if self._work >= until or self._hopeless_rounds >= patience:
                break
        return None

    @property
    def _work(self) -> float:
        return self._allowance.work + self._other_work

    def _round(self, stage: Stage, number: int, until: float) -> Search | None:
        """Take the best of several fresh runs, and mend its pattern after each failure."""
        price = _PRICES[min(number, len(_PRICES) - 1)]
        work = _FILL_WORK * self._area * luby(number // _QUICK_ROUNDS + 1)
        outlines = dict(islice(self._annealers(stage, price), RUNS_A_ROUND))
        finalists = self._anneal(list(outlines), _FIRST)[:_FINALISTS]
        annealer = self._anneal(finalists, _FINAL)[0]
        until = min(until, self._work + _FILLS_A_ROUND * work)
        if number == 0:  # An easy theme is done sooner with more patterns, and less work for each.
            work //= 2
        repeats = 0
        for _ in range(_PATTERNS_A_ROUND):
            self._work_on_fallback()
            if (masks := annealer.best) is None:
                break
            tried = self.tried
            outcome = self._fill(stage.words, outlines[annealer], masks, work)
            if not isinstance(outcome, _Blame):
                return outcome
            if self._work >= until:
                break
            for slot in outcome.stuck[:_MOST_BLAMED]:
                annealer.blame(slot)
            repeats = repeats + 1 if self.tried == tried else 0
            if repeats >= _MOST_REPEATS and outcome.stuck:
                annealer.forbid(outcome.stuck[0])
            for slot in outcome.wordless:
                annealer.forbid(slot)
            self._anneal([annealer], _MENDING)
        return None

    def _annealers(self, stage: Stage, price: int) -> Iterator[tuple[Annealer, Outline]]:
        for draws in count():
            self._allowance.start_slice()
            if draws == _MOST_DRAWS and not self._has_place:
                raise ValueError(
                    f"found no place for the theme in a {self._limits.width}×"
                    f"{self._limits.height} grid, as the blocks at its entries' ends cut the "
                    "grid up; use fewer entries, or another size"
                )
            if (outline := self._draw(self._rng)) is not None:
                seed = self._rng.getrandbits(64)
                annealer = Annealer(stage.frame, outline, stage.words.vocabulary, price, seed)
                if annealer.is_legal:
                    self._has_place = True
                    yield annealer, outline

    def _anneal(self, annealers: list[Annealer], run: _Run) -> list[Annealer]:
        """Returns them with the best first."""
        moves = run.moves_a_cell * self._area
        for annealer in annealers:
            annealer.reheat(run.heat, moves)
        anneal(annealers, self._team, self._allowance)
        self._other_work += _MOVE_WORK * moves * len(annealers)
        return sorted(annealers, key=lambda annealer: (annealer.best is None, annealer.cost))

    def _fill(
        self, words: Problem, outline: Outline, masks: tuple[int, ...], work: int
    ) -> Search | _Blame:
        grid = words.grid.replace(rows=outline.rows(masks, self._limits.width))
        if grid.rows in self._refuted:
            return self._refuted[grid.rows]
        problem = Problem(grid, words.dictionary, words.options, self._allowance)
        for slot in [slot for slot in problem.entries if not outline.gives(slot)]:
            del problem.entries[slot]  # The pattern made it, so it must keep an open slot's rules.
        seed = self._rng.getrandbits(64)
        self.solver = solver = Solver(problem, seed, self._team, strategy=_BY_CELLS)
        self.tried += 1
        self._other_work += _SETTING_UP
        if (obstacle := plain_obstacle(problem)) is None:
            if (search := solver.first_fill(work)) is None:
                self._hopeless_rounds = 0
                return _Blame(culprits(solver))
            if search.status == "filled":
                self.solver = Solver(problem, seed, self._team)  # Improving uses every method.
                return search
        lone = lone_obstacle(problem)
        stuck = culprits(solver) if obstacle is None else obstacle.trouble
        return self._refuted.setdefault(grid.rows, _Blame(stuck, lone.trouble if lone else ()))
