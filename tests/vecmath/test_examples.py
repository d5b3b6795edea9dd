import runpy

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT


@pytest.fixture
def last_number(capsys, tmp_path, monkeypatch):
    """Runs an example's `main` in an empty folder, and gives the last number that it prints."""
    monkeypatch.chdir(tmp_path)

    def run(name, **options):
        runpy.run_path(str(ROOT / f"examples/vecmath_{name}.py"))["main"](**options)
        with Image.open(f"{name}.png") as picture:
            assert np.asarray(picture.convert("L")).max() > 100
        return float(capsys.readouterr().out.split()[-1])

    return run


def test_boids_line_up(last_number):
    assert abs(last_number("boids", count=1000, size=(192, 108), frames=1)) < 0.5
    assert last_number("boids", count=1000, size=(192, 108), frames=30) > 0.9


def test_two_galaxies_keep_their_energy(last_number):
    assert 0 < last_number("galaxy", count=1200, steps=100) < 1e-3
