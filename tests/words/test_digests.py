import numpy as np

from fastcore.words import Dictionary
from tests.support import digest


def test_every_machine_compiles_the_same_bytes(isa):
    raw = np.random.PCG64(1).random_raw((5000, 6)).tolist()
    scores = {
        "".join(chr(97 + n % 7 if n >> 62 else n % 3000) for n in row[: row[0] % 7]): row[1] % 999
        for row in raw
    }
    assert digest(Dictionary(scores).to_bytes().hex()) == "f08b3dff6eb1a9cc"


def test_every_machine_gives_the_same_answers(isa):
    english = Dictionary.english()
    answers = [
        english.match("[^aeiou]?e??s?", require="t", min_score=20),
        english.match("*q*z*"),
        english.complete("un", limit=500, by_score=True),
        english.anagrams("retin??"),
        english.anagrams("quartz?", partial=True),
        english.near("kitten", 3),
        english.boggle(["sers", "patg", "line", "sers"]),
    ]
    assert digest(*map(" ".join, answers)) == "8a9aa434b6fcc752"
