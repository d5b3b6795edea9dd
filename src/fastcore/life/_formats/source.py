"""What the readers share: their result, their errors, and the values that any format can hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._formats.notes import Notes
from fastcore.life._quadtree.tree import MAX_BITS, Tree
from fastcore.life._rules.files.library import RuleFinder
from fastcore.life._rules.notations.history import BOUNDARY
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.runtime.checks import brief

MAX_FILE_BYTES = 1 << 28
FREE_BLOCKS = 1 << 18
"""The 16×16 blocks that a file of runs may touch, beyond one for each of its characters."""
LIFE = parse_rule("B3/S23")
CORNER = re.compile(r"#[PR]\s*+([+-]?[0-9]++)[\s,]++([+-]?[0-9]++)", re.IGNORECASE)
"""The top left corner, as Life32 (`#P x y`) and XLife (`#R x y`) write it."""
SIZE = re.compile(
    r"x\s*+=\s*+([+-]?[0-9]{1,20}+)[\s,]*+y\s*+=\s*+([+-]?[0-9]{1,20}+)(?![0-9])", re.IGNORECASE
)
"""The start of an RLE header."""

_LINE = re.compile(r"^.*$", re.MULTILINE)
_INTEGER = re.compile(r"[+-]?[0-9]{1,400}")


class Contents(NamedTuple):
    tree: Tree
    rule: Rule = LIFE
    generation: int = 0
    notes: Notes = Notes()


class LineError(ValueError):
    """A fault in a file. `loading.py` adds the file's name."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if line := match[0].strip():
            yield number, line


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def read_rule(line: int, text: str, finder: RuleFinder) -> Rule:
    try:
        return parse_rule(text.strip(), finder)
    except ValueError as error:
        raise LineError(line, str(error)) from None


def read_integer(line: int, text: str, name: str) -> int:
    if not _INTEGER.fullmatch(text) or int(text).bit_length() > MAX_BITS:
        raise LineError(line, f"{name} must be an integer below 2**{MAX_BITS}, not {brief(text)}")
    return int(text)


def read_pair(line: int, pair: re.Match[str]) -> tuple[int, int]:
    return read_integer(line, pair[1], "x"), read_integer(line, pair[2], "y")


def read_generation(line: int, text: str) -> int:
    generation = read_integer(line, text.strip().replace(",", ""), "the generation")
    if generation < 0:
        raise LineError(line, f"the generation must be 0 or more, not {brief(generation)}")
    return generation


def state_map(rule: Rule, marks: bool = False) -> NDArray[np.int16]:
    """The state that each number in a file stands for, or -1 if it is refused."""
    states = np.full(256, -1, np.int16)
    known = [0, 1, 0, 1, 0, 1] if rule.history and not marks else range(rule.states)
    states[: len(known)] = known
    return states


def state_error(line: int, state: int, rule: Rule) -> LineError:
    if rule.history and state == BOUNDARY:
        return LineError(
            line,
            f"{rule.name}'s state 6 kills its neighbours, so it cannot be left out; to keep all "
            "seven states, use marks=True, or --marks",
        )
    return LineError(line, f"rule {rule.name} has no state {state}")


def on_grid(tree: Tree, rule: Rule) -> bool:
    return not (rule.topology and (bounds := tree.bounds()) and not rule.topology.holds(*bounds))


def check_grid(line: int, tree: Tree, rule: Rule) -> None:
    if not tree.within_limit():
        raise LineError(line, f"some cells lie past the limit of ±2**{MAX_BITS}")
    if not on_grid(tree, rule):
        raise LineError(line, f"some cells lie outside the grid :{rule.topology}")


def centred(tree: Tree, rule: Rule) -> Tree:
    """Where the cells of a file that gives no position go: on a bounded grid, in the middle."""
    if not rule.topology or (bounds := tree.bounds()) is None:
        return tree
    x, y, width, height = bounds
    return tree.shifted(-x - width // 2, -y - height // 2)
