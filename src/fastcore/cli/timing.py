"""Quick timings, for the commands that report a speed."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class DemoRow(NamedTuple):
    """A line of `fastcore demo`'s table."""

    kernel: str
    work: str
    seconds: float


def median_seconds(call: Callable[[], object], *, budget: float = 0.1) -> float:
    """The median time of `call`, run at least three times and for about `budget` seconds."""
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
