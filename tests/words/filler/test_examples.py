import pytest

from fastcore.words import Grid
from tests.cli.pseudo_terminal import run_script
from tests.support import ROOT


@pytest.mark.native
def test_fill_themed(tmp_path):
    status, output = run_script(ROOT / "examples" / "fill_themed.py", cwd=tmp_path)
    assert status == 0
    grid = Grid.load(tmp_path / "mini.txt")
    assert grid.entry("10A") == "kernels"
    assert "." not in str(grid)
    assert str(grid).replace("\n", "\r\n") in output
    assert "Warning" not in output
    assert (tmp_path / "mini.png").exists()
