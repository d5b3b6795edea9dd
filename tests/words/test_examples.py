"""Each example runs in a terminal, as a person starts it."""

import re
from itertools import pairwise

import pytest
from PIL import Image

from pyref.words.dictionary import levenshtein
from tests.cli.pseudo_terminal import run_script
from tests.support import ROOT

pytestmark = pytest.mark.native


def run(name, *arguments, status=0, cwd=None):
    script = ROOT / "examples" / f"words_{name}.py"
    ended, output = run_script(script, *arguments, cwd=cwd)
    assert ended == status
    return output.splitlines()


def test_wordle_is_won_in_six_guesses():
    guesses = [line[:5] for line in run("wordle")]
    assert guesses[-1] == "pixel"
    assert len(guesses) <= 6


def test_the_ladder_changes_one_letter_a_step():
    steps = run("ladder", "Cold", "WARM")[0].split(" > ")
    assert (steps[0], steps[-1]) == ("cold", "warm")
    assert {levenshtein(*pair) for pair in pairwise(steps)} == {1}


def test_the_ladder_names_a_mistake():
    assert "[START GOAL]" in run("ladder", "cold", status=1)[2]
    assert run("ladder", "cold", "wxrm", status=1) == ["'wxrm' is not in the English list"]


def test_two_bots_play_a_game_and_draw_it(tmp_path):
    turns = [line.split() for line in run("tile_bots", cwd=tmp_path)]
    for bot in ("greedy", "thrifty"):
        own = [turn for turn in turns if turn[0] == bot]
        assert sum(int(turn[2]) for turn in own) == int(own[-1][3]) > 200
    with Image.open(tmp_path / "tile_game.png") as picture:
        assert picture.size == (600, 600)


@pytest.mark.slow
def test_the_bot_with_leaves_wins_more_games():
    wins, losses = (int(n) for n in re.findall(r"\d+", run("tile_bots", "--games", "800")[0]))
    assert wins > 1.2 * losses > 0
