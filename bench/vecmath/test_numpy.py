"""rsqrt and normalize against NumPy, pyref and a plain copy."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fastcore import vecmath
from pyref import vecmath as pyref

LOMONT_ERROR = 1.752e-3


def positive(count):
    return np.random.default_rng(1).uniform(0.01, 1000, count).astype(np.float32)


def vectors(count):
    return np.random.default_rng(1).standard_normal((count, 3), np.float32)


def numpy_into(values, out):
    return np.divide(1, np.sqrt(values, out=out), out=out)


def test_rsqrt_in_cache(clock, report):
    x = positive(65_536)
    ours = clock("fastcore", lambda: vecmath.rsqrt(x, threads=1))
    theirs = clock("`1/np.sqrt`", lambda: 1 / np.sqrt(x))
    np.testing.assert_allclose(ours.result, theirs.result, rtol=LOMONT_ERROR)
    report.versus("`rsqrt`, 65,536 float32", ours, theirs, target=1.5)
    report.limit("`rsqrt`, 65,536 float32", ours, clock("a copy", x.copy))

    numbers = x.tolist()
    plain = clock("pyref", lambda: [pyref.rsqrt(number) for number in numbers], rounds=3)
    assert ours.result.tolist() == plain.result
    report.reference("`rsqrt`, 65,536 float32", ours, plain)


def test_rsqrt_in_memory(clock, report):
    x = positive(1 << 24)
    our_out, their_out = x.copy(), x.copy()
    ours = clock("fastcore", lambda: vecmath.rsqrt(x, out=our_out, threads=2), threads=2)
    theirs = clock("NumPy with `out=`", lambda: numpy_into(x, their_out))
    with ThreadPoolExecutor(2) as pool:
        halves = np.split(x, 2), np.split(their_out, 2)
        split = clock(
            "the same, split over 2 threads", lambda: list(pool.map(numpy_into, *halves)), threads=2
        )
    np.testing.assert_allclose(our_out, their_out, rtol=LOMONT_ERROR)
    report.versus("`rsqrt`, 16M float32, 2 threads", ours, theirs, target=2.5)
    report.versus("`rsqrt`, 16M float32, 2 threads", ours, split)


def test_normalize(clock, report):
    v = vectors(1_000_000)
    work = "`normalize`, (1M, 3) float32"
    ours = clock("fastcore", lambda: vecmath.normalize(v, threads=1))
    norm = clock("`v / np.linalg.norm`", lambda: v / np.linalg.norm(v, axis=-1, keepdims=True))
    einsum = clock("the `einsum` form", lambda: v / np.sqrt(np.einsum("ij,ij->i", v, v))[:, None])
    for theirs, target in ((norm, 8), (einsum, 4)):
        np.testing.assert_allclose(ours.result, theirs.result, rtol=1e-6)
        report.versus(work, ours, theirs, target=target)
    report.limit(work, ours, clock("a copy", v.copy))


def test_normalize_against_pyref(clock, report):
    v = vectors(10_000)
    rows = v.tolist()
    ours = clock("fastcore", lambda: vecmath.normalize(v, threads=1))
    plain = clock("pyref", lambda: [pyref.normalize(row) for row in rows], rounds=3)
    assert ours.result.tolist() == plain.result
    report.reference("`normalize`, (10,000, 3) float32", ours, plain)


def test_growth(clock, report):
    seconds, memory = [], []
    for count in (100_000, 1_000_000):
        v = vectors(count)
        seconds.append(clock(f"{count}", lambda v=v: vecmath.normalize(v, threads=1)).seconds)
        tracemalloc.start()
        vecmath.normalize(v, threads=1)
        memory.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    report.growth("`normalize`, 100,000 vectors", seconds, memory)
