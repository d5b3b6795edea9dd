"""Reasons why a grid has no fill that take no search to find."""

from collections import Counter
from typing import Literal, NamedTuple

from fastcore.words._filler.model.problem import Problem
from fastcore.words._grids.cells import Slot


class Obstacle(NamedTuple):
    """Why a grid has no fill, the slot that is enough to cause that if any, and all to blame."""

    kind: Literal["repeat", "shortage", "slot", "search"]
    reason: str
    slot: Slot | None
    trouble: tuple[Slot, ...]


def plain_obstacle(problem: Problem) -> Obstacle | None:
    """A breach of the rule against repeats that the search would miss, or be slow to prove."""
    if problem.options.allow_repeats:
        return None
    seen: dict[str, Slot] = {}
    for slot, entry in problem.entries.items():
        if seen.setdefault(entry, slot) != slot:
            reason = f"{slot.name} repeats {seen[entry].name}, {entry!r}"
            return Obstacle("repeat", reason, slot, (slot, seen[entry]))
    # A given entry may be an excluded word, and then it takes none of the usable ones.
    exempt = problem.entries if problem.options.exclude or problem.options.replaced else {}
    lengths = {
        slot: len(span)
        for slot, span, loose in zip(problem.slots, problem.spans, problem.loose, strict=True)
        if not loose and slot not in exempt
    }
    for length, count in Counter(lengths.values()).items():
        if 0 < (words := len(problem.usable(length))) < count:
            reason = f"{count} slots need {length}-letter words, and the list has only {words}"
            slots = tuple(slot for slot in lengths if lengths[slot] == length)
            return lone_obstacle(problem) or Obstacle("shortage", reason, None, slots)
    return None


def lone_obstacle(problem: Problem) -> Obstacle | None:
    """The slots that no word fits, whatever goes into the others."""
    dead = [index for index in range(len(problem.slots)) if not _has_a_word(problem, index)]
    if not dead:
        return None
    slot = problem.slots[dead[0]]
    reason = f"no word fits {slot.name}, {problem.pattern(slot)!r}"
    return Obstacle("slot", reason, slot, tuple(problem.slots[index] for index in dead))


def _has_a_word(problem: Problem, index: int) -> bool:
    """One of the first few nearly always settles it."""
    words = problem.agreeing(index)
    return any(problem.pair_rules.admitted(index, some).size for some in (words[:64], words))
