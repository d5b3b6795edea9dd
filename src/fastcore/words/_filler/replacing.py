"""`fill(replace=...)`: takes entries out of a finished puzzle, and puts the refill back into it."""

import warnings
from collections.abc import Iterable
from dataclasses import replace

from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.preferences import earlier_words
from fastcore.words._filler.results import FillResult, FillStats
from fastcore.words._grids.answers import find_answers
from fastcore.words._grids.cells import EMPTY, Place, Slot, is_rebus
from fastcore.words._puzzle_files.outdated import quoted
from fastcore.words.grid import Grid


class Replacement:
    """`problem` is the puzzle less every entry that may change, with the unwanted ones excluded.

    An entry stays if the filler could not put it back: otherwise it would change for no reason.
    """

    def __init__(self, whole: Problem, answers: Iterable[str]) -> None:
        self._whole, self.puzzle, options = whole, whole.grid, whole.options
        self._banned = self._slots_of("replace", answers)
        theme = self._slots_of("theme", options.theme)
        if both := [slot for slot in self._banned if slot in theme]:
            raise ValueError(f"{self._named(both)} is in both `replace` and `theme`")
        unwanted = tuple(whole.entries[slot] for slot in self._banned)
        self._options = replace(options, replaced=unwanted)
        self._staying = dict.fromkeys(theme)
        self.problem = self._cleared()
        while unplaceable := self._unplaceable():  # One that stays may rule out others.
            self._staying |= dict.fromkeys(unplaceable)
            self.problem = self._cleared()

    def refusal(self) -> FillResult | None:
        """The failure, if an unwanted entry has no cell that may change."""
        for slot in filter(self.problem.entries.__contains__, self._banned):
            reason = f"no cell of {self._named([slot])} may change"
            stats = FillStats(0, 0, 0, self._whole.allowance.elapsed)
            return FillResult("impossible", None, None, stats, reason, slot, self.puzzle, (slot,))
        return None

    def restored(self, result: FillResult) -> FillResult:
        """The result with the puzzle's other fields, and with the clues that still hold."""
        if result.grid is not None:
            return replace(result, grid=self._dressed(result.grid))
        near = {cell for slot in (*self._banned, *result.trouble) for cell in slot.cells}
        crossing = [slot for slot in self._staying if near.intersection(slot.cells)]
        reason = result.reason + (f"; what must stay: {self._named(crossing)}" if crossing else "")
        return replace(result, reason=reason, partial=self._dressed(result.partial or self.puzzle))

    def warn_of_lost_clues(self, filled: Grid) -> None:
        if lost := [each for each in self.puzzle.clues.items() if each[0] not in filled.clues]:
            warnings.warn(f"removed the clue of each changed answer: {quoted(lost)}", stacklevel=3)

    def _cleared(self) -> Problem:
        puzzle, whole = self.puzzle, self._whole
        free = _cells_of(whole.entries) - _cells_of(self._staying)
        only = None
        if whole.options.only is not None:
            only = [*map(puzzle.slot, whole.options.only), *self._banned]
            free &= _cells_of(only)
        rows = [
            [EMPTY if (y, x) in free and not is_rebus(cell) else cell for x, cell in enumerate(row)]
            for y, row in enumerate(puzzle.cells)
        ]
        bare = Grid(rows, bars=puzzle.bars, language=puzzle.language)  # type: ignore[arg-type]
        return Problem(bare, whole.dictionary, replace(self._options, only=only), whole.allowance)

    def _unplaceable(self) -> list[Slot]:
        """The entries that are not usable words, or that break a rule with another."""
        problem = self.problem
        words = problem.pair_rules.compatible(earlier_words(problem, self.puzzle))
        return [
            slot
            for slot, word in zip(problem.slots, words, strict=True)
            if word < 0 and slot in self._whole.entries and slot not in problem.entries
            if slot not in self._banned and slot not in self._staying
        ]

    def _dressed(self, bare: Grid) -> Grid:
        if bare is self.puzzle:
            return bare
        before, rows = self._whole.entries, bare.cells
        changed = {
            slot.name
            for slot in before
            if bare.entry(slot) not in (before[slot], self.puzzle.entry(slot))
        }
        clues = {name: clue for name, clue in self.puzzle.clues.items() if name not in changed}
        return self.puzzle.replace(clues=clues).replace(rows=rows)

    def _slots_of(self, name: str, answers: Iterable[str]) -> dict[Slot, None]:
        found = find_answers(self.puzzle, name, answers)
        return {slot: None for slots in found.values() for slot in slots}

    def _named(self, slots: list[Slot]) -> str:
        return ", ".join(f"{slot.name} {self.puzzle.entry(slot)!r}" for slot in slots)


def _cells_of(slots: Iterable[Slot]) -> set[Place]:
    return {cell for slot in slots for cell in slot.cells}
