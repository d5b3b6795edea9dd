"""Decides how long HashLife may go on, against what the tiles would cost.

The tiles' cost can be foreseen, and HashLife's cannot: it is slow while it learns, and may then
take no time at all. If it is stopped once it has lost a share s of what the tiles would cost for
the rest, the run takes at most 1 + s times as long as on the tiles, and 1 + 1/s times as long as
on HashLife. So s is large, unless HashLife is as slow as it is in pure chaos.
"""

import math
from contextlib import suppress

from fastcore.life._quadtree.tree import Tree
from fastcore.life._runs.engines import (
    REPORT_COST,
    HashLifeRun,
    TileRun,
    costs_of,
    tile_count,
    within_words,
)
from fastcore.life._runs.run import Run, Settings

LEAST_COST = 1 << 13
"""With less to spend, HashLife would not get past its start."""

_USUAL_ACTIVITY = 1.2
"""The tiles that are awake, for each that holds cells, until the tiles have shown how many."""
_LOADING_COST = 24
"""The cost of filling a tile and reading it back."""
_MORE_STEPS = 16
"""A caller who has come back for another step is expected to take so many more."""
_FOREVER = 1 << 64

_SHARE, _SHARE_IN_CHAOS = 0.7, 1 / 16
_LEARNING_SLOWDOWN, _CHAOS_SLOWDOWN = 2.5, 4
"""HashLife's cost over the tiles', as it learns a machine and where there is nothing to learn."""
_OVERHEAD = 1 / 5
"""The most of a trial's cost that goes on one review or probe."""
_PROBE_GENERATIONS = 6


class Forecast:
    """What the tiles would cost."""

    def __init__(self, settings: Settings, generation: int) -> None:
        self._settings, self._costs = settings, costs_of(settings.rule)
        self._first = generation
        self._tiles, self._activity = 0.0, _USUAL_ACTIVITY
        self.step = generation, generation
        """Where the caller's present step starts and ends."""
        self.rate = math.inf
        """The cost of one generation, which is infinite if the tiles cannot hold the pattern."""

    def see(self, tree: Tree, run: Run) -> None:
        """Take the size of the pattern as it stands in a run."""
        self._tiles = tile_count(tree)
        if isinstance(run, TileRun):
            self._activity = run.awake / self._tiles
        rate = 0.5 + self._activity * self._tiles * self._costs.tile
        fit = self._tiles * self._costs.tile_bytes <= self._settings.max_memory
        self.rate = rate if fit and within_words(tree) else math.inf

    def ahead(self, now: int) -> int:
        """The generations that are expected to follow."""
        start, target = self.step
        past = start - self._first
        return min(target - now + past + _MORE_STEPS * min(past, target - start), _FOREVER)

    def rest(self, now: int) -> float:
        """The cost of all those generations."""
        return self.rate * self.ahead(now) + _LOADING_COST * self._tiles

    @property
    def quiet(self) -> bool:
        """Whether over three quarters of the tiles sleep."""
        return self._activity < 1 / 4

    @property
    def probe_cost(self) -> float:
        each = _LOADING_COST / 2 + _PROBE_GENERATIONS * self._costs.tile
        return each * self._tiles + LEAST_COST / 4 if self.rate < math.inf else math.inf

    def probe(self, tree: Tree, now: int) -> None:
        """Run the tiles briefly to see how many sleep, if they fit beside HashLife's tables.

        Puffers and large machines that are mostly asleep gain up to 1.9×.
        """
        settings = self._settings._replace(max_memory=self._settings.max_memory // 8)
        with suppress(MemoryError):
            run = TileRun(tree, now, settings)
            run.advance(now + _PROBE_GENERATIONS, None)
            self.see(tree, run)


class Trial:
    """Sets the limits of a new `HashLifeRun`, whose pattern the forecast has just seen."""

    def __init__(self, run: HashLifeRun, forecast: Forecast, soup: bool, spent: float) -> None:
        self._run, self._forecast, self._soup, self._spent = run, forecast, soup, spent
        self._start = self._reviewed_at = run.generation
        self._reviewed_cost = self._probed_cost = self._loss = 0.0
        run.limit = max(self._allowance(slowdown=0), LEAST_COST)
        self._plan_review(min(LEAST_COST + forecast.probe_cost / _OVERHEAD, run.limit / 4))

    def goes_on(self, tree: Tree) -> bool:
        """Review the run, which has stopped short. Reviews gain up to 3.9× on one fixed limit."""
        run, forecast = self._run, self._forecast
        now, cost, earlier_rate = run.generation, run.cost, forecast.rate
        if cost >= run.limit:
            return False
        forecast.see(tree, run)
        if forecast.probe_cost <= _OVERHEAD * cost and cost > 4 * self._probed_cost:
            forecast.probe(tree, now)
            self._probed_cost = cost
        rate, spent = forecast.rate, cost - self._reviewed_cost
        saved = min(now - self._reviewed_at, _FOREVER) * (min(earlier_rate, rate) + rate) / 2
        # Old gains do not count, or they would let it go on long after the pattern has changed.
        self._loss = max(self._loss + spent - saved, 0)
        self._reviewed_at, self._reviewed_cost, slowdown = now, cost, spent / saved

        # A leap that is abandoned is lost whole, so not starting such a one gains up to 2×.
        leap = rate * min(now - self._start, forecast.step[1] - now, _FOREVER)
        allowance = self._allowance(slowdown)
        if slowdown > 1.1 and self._loss + (slowdown - 1) * leap / 2 > allowance:
            return False
        run.limit = cost + max(allowance - self._loss, LEAST_COST) + _LEARNING_SLOWDOWN * leap
        copying_cost = 2 * sum(map(len, tree.arrays()))
        due = min(2 * cost + copying_cost / _OVERHEAD, (cost + run.limit) / 2)
        self._plan_review(due if self._probed_cost else min(due, forecast.probe_cost / _OVERHEAD))
        return True

    def _plan_review(self, due: float) -> None:
        """No review could stop a trial that has spent under a thousandth of its limit."""
        self._run.pause = max(due, min(self._run.limit / 1024, REPORT_COST))

    def _allowance(self, slowdown: float) -> float:
        """What the trial may lose. In chaos that is little, however long the run is to be."""
        rest = self._forecast.rest(self._run.generation)
        if rest < math.inf and (self._soup or slowdown > _CHAOS_SLOWDOWN):
            # A few signals in a large machine are slow to learn, but no chaos. This gains 7×.
            if not self._soup and self._forecast.quiet:
                return _SHARE / 2 * rest
            return min(_SHARE_IN_CHAOS * rest, max(REPORT_COST, 2 * _SHARE_IN_CHAOS * self._spent))
        return _SHARE * rest
