"""How the worlds are divided among threads."""

import numpy as np
import pytest

from fastcore import life, runtime
from tests.life.soups import soup


@pytest.fixture
def team_of_two():
    """A larger team may give each world of a batch a thread, and cut none."""
    with pytest.importorskip("threadpoolctl").threadpool_limits(2, "openmp"):
        if runtime.info().threads != 2:
            pytest.skip("there is no default team")
        yield


@pytest.mark.usefixtures("team_of_two")
@pytest.mark.parametrize("boundary", ["torus", "dead"])
@pytest.mark.parametrize(
    ("shape", "rule", "ages"),
    [
        ((301, 333), "B3/S23", False),
        ((301, 333), "B3/S23", True),
        ((3, 90, 131), "B2/S345/C4", False),
        ((250, 300), "R2,C0,S6-11,B7-9,NM", True),
        ((250, 300), "R2,C4,S6-11,B7-9,NM", False),
    ],
)
def test_a_world_is_cut_for_long_calls_and_joined_for_short_ones(shape, rule, ages, boundary):
    cells, options = soup(*shape), {"rule": rule, "ages": ages, "boundary": boundary}
    world, alone = life.World(cells, **options), life.World(cells, threads=1, **options)
    sizes = []
    for calls in ([1] * 151, [301], [1] * 150, [207, 1]):
        for generations in calls:
            world.step(generations)
        alone.step(sum(calls))
        assert (world.generation, world.population) == (alone.generation, alone.population)
        assert np.array_equal(world.cells, alone.cells)
        sizes.append(world.nbytes)
    assert alone.population
    assert alone.nbytes == sizes[0] == sizes[2] < sizes[1] == sizes[3]


@pytest.mark.parametrize("boundary", ["torus", "dead"])
@pytest.mark.parametrize("shape", [(20, 64), (20, 95), (9, 224), (3, 17, 130)])
def test_the_narrowest_slabs(shape, boundary):
    cells, options = soup(*shape), {"boundary": boundary, "ages": True}
    expected = life.step(cells, 50, method="halo", threads=1, **options)
    assert np.array_equal(life.step(cells, 50, threads=7, **options), expected)
