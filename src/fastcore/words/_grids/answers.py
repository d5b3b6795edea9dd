"""Answers as a constructor types them, with capitals, spaces and punctuation."""

import re
from collections import defaultdict
from collections.abc import Iterable

from fastcore.runtime.checks import brief
from fastcore.words._grids.cells import EMPTY, Slot, split_cells
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._text.folding import Fold, fold_text

_GAP = re.compile(r"[\s\-\N{HYPHEN}-\N{HORIZONTAL BAR}]+")


def letters_of(text: str) -> list[str]:
    """Its letters and digits, each with its combining marks."""
    return [cell for cell in split_cells(text) if cell[0].isalnum()]


def words_of(answer: str) -> list[str]:
    """Its parts between spaces and hyphens, without their punctuation."""
    return [word for part in _GAP.split(answer) if (word := "".join(letters_of(part)))]


def whole_entries(grid: Puzzle) -> dict[Slot, str]:
    """The entry of each slot that has no empty cell."""
    entries = {slot: "".join(grid.cells[y][x] for y, x in slot.cells) for slot in grid.slots}
    return {slot: entry for slot, entry in entries.items() if EMPTY not in entry}


def find_answers(grid: Puzzle, name: str, answers: Iterable[str]) -> dict[str, list[Slot]]:
    """The slots that hold each answer. Accents count only where they tell two entries apart.

    `name` is that of the argument, for the error about answers that the grid lacks.
    """

    def keys(text: str) -> list[tuple[bool, str]]:
        letters = "".join(letters_of(text))
        return [(bare, fold_text(letters, Fold(bare, grid.language))) for bare in (False, True)]

    if not (answers := list(answers)):
        return {}
    slots = defaultdict(list)
    for slot, entry in whole_entries(grid).items():
        for key in keys(entry):
            slots[key].append(slot)
    found = {each: next(filter(None, map(slots.get, keys(each))), []) for each in answers}
    if missing := [brief(answer) for answer in found if not found[answer]]:
        raise ValueError(f"{name}: the grid has no answer {', '.join(missing)}")
    return found
