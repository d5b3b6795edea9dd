import random

import pytest

from fastcore.words import Dictionary, Play, TileGame
from pyref.words import TileGame as Reference

CYRILLIC = "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
ARMENIAN = "".join(map(chr, range(0x531, 0x531 + 30)))


@pytest.mark.parametrize("alphabet", ["ABC", "AÑÉZ", CYRILLIC + ARMENIAN], ids=len)
@pytest.mark.parametrize("seed", range(12))
def test_random_rules_and_boards(alphabet, seed):
    rng = random.Random(seed)
    common = alphabet[:2] + alphabet[-2:]
    height, width = [(5, 5), (4, 6), (1, 9), (7, 2)][seed % 4]
    words = ["".join(rng.choices(common, k=rng.randint(1, 6))) for _ in range(70)]
    words = [rng.choice([str.lower, str.upper, str.title])(word) for word in [*words, "A-B"]]
    rules = {
        "premiums": ["".join(rng.choices("...dtDT", k=width)) for _ in range(height)],
        "values": {letter: rng.choice([0, 1, 1, 3, 10, 200]) for letter in alphabet},
        "rack_size": rng.randint(3, 5),
        "bonus": rng.choice([0, 35]),
    }
    if seed >= 6:
        values = [-300, -7.5, 0.1, 0.2, 0.3, 4, 25] + [1e300, -1e300] * (seed == 11)
        leaves = {"".join(sorted(rng.choices(common + "?", k=n % 4))) for n in range(24)}
        rules["leaves"] = {leave[::-1]: rng.choice(values) for leave in sorted(leaves)}
    game, reference = TileGame(Dictionary(words), **rules), Reference(words, **rules)
    board, listed = ["." * width] * height, 0
    for _ in range(5):
        rack = "".join(rng.choices(common + "?", k=rules["rack_size"] - rng.choice([0, 0, 2])))
        plays = reference.plays(board, rack)
        assert game.plays(board, rack) == plays
        assert game.best(board, rack) == (plays[0] if plays else None)
        board = game.place(board, Play(*rng.choice(plays))) if plays else board
        listed += len(plays)
    assert listed


@pytest.mark.parametrize("leaves", [None, {"?": 25, "S": 8.5, "E": -30, "O": -20, "": -99}])
def test_the_best_play_is_the_first_of_all_in_english(leaves):
    game, rng = TileGame(Dictionary.english(), leaves=leaves), random.Random(0)
    board = ["." * 15] * 15
    for _ in range(20):
        rack = "".join(rng.sample("AAAEEEEIIOOUBCDGHLMNNPRRSSTTQXZ?", 7))
        play = game.best(board, rack)
        assert play == game.plays(board, rack)[0]
        board = game.place(board, play)
