"""History rules: a B/S or Hensel rule, with five more states that mark and fence its cells."""

from fastcore.life._rules.forms.definition import Definition
from fastcore.life._rules.forms.diagram import ALIVE, DEAD, NOTED, NOTED_NEARBY, by_live_neighbours
from fastcore.life._rules.forms.symmetry import SQUARE
from fastcore.life._rules.forms.truth_table import CENTRE, TruthTable
from fastcore.life._rules.notations import counts

SUFFIX = "History"
BOUNDARY = 6
"""The state that kills the live cells that touch it."""

_KINDS = DEAD, ALIVE, DEAD, ALIVE, DEAD, ALIVE, NOTED
_IF_ALIVE, _IF_DEAD = (1, 1, 1, 3, 3, 5, 6), (0, 2, 2, 4, 4, 4, 6)
_COLORS = (
    None,
    (70, 230, 90),
    (30, 45, 140),
    (225, 255, 225),
    (235, 60, 50),
    (255, 230, 60),
    (110, 110, 120),
)


def parse(text: str) -> Definition | None:
    if not text.lower().endswith(SUFFIX.lower()):
        return None
    if not (plain := counts.parse(text[: -len(SUFFIX)])):
        return None
    form = plain.form
    assert isinstance(form, TruthTable)
    if plain.states > 2 or plain.neighbourhood != "moore" or not form.quiescent:
        raise ValueError("History follows a B/S or Hensel rule of eight neighbours, without B0")

    def outcomes(around: int) -> list[int]:
        config = around & ~NOTED_NEARBY
        lives = form.table[config], form.table[config | CENTRE] and not around & NOTED_NEARBY
        return [(_IF_ALIVE if lives[state % 2] else _IF_DEAD)[state] for state in range(7)]

    name = "Life" if plain.name == "B3/S23" else plain.name
    diagram = by_live_neighbours(7, outcomes, SQUARE, _KINDS)
    return Definition(name + SUFFIX, 7, "moore", diagram, _COLORS)
