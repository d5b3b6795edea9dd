"""The notations that spell out a table bit by bit: MAP, and Wolfram's numbers."""

import base64
import re

import numpy as np

from fastcore.life._rules.forms.definition import Definition
from fastcore.life._rules.forms.truth_table import CENTRE, NEIGHBOURS, TruthTable
from fastcore.life._rules.notations.counts import generations_states

_DIGIT = "[A-Za-z0-9+/]"
_MAP = re.compile(rf"(?i:map)({_DIGIT}{{86}}|{_DIGIT}{{22}}|{_DIGIT}{{6}})(?:==)?(?:/([0-9]+))?")
_BY_LENGTH = {86: "moore", 22: "hexagonal", 6: "von neumann"}


def parse_map(text: str) -> Definition | None:
    if not (match := _MAP.fullmatch(text)):
        return None
    neighbourhood = _BY_LENGTH[len(match[1])]
    packed = base64.b64decode(match[1] + "==")
    # A bit's place is the cells that count, in reading order, as a binary number.
    # Golly takes the rows of a hexagon from the bottom up, but not under Generations.
    upwards = neighbourhood == "hexagonal" and int(match[2] or 2) == 2
    configs, places = np.arange(512), np.zeros(512, int)
    for cell in (6, 7, 8, 3, 4, 5, 0, 1, 2) if upwards else range(9):
        if (NEIGHBOURS[neighbourhood] | CENTRE) >> cell & 1:
            places = 2 * places + (configs >> cell & 1)
    form = TruthTable(np.unpackbits(np.frombuffer(packed, np.uint8))[places].tobytes())
    states = generations_states(match[2], form)
    name = f"MAP{base64.b64encode(packed).decode().rstrip('=')}" + f"/{states}" * (states > 2)
    return Definition(name, states, neighbourhood, form)


def parse_wolfram(text: str) -> Definition | None:
    """As in Golly, a live cell stays, and a dead one is born by the three cells above it."""
    if not (match := re.fullmatch("[Ww]([0-9]+)", text)):
        return None
    number = int(match[1])
    if number > 254 or number % 2:
        raise ValueError(
            "a Wolfram rule is an even number up to 254; an odd one fills the plane, and runs "
            "only on a 1-D array"
        )
    above = (4 * (config & 1) + (config & 2) + (config >> 2 & 1) for config in range(512))
    table = bytes(config >> 4 & 1 | number >> row & 1 for config, row in enumerate(above))
    return Definition(f"W{number}", 2, "one-dimensional", TruthTable(table))


def parse_wolfram_row(text: str) -> Definition | None:
    """As Wolfram meant it: a cell follows from itself and the two beside it."""
    if not (match := re.fullmatch("[Ww]0*([0-9]{1,3})", text)) or (number := int(match[1])) > 255:
        return None
    beside = (
        4 * (config >> 3 & 1) + 2 * (config >> 4 & 1) + (config >> 5 & 1) for config in range(512)
    )
    table = bytes(number >> row & 1 for row in beside)
    return Definition(f"W{number}", 2, "one-dimensional", TruthTable(table))
