"""Brian Silverman's WireWorld: electrons, each a head and a tail, that run along wires."""

from functools import cache

import numpy as np

from fastcore.life._rules.forms.definition import Definition
from fastcore.life._rules.forms.diagram import Diagram, by_live_neighbours
from fastcore.life._rules.forms.symmetry import SQUARE

_EMPTY, _HEAD, _TAIL, _WIRE = range(4)
_COLORS = (16, 18, 24), (90, 190, 255), (255, 255, 255), (205, 120, 40)


def parse(text: str) -> Definition | None:
    if text.lower() != "wireworld":
        return None
    return Definition("WireWorld", 4, "moore", _diagram(), _COLORS)


def is_it(definition: Definition) -> bool:
    """Whether a file's rule does just what WireWorld does."""
    form, configs = definition.form, np.ix_(*[range(4)] * 9)
    if not (isinstance(form, Diagram) and form.states == 4):
        return False
    return bool(np.all(form.next_states(configs) == _diagram().next_states(configs)))


@cache
def _diagram() -> Diagram:
    def outcomes(heads: int) -> tuple[int, ...]:
        return _EMPTY, _TAIL, _WIRE, _HEAD if heads.bit_count() in (1, 2) else _WIRE

    return by_live_neighbours(4, outcomes, SQUARE)
