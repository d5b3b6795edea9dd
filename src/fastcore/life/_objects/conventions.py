"""What a census and the objects of one pattern share: the rules they take, and their order."""

from collections.abc import Mapping

from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief


def check_rule(rule: Rule, job: str) -> None:
    if rule.states > 2:
        fault = f"has {rule.states} states"
    elif not isinstance(rule.form, TruthTable):
        fault = "is one of Larger than Life"
    elif rule.b0:
        fault = "has B0"
    elif not rule.isotropic:
        fault = "differs when it is turned or mirrored"
    elif rule.topology:
        fault = "has a bounded grid"
    else:
        return
    raise ValueError(
        f"{job} takes B/S and Hensel rules without B0, on the unbounded plane; "
        f"{brief(str(rule))} {fault}"
    )


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
