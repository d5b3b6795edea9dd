"""Turns a rule into rules under which empty space stays empty.

Under B0 the background comes alive, so a pattern holds the cells that differ from it, on the plane
and on every grid. With S8 the background is always alive. Without, it is alive in odd generations.
"""

from dataclasses import replace
from functools import lru_cache

from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule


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


def rules_from(rule: Rule, generation: int) -> tuple[Rule, Rule]:
    """The rules without B0 for this generation and the next, which then take turns."""
    return without_b0(rule, generation), without_b0(rule, generation + 1)


@lru_cache(maxsize=64)
def _between_backgrounds(rule: Rule, before: int, after: int) -> Rule:
    table = bytes(rule.table[config ^ 511 * before] ^ after for config in range(512))
    name = f"{rule.name} from background {before} to {after}"
    return replace(rule, name=name, form=TruthTable(table))
