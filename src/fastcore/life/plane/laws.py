"""Turns a rule into laws under which empty space stays empty.

Under B0 the plane's background comes alive, so a pattern holds the cells that differ from it. With
S8 the background is always alive. Without, it is alive in odd generations.
"""

from functools import lru_cache
from typing import NamedTuple

from fastcore.life.circuits import circuit
from fastcore.life.rules import CENTRE, Rule

_RUNS_OF_ONES = [(1 << count) - 1 for count in range(9)]


class Law(NamedTuple):
    birth: int
    survival: int
    gates: bytes


def strobes(rule: Rule) -> bool:
    """Whether the background of the plane alternates."""
    return rule.b0 and not rule.table[-1] and not rule.topology


def laws_from(rule: Rule, generation: int) -> tuple[Law, Law]:
    """The laws for this generation and the next, which then repeat."""
    even, odd = _laws(rule.table, rule.counts is not None)
    return (odd, even) if generation % 2 else (even, odd)


@lru_cache(maxsize=64)
def _laws(table: bytes, totalistic: bool) -> tuple[Law, Law]:
    def law(before: int, after: int) -> Law:
        """For a background that is in one state before, and in another after."""
        outcomes = bytes(table[block ^ 511 * before] ^ after for block in range(512))
        if not totalistic:
            return Law(0, 0, circuit(outcomes))
        # The lowest bits of a block, with a gap left for the centre, are so many neighbours.
        blocks = [bits % CENTRE + bits // CENTRE * 2 * CENTRE for bits in _RUNS_OF_ONES]
        birth, survival = (
            sum(outcomes[block | centre] << count for count, block in enumerate(blocks))
            for centre in (0, CENTRE)
        )
        return Law(birth, survival, b"")

    if table[0] and not table[-1]:
        return law(0, 1), law(1, 0)
    steady = law(table[0], table[0])
    return steady, steady
