"""`design`: from theme entries, or a partial grid, to a filled grid."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from random import Random

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.threads import team_size
from fastcore.runtime.checks import callback, choice, integer, pair, random_seed, seconds
from fastcore.words._design.blocks import LONG_ENTRY, MAX_SIDE, MIN_ENTRY
from fastcore.words._design.outline import SYMMETRIES, Limits
from fastcore.words._design.patterns import RUNS_A_ROUND, PatternSearch
from fastcore.words._design.stages import last_stage, stages
from fastcore.words._design.start import (
    check_start,
    find_theme,
    read_start,
    with_opposite_blocks,
    without_loose_clues,
)
from fastcore.words._design.theme import Theme, spell_entries
from fastcore.words._design.weak_words import GOOD_SCORE
from fastcore.words._filler.diagnosis import culprits
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.options import Options, least_score, word_list
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.results import FillResult, refine, timed_out
from fastcore.words._grids.cells import Slot
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_CELLS_A_BLOCK = 5


def design(
    entries: Iterable[str],
    dictionary: Dictionary,
    *,
    start: Grid | None = None,
    size: tuple[int, int] | None = None,
    symmetry: str = "half",
    max_words: int | None = None,
    max_blocks: int | None = None,
    long_entries: int = 0,
    min_score: int | None = 1,
    allow_related: bool = False,
    max_shared: int | None = None,
    exclude: Iterable[str] = (),
    timeout: float | None = 30.0,
    improve: float = 0.0,
    seed: int | None = 0,
    progress: Callable[[float], object] | None = None,
    on_fill: Callable[[FillResult], object] | None = None,
    threads: int | None = None,
) -> FillResult:
    """Lay out an American-style grid around theme entries or a partial grid, and fill it.

    The grid is symmetric and connected, and no entry has under three letters. It has few blocks
    if it can, and a word that scores under 40 only if better ones will not do. The other arguments
    are those of `fill`.

    Args:
        entries: They run across, each opposite another of its length. One without a partner takes
            the middle row. Spaces and punctuation are dropped, and they need not be listed words.
            A text of several lines is an entry for each line. With a `start`, they say which of
            its entries are the theme.
        dictionary: The words for the other slots.
        start: A grid whose letters and blocks stay. An entry that it closes at both ends need not
            be listed, and any other letters become part of a listed word.
        size: The width and the height, each from 3 to 32. The default is the start's, or 15×15.
        symmetry: `"half"` for a half turn. With a `start`, it may also be `"mirror"`, from left
            to right, or `"none"`.
        max_words: The most entries that the grid may have, the theme's included. By default that
            is 78, and for a grid larger than 15×15 it grows with the area, to 140 at 21×21.
        max_blocks: The most blocks that it may have. By default that is a fifth of the cells.
        long_entries: The least number of entries of nine or more letters, beside those given.

    >>> grid = design(["paper tiger", "cash cow", "lone wolves"], Dictionary.english()).grid
    >>> grid.rows[7][3:12]
    '#cashcow#'
    """
    allowance, improve = Allowance(timeout, progress), seconds("improve", improve)
    on_fill, entries = callback("on_fill", on_fill), word_list("entries", entries)
    limits = _limits(start, size, symmetry, max_words, max_blocks, long_entries)
    options = Options(
        least_score(min_score),
        allow_related=allow_related,
        max_shared=max_shared,
        exclude=exclude,
        theme=entries,
    )
    rng, team = Random(f"{random_seed(seed):x}"), team_size(threads, RUNS_A_ROUND)
    if start is None:
        grid = Grid.empty(limits.width, limits.height)
    else:
        grid = with_opposite_blocks(without_loose_clues(start), limits)
        find_theme(grid, entries)
    try:
        base = Problem(grid, dictionary, options, allowance)
    except OutOfTime:
        return _failure(allowance, grid, limits)
    if start is None:
        draw = Theme(spell_entries(entries, base), limits.width, limits.height).outline
    else:
        draw = read_start(base, limits).draw
    patterns = PatternSearch(draw, limits, allowance, rng, team, is_start=start is not None)
    hasty = max_blocks is not None
    # A caller who has set both the blocks and good words has left a fallback little to give up.
    is_strict = hasty and options.min_score >= GOOD_SCORE
    fallback = None if is_strict else partial(last_stage, base, limits)
    try:
        found = patterns.best_fill(stages(base, limits, hasty=hasty), fallback)
    except OutOfTime:
        return _failure(allowance, grid, limits, patterns)
    if found is None:
        return _failure(allowance, grid, limits, patterns, gave_up=True)
    return refine(found.solver, found.search, improve, on_fill)


def _failure(
    allowance: Allowance,
    grid: Grid,
    limits: Limits,
    patterns: PatternSearch | None = None,
    *,
    gave_up: bool = False,
) -> FillResult:
    trouble: tuple[Slot, ...] = ()
    if patterns is None or (solver := patterns.solver) is None:
        long = f", {limits.long_entries} of them long," if limits.long_entries else ""
        failure = (
            f"no pattern of at most {limits.max_words} entries{long} and {limits.max_blocks} "
            "blocks, with a word for each slot, was found"
        )
    else:
        grid, trouble = solver.problem.filled(solver.fullest), culprits(solver)
        failure = f"none of {patterns.tried:,} patterns was filled"
    result = timed_out(allowance, grid, trouble, failure)
    return replace(result, reason=f"{failure}, and the search gave up") if gave_up else result


def _limits(
    start: Grid | None,
    size: tuple[int, int] | None,
    symmetry: str,
    max_words: int | None,
    max_blocks: int | None,
    long_entries: int,
) -> Limits:
    width, height = (15, 15) if size is None else _check_size(size)
    if choice("symmetry", symmetry, SYMMETRIES) != "half" and start is None:
        raise ValueError(f"the symmetry {symmetry!r} needs a `start`, with the theme in its place")
    if start is not None:
        check_start(start)
        if size is not None and (width, height) != (start.width, start.height):
            raise ValueError(
                f"`size` is {width}×{height}, and the start is {start.width}×{start.height}; "
                "leave the size out"
            )
        width, height = start.width, start.height
    area, max_words = width * height, _check_max_words(max_words, width, height)
    if max_blocks is None:
        max_blocks = area // _CELLS_A_BLOCK
    max_blocks = integer("max_blocks", max_blocks, low=0)
    in_line = LONG_ENTRY + 1  # Each entry is followed by a block, or by the edge.
    room = height * ((width + 1) // in_line) + width * ((height + 1) // in_line)
    if (long_entries := integer("long_entries", long_entries, low=0)) > room:
        raise ValueError(
            f"`long_entries` is {long_entries}, and a {width}×{height} grid has room for at most "
            f"{room}"
        )
    return Limits(width, height, symmetry, max_words, min(max_blocks, area), long_entries)


def _check_max_words(max_words: int | None, width: int, height: int) -> int:
    if max_words is None:  # In line with the newspapers' limits for 15×15 and 21×21.
        return 78 + max(width * height - 15**2, 0) * (140 - 78) // (21**2 - 15**2)
    if (most := integer("max_words", max_words)) < width + height:
        raise ValueError(
            f"max_words is {most}, and a {width}×{height} grid has at least "
            f"{width + height} entries"
        )
    return most


def _check_size(size: tuple[int, int]) -> tuple[int, int]:
    width, height = pair("size", size, "(width, height)")
    return (
        integer("the width in size", width, low=MIN_ENTRY, high=MAX_SIDE),
        integer("the height in size", height, low=MIN_ENTRY, high=MAX_SIDE),
    )
