"""Explains a failure: which slots and which rules are to blame, and what can still be filled."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.model.options import ANY_SCORE, Options
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import SLICE
from fastcore.words._filler.obstacles import Obstacle
from fastcore.words._filler.portfolio import Search, head_start
from fastcore.words._filler.solver import Solver
from fastcore.words._grids.cells import EMPTY, Slot
from fastcore.words.grid import Grid

_Found = TypeVar("_Found")

# For each rule, the value that lifts it, and the advice. Advice avoids the earlier ones if it can.
_RULES: dict[str, tuple[Any, str]] = {
    "allow_repeats": (True, "repeats are allowed (`allow_repeats`)"),
    "min_score": (ANY_SCORE, "`min_score` is lowered"),
    "allow_related": (True, "related words are allowed (`allow_related`)"),
    "exclude": ((), "fewer words are excluded (`exclude`)"),
    "max_shared": (None, "`max_shared` is raised"),
}
_LEAST_SHARE = 0.2  # Of the worst slot's dead ends. A slot with fewer is not to blame.
_LEAST_SECONDS = 0.06  # For the search that adds to a partial grid, even after the call's timeout.


def culprits(solver: Solver) -> tuple[Slot, ...]:
    """The slots that most often ran out of words, the worst first.

    If the given letters led straight to a dead end, the slots that carried them there follow.
    """
    problem, counts = solver.problem, solver.dead_ends
    least = max(_LEAST_SHARE * counts.max(initial=0), 1)
    worst = [n for n in np.argsort(-counts, kind="stable").tolist() if counts[n] >= least]
    slots = [problem.slots[index] for index in worst]
    if len(slots) == 1:
        gaps = {at for at in problem.spans[worst[0]] if problem.cells[at] == EMPTY}
        for slot, span in zip(problem.slots, problem.spans, strict=True):
            if slot != slots[0] and gaps.intersection(span) and problem.pattern(slot).strip(EMPTY):
                slots.append(slot)
    return tuple(slots)


def fullest_grid(solver: Solver, trouble: tuple[Slot, ...]) -> Grid:
    """The search's fullest state or, if that has less, a fill of all that is clear of the trouble.

    A search goes to the hardest corner first, so it may never have been to the easy ones. A second
    one shows up to 2.5 times the letters.
    """
    problem = solver.problem
    grids = [problem.filled(solver.fullest)]
    stuck = {at for slot in trouble for at in problem.span(slot) if problem.given[at] < 0}
    clear = [
        slot
        for slot, span, loose in zip(problem.slots, problem.spans, problem.loose, strict=True)
        if not loose and stuck.isdisjoint(span)
    ]
    if solver.attempts and stuck and clear:
        solver.allowance.extend(_LEAST_SECONDS)
        rest = None
        with suppress(OutOfTime):
            rest = Solver(problem.under(replace(problem.options, only=clear)), solver.seed)
            rest.first_fill(SLICE + min(solver.work // 16, 5 * SLICE))
        if rest is not None:
            grids.append(rest.problem.filled(rest.fullest))
    return min(grids, key=lambda grid: sum(row.count(EMPTY) for row in grid.cells))


def full_reason(solver: Solver, obstacle: Obstacle) -> str:
    """The obstacle's reason, with the rules to blame if a short search finds any."""
    problem, reason = solver.problem, obstacle.reason
    try:
        if obstacle.kind == "repeat":
            return reason
        if obstacle.kind == "slot":
            return reason + _what_lets_a_word_in(problem, obstacle.trouble[0])
        if obstacle.kind == "shortage":
            reason += _what_shortens_the_list(problem, len(problem.span(obstacle.trouble[0])))
        cure = _cure(problem.options, lambda options: _a_fill(solver, options))
    except OutOfTime:
        return reason
    if cure is None:
        return reason
    advice = f"there is no fill unless {cure[0]}"
    return f"{reason}; {advice}" if obstacle.kind == "shortage" else advice


def _cure(
    options: Options, attempt: Callable[[Options], _Found | None]
) -> tuple[str, _Found] | None:
    """Advice to lift some rules, none of them needlessly, and what `attempt` then finds."""
    lifted = [name for name, (value, _) in _RULES.items() if getattr(options, name) != value]
    if not lifted or (found := attempt(_without(options, lifted))) is None:
        return None
    for rule in tuple(lifted):
        rest = [name for name in lifted if name != rule]
        if rest and (still := attempt(_without(options, rest))) is not None:
            lifted, found = rest, still
    return " and ".join(_RULES[name][1] for name in lifted), found


def _without(options: Options, rules: Collection[str]) -> Options:
    return replace(options, **{name: _RULES[name][0] for name in rules})


def _a_fill(solver: Solver, options: Options) -> Search | None:
    work = 4 * head_start(len(solver.problem.slots)) * SLICE
    return Solver(solver.problem.under(options), solver.seed).fill_within(work)


def _what_lets_a_word_in(problem: Problem, slot: Slot) -> str:
    def best_word(options: Options) -> str | None:
        near = problem.under(replace(options, only=[slot]))
        index = near.slots.index(slot)
        words = near.matching(index)
        return near.spell(index, words.item(0)) if words.size else None

    if (cure := _cure(problem.options, best_word)) is None:
        return ""
    advice, word = cure
    score = problem.dictionary.score(word)
    if score >= problem.options.min_score:
        return f", unless {advice}, which lets in {word!r}"
    advice = advice.replace("is lowered", f"is lowered to {score}")
    return f", unless {advice}"  # Lists give offensive words low scores: quote none.


def _what_shortens_the_list(problem: Problem, length: int) -> str:
    def count(*lifted: str) -> int:
        return len(problem.under(_without(problem.options, lifted)).usable(length))

    listed = count("exclude", "min_score")
    others = {"exclude": "min_score", "min_score": "exclude"}
    rules = [f"`{rule}`" for rule, other in others.items() if count(other) < listed]
    return f" after {' and '.join(rules)}" if rules else ""
