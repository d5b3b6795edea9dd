"""Life on arrays against numba.

The cells are a random soup, half of them alive, on a torus. Each side is timed from a uint8 array
to a uint8 array, packing and unpacking included. numba has two kernels, compiled beforehand and
vectorised: one keeps a byte a cell, and one a bit. Each has a row of its own.

Ages stop at 15, so the packed peer hands the last 15 generations to the other, much as we do.
"""

from functools import cache

import numba
import numpy as np
import pytest

from bench.life import numba_bits, numba_life
from fastcore import life

OLDEST = 15


def soup(width, height):
    return np.random.default_rng(1).integers(2, size=(height, width), dtype=np.uint8)


@cache
def compiled(ages, parallel):
    stepper = numba_life.make_stepper(ages=ages, parallel=parallel)
    stepper(soup(8, 8), 1)
    return stepper


@cache
def compiled_packed(ages, parallel):
    if ages:
        packed, ageing = compiled_packed(False, parallel), compiled(True, parallel)
        return lambda cells, generations: ageing(packed(cells, generations - OLDEST), OLDEST)
    stepper = numba_bits.make_stepper(parallel=parallel)
    stepper(soup(8, 8), 1)
    return stepper


@pytest.mark.parametrize(
    ("width", "height", "generations", "options", "target"),
    [
        (1024, 1024, 1000, {}, 7),
        (1024, 1024, 1000, {"threads": 2}, 7),
        (4096, 4096, 1000, {}, 7),
        (4096, 4096, 1000, {"threads": 2}, 7),
        (1000, 1000, 1000, {}, 5),
        (80, 64, 1000, {}, 4),
        (1024, 1024, 1000, {"ages": True}, 8),
        (1024, 1024, 1000, {"ages": True, "method": "halo"}, 1),
        (1024, 1024, 1, {}, None),
        (4096, 4096, 1, {}, None),
        (1024, 1024, 1, {"ages": True}, None),
    ],
)
def test_step(clock, report, width, height, generations, options, target):
    cells, options = soup(width, height), {"threads": 1, "ages": False} | options
    threads = options["threads"]
    if threads > numba.config.NUMBA_NUM_THREADS:
        pytest.skip(f"needs {threads} cores")
    numba.set_num_threads(threads)
    stepper = compiled(options["ages"], threads > 1)
    how = {"rounds": 3 if cells.size * generations > 10**10 else None, "threads": threads}

    ours = clock("fastcore", lambda: life.step(cells, generations, **options), **how)
    theirs = clock("numba, a byte a cell", lambda: stepper(cells, generations), **how)
    assert np.array_equal(ours.result, theirs.result)
    notes = {
        f"{generations} generation{'s' * (generations > 1)}": True,
        "ages": options["ages"],
        "halo engine": "method" in options,
        f"{threads} threads": threads > 1,
    }
    work = ", ".join([f"Life, {width}×{height}", *filter(notes.get, notes)])
    report.versus(work, ours, theirs, target=target)

    if "method" not in options and (generations > OLDEST or not options["ages"]):
        packed = compiled_packed(options["ages"], threads > 1)
        theirs = clock("numba, bit-packed", lambda: packed(cells, generations), **how)
        assert np.array_equal(ours.result, theirs.result)
        report.versus(work, ours, theirs)
