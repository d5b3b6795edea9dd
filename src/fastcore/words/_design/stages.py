"""The order in which a design gives way: first on blocks, and only then on words."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fastcore.words._design.blocks import MIN_ENTRY, Frame
from fastcore.words._design.outline import Limits
from fastcore.words._design.weak_words import GOOD_SCORE
from fastcore.words._filler.model.options import ANY_SCORE
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import SLICE
from fastcore.words._filler.model.vocabulary import WordTable

_CELLS_A_BLOCK = 6
# The work of a stage at 15×15, which goes by the area. From there to 21×21 the first goes by the
# area's cube, since all the parts of a spare pattern must fill at once.
_SPARE_WORK, _FULL_WORK = 90 * SLICE, 600 * SLICE
_HASTE = 3
"""A caller who limits the blocks is content with so many, so spare patterns get less work."""
_UNTIMED_WORK = 24_000 * SLICE  # Some two minutes.


class Stage(NamedTuple):
    words: Problem
    """The grid before any pattern, with the words that this stage may use."""
    frame: Frame
    work: float
    is_last: bool = False


def stages(base: Problem, limits: Limits, *, hasty: bool) -> Iterator[Stage]:
    """The last one lasts for as long as the call may."""
    area = limits.width * limits.height
    spare = limits._replace(max_blocks=min(limits.max_blocks, area // _CELLS_A_BLOCK))
    spare_work = _SPARE_WORK * min(area, 21**2) * min(max(area, 15**2), 21**2) ** 2 // 15**6
    full_work = _FULL_WORK * area // 15**2
    for words, tables in _word_lists(base):
        yield Stage(words, Frame(spare, True, tables), spare_work // (_HASTE if hasty else 1))
        yield Stage(words, Frame(limits, True, tables), full_work)
        yield Stage(words, Frame(limits, False, tables), full_work // 3)
    yield last_stage(base, limits)


def last_stage(base: Problem, limits: Limits) -> Stage:
    """Any pattern within the limits, and any word."""
    work = _UNTIMED_WORK if base.allowance.limit == math.inf else math.inf
    return Stage(base, Frame(limits, False, _tables(base)), work, is_last=True)


def _word_lists(base: Problem) -> Iterator[tuple[Problem, dict[int, WordTable]]]:
    """The good words, if the list has both good and weak ones, and then all."""
    if base.vocabulary.min_score < GOOD_SCORE:
        good = base.under(replace(base.options, min_score=GOOD_SCORE))
        if _has_words(tables := _tables(good)):
            yield good, tables
    if not _has_words(tables := _tables(base)):
        least = base.options.min_score
        scoring = "" if least == ANY_SCORE else f" with a score of at least {least}"
        raise ValueError(
            f"the dictionary has no word of {MIN_ENTRY} to {max(tables)} letters{scoring}"
        )
    yield base, tables


def _tables(words: Problem) -> dict[int, WordTable]:
    longest = max(words.grid.width, words.grid.height)
    return {length: words.table(length) for length in range(MIN_ENTRY, longest + 1)}


def _has_words(tables: dict[int, WordTable]) -> bool:
    return any(len(table.scores) for table in tables.values())
