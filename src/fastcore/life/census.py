"""Finds what a pattern settles into, and names it as Catagolue does."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.background import strobes
from fastcore.life._rules.rule import parse_rule

if TYPE_CHECKING:
    from fastcore.life.pattern import Pattern

MAX_CODED_AREA = 1 << 20

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_AS_DIGITS = bytes.maketrans(bytes(range(32)), _DIGITS[:32].encode())
_BLANKS = re.compile("0{2,39}")


class Classification(NamedTuple):
    """What a pattern settles into. Fields that do not apply to its kind are None."""

    kind: Literal["dies", "still life", "oscillator", "spaceship", "unknown"]
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """(dx, dy) in one period."""
    apgcode: str | None = None
    transient: int | None = None
    """The generations before it has died or entered its cycle: 0 if it is periodic as it stands."""


def classify(
    pattern: "Pattern", max_generations: int, shape_hash: Callable[["Pattern"], int]
) -> Classification:
    rule = parse_rule(pattern.rule)
    phases = 2 if strobes(rule) else 1
    seen: dict[object, list[int]] = {}
    for age, now in enumerate(_history(pattern, max_generations + 1)):
        if not now:
            return Classification("dies", apgcode="xs0_0", transient=age)
        # On a bounded grid a ship meets an edge, so only an exact repeat counts.
        place = now.bounds if rule.topology else None
        alike = seen.setdefault((shape_hash(now), place, age % phases), [])
        for start in alike:
            then = pattern.advance(start)
            (x0, y0, _, _), (x1, y1, _, _) = (p.bounds or (0, 0, 0, 0) for p in (then, now))
            if then.shift(x1 - x0, y1 - y0) == now:
                return _cycle(then, age - start, (x1 - x0, y1 - y0), start, phases)
        alike.append(age)
    return Classification("unknown")


def _history(pattern: "Pattern", length: int) -> Iterator["Pattern"]:
    yield pattern
    for _ in range(length - 1):
        pattern = pattern.advance(1)
        yield pattern


def _cycle(
    first: "Pattern", period: int, displacement: tuple[int, int], transient: int, phases: int
) -> Classification:
    kind: Literal["still life", "oscillator", "spaceship"]
    if any(displacement):
        kind, prefix = "spaceship", f"xq{period}"
    elif period > 1:
        kind, prefix = "oscillator", f"xp{period}"
    else:
        kind, prefix = "still life", f"xs{first.population}"
    code = _least_code(first, period, phases)
    return Classification(kind, period, displacement, code and f"{prefix}_{code}", transient)


def _least_code(first: "Pattern", period: int, phases: int) -> str | None:
    """Over all phases and orientations, the shortest code, and of those the first in order."""
    if first.states > 2:
        return None
    codes = []
    for now in _history(first, period):
        _, _, width, height = now.bounds or (0, 0, 0, 0)
        if width * height > MAX_CODED_AREA:
            return None
        if now.generation % phases == 0:
            cells = now.to_array()
            views = (np.rot90(side, turns) for side in (cells, cells.T) for turns in range(4))
            codes.append(min(map(_wechsler, views), key=_precedence))
    return min(codes, key=_precedence)


def _precedence(code: str) -> tuple[int, str]:
    return len(code), code


def _wechsler(cells: NDArray[np.uint8]) -> str:
    """The extended Wechsler format: strips of five rows, a digit a column, with z between them."""
    strips = (
        np.packbits(cells[top : top + 5], axis=0, bitorder="little").tobytes()
        for top in range(0, len(cells), 5)
    )
    code = "z".join(strip.translate(_AS_DIGITS).decode().rstrip("0") for strip in strips)
    return _BLANKS.sub(lambda run: _blanks(len(run[0])), code) or "0"


def _blanks(count: int) -> str:
    return "wx"[count - 2] if count < 4 else "y" + _DIGITS[count - 4]
