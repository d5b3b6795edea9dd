"""The time that one call may take, and its reports of progress."""

import math
from collections.abc import Callable
from time import monotonic
from typing import Any

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime.checks import callback, time_limit

_GRACE = 0.05  # Seconds that indexing may overrun, so that a zero timeout still fills an easy grid.
_SECONDS_BETWEEN_REPORTS = 0.1


class Allowance:
    """Every phase of a call shares one. Each look at it gives `progress` its turn, if that is due.

    A search asks `is_spent` between slices, and stops with what it has. Indexing has nothing to
    keep, so it calls `check`, or in Cython spends the budget of `budgets.pxd`.
    """

    def __init__(
        self, timeout: float | None = None, progress: Callable[[Any], object] | None = None
    ) -> None:
        self.limit, self._progress = time_limit(timeout), callback("progress", progress)
        self._start = monotonic()
        self._deadline = self._start + self.limit
        self._report_due = math.inf if progress is None else self._start
        self.done: int | None = None
        """What `progress` is given. If this is None, it is given the seconds that have passed."""

    @property
    def elapsed(self) -> float:
        return monotonic() - self._start

    @property
    def indexing_deadline(self) -> float:
        return self._deadline + _GRACE

    def renew(self, seconds: float) -> None:
        """Allow so long from now."""
        self._deadline = monotonic() + seconds

    def shorten(self, seconds: float) -> None:
        """Allow at most so long from now."""
        self._deadline = min(self._deadline, monotonic() + seconds)

    def is_spent(self) -> bool:
        return self() >= self._deadline

    def check(self) -> None:
        if self() >= self.indexing_deadline:
            raise OutOfTime

    def report(self) -> None:
        if self._progress is not None:
            self._progress(self.elapsed if self.done is None else self.done)
            self._report_due = monotonic() + _SECONDS_BETWEEN_REPORTS

    def __call__(self) -> float:
        """Report if that is due, and return the time. This makes it a budget's listener."""
        if (now := monotonic()) >= self._report_due:
            self.report()
        return now
