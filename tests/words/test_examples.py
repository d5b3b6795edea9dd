import runpy
import sys
from itertools import pairwise

from PIL import Image

from pyref.words.dictionary import levenshtein
from tests.support import ROOT


def run(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    return capsys.readouterr().out


def test_wordle_is_won_in_six_guesses(monkeypatch, capsys):
    guesses = [line[:5] for line in run("words_wordle.py", monkeypatch, capsys).splitlines()]
    assert guesses[-1] == "pixel"
    assert len(guesses) <= 6


def test_the_ladder_changes_one_letter_a_step(monkeypatch, capsys):
    steps = run("words_ladder.py", monkeypatch, capsys).strip().split(" > ")
    assert (steps[0], steps[-1]) == ("grid", "game")
    assert {levenshtein(*pair) for pair in pairwise(steps)} == {1}


def test_two_bots_play_a_game_and_draw_it(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    turns = [line.split() for line in run("words_tile_bots.py", monkeypatch, capsys).splitlines()]
    for bot in ("greedy", "thrifty"):
        own = [turn for turn in turns if turn[0] == bot]
        assert sum(int(turn[2]) for turn in own) == int(own[-1][3]) > 200
    with Image.open(tmp_path / "tile_game.png") as picture:
        assert picture.size == (600, 600)
