"""What a notation or a file says of a rule."""

from typing import NamedTuple, TypeAlias

from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.forms.totals import Totals
from fastcore.life._rules.forms.truth_table import TruthTable

MAX_STATES = 256

Form: TypeAlias = TruthTable | Diagram | Totals
Colors: TypeAlias = tuple[tuple[int, int, int] | None, ...]


class Definition(NamedTuple):
    """The first fields of a `Rule`."""

    name: str
    states: int
    neighbourhood: str
    form: Form
    colors: Colors = ()
    source: str = ""
