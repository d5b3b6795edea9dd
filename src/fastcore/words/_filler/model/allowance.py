"""The time that one call may take, the work that it has done, and its reports of progress."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime.checks import callback, time_limit

_GRACE = 0.05  # Seconds that indexing may overrun, so that a zero timeout still fills an easy grid.
_SECONDS_BETWEEN_REPORTS = 0.1


class Allowance:
    """Every phase of a call shares one. When the time is up, a look at it raises OutOfTime.

    Time ends a call, and steers nothing. All other limits are on `work`, which the searches count,
    so that a seed gives the same result on any machine.
    """

    def __init__(
        self, timeout: float | None = None, progress: Callable[[Any], object] | None = None
    ) -> None:
        self.limit, self._progress = time_limit(timeout), callback("progress", progress)
        self._start = perf_counter()
        self._report_due = math.inf if progress is None else self._start
        self.renew(self.limit)
        self.work: float = 0
        self.nodes = self.backtracks = self.attempts = 0
        self.counted: int | None = None
        """What `progress` is given. If this is None, it is given the seconds that have passed."""

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._start

    @property
    def hard_deadline(self) -> float:
        return self._deadline + _GRACE

    def renew(self, seconds: float) -> None:
        """Allow so long from now."""
        self._deadline, self._has_searched = perf_counter() + seconds, False

    def extend(self, seconds: float) -> None:
        """Allow at least so long from now."""
        self.renew(max(seconds, self._deadline - perf_counter()))

    def shorten(self, seconds: float) -> None:
        """Allow at most so long from now."""
        self._deadline = min(self._deadline, perf_counter() + seconds)

    def start_slice(self) -> None:
        """Comes before each slice of a search. The first is allowed however late it is."""
        if self() >= self._deadline and self._has_searched:
            raise OutOfTime
        self._has_searched = True

    def check(self) -> None:
        """For a loop that is no search. In Cython, one spends the budget of `budgets.pxd`."""
        if self() >= self.hard_deadline:
            raise OutOfTime

    @contextmanager
    def raising(self, failure: str) -> Iterator[None]:
        """Turns OutOfTime into the TimeoutError of a public call."""
        try:
            yield
        except OutOfTime:
            raise TimeoutError(f"{failure} in {self.limit:g} s") from None

    def report(self) -> None:
        if self._progress is not None:
            self._progress(self.elapsed if self.counted is None else self.counted)
            self._report_due = perf_counter() + _SECONDS_BETWEEN_REPORTS

    def __call__(self) -> float:
        """Report if that is due, and return the time. This makes it a budget's listener."""
        if (now := perf_counter()) >= self._report_due:
            self.report()
        return now
