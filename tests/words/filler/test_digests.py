"""The search's weights are floating-point, so these check that every machine rounds alike."""

from fastcore.words import Grid, candidates, count_fills, fill
from fastcore.words._filler.results import solve
from tests.support import digest
from tests.words.filler.cases import AMERICAN, invented, solver_of


def test_fills(isa):
    results = [fill(AMERICAN, invented(9000), seed=seed, timeout=None) for seed in range(3)]
    results.append(fill(Grid.empty(5, 5), invented(400), timeout=None))
    assert {result.status for result in results} == {"filled"}
    assert digest(*(str(result.grid) for result in results)) == "265c43440d3d1fcc"


def test_preferences_and_verifying(isa):
    words = invented(9000)
    first = fill(AMERICAN, words, max_shared=4, timeout=None).grid
    options = {"exclude": [first.entry("1A")], "prefer": words.match("ab??")[:1]}
    again = fill(AMERICAN, words, previous=first, timeout=None, **options).grid
    verified = candidates(AMERICAN, words, "1A", limit=6, verify=True).fills
    assert digest(*map(str, (first, again, *verified.values()))) == "c1aac7bbdb8d67d3"


def test_counts(isa):
    grids = Grid.empty(4, 4), Grid(["#...", "....", "....", "a..#"])
    assert [count_fills(grid, invented(300)) for grid in grids] == [2884, 42348]
    assert count_fills(grids[1], invented(300), allow_related=True) == 42381


def test_probes(isa):
    result = solve(solver_of(Grid.empty(6, 5), invented(900), portfolio=("probes",)))
    assert result.status == "filled"
    assert digest(str(result.grid)) == "6d66efe312ab629d"
