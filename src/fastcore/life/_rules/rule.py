"""`Rule`, and the way from a string to one."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from fastcore.life._rules.circuits import circuit
from fastcore.life._rules.files import library, sections
from fastcore.life._rules.files.library import Folder, Folders, OneFile, RuleFinder
from fastcore.life._rules.files.sections import RuleFileError
from fastcore.life._rules.forms.definition import Colors, Form
from fastcore.life._rules.forms.diagram import Diagram, from_truth_table
from fastcore.life._rules.forms.symmetry import SQUARE, Symmetry
from fastcore.life._rules.forms.totals import Totals
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.notations import bits, counts, history, larger, wireworld
from fastcore.life._rules.topology import Topology, parse_topology
from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath

MAX_LENGTH = 2000

_HINT = "use B/S (B3/S23), Hensel, Generations (345/2/4), MAP, Wolfram or Larger than Life notation"
_NOTATIONS = (
    counts.parse,
    bits.parse_map,
    bits.parse_wolfram,
    larger.parse,
    wireworld.parse,
    history.parse,
)
_SEPARATOR = re.compile("([/:,])")
_ALIASES = {"life": "b3/s23", "lifehistory": "b3/s23history"}
_BUILT_IN = *_ALIASES, "wireworld"


@dataclass(frozen=True)
class Rule:
    """A rule, with its grid if it has one. It is taken wherever a rule's name is.

    Make one with `load_rule`, `Rule.from_name` or `Rule.from_text`. `str` gives Golly's canonical
    name. A pickle holds the whole rule, and needs no file.

    Attributes:
        name: The canonical name, without the grid.
        states: From 2 to 256.
        neighbourhood: Its name, such as "moore", "von neumann" or "hexagonal".
        form: The rule as the engines read it. Its layout may change between versions.
        colors: An (r, g, b) or None for each state, if its file has @COLORS.
        source: The text of its file, without icons, or "" if it has none.
        topology: Its grid, or None for the plane. `str` gives the text that follows the colon.

    >>> rule = Rule.from_name("34/2h:t40")
    >>> str(rule), rule.name, rule.states, rule.neighbourhood, rule.radius, rule.isotropic
    ('B2/S34H:T40,40', 'B2/S34H', 2, 'hexagonal', 1, False)
    """

    name: str
    states: int
    neighbourhood: str
    form: Form = field(repr=False)
    colors: Colors = field(default=(), repr=False, compare=False)
    source: str = field(default="", repr=False, compare=False)
    topology: Topology | None = None

    @property
    def radius(self) -> int:
        """How many cells away a neighbour can be."""
        return self.form.radius

    @property
    def symmetries(self) -> frozenset[Symmetry]:
        """The turns and reflections that are known to make no difference to it."""
        return self.form.symmetries

    @property
    def isotropic(self) -> bool:
        """Whether those are all eight."""
        return self.symmetries == SQUARE

    @property
    def history(self) -> bool:
        """Whether it is a History rule, whose odd states are the live cells of a plain one."""
        return self.states == 7 and not self.source and self.name.endswith(history.SUFFIX)

    def without_marks(self) -> "Rule":
        """The plain rule of a History rule, on the same grid.

        :meta private:
        """
        return _from_notation(self.name.removesuffix(history.SUFFIX)).on(self.topology)

    @property
    def suits_copies(self) -> bool:
        """Whether the copies of its grid that are seen across the edges evolve as the grid does.

        :meta private:
        """
        grid = self.topology
        if not grid or grid.kind == "S":
            return not grid or self.isotropic
        return {Symmetry(flip_x=grid.twist_x), Symmetry(flip_y=grid.twist_y)} <= self.symmetries

    @property
    def b0(self) -> bool:
        """Whether empty space comes alive, as a background that a pattern does not hold.

        :meta private:
        """
        return isinstance(self.form, TruthTable) and not self.form.quiescent

    @property
    def fills_space(self) -> bool:
        """Whether empty space changes with no such background, so that a grid must be finite.

        :meta private:
        """
        return not (isinstance(self.form, TruthTable) or self.form.quiescent)

    @property
    def table(self) -> bytes:
        """That of its `TruthTable`.

        :meta private:
        """
        return self._truth_table.table

    @property
    def counts(self) -> tuple[int, int] | None:
        """Those of its `TruthTable`, if it has both.

        :meta private:
        """
        return self.form.counts if isinstance(self.form, TruthTable) else None

    @property
    def gates(self) -> bytes:
        """Its `TruthTable` as a `circuit`, or nothing if `counts` describes them.

        :meta private:
        """
        return b"" if self.counts else circuit(self.table)

    @property
    def diagram(self) -> Diagram:
        """Any rule but one of Larger than Life, as a decision diagram.

        :meta private:
        """
        if isinstance(self.form, Diagram):
            return self.form
        return _diagram(self._truth_table, self.states)

    @property
    def _truth_table(self) -> TruthTable:
        if not isinstance(self.form, TruthTable):
            raise ValueError(f"this engine cannot run the rule {self}")
        return self.form

    @property
    def label(self) -> str:
        """What `str` gives. For a rule from a file it is a string that carries the rule along.

        :meta private:
        """
        return _Label(self) if self.source else str(self)

    @classmethod
    def from_name(cls, name: str, *, rules: Folders = None) -> "Rule":
        """The rule that a string names, in any notation. `rules` is as for `load`."""
        return parse_rule(name, RuleFinder(library.given(rules)))

    @classmethod
    def from_text(cls, text: str) -> "Rule":
        """The rule in the text of a `.rule` file."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {brief(text)}; life.load_rule reads a file")
        return cls(*library.define(sections.split(text, "the text")))

    def on(self, grid: str | Topology | None) -> "Rule":
        """The same rule on a bounded grid such as "T40,30", or with None on the plane."""
        if isinstance(grid, str):
            grid = parse_topology(grid.strip().removeprefix(":"))
            if grid and isinstance(self.form, Totals):
                # Golly takes a side of under twice the range, 0 included, for twice the range.
                least = 2 * self.radius
                grid = grid._replace(width=max(grid.width, least), height=max(grid.height, least))
        elif not isinstance(grid, Topology | None):
            raise TypeError(f"grid must be a string such as 'T40,30', not {brief(grid)}")
        plain = not grid or (grid.kind in "PT" and not grid.shift_x and not grid.shift_y)
        if isinstance(self.form, Totals) and not plain:
            raise ValueError(
                "Larger than Life runs on the plane, or on a :P or :T grid with no shift"
            )
        return replace(self, topology=grid)

    def __str__(self) -> str:
        return f"{self.name}:{self.topology}" if self.topology else self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        if not self.source:
            return Rule.from_name, (str(self),)
        if self.topology:
            return self.on(None).on, (str(self.topology),)
        return Rule.from_text, (self.source,)


class _Label(str):
    """So that `rule=pattern.rule` works, wherever the rule's file was found."""

    rule: Rule

    def __new__(cls, rule: Rule) -> "_Label":
        label = super().__new__(cls, str(rule))
        label.rule = rule
        return label

    def __reduce__(self) -> tuple[object, tuple[Rule, str]]:
        return getattr, (self.rule, "label")


_diagram = lru_cache(maxsize=16)(from_truth_table)


def load_rule(path: StrPath) -> Rule:
    """Read one of Golly's `.rule` files. The result is taken wherever a rule's name is."""
    file = library.read_file(path)
    found = library.find(file.name, [OneFile(file), Folder(Path(path).parent)])
    return Rule(*(found if found and file.transitions else library.define(file)))


def parse_rule(rule: str | Rule, finder: RuleFinder | None = None) -> Rule:
    """The rule that a string names. One that is malformed or unsupported raises ValueError."""
    if isinstance(rule, Rule):
        return rule
    if isinstance(rule, _Label):
        return rule.rule
    if not isinstance(rule, str):
        raise TypeError(f"rule must be a string such as 'B3/S23', not {brief(rule)}")
    try:
        return _parse(rule, finder)
    except RuleFileError:
        raise
    except ValueError as error:
        raise ValueError(f"rule {brief(rule)} is not supported: {error}") from None


def _parse(text: str, finder: RuleFinder | None) -> Rule:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"it is longer than {MAX_LENGTH} characters")
    if finder and (definition := finder.in_place_of_built_in(_split(text)[0])):
        return Rule(*definition).on(_split(text)[1])
    try:
        return _from_notation(text)
    except ValueError as error:
        (name, suffix), finder = _split(text), finder or RuleFinder()
        if name.lower() not in _BUILT_IN and (definition := finder.anywhere(name)):
            return Rule(*definition).on(suffix)
        if not (isinstance(error, _NoNotationError) and sections.NAME.fullmatch(name)):
            raise
    if name.lower().endswith(sections.SUFFIXES):
        raise ValueError("a rule's name is never taken as a path; life.load_rule reads a file")
    places = ", ".join(dict.fromkeys(map(str, finder.locations())))
    raise ValueError(
        f"there is no {name}.rule with a @TABLE or @TREE in {places}; add its folder to "
        "FASTCORE_RULES, or use B/S or another notation"
    )


class _NoNotationError(ValueError):
    pass


@lru_cache(maxsize=256)
def _from_notation(text: str) -> Rule:
    name, suffix = _split(text)
    spelt = _ALIASES.get(name.lower(), name)
    for parse in _NOTATIONS:
        if definition := parse(spelt):
            return Rule(*definition).on(suffix) if suffix else Rule(*definition)
    raise _NoNotationError(_HINT)


def _split(text: str) -> tuple[str, str]:
    """The rule's own name, and its grid."""
    # Spaces may stand around a separator, but "2 3" is no more "23" than it is "2/3".
    name, _, suffix = "".join(map(str.strip, _SEPARATOR.split(text))).partition(":")
    return name, suffix
