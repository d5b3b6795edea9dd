import runpy

from fastcore.words import Grid
from tests.support import ROOT


def test_fill_themed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(ROOT / "examples" / "fill_themed.py")
    grid = Grid.load("mini.txt")
    assert grid.entry("10A") == "kernels"
    assert "." not in str(grid)
    assert str(grid) in capsys.readouterr().out
    assert (tmp_path / "mini.png").exists()
