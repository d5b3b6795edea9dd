"""The three notations of Larger than Life: MCell's, Kellie Evans's, and HROT with its lists."""

import re

from fastcore.life._rules.forms.definition import MAX_STATES, Definition
from fastcore.life._rules.forms.totals import SHAPES, Spans, Totals

MAX_RADIUS = 500
MAX_GAUSSIAN_RADIUS = 50

_N = "[0-9]++"
_LIST = f"(?:{_N}(?:-{_N})?+(?:,{_N}(?:-{_N})?+)*+)?+"
_START, _SHAPE = f"R(?P<radius>{_N}),C(?P<states>{_N})", r",N(?P<shape>\S++)"
_MCELL = re.compile(
    rf"{_START},M(?P<middle>[01]),S(?P<survival>{_N}\.\.{_N}),B(?P<birth>{_N}\.\.{_N}){_SHAPE}"
)
_HROT = re.compile(f"{_START},S(?P<survival>{_LIST}),B(?P<birth>{_LIST})(?:{_SHAPE})?")
_EVANS = re.compile(",".join([f"({_N})"] * 5))
# A final H or L asks for a hexagonal or a triangular grid. Only the latter changes the rule.
_LISTED = re.compile("@([0-9A-F]++)[HL]?|W([0-9A-F]++)(?:,([0-9A-F]++))?[HL]?")


def parse(text: str) -> Definition | None:
    if evans := _EVANS.fullmatch(text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*evans.groups())
    if not (match := _MCELL.fullmatch(text.upper()) or _HROT.fullmatch(text.upper())):
        return None
    radius, states, shape = int(match["radius"]), int(match["states"]), match["shape"] or "M"
    widest = MAX_GAUSSIAN_RADIUS if shape == "G" else MAX_RADIUS
    if not 1 <= radius <= widest:
        raise ValueError(f"the range, R, is from 1 to {widest}")
    if states > MAX_STATES:
        raise ValueError(f"the number of states, C, is at most {MAX_STATES}")
    states, middle = max(states, 2), match.groupdict().get("middle") == "1"
    birth, survival = _spans(match["birth"]), _spans(match["survival"])
    form = Totals(radius, shape[0], middle, birth, survival, *_listed(shape, radius, states))
    most = int(form.weights.clip(0).sum()) * max(form.state_weights, default=1)
    most += middle and form.shape == "W"  # Golly allows for the middle cell even there.
    if any(greatest > most for _, greatest in birth + survival):
        raise ValueError(f"a count of S or B is at most {most} in this neighbourhood")

    name = f"R{radius},C{states if states > 2 else 0}"
    if match.re is _MCELL:
        name += ",M{:d},S{}..{},B{}..{},N{}".format(middle, *survival[0], *birth[0], shape)
    elif not form.quiescent:
        raise ValueError("HROT notation cannot have birth on 0 neighbours")
    else:
        name += f",S{_spelling(survival)},B{_spelling(birth)}" + f",N{shape}" * (shape != "M")
    neighbourhood = {"@": "custom", "W": "weighted"}.get(shape[0]) or SHAPES[shape][0]
    return Definition(name, states, neighbourhood, form)


def _spans(text: str) -> Spans:
    pairs = re.findall("([0-9]+)[-.]*([0-9]*)", text)
    spans: list[tuple[int, int]] = []
    for least, greatest in sorted((int(first), int(last or first)) for first, last in pairs):
        if least > greatest:
            raise ValueError("a run of counts must rise")
        if spans and least <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(greatest, spans[-1][1])
        else:
            spans.append((least, greatest))
    return tuple(spans)


def _spelling(spans: Spans) -> str:
    return ",".join(f"{low}-{high}" if low < high else str(low) for low, high in spans)


def _listed(shape: str, radius: int, states: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The weights of the cells and of the states, where hexadecimal digits give them."""
    if shape in SHAPES:
        return (), ()
    if shape.endswith("L"):
        raise ValueError("it needs a grid of triangles, and cells here are squares or hexagons")
    if not (match := _LISTED.fullmatch(shape)):
        raise ValueError(f"after N comes one of {' '.join(SHAPES)}, or @ or W and hex digits")
    cells, (custom, weighted, by_state) = (2 * radius + 1) ** 2, match.groups("")
    if custom:
        if len(custom) != cells // 4:
            raise ValueError(f"at this range N@ takes {cells // 4} hex digits")
        bits = [int(bit) for bit in f"{int(custom, 16):0{cells - 1}b}"]
        return (*bits[: cells // 2], 0, *bits[cells // 2 :]), ()
    if len(weighted) not in (cells, 2 * cells):
        raise ValueError(f"at this range NW takes {cells} or {2 * cells} hex digits")
    if len(by_state) not in (0, states):
        raise ValueError(f"the weights of the states are {states} hex digits")
    each = len(weighted) // cells
    sign = 1 << 4 * each - 1
    numbers = (int(weighted[at : at + each], 16) for at in range(0, len(weighted), each))
    weights = tuple(number if number < sign else sign - number for number in numbers)
    return weights, tuple(int(digit, 16) for digit in by_state)
