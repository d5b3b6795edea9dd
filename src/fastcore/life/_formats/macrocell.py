"""Golly's macrocell format: a quadtree, one square a line, children first.

Two-state files start from 8×8 pictures, and others from 2×2 states. Under a rule from a file Golly
reads only the latter, however many states it has. The root is centred on the top left corner of
cell (0, 1).

Version 0.1.0 wrote the true cells of a finite grid under B0, and not those that differ from the
background. Its files and pickles are known by their first line.
"""

import re
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.life._formats import carried, rule_lines, source
from fastcore.life._formats.notes import NoteReader, labelled_lines
from fastcore.life._formats.source import LIFE, Contents, LineError
from fastcore.life._quadtree.algebra import assemble, framed
from fastcore.life._quadtree.build import distinct
from fastcore.life._quadtree.tree import (
    LEAF_LEVEL,
    MAX_BITS,
    Tree,
    layers_for,
    leaf_states,
    pack_leaves,
)
from fastcore.life._rules.background import background
from fastcore.life._rules.files.library import RuleFinder
from fastcore.life._rules.rule import Rule
from fastcore.life._runs.sparse import complement
from fastcore.runtime.checks import brief

MAX_LEVEL = MAX_BITS + 2

_HEADER = "[M2] (fastcore format 2)"
_TRUE_CELLS_HEADER = "[M2] (fastcore)"
_PICTURE_LEVEL = 3
_NODE = re.compile(r"([0-9]{1,9})" + r"\s+([0-9]{1,12})" * 4)
_ROWS = [f"{bits:08b}"[::-1].translate({48: ".", 49: "*"}).rstrip(".") for bits in range(256)]
_ROW_BITS = {row: bits for bits, row in enumerate(_ROWS)}


def read(text: str, finder: RuleFinder, marks: bool) -> Contents:
    rule, rule_line, generation = LIFE, 1, 0
    squares, notes = _Squares(), NoteReader(labels=True)
    lines = source.numbered_lines(text)
    number, header = next(lines)
    for number, line in lines:
        if found := rule_lines.marked(number, line, finder):
            (rule, remark), rule_line = found, number
            notes.add_remark(remark)
        elif line[:2].upper() == "#G" and not line[2:3].isalpha():
            generation = source.read_generation(number, line[2:])
        elif line.startswith("#FRAME"):
            raise LineError(number, "this is a timeline, not one pattern; save a single frame")
        elif line[0] in ".*$":
            squares.add_picture(number, line)
        elif line[0] == "#":
            notes.add(line)
        else:
            squares.add_node(number, line)
    if not (squares.unused or text.rstrip(" \t").endswith("\n")):
        raise LineError(
            number, "no cells follow, and this line does not end; the file may be cut short"
        )
    tree = squares.tree(number, rule, marks)
    source.check_grid(rule_line, tree, rule)
    grid, true_cells = rule.topology, header.lower().split() == _TRUE_CELLS_HEADER.lower().split()
    if true_cells and grid and grid.width and grid.height and background(rule, generation):
        tree = complement(tree, grid)
    return Contents(tree, rule, generation, notes.finish())


class _Squares:
    """The lines read so far, sorted by level. Each level's row 0 is the empty square."""

    def __init__(self) -> None:
        self.levels = [0]
        self.rows = [0]
        self.unused: set[int] = set()
        self.children: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        self.pictures = bytearray(8)
        self.first_use: dict[int, int] = {}
        """The line on which each state first appears."""

    def add_picture(self, line: int, text: str) -> None:
        rows = text.removesuffix("$").split("$", 8)
        try:
            bits = bytes(_ROW_BITS[row.rstrip(".")] for row in rows)
        except KeyError:
            bits = b""
        if not 0 < len(bits) <= 8:
            raise LineError(line, f"{brief(text)} is not an 8×8 picture of ., * and $")
        self._add(_PICTURE_LEVEL, len(self.pictures) // 8)
        self.pictures += bits.ljust(8, b"\0")

    def add_node(self, line: int, text: str) -> None:
        if not (node := _NODE.fullmatch(text)):
            raise LineError(line, f"expected a level and four numbers, not {brief(text)}")
        level, *quarters = map(int, node.groups())
        if not 1 <= level <= MAX_LEVEL:
            raise LineError(line, f"level {level} is outside the limit of 1 to {MAX_LEVEL}")
        children = self.children[level]
        for quarter in quarters:
            if level == 1:
                self.first_use.setdefault(quarter, line)
                children.append(quarter)
            elif quarter >= len(self.levels):
                raise LineError(line, f"square {quarter} has not been defined yet")
            elif quarter and self.levels[quarter] != level - 1:
                raise LineError(line, f"square {quarter} is not of level {level - 1}")
            else:
                self.unused.discard(quarter)
                children.append(self.rows[quarter])
        self._add(level, len(children) // 4 - 1)

    def _add(self, level: int, row: int) -> None:
        self.unused.add(len(self.levels))
        self.levels.append(level)
        self.rows.append(row)

    def tree(self, last_line: int, rule: Rule, marks: bool) -> Tree:
        if len(self.unused) > 1:
            raise LineError(
                last_line, f"square {min(self.unused)} is never used; the file may be cut short"
            )
        if len(self.pictures) > 8 and min(self.children, default=LEAF_LEVEL) < LEAF_LEVEL:
            raise LineError(last_line, "the file mixes 8×8 pictures with smaller squares")
        states = source.state_map(rule, marks)
        for state, line in self.first_use.items():
            if state > 255 or states[state] < 0:
                raise source.state_error(line, state, rule)

        top = self.levels[-1]
        if len(self.pictures) > 8:
            bits = np.unpackbits(np.frombuffer(self.pictures, np.uint8), bitorder="little")
            cells, bottom = bits.reshape(-1, 8, 8), _PICTURE_LEVEL
        else:
            cells, bottom = states.astype(np.uint8).reshape(-1, 1, 1), 0
        for level in range(bottom + 1, min(top, LEAF_LEVEL) + 1):
            quarters = cells[self._level(level)].reshape(-1, 2, 2, *cells.shape[1:])
            cells = quarters.swapaxes(2, 3).reshape(-1, 1 << level, 1 << level)
        corner = -(1 << top) // 2
        if top < LEAF_LEVEL:
            return Tree.from_cells(cells[self.rows[-1]], rule.states, corner, corner + 1)
        leaves = pack_leaves(cells, layers_for(rule.states))
        levels = map(self._level, range(LEAF_LEVEL + 1, top + 1))
        return assemble(corner, corner + 1, leaves, levels)

    def _level(self, level: int) -> NDArray[np.uint32]:
        return np.array(self.children[level], np.uint32).reshape(-1, 4)


def write(contents: Contents) -> str:
    tree, rule, generation, notes = contents
    lines = [_HEADER + carried.length_field(rule), f"#R {rule}"]
    lines += [f"#G {generation}"] * (generation > 0)
    lines += labelled_lines(notes, "#C")
    if bounds := tree.bounds():
        x, y, width, height = bounds
        reach = max(-x, 1 - y, x + width, y + height - 1, 8)
        half = 1 << (reach - 1).bit_length()
        root = framed(tree, -half, 1 - half, half.bit_length())
        lines += _square_lines(root, as_pictures=tree.layers == 1 and not rule.source)
    # The rule comes last, so that its length shows a cut anywhere in the file.
    return "\n".join(lines + carried.as_comments(rule)) + "\n"


def _square_lines(tree: Tree, *, as_pictures: bool) -> list[str]:
    levels = list(tree.nodes)
    if as_pictures:
        pictures, numbers = distinct(_quarters(tree.leaves.view(np.uint8).reshape(-1, 16, 2)))
        levels.insert(0, numbers.reshape(-1, 4))
        rows = (map(_ROWS.__getitem__, picture.tobytes()) for picture in pictures[1:])
        lines = ["$".join(picture).rstrip("$") + "$" for picture in rows]
    else:
        cells = leaf_states(tree.leaves).astype(np.uint16)  # So that 2×2 states are a 64-bit word.
        while cells.shape[1] > 2:
            cells, numbers = distinct(_quarters(cells))
            levels.insert(0, numbers.reshape(-1, 4))
        lines = ["1 {} {} {} {}".format(*square.ravel().tolist()) for square in cells[1:]]
    before = 0
    for level, nodes in enumerate(levels, tree.level + 1 - len(levels)):
        numbered = np.where(nodes[1:], nodes[1:] + before, 0)
        before = len(lines)
        lines += ["{} {} {} {} {}".format(level, *node.tolist()) for node in numbered]
    return lines


def _quarters(squares: NDArray[Any]) -> NDArray[Any]:
    _, height, width = squares.shape
    split = squares.reshape(-1, 2, height // 2, 2, width // 2)
    return split.swapaxes(2, 3).reshape(-1, height // 2, width // 2)
