"""The codes by which Catagolue names objects.

The part after the `_` is in the extended Wechsler format. The cells are cut into strips of five
rows, with `z` between them. Each column of a strip is a digit in base 32. `w`, `x` and `y0` to `yz`
stand for 2, 3 and 4 to 39 blank columns.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastcore.life._objects.cycles import wechsler_codes
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief

MAX_CODED_AREA = 1 << 20
"""An object has no code if the box around one of its phases holds more cells."""
MAX_READ_AREA = 1 << 24
MAX_READ_LENGTH = 1 << 20

_CODE = re.compile(r"x(?:s(?P<population>[0-9]{1,9})|[pq][0-9]+)_(?P<cells>[0-9a-z]+)")
_BLANKS = {"w": 2, "x": 3}


def apgcode(phases: Sequence[NDArray[np.int32]], moves: bool, rule: Rule) -> str:
    """The name of a cycle, given the (x, y) of each phase's cells. One too large starts `ov_`."""
    period = len(phases)
    kind = f"q{period}" if moves else f"p{period}" if period > 1 else f"s{len(phases[0])}"
    least = []
    for xy in phases:
        if (codes := wechsler_codes(xy, rule.symmetries, MAX_CODED_AREA)) is None:
            return f"ov_{kind}"
        least.append(min(codes, key=precedence))
    return f"x{kind}_{min(least, key=precedence)}"


def precedence(code: str) -> tuple[int, str]:
    """The shortest code comes first, and of those the first in order."""
    return len(code), code


def read_apgcode(code: str) -> NDArray[np.uint8]:
    """The cells that a code spells."""
    if not isinstance(code, str):
        raise TypeError(f"code must be a string such as 'xq4_153', not {brief(code)}")
    if len(code) > MAX_READ_LENGTH:
        raise ValueError(f"the apgcode is over the limit of {MAX_READ_LENGTH:,} characters")
    if not (match := _CODE.fullmatch(code.strip().lower())):
        raise ValueError(f"{brief(code)} {_fault(code.strip().lower())}")
    strips = [bytearray()]
    for token in re.findall("y?.", match["cells"]):
        if token == "y":
            raise ValueError(
                f"{brief(code)} is cut short: a y must have a letter or digit after it"
            )
        if token == "z":
            strips.append(bytearray())
        elif token[0] in "wxy":
            strips[-1] += bytes(_BLANKS.get(token) or 4 + int(token[1], 36))
        else:
            strips[-1].append(int(token, 32))
    width = max(map(len, strips))
    if width * 5 * len(strips) > MAX_READ_AREA:
        raise ValueError(f"{brief(code)} spans more than the limit of {MAX_READ_AREA:,} cells")
    columns = np.frombuffer(b"".join(strip.ljust(width, b"\0") for strip in strips), np.uint8)
    cells = np.unpackbits(columns.reshape(len(strips), 1, width), 1, count=5, bitorder="little")
    if match["population"] and int(match["population"]) != (count := np.count_nonzero(cells)):
        raise ValueError(f"{brief(code)} should have {match['population']} cells, but has {count}")
    height = 1 + max(np.flatnonzero(cells.any(axis=2)), default=0)
    return cells.reshape(5 * len(strips), width)[:height] if width else np.zeros((1, 1), np.uint8)


def _fault(code: str) -> str:
    if code.startswith(("zz_", "ov_", "yl")):
        return "names a kind of pattern, and spells no cells; load one of its soups instead"
    if code.count("_") > 1:
        return "has more than one _, and only the apgcodes of two-state rules are read"
    return "is not an apgcode such as 'xs4_33', 'xp2_7' or 'xq4_153'"
