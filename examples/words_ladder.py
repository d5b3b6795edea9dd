"""Finds a shortest word ladder: each step changes, adds or drops one letter.

python examples/words_ladder.py [START GOAL]
"""

import sys
from collections import deque

from fastcore.words import Dictionary

COMMON = 70


def ladder(english: Dictionary, start: str, goal: str) -> list[str]:
    ladders, queue = {start: [start]}, deque([start])
    while queue and goal not in ladders:
        word = queue.popleft()
        for step in english.near(word):
            if step not in ladders and (step == goal or english.score(step) >= COMMON):
                ladders[step] = [*ladders[word], step]
                queue.append(step)
    return ladders.get(goal, [])


if __name__ == "__main__":
    if len(sys.argv) not in (1, 3) or "--help" in sys.argv:
        sys.exit(__doc__)
    english = Dictionary.english()
    start, goal = map(english.normalize, sys.argv[1:] or ["grid", "game"])
    for word in (start, goal):
        if word not in english:
            sys.exit(f"{word!r} is not in the English list")
    print(" > ".join(ladder(english, start, goal)) or "There is no ladder.")
