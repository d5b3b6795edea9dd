"""`review`: what an editor would say of a puzzle."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from fastcore.runtime.checks import brief
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.constraints import stems_of
from fastcore.words._filler.model.options import Options, least_score
from fastcore.words._filler.model.problem import Problem
from fastcore.words._grids.answers import find_answers, letters_of, words_of
from fastcore.words._grids.cells import BLOCK, Slot, split_cells
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_TELLING = 4  # A shorter answer, such as THE, may stand in the clues of others.
_NEGATION = re.compile(r"(?<=n)['\N{RIGHT SINGLE QUOTATION MARK}](?=t\b)", re.IGNORECASE)


@dataclass(frozen=True)
class ReviewProblem:
    """One thing for the constructor to look at. It prints as a sentence.

    Attributes:
        kind: What is wrong.
        slots: Where it is. A duplicate has two, as has a clue that holds another slot's answer.
        message: The sentence, which names the slots.
    """

    kind: Literal["duplicate", "weak", "empty", "no clue", "answer in clue"]
    slots: tuple[Slot, ...]
    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Review:
    """What `review` found. It prints as a line of counts, and then a line for each problem.

    Attributes:
        words: How many slots the grid has.
        blocks: How many blocks it has.
        cheaters: How many of those lie between two open cells neither across nor down.
        problems: By kind, and then by slot.
    """

    words: int
    blocks: int
    cheaters: int
    problems: tuple[ReviewProblem, ...]

    def __str__(self) -> str:
        counts = {"word": self.words, "block": self.blocks, "cheater": self.cheaters}
        counts["problem"] = len(self.problems)
        summary = ", ".join(
            f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items()
        )
        return "\n".join([summary, *map(str, self.problems)])


def review(
    grid: Grid, dictionary: Dictionary, *, theme: Iterable[str] = (), min_score: int | None = 40
) -> Review:
    """Count a puzzle's words, blocks and cheaters, and list what an editor would query.

    Args:
        grid: The puzzle, which need not be finished.
        dictionary: The words, and their scores.
        theme: Answers of the grid, with their spaces. They need not be listed, and may share stems
            with each other. No other entry should repeat one of their words.
        min_score: An entry that scores less is weak. With `None`, only an unlisted one is.

    >>> grid = Grid(["cat#cats"]).with_clues({"cat": "Pet", "cats": "Musical"})
    >>> print(review(grid, Dictionary({"cat": 50, "cats": 30})))
    2 words, 1 block, 0 cheaters, 2 problems
    1-across CAT and 2-across CATS share a stem.
    2-across CATS scores 30, which is under 40.
    """
    options = Options(least_score(min_score), theme=theme)
    editor = _Editor(Problem(grid, dictionary, options, Allowance()))
    problems = *editor.duplicates(), *editor.weak(), *editor.gaps(), *editor.answers_in_clues()
    blocks = sum(row.count(BLOCK) for row in grid.cells)
    return Review(len(grid.slots), blocks, _cheaters(grid), problems)


def _cheaters(grid: Grid) -> int:
    """As `_design/masks.pxd` counts them, but in masks of any width."""
    rows = [sum((cell != BLOCK) << x for x, cell in enumerate(row)) for row in grid.cells]
    return sum(
        grid.width - (row | row << 1 & row >> 1 | above & below).bit_count()
        for above, row, below in zip([0, *rows[:-1]], rows, [*rows[1:], 0], strict=True)
    )


class _Editor:
    """Reads the entries as the filler does, so that the two agree on what is a duplicate."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.grid, self.entries = problem, problem.grid, problem.entries
        self.theme = find_answers(self.grid, "theme", problem.options.theme)
        self.themed = {slot for slots in self.theme.values() for slot in slots}
        self.order = {slot: number for number, slot in enumerate(self.grid.slots)}
        self.by_stem: dict[str, list[Slot]] = defaultdict(list)
        for slot, entry in self.entries.items():
            for stem in stems_of(split_cells(entry)):
                self.by_stem[stem].append(slot)

    def duplicates(self) -> Iterator[ReviewProblem]:
        found: dict[tuple[Slot, ...], str] = {}
        for slot, entry in self.entries.items():
            for other in self._sharing(split_cells(entry)):
                if self.order[slot] < self.order[other]:
                    how = "are the same" if entry == self.entries[other] else "share a stem"
                    found[slot, other] = f"{self._named(slot)} and {self._named(other)} {how}."
        for answer, slots in self.theme.items():
            for word in words_of(answer):
                for slot, other in ((s, o) for o in self._holding(word) for s in slots):
                    found.setdefault(
                        tuple(sorted((slot, other), key=self.order.__getitem__)),
                        f"{self._named(other)} repeats {self.grid.capitals(word)}, "
                        f"a word of {self._named(slot)}.",
                    )
        for pair in sorted(found, key=lambda pair: [self.order[slot] for slot in pair]):
            if not self.themed.issuperset(pair):
                yield ReviewProblem("duplicate", pair, found[pair])

    def weak(self) -> Iterator[ReviewProblem]:
        words, least = self.problem.dictionary, self.problem.options.min_score
        for slot, entry in self.entries.items():
            forms = entry, entry.lower(), entry.upper(), entry.title()  # A list may keep its case.
            score = max((words.score(form) for form in forms if form in words), default=None)
            if slot not in self.themed and (score is None or score < least):
                why = (
                    "is not listed" if score is None else f"scores {score}, which is under {least}"
                )
                yield ReviewProblem("weak", (slot,), f"{self._named(slot)} {why}.")

    def gaps(self) -> Iterator[ReviewProblem]:
        for slot in self.grid.slots:
            if slot not in self.entries:
                yield ReviewProblem("empty", (slot,), f"{slot.name} has an empty cell.")
        for slot in self.grid.slots:
            if not self.grid.clues.get(slot.name, "").strip():
                yield ReviewProblem("no clue", (slot,), f"{self._named(slot)} has no clue.")

    def answers_in_clues(self) -> Iterator[ReviewProblem]:
        """One for each clue at most, and about its own answer if it holds that."""
        for slot in self.grid.slots:
            held = {
                other: word
                for word in reversed(_clue_words(self.grid.clues.get(slot.name, "")))
                for other in self._holding(word)
                if other == slot or len(split_cells(self.entries[other])) >= _TELLING
            }
            if slot in held:
                says = f"gives it away with {brief(held[slot])}"
                message = f"The clue of {self._named(slot)} {says}."
                yield ReviewProblem("answer in clue", (slot,), message)
            elif held:
                other = min(held, key=self.order.__getitem__)
                says = f"has {brief(held[other])}, and {other.name} is {self._answer(other)}"
                message = f"The clue of {self._named(slot)} {says}."
                yield ReviewProblem("answer in clue", (slot, other), message)

    def _holding(self, word: str) -> set[Slot]:
        """The slots whose entries share a stem with a word as it was typed."""
        letters = letters_of(self.problem.dictionary.normalize(word))
        return self._sharing(list(map(self.problem.as_listed, letters)))

    def _sharing(self, letters: list[str]) -> set[Slot]:
        return {slot for stem in stems_of(letters) for slot in self.by_stem.get(stem, ())}

    def _answer(self, slot: Slot) -> str:
        return self.grid.capitals(self.grid.entry(slot))

    def _named(self, slot: Slot) -> str:
        return f"{slot.name} {self._answer(slot)}" if slot in self.entries else slot.name


def _clue_words(clue: str) -> list[str]:
    """Punctuation may part words or lie within one, so "cat's" is both CAT and CATS.

    "Won't" is not WON, though.
    """
    cells = split_cells(_NEGATION.sub("", unicodedata.normalize("NFC", clue)))
    runs = "".join(cell if cell[0].isalnum() else " " for cell in cells).split()
    return list(dict.fromkeys(runs + words_of(clue)))
