"""How an engine declares the rules that it runs."""

from typing import NamedTuple

from fastcore.life._rules.forms.definition import MAX_STATES, Form
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.forms.totals import Totals
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule

_KINDS = {
    TruthTable: "a rule of live and dead neighbours",
    Diagram: "a rule table of more than two states",
    Totals: "a rule of Larger than Life",
}


class Abilities(NamedTuple):
    """The forms of rule that an engine takes, and up to how many states."""

    forms: tuple[type[Form], ...]
    states: int = MAX_STATES

    def runs(self, rule: Rule) -> bool:
        return isinstance(rule.form, self.forms) and rule.states <= self.states

    def check(self, rule: Rule, option: str, value: str) -> None:
        """Refuse a rule for the engine that the user chose with `option=value`."""
        if not isinstance(rule.form, self.forms):
            reason = f"cannot run {rule}, which is {_KINDS[type(rule.form)]}"
        elif rule.states > self.states:
            reason = f"holds at most {self.states} states, and {rule} has {rule.states}"
        else:
            return
        raise ValueError(f"{option}={value!r} {reason}; use {option}='auto'")
