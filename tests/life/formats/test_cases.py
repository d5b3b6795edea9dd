import csv
from pathlib import Path

import pytest

from fastcore import life

CASES = Path(__file__).parent / "cases"


def table(name):
    return list(csv.DictReader((CASES / name).read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("case", table("expected.tsv"), ids=lambda case: case["file"])
def test_case(case, isa):
    pattern = life.load(CASES / case["file"])
    expected = [int(case[column]) for column in ("population", "width", "height")]
    for engine in ["auto", "tiles"] + ["hashlife"] * (pattern.states == 2):
        later = pattern.advance(int(case["generations"]), engine=engine)
        assert [later.population, *later.bounds[2:]] == expected


@pytest.mark.parametrize("case", table("loading.tsv"), ids=lambda case: case["file"])
def test_loading(case):
    """The values are bgolly's: for a paste from the bare RLE, and for `#P x y` from `Pos=x,y`."""
    path = CASES / case["file"]
    bounds = tuple(int(case[column]) for column in ("x", "y", "width", "height"))
    for pattern in life.load(path), life.loads(path.read_text()):
        assert (pattern.rule, pattern.bounds) == (case["rule"], bounds)
        assert pattern.population == int(case["population"])
        assert pattern.advance(int(case["generations"])).population == int(case["population_then"])


def test_life_106_keeps_its_coordinates():
    assert life.load(CASES / "life106_negative.lif").bounds == (-7, -4, 3, 3)
