"""Patterns against pyref, against the array kernel, and at ten times the size.

The tiles' limit is the bit-sliced array kernel on a torus of the same cells, which has no tiles to
find or wake. The soup is young, so that no tile sleeps. Memory is the peak resident size of a new
process that loads the file and does the work, less Python's after the import.
"""

import numpy as np
import pytest

from bench.life.golly import our_peak
from fastcore import life
from pyref import life as pyref


def soup(side):
    return np.random.default_rng(1).random((side, side)) < 0.5


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_pyref(clock, report, engine):
    cells = soup(48)
    pattern = life.Pattern.from_array(cells)
    alive = {(x, y): 1 for y, x in np.argwhere(cells).tolist()}
    ours = clock(engine, lambda: pattern.advance(64, engine=engine), rounds=50)
    slow = clock("pyref", lambda: pyref.advance(alive, "B3/S23", 64), rounds=1)
    assert ours.result.population == len(slow.result)
    report.reference(f"48² soup on the plane to 64, {engine}", ours, slow)


def test_limit(clock, report):
    cells = np.pad(soup(1024), 64)
    pattern = life.Pattern.from_array(cells)
    ours = clock("tiles", lambda: pattern.advance(128, engine="tiles"))
    bound = clock("life.step", lambda: life.step(cells, 128, threads=1))
    assert ours.result.population == bound.result.sum()
    report.limit("1024² soup on the plane to 128", ours, bound)


@pytest.mark.parametrize(
    ("work", "suffix", "generations", "engine"),
    [
        ("Reading a 700² soup as RLE", ".rle", 0, "auto"),
        ("Reading a 700² soup as macrocell", ".mc", 0, "auto"),
        ("700² soup on the plane to 128, tiles", ".rle", 128, "tiles"),
        ("700² soup on the plane to 128, HashLife", ".rle", 128, "hashlife"),
    ],
)
def test_growth(clock, report, tmp_path, work, suffix, generations, engine):
    def measure(side):
        path = tmp_path / f"{side}{suffix}"
        pattern = life.Pattern.from_array(soup(side))
        pattern.save(path)
        if generations:
            timing = clock(side, lambda: pattern.advance(generations, engine=engine), rounds=3)
            assert timing.result == pattern.advance(generations)
        else:
            timing = clock(side, lambda: life.load(path), rounds=3)
            assert timing.result == pattern
        return timing.seconds, our_peak(path, generations, engine)

    report.growth(work, *zip(measure(700), measure(2214), strict=True))
