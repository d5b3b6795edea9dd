import re
from pathlib import Path

import pytest

from fastcore.words import Dictionary, Grid, count_fills
from tests.words.filler.cases import entries

pytestmark = pytest.mark.system

LISTS = Path("/usr/share/dict")


@pytest.mark.parametrize(
    ("side", "with_repeats", "without"),
    [(2, 1_332, 718), (3, 154_946, 82_680), (4, 2_923_225, 1_640_228), (5, 356_908, 81_274)],
)
def test_the_word_squares_of_wamerican(side, with_repeats, without):
    text = (LISTS / "american-english").read_text(encoding="utf-8")
    words, square = Dictionary(re.findall(r"(?m)^[a-z]+$", text)), Grid.empty(side, side)
    assert count_fills(square, words, allow_repeats=True) == with_repeats
    assert count_fills(square, words) == without


def test_wfrench_fills_from_the_command_line_with_accents_folded(cli):
    status, out, _ = cli("fill", "-x", 5, "-y", 5, "-d", LISTS / "french")
    french = Dictionary.from_file(LISTS / "french", fold="letters")
    assert status == 0
    assert re.fullmatch(r"([a-z]{5}\n){5}", out)
    assert all(entry in french for entry in entries(out.split()))
