from fastcore import life
from fastcore.life._rules.rule import parse_rule
from tests.fuzzing import Target
from tests.life.soups import grids, soup

_RULES = ["B3/S23", "23/36", "B2-ac3ai/S1c2-n3-aky4a", "345/2/4", "B2/S/C256", "LifeHistory:T0,9"]


def _seeds(folder):
    return [rule.encode() for rule in _RULES + [f"B03/S23:{grid}" for grid in grids(6, 6)]]


def _read_rule(data, folder):
    rule = parse_rule(data.decode(errors="replace"))
    assert parse_rule(str(rule)) == rule
    fits = rule.topology and rule.topology.width == rule.topology.height == 6
    return life.step(soup(6, 6), 2, rule=rule if fits else rule.name)


TARGETS = [Target("rule", _seeds, _read_rule)]
