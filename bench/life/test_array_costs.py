"""What Life on arrays costs, on one thread: by rule, by size, and against pyref and `memcpy`.

Memory is `World.nbytes`. One generation from array to array must at least read and write every
byte, so its bound is a copy.
"""

import numpy as np
import pytest

from bench.life.test_numba import soup
from fastcore import life
from pyref import life as pyref


@pytest.mark.parametrize("method", ["halo", "bitsliced"])
def test_against_pyref(clock, report, method):
    cells = soup(80, 64)
    ours = clock("fastcore", lambda: life.step(cells, 50, ages=True, method=method))
    reference = clock("pyref", lambda: pyref.step(cells.tolist(), 50, ages=True), rounds=1)
    assert ours.result.tolist() == reference.result
    report.reference(f"Life, 80×64, 50 generations, ages, {method} engine", ours, reference)


def test_draw_against_pyref(clock, report):
    cells, palette = life.step(soup(80, 64), 50, ages=True), life.draw([range(16)])[0].tolist()
    ours = clock("fastcore", lambda: life.draw(cells, zoom=8))
    reference = clock("pyref", lambda: pyref.draw(cells.tolist(), palette, 8))
    assert ours.result.tolist() == reference.result
    report.reference("Life, drawing 80×64 at zoom 8", ours, reference)


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S23", "345/2/4", "B3/S2-i34q", "B3/S23:K1024*,1024"]
)
def test_rule_families(clock, report, rule):
    cells = soup(1024, 1024)
    ours = clock("fastcore", lambda: life.step(cells, 200, rule=rule, threads=1))
    assert np.array_equal(ours.result, life.step(cells, 200, rule=rule, method="halo"))
    rate = 200 * cells.size / ours.seconds / 1e9
    report.figure(f"Life, 1024×1024, {rule}", rate, "billion cell updates a second")


def test_memory(report):
    cells = soup(1024, 1024)
    per_cell = life.World(cells).nbytes / cells.size
    report.figure("Life, a 1024×1024 World", per_cell, "bytes a cell", at_most=0.3)


@pytest.mark.parametrize("method", ["halo", "bitsliced"])
def test_growth(clock, report, method):
    worlds = [life.World(soup(side, side), method=method, threads=1) for side in (1000, 3162)]
    times = [clock(str(world.shape), lambda w=world: w.step(32)).seconds for world in worlds]
    work = f"Life, 10⁶ cells, 32 generations, {method} engine"
    report.growth(work, times, [world.nbytes for world in worlds])


def test_one_generation_against_a_copy(clock, report):
    cells = soup(4096, 4096)
    out = np.empty_like(cells)
    bound = clock("memcpy", lambda: np.copyto(out, cells))
    ours = clock("fastcore", lambda: life.step(cells, out=out, threads=1))
    assert np.array_equal(out, life.step(cells, method="halo"))
    report.limit("Life, 4096×4096, 1 generation", ours, bound)
