import random

import numpy as np
import pytest

from fastcore.words import Dictionary
from pyref.words import Dictionary as Reference
from tests import support

POINTS = [0, 0, 0, 1, 1, 2, 3, 5, 11]
SHAPES = [(4, 4), (3, 3), (1, 32), (32, 1), (16, 2), (4, 8), (3, 11), (1, 1), (2, 3), (0, 0)]


def random_board(rng, tiles, height, width):
    return [rng.choices(tiles, k=width) for _ in range(height)]


@pytest.mark.parametrize(
    ("letters", "fold"), [("abqu", "case"), ("abQU", None), ("aquQU", None), ("aqéя", "case")]
)
@pytest.mark.parametrize("more_letters", [0, 60])
def test_against_reference(letters, fold, more_letters, threads):
    rng = random.Random(letters)
    words = ["".join(rng.choices([*letters, "qu"], k=rng.randint(0, 6))) for _ in range(40)]
    words += [chr(0x4E00 + n) * 40 for n in range(more_letters)]
    boards = [random_board(rng, [*letters, "A"], 2, 3) for _ in range(4)]
    boards += [["".join(row) for row in board] for board in boards]
    boards += [random_board(rng, [*letters, "", "qu", "ab"], 3, 3) for _ in range(4)]
    scores = Dictionary(words, fold=fold).boggle_scores(iter(boards), threads=threads)
    assert scores.tolist() == Reference(words, fold=fold).boggle_scores(boards)
    assert scores.any()


def test_english_boards_of_every_shape(threads):
    english, rng = Dictionary.english(), random.Random(0)
    boards = [random_board(rng, "aaeeeiioubcdglnpqrrsstt", *shape) for shape in SHAPES * 15]
    boards = [["".join(row) for row in board] for board in boards]
    boards.append(["rscls", "deiae", "gntrp", "iaeso", "lmidc"])
    expected = []
    for board in boards:
        words = english.boggle([[tile.replace("q", "qu") for tile in row] for row in board])
        expected.append(sum(POINTS[min(len(word), 8)] for word in words))
    scores = english.boggle_scores(boards, threads=threads)
    assert scores.dtype == np.int64
    assert scores.tolist() == expected
    assert support.digest(scores) == "4721362ec8bc4dba"


def test_a_board_with_very_many_paths():
    words = Dictionary(["a" * n for n in range(10)])
    assert words.boggle_scores([["aaaa"] * 4, ["aa"] * 2]).tolist() == [34, 2]


def test_no_boards_and_bad_boards():
    words = Dictionary(["cat"], fold="letters")
    assert words.boggle_scores([]).tolist() == []
    assert Dictionary([]).boggle_scores([["cat"]]).tolist() == [0]
    with pytest.raises(ValueError, match=r"boards\[1\]: row 2"):
        words.boggle_scores([["cat"], ["cat", "at"]])
    with pytest.raises(TypeError, match=r"boards\[0\]: rows must be a list"):
        words.boggle_scores(["cat"])
    with pytest.raises(ValueError, match="threads"):
        words.boggle_scores([], threads=0)


SETUP = """
from fastcore.words import Dictionary
english, board = Dictionary.english(), ["sers", "patg", "line", "sers"]
"""


@pytest.mark.native
def test_ctrl_c():
    support.assert_interruptible(SETUP, "english.boggle_scores([board] * 10**6, threads=1)")


@pytest.mark.native
def test_fork():
    support.assert_survives_fork(SETUP, "english.boggle_scores([board] * 9, threads=2).tolist()")


@pytest.mark.native
def test_no_leak():
    support.assert_no_leak(SETUP, "english.boggle_scores([['cat'], [['th', 'e']]])", calls=2000)
