"""Finds the rules that make a grid impossible, by trying it without them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeVar

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.effort import work_before_proof
from fastcore.words._filler.obstacles import Obstacle, plain_obstacle
from fastcore.words._filler.options import ANY_SCORE, Options
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.session import Session
from fastcore.words._grids.cells import Slot

_Found = TypeVar("_Found")

# For each rule, the value that lifts it, and the advice.
_RULES: dict[str, tuple[Any, str]] = {
    "allow_related": (True, "related words are allowed (`allow_related`)"),
    "exclude": ((), "fewer words are excluded (`exclude`)"),
    "max_shared": (None, "`max_shared` is raised"),
    "min_score": (ANY_SCORE, "`min_score` is lowered"),
    "allow_repeats": (True, "repeats are allowed (`allow_repeats`)"),
}
# These are lifted only if the rest do not help. One takes another index, and one spoils a puzzle.
_LAST_RESORTS = ("min_score", "allow_repeats")


def full_reason(session: Session, obstacle: Obstacle) -> str:
    """The obstacle's reason, with the rules to blame if a short search finds any."""
    problem, reason = session.problem, obstacle.reason
    try:
        if obstacle.kind == "repeat":
            return reason
        if obstacle.kind == "slot":
            return reason + _what_lets_a_word_in(problem, obstacle.trouble[0])
        if obstacle.kind == "shortage":
            reason += _what_shortens_the_list(problem, len(problem.span(obstacle.trouble[0])))
        cure = _cure(problem.options, lambda options: _a_fill(session, options))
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
    rules = [name for name, (value, _) in _RULES.items() if getattr(options, name) != value]
    first = len([name for name in rules if name not in _LAST_RESORTS])
    for count in range(max(first, 1), len(rules) + 1):
        if (found := attempt(_without(options, lifted := rules[:count]))) is not None:
            break
    else:
        return None
    for rule in rules[:count]:
        rest = [name for name in lifted if name != rule]
        if rest and (still := attempt(_without(options, rest))) is not None:
            lifted, found = rest, still
    return " and ".join(_RULES[name][1] for name in lifted), found


def _without(options: Options, rules: Collection[str]) -> Options:
    return replace(options, **{name: _RULES[name][0] for name in rules})


def _a_fill(session: Session, options: Options) -> list[int] | None:
    problem = session.problem.under(options)
    if plain_obstacle(problem):
        return None
    work = 4 * work_before_proof(len(problem.slots))
    search = Session(problem, session.seed, None, session.team).first_fill(repair=True, work=work)
    return search.words if search is not None and search.status == "filled" else None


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
