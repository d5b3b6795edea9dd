"""Starts a run on the plane, and for `engine="auto"` chooses between the two engines as it goes.

Costs are counted, not timed, so a run always makes the same choices. `engines.py` gives their unit.
"""

import math

import numpy as np

from fastcore.life._plane.engines import (
    HASHLIFE,
    TILES,
    LeapRun,
    OutrunError,
    TileRun,
    within_words,
)
from fastcore.life._plane.islands import IslandRun
from fastcore.life._plane.runs import Progress, Relay, Resting, Run, Settings
from fastcore.life._plane.tiles.lane import Lane
from fastcore.life._plane.trials import Forecast, Trial
from fastcore.life._quadtree.tree import Tree, occupied
from fastcore.life._rules.forms.diagram import Diagram

_WORTH_A_TRIAL = 20_000
"""The least that the tiles must be expected to cost for the rest of the run."""
_RETRIAL = 4
"""After a failed trial, the rest must cost so many times as much. Hope falls by the same factor."""
_STAKE = 1 / 8
"""Even a hopeless trial may lose this share of all that has been spent."""
_LEAST_TURN = 1 << 14
_TURN_GENERATIONS, _TURN_GROWTH = 256, 3
"""A turn of the tiles lasts about so many generations, or so many times all their earlier turns."""
_SHORT_RUN, _SHORT_SOUP = 256, 2048
"""Generations. HashLife gains nothing on so few, unless the pattern repeats in space."""
_REPETITIVE = 16
"""A pattern repeats in space if it has more blocks than this for each distinct one."""
_SOUP_CELLS = 48
"""In a 16×16 block. Soups have more, and machines and ash have fewer."""


def start_on_plane(tree: Tree, generation: int, settings: Settings) -> Run:
    """A run of a rule that HashLife takes. Any grid of the rule is ignored."""
    if tree.empty:
        return Resting(tree, generation)
    if settings.engine == "hashlife" or not TILES.runs(settings.rule):
        return LeapRun(tree, generation, settings)
    if settings.engine == "auto" and HASHLIFE.runs(settings.rule):
        return AutoRun(tree, generation, settings)
    if narrow := within_words(tree):
        return TileRun(narrow, generation, settings)
    return IslandRun(tree, generation, settings)


class AutoRun:
    """Gives HashLife a trial, then the tiles a turn, and so on, each longer than the last."""

    def __init__(self, tree: Tree, generation: int, settings: Settings) -> None:
        self._settings, self._forecast = settings, Forecast(settings, generation)
        self._run: Run = Resting(tree, generation)
        self._may_leap = self._may_step = True  # Until that engine runs out of memory.
        self._shortage = ""  # What the first one to run out said.
        self._was_soup = False
        self._spent = 0.0  # By the runs before the present one.
        self._failed = 0.0  # The cost of the last trial.
        self._turn_end = 0.0  # The cost of the tiles' present run at which its turn ends.

    @property
    def generation(self) -> int:
        return self._run.generation

    def population(self) -> int:
        return self._run.population()

    def tree(self) -> Tree:
        return self._run.tree()

    def advance(self, target: int, progress: Progress) -> None:
        self._forecast.step = self._run.generation, target
        while True:
            outrun = self._continue(target, progress)
            if self._run.generation == target:
                return
            if (tree := self._run.tree()).empty:
                self._run = Resting(tree, target)
                return
            self._forecast.see(tree)
            if not outrun and self._promising(tree):
                self._start_trial(tree)
            else:
                self._start_turn(tree)

    def lane(self, until: int) -> Lane | None:
        return self._run.lane(until, self._turn_end) if isinstance(self._run, TileRun) else None

    def _continue(self, target: int, progress: Progress) -> bool:
        """Go on with the trial or turn that is under way. Returns whether a trial has failed."""
        run, relay = self._run, Relay(progress) if progress else None
        try:
            if isinstance(run, TileRun):
                run.advance(target, relay, self._turn_end)
            elif isinstance(run, LeapRun):
                run.advance(target, relay)
        except OutrunError:
            return True
        except MemoryError as error:
            if (relay and relay.raised) or not (self._may_leap and self._may_step):
                raise
            self._shortage = str(error)
            self._may_leap, self._may_step = isinstance(run, TileRun), isinstance(run, LeapRun)
            self._rest(run.tree())
        return False

    def _promising(self, tree: Tree) -> bool:
        """Whether HashLife could pay. A soup first needs a turn of the tiles to show what lasts."""
        run, forecast, leaves = self._run, self._forecast, tree.leaves
        if not (self._may_leap and self._may_step):
            return self._may_leap
        if isinstance(run, TileRun):
            forecast.see_awake(run)
        rest = forecast.rest(run.generation)
        if rest < max(_WORTH_A_TRIAL, _RETRIAL * self._failed):
            return False
        if rest == math.inf or tree.block_count() > _REPETITIVE * len(leaves):
            return True
        if isinstance(self._settings.rule.form, Diagram):  # Its leaves are small, and soon repeat.
            return True
        soup = np.bitwise_count(occupied(leaves)).sum() > _SOUP_CELLS * len(leaves)
        self._was_soup |= bool(soup)
        if soup and isinstance(run, Resting):
            return False
        return forecast.ahead(run.generation) > (_SHORT_SOUP if self._was_soup else _SHORT_RUN)

    def _start_trial(self, tree: Tree) -> None:
        now = self._rest(tree)
        hope = 0 if self._was_soup else 1 / _RETRIAL if self._failed else 1
        judge = Trial(self._forecast, now, hope, _STAKE * self._spent)
        try:
            self._run = LeapRun(tree, now, self._settings, judge if self._may_step else None)
        except MemoryError as error:
            if not self._may_step or self._forecast.rate == math.inf:
                raise
            self._may_leap, self._shortage = False, str(error)

    def _start_turn(self, tree: Tree) -> None:
        if not isinstance(self._run, TileRun):
            now = self._rest(tree)
            try:
                if not (narrow := within_words(tree)):
                    raise MemoryError(self._shortage)
                self._run = TileRun(narrow, now, self._settings)
            except MemoryError:
                if not self._may_leap:
                    raise
                self._may_step = False
                return
        cost, rate = self._run.cost, self._forecast.rate
        turn = max(_LEAST_TURN, _TURN_GENERATIONS * rate, _TURN_GROWTH * (self._spent + cost))
        self._turn_end = cost + turn

    def _rest(self, tree: Tree) -> int:
        """Let go of the engine, whose memory the next may need. Returns the generation."""
        run = self._run
        if isinstance(run, LeapRun):
            self._failed = run.cost
        if isinstance(run, LeapRun | TileRun):
            self._spent += run.cost
        self._run = Resting(tree, run.generation)
        return run.generation
