import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from fastcore.words import Dictionary, Play, TileGame
from tests import support

CATS = Dictionary(["cat", "cats", "at", "as", "quartzy"])
EMPTY = ["." * 15] * 15


def test_the_usual_board_and_values():
    # (10 × 2 + 1 + 1 + 1 + 1 + 10 + 4) × 2 + 50
    assert TileGame(CATS).best(EMPTY, "QUARTZY") == Play("QUARTZY", 3, 7, "down", 126, "")


def test_no_play():
    game = TileGame(CATS)
    assert game.best(EMPTY, "") is game.best(EMPTY, "VV") is None
    assert TileGame(Dictionary([])).plays(EMPTY, "??") == []


def test_the_largest_board_and_rack():
    game = TileGame(Dictionary(["a" * 32]), premiums=["T" * 32] * 32, rack_size=16)
    board = ["." * 32] * 31 + ["A" * 16 + "." * 16]
    assert game.plays(board, "A" * 16) == [("A" * 32, 31, 0, "across", 32 * 3**16 + 50, "")]


@pytest.mark.parametrize(
    ("word", "rack", "played"),
    [("straße", "STRASSE", "STRASSE"), ("ως", "ΣΩ", "ΩΣ"), ("kişi", "KİŞİ", "KİŞİ")],
)
def test_capitals_of_other_languages(word, rack, played):
    game = TileGame(Dictionary([word]), values=dict.fromkeys(rack, 1))
    assert game.best(EMPTY, unicodedata.normalize("NFD", rack)).word == played


def test_a_game_pickles_by_its_public_name_and_threads_share_it():
    game = TileGame(CATS, values={"C": 9, "A": 2, "T": 1}, bonus=3, rack_size=3)
    plays = game.plays(EMPTY, "CA?")
    stored = pickle.dumps((game, plays))
    assert b"tile_game" not in stored
    copy, copied_plays = pickle.loads(stored)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(copy.plays, [EMPTY] * 8, ["CA?"] * 8)) == [copied_plays] * 8
    assert copied_plays == plays
    with pytest.raises(AttributeError):
        game.bonus = 4


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"premiums": []}, "1 to 32 rows"),
        ({"premiums": ["." * 33]}, "1 to 32 rows"),
        ({"premiums": ["..", "."]}, r"premiums\[1\] must have 2"),
        ({"premiums": [".x"]}, r"premiums\[0\]\[1\]"),
        ({"premiums": "..."}, "list of rows"),
        ({"values": {"a": 1}}, "one capital"),
        ({"values": {"CH": 1}}, "one capital"),
        ({"values": {"A": -1}}, "value of A"),
        ({"values": {"Я": 1}}, "no letter of the dictionary"),
        ({"values": {"A": 1, "Ñ": 8}}, "fold='case'"),
        ({"rack_size": 17}, "rack_size"),
        ({"bonus": 1.5}, "bonus"),
    ],
)
def test_bad_rules(rules, message):
    with pytest.raises((TypeError, ValueError), match=message):
        TileGame(Dictionary(["cat"], fold="letters"), **rules)


@pytest.mark.parametrize(
    ("board", "rack", "message"),
    [
        (["..."], "A", "2 rows"),
        (["....", ".."], "A", r"board\[0\] must have 3"),
        (["...", ".?."], "A", r"board\[1\]\[1\]"),
        (["...", None], "A", "must be a str"),
        (["...", "..."], "cat", "write capitals"),
        (["...", "..."], "A" * 8, "rack_size is 7"),
        (["...", "..."], ["A"], "must be a str"),
    ],
)
def test_bad_turns(board, rack, message):
    with pytest.raises((TypeError, ValueError), match=message):
        TileGame(CATS, premiums=["..."] * 2).plays(board, rack)


def test_place():
    game, board = TileGame(CATS, premiums=["..."] * 2), ["CAT", "..."]
    play = Play("As", 0, 1, "down", 1, "")
    assert game.place(board, play) == ("CAT", ".s.")
    for change, message in [({"col": 0}, "change the tile"), ({"row": 1}, "off the board")]:
        with pytest.raises(ValueError, match=message):
            game.place(board, play._replace(**change))


def test_every_machine_lists_the_same_plays():
    game = TileGame(Dictionary(Dictionary.english().match("[a-e]???")))
    plays = game.plays(game.place(EMPTY, game.best(EMPTY, "BEADS")), "CARET?")
    assert support.digest(repr(plays)) == "22153bf93651ac42"


SETUP = """
from fastcore.words import Dictionary, TileGame
game = TileGame(Dictionary(Dictionary.english().match("?" * 9)), rack_size=16)
board = ["." * 15] * 15
"""
HUGE = "game.plays(board, 'AEIONRST' + '?' * 8)"
STILL_WORKS = "assert game.best(board, 'XYLOPHONE').word == 'XYLOPHONE'"


@pytest.mark.native
def test_ctrl_c():
    support.assert_interruptible(SETUP, HUGE, STILL_WORKS)


@pytest.mark.native
def test_memory_error():
    support.assert_memory_error(SETUP, HUGE, STILL_WORKS)


@pytest.mark.native
def test_no_leak():
    setup = "from fastcore.words import Dictionary, TileGame; cats = Dictionary(['cat', 'at'])"
    call = "TileGame(cats, premiums=['...']).plays(['...'], 'CA?')"
    support.assert_no_leak(setup, call, calls=1000)


def test_leaves_rank_the_plays_and_pickle():
    game = TileGame(CATS, leaves={"S": 8, "TC": 30.5})
    assert TileGame(CATS).best(EMPTY, "CATS").word == "CATS"
    for each in (game, pickle.loads(pickle.dumps(game))):
        assert each.best(EMPTY, "CATS")[::4] == ("AS", 4)
        assert [play.word for play in each.plays(EMPTY, "CATS")][3:6] == ["AS", "CAT", "CAT"]
        assert each.leaves == {"S": 8, "CT": 30.5}


@pytest.mark.parametrize(
    ("leaves", "error", "message"),
    [
        ({"Qu": 1}, ValueError, "in the leave 'Qu', 'u' is not a tile"),
        ({"Q": float("nan")}, ValueError, "leave 'Q' must be finite"),
        ({"QU": 1, "UQ": 2}, ValueError, "'QU' has two values"),
        ({"Q": "1"}, TypeError, "must be a number"),
        ({("Q",): 1}, TypeError, "must be a str"),
        (["Q"], TypeError, "must be a mapping"),
    ],
)
def test_bad_leaves(leaves, error, message):
    with pytest.raises(error, match=message):
        TileGame(CATS, leaves=leaves)
