"""A seed gives one design on every machine and thread count."""

from fastcore.words import Grid, design
from tests.support import digest
from tests.words.filler.cases import invented


def test_design(threads):
    result = design(
        ["eta"], invented(9000), size=(9, 7), max_words=24, timeout=None, threads=threads
    )
    assert digest(str(result.grid)) == "feca02fb6b71a104"


def test_design_from_a_start(threads):
    start = Grid(["eta#.....", *["." * 9] * 6])
    result = design(
        [], invented(9000), start=start, symmetry="mirror", timeout=None, threads=threads
    )
    assert digest(str(result.grid)) == "79ff6807e65d349e"
