"""How a search goes about its work."""

from typing import NamedTuple

SLICE = 3_000_000
"""A search does this much work, some 5 ms of it, between looks at the clock and at Ctrl-C."""
REGION_SIZES = (10,) * 10 + (16,) * 10 + (26,) * 10 + (40,) * 10
"""The slots to clear for one more target, by how many tries in a row have failed."""


class WordSettings(NamedTuple):
    sample: int
    """A slot with more words than this estimates its messages from that many."""
    eagerness: float
    """A change at a crossing is propagated to a slot with up to about this many words."""
    greed: float
    """The best score is preferred to the worst by a factor of about e to this power."""
    cutoff: int | None
    """The backtracks allowed."""


class CellSettings(NamedTuple):
    width: int | None
    """The most letters that it tries in one cell, if it may pass any over."""
    greed: float
    cutoff: int | None
    """The backtracks allowed."""
    jitter: float = 0
    """The most that chance adds to a slot's rating."""
    counting: bool = False


class Strategy(NamedTuple):
    """Which methods a solver uses. Only tests and benchmarks depart from the defaults."""

    portfolio: tuple[str, ...] = ("probes", "words", "proof")
    restart: WordSettings | None = None
    """The settings of every word search in the portfolio, in place of its own."""
    improves_regions: bool = True
    slice: int = SLICE


QUICK = WordSettings(sample=512, eagerness=50, greed=6, cutoff=60)
COMPLETE = CellSettings(width=None, greed=2, cutoff=None)
PROBE = CellSettings(width=4, greed=2, cutoff=2000, jitter=0.3)


def luby(number: int) -> int:
    """Term `number` of 1, 1, 2, 1, 1, 2, 4, ...: mostly short runs, and a few long ones."""
    while number & (number + 1):
        number -= (1 << number.bit_length() - 1) - 1
    return (number + 1) // 2
