"""Raises a fill's score, by large neighbourhood search and by filling again from better words."""

import math
import random
from dataclasses import replace
from itertools import count

import numpy as np

from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import QUICK, SLICE, luby
from fastcore.words._filler.model.vocabulary import WordTable
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.portfolio import Search
from fastcore.words._filler.solver import Solver
from fastcore.words._filler.word_search.search import WordSearch

_REGION_SIZES = (6, 10, 14, 20, 28, 40)
_GREEDS = (4, 6, 8, 12, 18)
_SETTING_UP = 1500  # The work, for each slot, that a region takes outside its search.
_SHORT, _LONG = 24 * SLICE, 200 * SLICE  # The work that a fill above one threshold is allowed.
_MOST_ROUND, _MOST_THRESHOLDS = 20, 128


def improve(solver: Solver) -> None:
    """Raise the score of the solver's best fill, until it is proved that none is better.

    Regions alone stall: after 2.5 s they leave a hard grid at 49.8 of 50, which a threshold brings
    to 50 within 1 s. So the thresholds get two thirds of the work, until none is left.
    """
    problem, decided, work = solver.problem, set(), float(SLICE)
    open_slots = [
        index
        for index, span in enumerate(problem.spans)
        if not problem.loose[index] and any(problem.given[at] < 0 for at in span)
    ]
    tables = [*{len(problem.spans[n]): problem.tables[n] for n in open_slots}.values()]
    for least, allowed in _schedule(tables):
        worst = min(problem.tables[n].scores.item(solver.best[n]) for n in open_slots)
        if least in decided or (worst >= least and allowed == _LONG):  # That would be a gamble.
            continue
        if solver.strategy.improves_regions and _improve_regions(solver, work):
            return
        before = solver.work
        if _fill_above(solver, open_slots, least, allowed):
            decided.add(least)
        work = (solver.work - before + SLICE) / 2  # Indexing the better words takes about a slice.
    if solver.strategy.improves_regions:
        _improve_regions(solver, math.inf)


def adopt_first_fill(solver: Solver, search: Search) -> None:
    """A fill by cells heeds scores little, so it is improved for half as much work again."""
    solver.adopt(search.words)
    if not isinstance(search, WordSearch):
        _improve_regions(solver, solver.work // 2)


def polished(solver: Solver, search: Search, work: float) -> WordSearch:
    """A search that holds the fill, after so much work on its score."""
    solver.adopt(search.words)
    _improve_regions(solver, work)
    holder = WordSearch(solver.problem.layout, QUICK, 0)
    holder.pin(solver.best)
    solver.run(holder)
    return holder


def _improve_regions(solver: Solver, work: float) -> bool:
    """Fill one region after another anew. Returns whether it is proved that no fill is better.

    Threads try the next few regions at once. Those after a success are thrown away.
    """
    problem, until = solver.problem, solver.work + work
    ceiling = problem.total_score([0] * len(solver.best))
    while shortfall := ceiling - problem.total_score(solver.best):
        if solver.work >= until:
            return False
        trials = [_trial(solver, ahead, shortfall - 1) for ahead in range(solver.team)]
        for number, search in enumerate(trials):
            status = solver.run(search, trials[number + 1 :])
            solver.allowance.work += _SETTING_UP * len(solver.best)
            if status == "exhausted":
                return True
            if status == "filled":
                solver.adopt(search.words)
            if status == "filled" or solver.work >= until:
                break
    return True


def _trial(solver: Solver, ahead: int, shortfall: int) -> WordSearch:
    """A branch-and-bound search of some region."""
    problem, words, rng = solver.problem, solver.best, random.Random(solver.next_seed(ahead))
    # Of a few slots drawn at random, the one with the worst word is the centre.
    drawn = rng.choices(range(len(words)), k=3)
    centre = min(drawn, key=lambda index: problem.tables[index].scores.item(words[index]))
    size = rng.choice(_REGION_SIZES)
    # A search of the whole grid is sometimes long, as it may prove that no fill is better.
    cutoff = 30 * luby(solver.attempts + ahead + 1) if size >= len(words) else 30
    settings = QUICK._replace(eagerness=100, greed=rng.choice(_GREEDS), cutoff=cutoff)
    search = WordSearch(problem.layout, settings, rng.getrandbits(64))
    search.pin(problem.regions.clear(words, centre, size, rng))
    search.limit_shortfall(shortfall)
    return search


def _schedule(tables: list[WordTable]) -> list[tuple[int, int]]:
    """Each threshold with its work: round ones, then the others, then round ones for longer."""
    if not tables:
        return []
    coarse, fine = thresholds(tables, _MOST_ROUND), thresholds(tables, _MOST_THRESHOLDS)
    short = dict.fromkeys(coarse + fine)
    return [(least, _SHORT) for least in short] + [(least, _LONG) for least in coarse]


def thresholds(tables: list[WordTable], most: int) -> list[int]:
    """The rising values of `min_score` that leave out some words: scores, or else round numbers."""
    top = min(table.scores.item(0) for table in tables)
    scores = {top}
    for table in tables:
        # The scores are in order, so with the last, those that differ from the next are all.
        distinct = table.scores[:-1][np.diff(table.scores) != 0]
        scores.update(distinct[distinct < top][: most + 1].tolist(), [table.scores.item(-1)])
    lowest, *higher = sorted(score for score in scores if score <= top)
    if len(higher) < most:
        return higher
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (top - lowest) // step < most)
    return list(range(lowest // step * step + step, top + 1, step))


def _fill_above(solver: Solver, open_slots: list[int], least: int, work: int) -> bool:
    """Make the very search that `fill` makes with this `min_score`, and adopt a better fill.

    Returns whether the search came to an end within the work.
    """
    problem, held = solver.problem, list(solver.best)
    for index in open_slots:
        held[index] = -1
    options = replace(problem.options, min_score=least)
    vocabulary = problem.vocabulary.narrowed(least)
    strict = Problem(
        problem.filled(held), problem.dictionary, options, problem.allowance, vocabulary
    )
    if plain_obstacle(strict):
        return True
    inner = Solver(strict, solver.seed, solver.team, strategy=solver.strategy)
    inner.on_best = lambda words: _adopt_if_better(solver, strict, words)
    if (search := inner.first_fill(work)) is not None and search.status == "filled":
        adopt_first_fill(inner, search)
    return search is not None


def _adopt_if_better(solver: Solver, strict: Problem, words: list[int]) -> None:
    problem = solver.problem
    spelt = {strict.slots[n]: strict.spell(n, word) for n, word in enumerate(words)}
    pins = [
        problem.number_in(index, spelt[slot]) if slot in spelt else -1
        for index, slot in enumerate(problem.slots)
    ]
    # This finds the words of the slots that the stricter problem left out.
    search = WordSearch(problem.layout, QUICK, 0)
    search.pin(pins)
    is_filled = solver.run(search) == "filled"
    if is_filled and problem.total_score(search.words) > problem.total_score(solver.best):
        solver.adopt(search.words)
