"""Starts a run on the plane, and for `engine="auto"` chooses between the two engines as it goes.

Costs are counted, not timed, so a run always makes the same choices. `engines.py` gives their unit.
"""

import math

import numpy as np

from fastcore.life._quadtree.tree import Tree, occupied
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._runs.engines import HashLifeRun, TileRun, within_words
from fastcore.life._runs.run import Monitor, Resting, Run, Scheduler, Settings
from fastcore.life._runs.trials import LEAST_COST, Forecast, Trial

_GROWTH = 4
"""A turn of the tiles multiplies all that has been spent by this. And after a trial has failed, the
tiles must be expected to cost so many times as much before there is another."""
_SHORT_RUN, _SHORT_SOUP = 256, 2048
"""HashLife gains nothing on so few generations, unless the pattern repeats in space."""
_REPETITIVE = 16
"""A pattern repeats in space if it has more blocks than this for each distinct one."""
_SOUP_CELLS = 48
"""A soup has more cells than this in a 16×16 block. Machines and ash have fewer."""


def start_on_plane(tree: Tree, generation: int, settings: Settings) -> Run:
    """A pattern that is too wide for the tiles' 64-bit coordinates goes to HashLife in any case."""
    if tree.empty:
        return Resting(tree, generation)
    if settings.engine == "auto":
        return AutoRun(tree, generation, settings)
    if settings.engine == "tiles" and within_words(tree):
        return TileRun(tree, generation, settings)
    return HashLifeRun(tree, generation, settings)


class AutoRun(Scheduler):
    """Gives HashLife a trial, then the tiles a turn, and so on, each longer than the last."""

    def __init__(self, tree: Tree, generation: int, settings: Settings) -> None:
        self._run = Resting(tree, generation)
        self._settings, self._forecast = settings, Forecast(settings, generation)
        self._engine: type[TileRun | HashLifeRun] = TileRun
        self._no_choice = False  # Whether the other engine has run out of memory.
        self._trial: Trial | None = None
        self._was_soup = False
        self._spent = 0.0  # The cost of the runs before the present one.
        self._last_trial_cost = 0.0

    def advance(self, target: int, monitor: Monitor | None) -> None:
        self._forecast.step = self._run.generation, target
        while True:
            try:
                if not isinstance(self._run, Resting):
                    self._run.advance(target, monitor)
                if self._run.generation == target:
                    return
                if (tree := self._run.tree()).empty:
                    self._run = Resting(tree, target)
                else:
                    self._choose(tree)
            except MemoryError:
                only_engine = self._engine is HashLifeRun and self._forecast.rate == math.inf
                if self._no_choice or only_engine or (monitor and monitor.raised):
                    raise
                self._engine = TileRun if self._engine is HashLifeRun else HashLifeRun
                self._no_choice = True
                self._rest(self._run.tree())

    def _choose(self, tree: Tree) -> None:
        """Let the present engine go on for longer, or start the other."""
        if self._trial and self._trial.goes_on(tree):
            return
        self._forecast.see(tree, self._run)
        if not self._no_choice:
            self._engine = HashLifeRun if not self._trial and self._promising(tree) else TileRun
        if not isinstance(self._run, self._engine):
            self._rest(tree)
            self._run = self._engine(tree, self._run.generation, self._settings)
        if self._no_choice:
            return
        if isinstance(run := self._run, HashLifeRun):
            self._trial = Trial(run, self._forecast, self._was_soup, self._spent)
        elif isinstance(run, TileRun):
            turn = (_GROWTH - 1) * (self._spent + run.cost)
            run.limit = run.cost + max(turn, _SHORT_RUN * self._forecast.rate, 2 * LEAST_COST)

    def _promising(self, tree: Tree) -> bool:
        """Whether HashLife could pay."""
        now, leaves = self._run.generation, tree.leaves
        rest = self._forecast.rest(now)
        if rest < max(2.5 * LEAST_COST, _GROWTH * self._last_trial_cost):
            return False
        # This makes 256 generations of a metapixel pattern 19× as fast.
        if rest == math.inf or tree.block_count() > _REPETITIVE * len(leaves):
            return True
        # The leaves of a rule table are small and soon repeat, even in a soup. TMGas gains 1.7×.
        if isinstance(self._settings.rule.form, Diagram):
            return True
        # A soup first needs a turn of the tiles to show what lasts, which gains up to 1.8×.
        if np.bitwise_count(occupied(leaves)).sum() > _SOUP_CELLS * len(leaves):
            self._was_soup = True
            if isinstance(self._run, Resting):
                return False
        return self._forecast.ahead(now) > (_SHORT_SOUP if self._was_soup else _SHORT_RUN)

    def _rest(self, tree: Tree) -> None:
        """Let go of the engine, whose memory the next may need."""
        if isinstance(self._run, HashLifeRun):
            self._last_trial_cost = self._run.cost
        if isinstance(self._run, HashLifeRun | TileRun):
            self._spent += self._run.cost
        self._run, self._trial = Resting(tree, self._run.generation), None
