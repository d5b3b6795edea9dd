import csv
from pathlib import Path

import pytest

from fastcore import life

CASES = Path(__file__).parent / "cases"
EXPECTED = list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_case(case, isa):
    pattern = life.load(CASES / case["file"])
    expected = [int(case[column]) for column in ("population", "width", "height")]
    for engine in ["auto", "tiles"] + ["hashlife"] * (pattern.states == 2):
        later = pattern.advance(int(case["generations"]), engine=engine)
        assert [later.population, *later.bounds[2:]] == expected


def test_life_106_keeps_its_coordinates():
    assert life.load(CASES / "life106_negative.lif").bounds == (-7, -4, 3, 3)
