import runpy

import pytest

from tests.support import ROOT


@pytest.mark.native
def test_the_book_plays_a_perfect_game(capsys):
    runpy.run_path(str(ROOT / "examples/board_book.py"), run_name="__main__")
    assert capsys.readouterr().out.endswith("O wins after 7 plies.\n")
