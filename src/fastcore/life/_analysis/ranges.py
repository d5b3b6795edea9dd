"""The rules under which a pattern evolves in the same way."""

from fastcore.life._lists import forms
from fastcore.life._lists.cell_list import MAX_SIDE
from fastcore.life._lists.forms import Cells
from fastcore.life._lists.stepping import Event, Evolution, Stepper
from fastcore.life._objects.conventions import check_rule
from fastcore.life._rules.notations.counts import rule_range as names_of_range
from fastcore.life._rules.rule import Rule

MAX_CELLS = 1 << 22


def rule_range(cells: Cells, rule: Rule, generations: int) -> tuple[str, str]:
    check_rule(rule, "rule_range")
    too_large = (
        f"rule_range takes a pattern of at most {MAX_CELLS:,} cells, and {MAX_SIDE:,} a side"
    )
    if (start := forms.as_list(cells, MAX_CELLS, anywhere=True)) is None:
        raise ValueError(too_large)
    stepper, until = Stepper(rule), min(generations, 1 << 62)
    evolution = Evolution(stepper, start)
    while evolution.age < until:
        event = evolution.run(until, MAX_CELLS)
        if event == Event.GREW and evolution.age < until:
            raise ValueError(f"{too_large}; this one passes that in generation {evolution.age:,}")
        # Once it has died or repeated, it meets nothing new.
        if event == Event.DIED or (
            event == Event.SHAPE_REPEATED
            and stepper.advance(start, evolution.earlier).same_shape(evolution.cells())
        ):
            break
    return names_of_range(rule.table, evolution.configurations())
