"""The words for one slot that its crossings allow."""

from typing import cast

import numpy as np

from fastcore.words._filler.model.problem import Problem


def fitting(problem: Problem, index: int, limit: int | None) -> list[int]:
    """The slot's words that leave some word for each slot that crosses an empty cell of it.

    The best scores come first, equal ones are in code-point order, and `limit` takes the first.
    """
    table, span, words = problem.tables[index], problem.spans[index], problem.matching(index)
    for other, other_span in enumerate(problem.spans):
        for cell in set(span).intersection(other_span) if other != index else ():
            if problem.given[cell] < 0:
                column = problem.tables[other].rows[:, other_span.index(cell)]
                allowed = np.zeros(problem.vocabulary.unknown, bool)
                allowed[column.take(problem.matching(other))] = True
                if not allowed.all():
                    words = words[allowed.take(table.rows[:, span.index(cell)].take(words))]
    if len(span) in problem.vocabulary.marked:
        ordered: list[int] = words.tolist()
        ordered.sort(key=lambda word: (-table.scores.item(word), problem.spell(index, word)))
        return ordered[:limit]
    if limit is not None and limit < len(words):
        # A table is in order of score, so only the words that tie for last place compete.
        scores, last = table.scores[words], table.scores[words[limit]]
        better, tied = words[scores > last], words[scores == last]
        places = limit - len(better)
        first = np.argpartition(table.alphabetical[tied], places)[:places]
        words = np.concatenate([better, tied[first]])
    order = np.lexsort((table.alphabetical[words], -table.scores[words]))
    return cast(list[int], words[order].tolist())
