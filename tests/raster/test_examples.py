import runpy
import sys

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    with Image.open(arguments[-1]) as saved:
        return np.asarray(saved)


def test_pygame_game(monkeypatch, tmp_path):
    pytest.importorskip("pygame")
    screen = run_example(monkeypatch, "pygame_game.py", 20, tmp_path / "game.png")
    assert screen.shape == (360, 640, 3)
    assert screen.any(axis=2).all(), "the tiles cover the black screen"
    assert screen[180, 320].min() > 170, "the player's white ship is in the middle"


def test_batched_environment(monkeypatch, tmp_path, capsys):
    frames = run_example(monkeypatch, "batched_environment.py", tmp_path / "frames.png")
    assert "shape (256, 84, 84, 3)" in capsys.readouterr().out
    assert all((frame == (255, 200, 40)).all(axis=2).any() for frame in np.hsplit(frames, 8))
