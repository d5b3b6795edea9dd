"""Rule strings: B/S, Hensel's isotropic letters, Generations, and a bounded grid after a colon."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from fastcore.life._rules.circuits import circuit
from fastcore.life._rules.topology import Topology, parse_topology
from fastcore.runtime.checks import brief

MAX_STATES = 256
CENTRE = 1 << 4
"""The cell's own bit in an index of `Rule.table`."""

_MAX_LENGTH = 400
_NEIGHBOURS = 0b111_101_111

# One arrangement of live neighbours for each of Hensel's letters, as the three rows of a 3×3
# patch. For five to seven neighbours, a letter names the arrangement of the dead ones.
# fmt: off
_LETTERS = {
    0: {"": 0},
    1: {"c": 0b100_000_000, "e": 0b010_000_000},
    2: {"a": 0b110_000_000, "c": 0b101_000_000, "e": 0b010_100_000, "i": 0b010_000_010,
        "k": 0b010_000_001, "n": 0b100_000_001},
    3: {"a": 0b110_100_000, "c": 0b101_000_100, "e": 0b010_101_000, "i": 0b111_000_000,
        "j": 0b011_100_000, "k": 0b010_100_001, "n": 0b101_100_000, "q": 0b110_000_001,
        "r": 0b110_000_010, "y": 0b101_000_010},
    4: {"a": 0b111_100_000, "c": 0b101_000_101, "e": 0b010_101_010, "i": 0b101_101_000,
        "j": 0b010_101_100, "k": 0b110_001_100, "n": 0b111_000_100, "q": 0b110_100_001,
        "r": 0b110_101_000, "t": 0b111_000_010, "w": 0b011_100_100, "y": 0b101_001_100,
        "z": 0b110_000_011},
}
# fmt: on

_COUNTS = r"(?:[0-9]-?[aceijknqrtwyz]*)*"
_B, _S, _N = f"(?P<birth>{_COUNTS})", f"(?P<survival>{_COUNTS})", "(?P<states>[0-9]+)"
_HALVES = (f"{_S}/b?{_B}", f"b{_B}(?:[/ ]?s|/){_S}", f"s{_S}(?:[/ ]?b|/){_B}", f"{_B}/s{_S}")
_SPELLINGS = (
    *(f"{halves}(?:/[cg]?{_N})?" for halves in _HALVES),
    f"b{_B}",
    f"s{_S}",
    f"g{_N}/?b{_B}/?s{_S}",
)
_ALIASES = {"life": "b3/s23", "lifehistory": "b3/s23"}


@dataclass(frozen=True)
class Rule:
    """A rule, with its grid. `str` gives Golly's canonical name, and equal names are equal rules.

    >>> rule = parse_rule("23/36:t40")
    >>> str(rule), rule.name, rule.states, rule.topology.width
    ('B36/S23:T40,40', 'B36/S23', 2, 40)
    """

    name: str
    """The canonical name, without the grid."""
    states: int
    """2, or up to 256 for Generations: 1 is alive, and a dying cell counts up through the rest."""
    table: bytes = field(repr=False)
    """Whether a cell is alive next, for each 3×3 patch: bit `3 * row + column` is a live cell.

    Under Generations only state 1 counts as alive, and only state 0 can be born into.
    """
    counts: tuple[int, int] | None = field(repr=False)
    """The neighbour counts for birth and for survival, as bit masks, or None if letters matter."""
    topology: Topology | None = None
    history: bool = field(default=False, compare=False)
    """Whether it was spelt LifeHistory, whose files have seven states, the odd ones alive."""

    @property
    def b0(self) -> bool:
        """Whether empty space comes alive."""
        return bool(self.table[0])

    @property
    def gates(self) -> bytes:
        """The rule as a `circuit`, or nothing if `counts` describes it."""
        return b"" if self.counts else circuit(self.table)

    def __str__(self) -> str:
        return f"{self.name}:{self.topology}" if self.topology else self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse_rule, (str(self),)


def parse_rule(rule: str | Rule) -> Rule:
    """The rule that a string names. One that is malformed or unsupported raises ValueError."""
    if isinstance(rule, Rule):
        return rule
    if not isinstance(rule, str):
        raise TypeError(f"rule must be a string such as 'B3/S23', not {brief(rule)}")
    try:
        return _parse(rule)
    except ValueError as error:
        raise ValueError(f"rule {brief(rule)} is not supported: {error}") from None


@lru_cache(maxsize=256)
def _parse(text: str) -> Rule:
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"it is longer than {_MAX_LENGTH} characters")
    # Spaces may stand around a separator, but "2 3" is no more "23" than it is "2/3".
    name, _, suffix = re.sub(r"\s*([/:,])\s*", r"\1", text.strip().lower()).partition(":")
    spelt = _ALIASES.get(name, name).replace("_", "/")
    match = next(filter(None, (re.fullmatch(spelling, spelt) for spelling in _SPELLINGS)), None)
    if not match:
        raise ValueError("use B/S (B3/S23), Hensel (B2-a/S12) or Generations (345/2/4) notation")
    parts = match.groupdict()
    birth, survival = (_conditions(parts.get(half, "")) for half in ("birth", "survival"))
    states = int(parts.get("states") or 2)
    if not 2 <= states <= MAX_STATES:
        raise ValueError(f"a Generations rule has 2 to {MAX_STATES} states")
    if states > 2 and birth[0]:
        raise ValueError("a Generations rule cannot have birth on 0 neighbours")

    table = bytearray(512)
    for centre, conditions in ((0, birth), (CENTRE, survival)):
        for count, letters in enumerate(conditions):
            for letter in letters:
                for patch in _patches(count, letter):
                    table[patch | centre] = 1
    born, survives = _spelling(birth), _spelling(survival)
    totalistic = not (born + survives).strip("012345678")
    return Rule(
        f"B{born}/S{survives}" if states == 2 else f"{survives}/{born}/{states}",
        states,
        bytes(table),
        (_mask(born), _mask(survives)) if totalistic else None,
        parse_topology(suffix),
        history=name == "lifehistory",
    )


def _letters(count: int) -> dict[str, int]:
    return _LETTERS[min(count, 8 - count)]


def _conditions(text: str) -> list[set[str]]:
    """For each neighbour count, the letters that one half of a rule takes."""
    conditions: list[set[str]] = [set() for _ in range(9)]
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", text):
        if digit == "9":
            raise ValueError("a cell has only 8 neighbours")
        known = set(_letters(int(digit)))
        if unknown := set(letters) - known:
            raise ValueError(f"Hensel notation has no {digit}{min(unknown)}")
        conditions[int(digit)] |= known - set(letters) if minus or not letters else set(letters)
    return conditions


def _spelling(conditions: list[set[str]]) -> str:
    """The shortest way to write one half of a rule, with no minus sign if it is a tie."""
    text = ""
    for count, letters in enumerate(conditions):
        if letters:
            others = "".join(sorted(set(_letters(count)) - letters))
            text += str(count) + (others and min("".join(sorted(letters)), f"-{others}", key=len))
    return text


def _mask(digits: str) -> int:
    return sum(1 << int(digit) for digit in digits)


@cache
def _patches(count: int, letter: str) -> frozenset[int]:
    """Every rotation and reflection of a letter's arrangement."""
    patch = _letters(count)[letter] ^ (_NEIGHBOURS if count > 4 else 0)
    cells = [divmod(bit, 3) for bit in range(9) if patch >> bit & 1]
    patches = set()
    for _ in range(4):
        cells = [(column, 2 - row) for row, column in cells]
        patches.add(sum(1 << 3 * row + column for row, column in cells))
        patches.add(sum(1 << 3 * column + row for row, column in cells))
    return frozenset(patches)
