import runpy
import sys
from itertools import pairwise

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
