"""Plays Wordle, with each guess's colours turned into one pattern.

python examples/words_wordle.py [ANSWER]
"""

import sys
from collections import Counter

from fastcore.words import Dictionary

COMMON = 50


def play(english: Dictionary, answer: str) -> None:
    green = [""] * len(answer)
    ruled_out = [set() for _ in answer]
    present = Counter()
    pattern = "?" * len(answer)
    while candidates := english.match(
        pattern, require="".join(present.elements()), min_score=COMMON
    ):
        guess = max(candidates, key=lambda word: (len(set(word)), english.score(word)))
        print(f"{guess}  (one of {len(candidates):,})")
        if guess == answer:
            return
        present |= Counter(guess) & Counter(answer)  # The green and the yellow tiles.
        for place, letter in enumerate(guess):
            if letter == answer[place]:
                green[place] = letter
            elif letter in answer:
                ruled_out[place].add(letter)
            else:
                for letters in ruled_out:
                    letters.add(letter)
        pattern = "".join(
            known or f"[^{''.join(letters)}]"
            for known, letters in zip(green, ruled_out, strict=True)
        )
    sys.exit(f"{answer!r} is not a common word")


if __name__ == "__main__":
    if len(sys.argv) > 2 or "--help" in sys.argv:
        sys.exit(__doc__)
    english = Dictionary.english()
    play(english, english.normalize(sys.argv[1]) if len(sys.argv) > 1 else "pixel")
