import pytest

from fastcore.words import Grid
from tests.cli.pseudo_terminal import PseudoTerminal
from tests.support import ROOT


@pytest.mark.native
def test_fill_themed(tmp_path):
    with PseudoTerminal(ROOT / "examples" / "fill_themed.py", module=None, cwd=tmp_path) as shell:
        assert shell.wait() == 0
    grid = Grid.load(tmp_path / "mini.txt")
    assert grid.entry("10A") == "kernels"
    assert "." not in str(grid)
    assert str(grid).replace("\n", "\r\n") in shell.output
    assert "Warning" not in shell.output
    assert (tmp_path / "mini.png").exists()
