"""B/S notation, with Hensel's letters, Generations, and H or V for fewer neighbours."""

import re
from functools import cache, lru_cache

from fastcore.life._rules.forms.definition import MAX_STATES, Definition
from fastcore.life._rules.forms.symmetry import SQUARE
from fastcore.life._rules.forms.truth_table import CENTRE, NEIGHBOURS, TruthTable, images

# One arrangement of live neighbours for each of Hensel's letters, as the three rows of a 3×3
# square. For five to seven neighbours, a letter names the arrangement of the dead ones.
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
_KINDS = {
    kind: number
    for number, kind in enumerate(
        (n, letter) for n in range(9) for letter in _LETTERS[min(n, 8 - n)]
    )
}
_COUNT_MASKS = [sum(1 << bit for (n, _), bit in _KINDS.items() if n == count) for count in range(9)]
_FLAGS = bytes.maketrans(b"01", b"\0\1")

_COUNTS = r"(?:[0-9]-?[aceijknqrtwyz]*+)*+"
_TERM = re.compile(r"[0-9][-a-z]*+")
_B, _S, _N = f"(?P<birth>{_COUNTS})", f"(?P<survival>{_COUNTS})", "(?P<states>[0-9]+)"
_HALVES = (f"b{_B}(?:[/ ]?s|/){_S}", f"{_S}/b?{_B}", f"s{_S}(?:[/ ]?b|/){_B}", f"{_B}/s{_S}")
_SPELLINGS = (
    *(f"{halves}(?:/[cg]?{_N})?" for halves in _HALVES),
    f"b{_B}",
    f"s{_S}",
    f"g{_N}/?b{_B}/?s{_S}",
)
_NEIGHBOURHOODS = {"": "moore", "h": "hexagonal", "v": "von neumann"}


def parse(text: str) -> Definition | None:
    text = text.lower().replace("_", "/")
    suffix = text[-1:] if text.endswith(("h", "v")) else ""
    for spelling in _spellings(suffix):
        if match := spelling.fullmatch(text):
            break
    else:
        return None
    parts = match.groupdict()
    halves = parts.get("birth", ""), parts.get("survival", "")
    neighbourhood = _NEIGHBOURHOODS[suffix]
    neighbours = NEIGHBOURS[neighbourhood]
    digits, most = "".join(halves), neighbours.bit_count()
    for digit in "0123456789"[most + 1 :]:
        if digit in digits:
            raise ValueError(f"a cell has only {most} neighbours")
    if suffix and digits.strip("0123456"):
        raise ValueError("Hensel's letters are for eight neighbours; write it as a MAP rule")
    (born, births), (survives, survivals) = _half(halves[0]), _half(halves[1])
    table = _kinds_of_configs(neighbours).translate((births + survivals).ljust(256))
    form = TruthTable(table) if suffix else TruthTable.isotropic(table)
    states = generations_states(parts.get("states"), form)
    name = f"B{born}/S{survives}" if states == 2 else f"{survives}/{born}/{states}"
    return Definition(name + suffix.upper(), states, neighbourhood, form)


def rule_range(table: bytes, met: bytes) -> tuple[str, str]:
    """The least and the greatest rule without B0 that agree with a table where `met` is set."""
    kinds = _kinds_of_configs(NEIGHBOURS["moore"])
    fixed = {0: 0} | {
        kind: alive for kind, alive, seen in zip(kinds, table, met, strict=True) if seen
    }

    def name(otherwise: int) -> str:
        terms = [f"{count}{letter}" for count, letter in _KINDS]
        born, survives = (
            "".join(term for kind, term in enumerate(terms, first) if fixed.get(kind, otherwise))
            for first in (0, len(terms))
        )
        return f"B{_half(born)[0]}/S{_half(survives)[0]}"

    return name(0), name(1)


def generations_states(digits: str | None, form: TruthTable) -> int:
    states = int(digits or 2)
    if not 2 <= states <= MAX_STATES:
        raise ValueError(f"a Generations rule has 2 to {MAX_STATES} states")
    if states > 2 and not form.quiescent:
        raise ValueError("a Generations rule cannot have birth on 0 neighbours")
    return states


def _letters(count: int) -> dict[str, int]:
    return _LETTERS[min(count, 8 - count)]


@cache
def _spellings(suffix: str) -> list[re.Pattern[str]]:
    return [re.compile(spelling + suffix) for spelling in _SPELLINGS]


def _half(text: str) -> tuple[str, bytes]:
    """The spelling of one half of a rule, and whether it takes each of `_KINDS`."""
    taken, spelling = 0, ""
    for term in _TERM.findall(text):
        taken |= _taken(term)
    for mask in _COUNT_MASKS:
        if bits := taken & mask:
            spelling += _term(bits)
    return spelling, f"{taken:051b}".encode().translate(_FLAGS)[::-1]


@lru_cache(maxsize=1 << 14)
def _taken(term: str) -> int:
    """A bit for each of `_KINDS` that a term such as "2-a" takes."""
    count, letters = int(term[0]), term[1:].removeprefix("-")
    bits = 0
    for letter in letters:
        if (count, letter) not in _KINDS:
            unknown = set(letters).difference(_letters(count))
            raise ValueError(f"Hensel notation has no {count}{min(unknown)}")
        bits |= 1 << _KINDS[count, letter]
    return bits if letters and "-" not in term else bits ^ _COUNT_MASKS[count]


@cache
def _term(taken: int) -> str:
    """The shortest spelling of some kinds of one count, with no minus sign if it is a tie."""
    count = next(count for count, mask in enumerate(_COUNT_MASKS) if taken & mask)
    letters = others = ""
    for letter in _letters(count):
        if taken >> _KINDS[count, letter] & 1:
            letters += letter
        else:
            others += letter
    return f"{count}{others and min(letters, f'-{others}', key=len)}"


@cache
def _kinds_of_configs(neighbours: int) -> bytes:
    """The number of each configuration's kind, and as many again if its centre is alive."""
    rings = {ring: number for kind, number in _KINDS.items() for ring in _configs(*kind)}
    return bytes(rings[at & neighbours] + len(_KINDS) * bool(at & CENTRE) for at in range(512))


def _configs(count: int, letter: str) -> frozenset[int]:
    """Every rotation and reflection of a letter's arrangement."""
    config = _letters(count)[letter] ^ (NEIGHBOURS["moore"] if count > 4 else 0)
    return frozenset(images(symmetry)[config] for symmetry in SQUARE)
