"""What an editor would query, found by looking at every entry and every pair of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from pyref.words.filler import EMPTY, are_related, words_of


def problems(
    entries: Mapping[str, str],
    clues: Mapping[str, str],
    scores: Mapping[str, int],
    theme: Sequence[str] = (),
    min_score: int = 40,
) -> Iterator[tuple[str, ...]]:
    """The kind of each problem, and then its slots. `entries` and `clues` go by slot.

    >>> list(problems({"1A": "cats"}, {"1A": "Cat and kitten"}, {"cats": 50}))
    [('answer in clue', '1A')]
    """
    whole = {slot: entry for slot, entry in entries.items() if EMPTY not in entry}
    spaced = {"".join(words_of(answer)).lower(): words_of(answer) for answer in theme}

    def holds(words: Sequence[str], slot: str) -> bool:
        return slot in whole and any(are_related(word, whole[slot]) for word in words)

    for (one, first), (other, second) in combinations(whole.items(), 2):
        repeats = holds(spaced.get(first, []), other) or holds(spaced.get(second, []), one)
        if (repeats or are_related(first, second)) and not {first, second} <= spaced.keys():
            yield "duplicate", one, other
    for slot, entry in entries.items():
        if slot not in whole:
            yield "empty", slot
        elif entry not in spaced and (entry not in scores or scores[entry] < min_score):
            yield "weak", slot
        words = words_of(clues.get(slot, ""))
        others = [other for other in whole if len(whole[other]) >= 4 and holds(words, other)]
        if not clues.get(slot, "").strip():
            yield "no clue", slot
        elif holds(words, slot):
            yield "answer in clue", slot
        elif others:
            yield "answer in clue", slot, others[0]
