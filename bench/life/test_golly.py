"""Patterns on the plane against bgolly, on one thread, with loading left out on both sides.

Golly takes the whole run as one step, with 4 GB so that it never collects garbage. Every round of
ours starts from an empty cache, and includes making the new `Pattern`. Neither side counts cells
while it is timed. Peak memory is the resident size of a new process: all of bgolly's under its
default cap, and ours, without a cap, less Python's after the import.

`engine="auto"` is set against the better of our two engines. The tiles are left out of that where
they would take hours.
"""

import numpy as np
import pytest

from bench.life.golly import COLLECTION, golly_peak, our_peak, time_golly
from fastcore import life

GUN = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
    "11bo3bo$12b2o!"
)
GALAXY = COLLECTION / "HashLife/metapixel-galaxy.mc.gz"
METACATACRYST = COLLECTION / "HashLife/metacatacryst.mc"


@pytest.fixture
def race(clock, report, tmp_path):
    """Times one pattern, given as a path or as itself, and returns our ratio to Golly."""

    def run(work, source, generations, engines, algorithm, rounds):
        path = source
        if isinstance(source, life.Pattern):
            source.save(path := tmp_path / "pattern.rle")
        pattern = life.load(path)
        golly = time_golly(path, generations, algorithm, rounds)
        auto, *ours = (
            clock(
                f'engine="{engine}"',
                lambda engine=engine: pattern.advance(generations, engine=engine),
                rounds=rounds,
            )
            for engine in ("auto", *engines)
        )
        assert {timing.result.population for timing in (auto, *ours)} == {golly.result}
        ratio = report.versus(work, ours[0], golly)
        report.versus(f'{work}, engine="auto"', auto, *ours, target=0.6)
        return ratio

    return run


def test_hashlife(race, report):
    ratios = [
        race(work, source, generations, ["hashlife"], "HashLife", rounds)
        for work, source, generations, rounds in [
            ("Gosper gun to 2³⁰", life.loads(GUN), 2**30, 15),
            ("breeder.lif to 2³⁰", COLLECTION / "Life/Breeders/breeder.lif", 2**30, 15),
            ("metapixel-galaxy to 2²⁰", GALAXY, 2**20, 3),
            ("metacatacryst to 2³⁰", METACATACRYST, 2**30, 3),
        ]
    ]
    report.mean("HashLife, mean of those four", "Golly's HashLife", ratios, target=2)


def test_tiles(race, report):
    soup = life.Pattern.from_array(np.random.default_rng(1).random((1024, 1024)) < 0.5)
    ratios = [
        race(work, source, generations, ["tiles", "hashlife"], "QuickLife", rounds)
        for work, source, generations, rounds in [
            ("R-pentomino to 1103", life.loads("b2o$2o$bo!"), 1103, 15),
            ("Acorn to 5206", life.loads("bo$3bo$2o2b3o!"), 5206, 15),
            ("1024² soup on the plane to 1000", soup, 1000, 3),
        ]
    ]
    report.mean("Tiles, mean of those three", "Golly's QuickLife", ratios, target=1.5)


@pytest.mark.parametrize(("path", "power"), [(GALAXY, 20), (METACATACRYST, 30)], ids=["20", "30"])
def test_memory(report, path, power):
    name = path.name.partition(".")[0]
    ours, golly = our_peak(path, 2**power, "auto"), golly_peak(path, 2**power)
    report.figure(f"{name}: peak memory", ours / 1e6, "MB")
    report.figure(f"{name}: peak memory over Golly's", ours / golly, "×", at_most=1.25)


def test_under_a_cap(clock, report):
    pattern, cap = life.load(METACATACRYST), 64_000_000
    capped = clock("capped", lambda: pattern.advance(2**30, max_memory=cap), rounds=1)
    assert capped.result.population == 6_493_591_742
    peak = our_peak(METACATACRYST, 2**30, "auto", cap)
    report.figure("metacatacryst to 2³⁰ with max_memory of 64 MB: time", capped.seconds, "s")
    report.figure("metacatacryst to 2³⁰ with max_memory of 64 MB: peak", peak / 1e6, "MB")
