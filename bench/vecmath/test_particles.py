"""Forces, pairs and flocks against numba, SciPy and vesin."""

from functools import partial

import numpy as np
import pytest

from bench.vecmath import particle_peers as peers
from fastcore import vecmath


def compiled(peer, work):
    peer(work)
    return partial(peer, work)


def second_thread(clock, report, name, call, one, target):
    two = clock("two threads", partial(call, threads=2), threads=2)
    report.versus(f"{name}, two threads", two, one._replace(tool="one thread"), target=target)


def codes(pairs):
    i, j = np.asarray(pairs, np.int64)
    return np.sort(np.minimum(i, j) << 32 | np.maximum(i, j))


def test_inverse_square(clock, report):
    work, name = peers.bodies(), "`inverse_square`, 5,000 bodies"
    call = partial(vecmath.inverse_square, work.points, work.strengths, softening=work.softening)
    ours = clock("fastcore", partial(call, threads=1))
    theirs = clock("numba", compiled(peers.inverse_square_numba, work))
    np.testing.assert_allclose(ours.result, theirs.result, atol=1e-5)
    report.versus(name, ours, theirs, target=1.15)
    second_thread(clock, report, name, call, ours, 1.7)
    for method in "lomont", "hardware":
        estimate = clock(method, partial(call, method=method, threads=1))
        np.testing.assert_allclose(estimate.result, ours.result, atol=5e-3)
        report.versus(f'{name}, `"{method}"`', estimate, ours._replace(tool='`"exact"`'))


@pytest.mark.parametrize("axes", [2, 3])
def test_pairs_within(clock, report, axes):
    work, name = peers.cloud(axes), f"`pairs_within`, 100,000 points in {axes}-D"
    call = partial(vecmath.pairs_within, work.points, work.radius)
    ours = clock("fastcore", partial(call, threads=1))
    tree = clock("cKDTree", partial(peers.pairs_ckdtree, work))
    cells = clock("vesin", partial(peers.pairs_vesin, work))
    grid = clock("a numba grid", compiled(peers.pairs_numba, work))
    assert np.array_equal(codes(ours.result), codes(tree.result))
    for peer in cells, grid:  # These have their own rules at the radius.
        assert len(np.setxor1d(codes(ours.result), codes(peer.result), assume_unique=True)) < 5
    report.versus(name, ours, tree, cells, target=3.5)
    report.versus(name, ours, grid, target=1.4)
    second_thread(clock, report, name, call, ours, 1.6)

    # Four clumps of the same density, so with about as many pairs.
    centres = np.random.default_rng(2).normal(0, 1e3, (4, axes))
    clumps = work.points / 4 ** (1 / axes) + centres[np.arange(len(work.points)) % 4]
    outlier = np.vstack([work.points, np.full((1, axes), 1e30, np.float32)])
    for shape, points in ("one point at 1e30", outlier), ("four far clumps", clumps):
        uneven = clock(shape, partial(vecmath.pairs_within, points, work.radius, threads=1))
        assert len(uneven.result[0]) == pytest.approx(len(ours.result[0]), rel=0.05)
        ratio = uneven.seconds / ours.seconds
        report.figure(f"{name}, {shape}", ratio, "× the time of even points", at_most=5)


def test_neighbours(clock, report):
    work, name = peers.flock(), "`neighbours`, 100,000 boids"
    call = partial(
        vecmath.neighbours, work.points, work.radius, values=work.velocities, box=work.box
    )
    ours = clock("fastcore", partial(call, threads=1))
    theirs = clock("a numba grid", compiled(peers.neighbours_numba, work))
    same = ours.result.count == theirs.result[0]  # The peer compares in float32.
    assert same.mean() > 0.9999
    for field, sums in zip(("offset", "push", "values"), theirs.result[1:], strict=True):
        np.testing.assert_allclose(getattr(ours.result, field)[same], sums[same], 1e-2, 1e-2)
    report.versus(name, ours, theirs, target=1.5)
    second_thread(clock, report, name, call, ours, 1.6)
