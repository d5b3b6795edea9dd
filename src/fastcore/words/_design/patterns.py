"""Draws patterns around a theme: first spare ones, then ones that are easier to fill."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random

from fastcore.words._design.blocks import MIN_ENTRY, Annealer, Frame, anneal
from fastcore.words._design.theme import Placed, Theme, spell_entries
from fastcore.words._filler.model.options import ANY_SCORE
from fastcore.words._filler.model.problem import Problem
from fastcore.words._grids.cells import BLOCK, EMPTY

RUNS_A_PATTERN = 8
_CELLS_A_BLOCK = 5
_MOVES_A_CELL = 22
_PRICES = (12, 12, 9, 9, 6, 6, 4, 4)
"""Of a block, in the first patterns."""
_LEAST_PRICE = 2
_MOST_DRAWS = 10_000
"""A theme is refused if so many placings of it all force blocks that break a rule."""


def patterns(
    texts: Sequence[str], empty: Problem, max_words: int, rng: Random, team: int
) -> Iterator[list[list[str]]]:
    """Rows of cells for an empty grid, each the best of several runs, until it raises OutOfTime."""
    width, height, numbers = empty.grid.width, empty.grid.height, empty.vocabulary.numbers
    theme, area = Theme(spell_entries(texts, empty), width, height), width * height
    tables = {length: empty.table(length) for length in range(MIN_ENTRY, max(width, height) + 1)}
    if not any(len(table.scores) for table in tables.values()):
        least = empty.options.min_score
        scoring = "" if least == ANY_SCORE else f" with a score of at least {least}"
        raise ValueError(
            f"the dictionary has no word of {MIN_ENTRY} to {max(tables)} letters{scoring}"
        )
    frame = Frame(width, height, min(max_words, area), area // _CELLS_A_BLOCK, tables)
    moves = _MOVES_A_CELL * area

    fits = False

    def runs(price: int) -> Iterator[tuple[Annealer, list[Placed]]]:
        nonlocal fits
        for draws in count():
            empty.allowance.start_slice()
            if draws == _MOST_DRAWS and not fits:
                raise ValueError(
                    f"found no place for the theme in a {width}×{height} grid, as the blocks at "
                    "its entries' ends cut the grid up; use fewer entries, or another size"
                )
            if (placed := theme.draw(rng)) is not None:
                spelt = [(row, col, [numbers[c] for c in entry]) for row, col, entry in placed]
                run = Annealer(frame, spelt, price, moves, rng.getrandbits(64))
                if run.running:
                    fits = True
                    yield run, placed

    for number in count():
        price = _PRICES[number] if number < len(_PRICES) else _LEAST_PRICE
        batch = dict(islice(runs(price), RUNS_A_PATTERN))
        anneal(list(batch), team, empty.allowance)
        if found := [(best, placed) for run, placed in batch.items() if (best := run.best)]:
            (_, masks), placed = min(found)
            yield _cells(masks, placed, width)


def _cells(masks: tuple[int, ...], placed: list[Placed], width: int) -> list[list[str]]:
    rows = [[EMPTY if mask >> col & 1 else BLOCK for col in range(width)] for mask in masks]
    for row, col, entry in placed:
        rows[row][col : col + len(entry)] = entry
    return rows
