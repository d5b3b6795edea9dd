"""Turns a rule into laws under which empty space stays empty.

Under B0 the background comes alive, so a pattern holds the cells that differ from it, on the plane
and on every grid. With S8 the background is always alive. Without, it is alive in odd generations.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from fastcore.life._rules.circuits import circuit
from fastcore.life._rules.rule import CENTRE, Rule

_RUNS_OF_ONES = [(1 << count) - 1 for count in range(9)]


class Law(NamedTuple):
    birth: int
    survival: int
    gates: bytes


def strobes(rule: Rule) -> bool:
    """Whether the background alternates."""
    return rule.b0 and not rule.table[-1]


def background(rule: Rule, generation: int) -> int:
    """The state, 0 or 1, of the cells that a pattern does not hold."""
    return generation % 2 if strobes(rule) else int(rule.b0)


def without_b0(rule: Rule, generation: int) -> Rule:
    """The rule by which the cells that differ from the background leave this generation."""
    if not rule.b0:
        return rule
    before, after = background(rule, generation), background(rule, generation + 1)
    return _between_backgrounds(rule, before, after)


def laws_from(rule: Rule, generation: int) -> tuple[Law, Law]:
    """The laws for this generation and the next, which then repeat."""
    return _law(without_b0(rule, generation)), _law(without_b0(rule, generation + 1))


def _law(rule: Rule) -> Law:
    return Law(*rule.counts, b"") if rule.counts else Law(0, 0, circuit(rule.table))


@lru_cache(maxsize=64)
def _between_backgrounds(rule: Rule, before: int, after: int) -> Rule:
    table = bytes(rule.table[block ^ 511 * before] ^ after for block in range(512))
    # The lowest bits of a block, with a gap left for the centre, are so many neighbours.
    blocks = [bits % CENTRE + bits // CENTRE * 2 * CENTRE for bits in _RUNS_OF_ONES]
    birth, survival = (
        sum(table[block | centre] << count for count, block in enumerate(blocks))
        for centre in (0, CENTRE)
    )
    name = f"{rule.name} from background {before} to {after}"
    return replace(rule, name=name, table=table, counts=rule.counts and (birth, survival))
