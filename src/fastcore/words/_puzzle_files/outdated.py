"""Follows the clues through an edit, and finds those whose answers it has changed."""

from collections.abc import Collection

from fastcore.runtime.checks import brief
from fastcore.words._grids.cells import BLOCK, EMPTY, Place
from fastcore.words._grids.edits import Edit
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._puzzle_files.ipuz_answers import answer_cells, answer_slots
from fastcore.words._puzzle_files.ipuz_reading import Document

_MOST_QUOTED = 30
_LONGEST_QUOTED = 200  # Characters.


def outdated_clues(
    before: Puzzle, edit: Edit, source: str | None, shift: Place, *, folding_counts: bool
) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Those in slots, by their names after the edit, and the others with their headings.

    `source` is the `.ipuz` that `before` came from, which knows the answers that are not one slot.
    """
    lost = {
        (y, x)
        for y, row in enumerate(before.cells if before.clues or source else ())
        for x, cell in enumerate(row)
        if cell != BLOCK and (cell != EMPTY or not edit.same_blocks) and edit.overwritten((y, x))
        if folding_counts or not edit.is_folded((y, x))
    }
    if not lost and edit.same_blocks and before.bars == edit.grid.bars:
        return {}, []
    changed = {slot for slot in before.slots if not lost.isdisjoint(slot.cells)}
    outside = []
    if source:
        document = Document(source, before.language)
        so_far = Edit(document.cells, before, shift)
        for clue in document.clues:
            cells = answer_cells(document, clue)
            is_hit = not lost.isdisjoint(map(so_far.moved, cells))
            if clue.slot and (slot := so_far.follow(clue.slot)):
                parts = filter(None, map(so_far.follow, answer_slots(document, clue)))
                if is_hit or not all(map(edit.follow, parts)):
                    changed.add(slot)
            elif clue.text and not clue.slot and (is_hit or (lost and not cells)):
                outside.append((f"one under {brief(clue.heading)}", clue.text))
    after = filter(None, (edit.follow(slot) for slot in before.slots if slot in changed))
    clues = edit.grid.clues
    return {slot.name: clues[slot.name] for slot in after if slot.name in clues}, outside


def quoted(clues: Collection[tuple[str, str]]) -> str:
    """Pairs of a name and a clue, for a message."""
    shown = [
        f"{name} ({repr(clue) if len(clue) <= _LONGEST_QUOTED else brief(clue)})"
        for name, clue in list(clues)[:_MOST_QUOTED]
    ]
    rest = len(clues) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def clues_after(before: Puzzle, edit: Edit) -> dict[str, str]:
    """The clues by their new names. In a resized grid, a slot must keep its letters too."""
    slots = {slot.name: slot for slot in before.slots}
    clues, lost = {}, {}
    for name, clue in before.clues.items():
        old = slots[name]
        slot = edit.follow(old)
        if slot and not (edit.resized and any(map(edit.overwritten, old.cells))):
            clues[slot.name] = clue
        else:
            lost[name] = clue
    if lost:
        raise ValueError(
            f"the new grid has no slot for the clue of {quoted(lost.items())}; "
            "remove such clues first, or give `clues` for the new grid"
        )
    return clues
