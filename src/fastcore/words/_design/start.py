"""Reads a constructor's partial grid, and refuses one that no added blocks could make legal."""

import warnings
from collections.abc import Iterable
from itertools import product

from fastcore.runtime.checks import brief
from fastcore.words._design.blocks import LONG_ENTRY, MAX_SIDE, MIN_ENTRY
from fastcore.words._design.outline import Limits, Outline
from fastcore.words._filler.model.problem import Problem
from fastcore.words._grids.answers import find_answers
from fastcore.words._grids.cells import BLOCK, EMPTY, Place, Slot, is_rebus
from fastcore.words.grid import Grid

_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def check_start(start: Grid) -> None:
    if not isinstance(start, Grid):
        raise TypeError(f"start must be a Grid, not {brief(start)}; Grid.parse reads text")
    if start.bars or any(is_rebus(cell) for row in start.cells for cell in row):
        has = "bars" if start.bars else "a rebus"
        raise ValueError(f"the start has {has}, and a design has only blocks and single letters")
    if min(start.width, start.height) < MIN_ENTRY or max(start.width, start.height) > MAX_SIDE:
        raise ValueError(
            f"the start is {start.width}×{start.height}, and each side must be from "
            f"{MIN_ENTRY} to {MAX_SIDE}"
        )


def without_loose_clues(start: Grid) -> Grid:
    """A clue stays only with a whole answer, as any other slot may be cut or filled anyhow."""
    kept = {name: clue for name, clue in start.clues.items() if EMPTY not in start.entry(name)}
    if loose := [f"{name} {clue!r}" for name, clue in start.clues.items() if name not in kept]:
        warnings.warn(
            f"removed the clue of each unfinished entry: {', '.join(loose)}", stacklevel=3
        )
    return start.replace(clues=kept) if loose else start


def with_opposite_blocks(start: Grid, limits: Limits) -> Grid:
    rows, marked = [list(row) for row in start.cells], start.circles | start.shaded
    for block in product(range(start.height), range(start.width)):
        if start.cells[block[0]][block[1]] == BLOCK:
            row, col = cell = limits.opposite(*block)
            if rows[row][col] != BLOCK and (rows[row][col] != EMPTY or cell in marked):
                raise ValueError(
                    f"the start has a block at {_named(block)}, and so needs one at {_named(cell)}"
                    f", which is in use; move one of them, or choose another symmetry"
                )
            rows[row][col] = BLOCK
    return start.replace(rows=rows)


def find_theme(start: Grid, entries: Iterable[str]) -> None:
    try:
        find_answers(start, "entries", entries)
    except ValueError as error:
        raise ValueError(f"{error}; the start must close each with a block or its edge") from None


def read_start(start: Problem, limits: Limits) -> Outline:
    """The outline of a symmetric start, with all the blocks that its own ones force."""
    grid = start.grid
    cells = dict(zip(product(range(grid.height), range(grid.width)), start.cells, strict=True))
    letters = {place: cell for place, cell in cells.items() if cell not in (BLOCK, EMPTY)}
    marked = {place for place in grid.circles | grid.shaded if cells[place] != BLOCK}
    kept = marked.union(letters)
    opened = _in_long_runs({place for place, cell in cells.items() if cell != BLOCK}, kept)
    opened = _joined(opened, kept, limits)
    outline = Outline(letters, cells.keys() - opened, list(start.entries), marked)
    _check_entries(start, outline)
    bare = [[BLOCK] * grid.width for _ in range(grid.height)]
    for row, col in opened:
        bare[row][col] = EMPTY
    _check_limits(Grid(tuple(map("".join, bare))).slots, outline, kept, limits)
    return outline


def _in_long_runs(opened: set[Place], kept: set[Place]) -> set[Place]:
    """The cells that are left when every run too short for an entry is blocked."""
    while True:
        left = opened
        for dy, dx in _STEPS[:2]:
            runs = ({(y + n * dy, x + n * dx) for n in range(MIN_ENTRY)} for y, x in opened)
            left = left & set().union(*filter(opened.issuperset, runs))
        if lost := kept - left:
            raise ValueError(
                f"the start's blocks leave {_named(min(lost))} in an entry of under "
                f"{MIN_ENTRY} letters"
            )
        if left == opened:
            return opened
        opened = left


def _joined(opened: set[Place], kept: set[Place], limits: Limits) -> set[Place]:
    """The one part of the grid that can stay open: that with the kept cells, or the largest."""
    parts = []
    while opened:
        part: set[Place] = set()
        edge = {min(opened)}
        while edge:
            part |= edge
            edge = {(y + dy, x + dx) for y, x in edge for dy, dx in _STEPS} & opened - part
        opened = opened - part
        if kept <= part and limits.opposite(*min(part)) in part:
            parts.append(part)
    if not parts:
        raise ValueError("the start's blocks cut the grid into parts, and its cells must all join")
    return max(parts, key=len)


def _check_entries(start: Problem, outline: Outline) -> None:
    entries = list(start.entries.values())
    for at, entry in enumerate(entries):
        if entry in entries[:at]:
            raise ValueError(f"{brief(entry)} is in the start twice")
    given = [cell for slot in outline.given for cell in slot.cells]
    for place, letter in outline.letters.items():
        if letter not in start.vocabulary.numbers and given.count(place) < 2:
            raise ValueError(
                f"no word of the dictionary has {brief(letter)}, which the start has at "
                f"{_named(place)}"
            )


def _check_limits(
    runs: tuple[Slot, ...], outline: Outline, kept: set[Place], limits: Limits
) -> None:
    if (blocks := len(outline.blocks)) > limits.max_blocks:
        raise ValueError(
            f"the start needs {blocks} blocks, and `max_blocks` is {limits.max_blocks}"
        )
    if (words := sum(not kept.isdisjoint(run.cells) for run in runs)) > limits.max_words:
        raise ValueError(f"the start needs {words} entries, and `max_words` is {limits.max_words}")
    room = sum((run.length + 1) // (LONG_ENTRY + 1) for run in runs if not outline.gives(run))
    if room < limits.long_entries:
        raise ValueError(
            f"`long_entries` is {limits.long_entries}, and the start has room for at most {room}"
        )


def _named(place: Place) -> str:
    return f"row {place[0] + 1}, column {place[1] + 1}"
