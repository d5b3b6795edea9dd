"""The tree against pytreegrav, and boxes against shapely, numba and pygame."""

from functools import partial

import numpy as np
import pytest

from bench.vecmath import body_peers as peers
from bench.vecmath.test_particles import compiled
from fastcore import vecmath


def timed_tree(clock, work, tolerance, call=vecmath.inverse_square, threads=1, rounds=3):
    job = partial(call, work.points, work.strengths, tolerance=tolerance, threads=threads)
    return clock(f"`{call.__name__}`", job, rounds=rounds, threads=threads)


def sampled(work, count=300):
    """The error of a result for all the bodies, on some of them. The first may be unusual."""
    sample = slice(100, None, len(work.points) // count)
    exact = peers.Exact(work, work.points[sample])
    return lambda result: exact.error(result[sample])


def test_against_pytreegrav(clock, report):
    work = peers.plummer()
    error = sampled(work, 2000)
    peers.field_pytreegrav(peers.plummer(2000), 0.01)
    for tolerance, target in (0.01, 7), (0.001, 8):
        ours = timed_tree(clock, work, tolerance, rounds=5)
        theirs = clock("pytreegrav", partial(peers.field_pytreegrav, work, tolerance), rounds=2)
        assert max(error(ours.result), error(theirs.result)) <= tolerance
        name = f"`inverse_square`, 200,000 bodies at a tolerance of {tolerance}"
        report.versus(name, ours, theirs, target=target)


def test_a_million_bodies(clock, report):
    work, name = peers.plummer(1_000_000), "`inverse_square`, a million bodies by the tree"
    small, large = timed_tree(clock, peers.plummer(), 0.01), timed_tree(clock, work, 0.01)
    assert sampled(work, 100)(large.result) <= 0.01
    pace = 5 * small.seconds / large.seconds
    report.figure(name, pace, "× the bodies a second of 200,000", at_least=0.75)
    two = timed_tree(clock, work, 0.01, threads=2)
    report.versus(f"{name}, two threads", two, large._replace(tool="one thread"), target=1.6)


@pytest.mark.parametrize(("count", "tolerance"), [(5000, 0), (200_000, 0.01)])
def test_potential(clock, report, count, tolerance):
    work, rounds = peers.plummer(count), 3 if tolerance else 9
    field = timed_tree(clock, work, tolerance, rounds=rounds)
    ours = timed_tree(clock, work, tolerance, vecmath.potential, rounds=rounds)
    assert sampled(work, 100)(ours.result) <= (tolerance or 1e-5)
    name = f"`potential`, {count:,} bodies{' by the tree' if tolerance else ''}"
    report.versus(name, ours, field, target=0.75)


def test_uneven_bodies(clock, report):
    sphere, rng = peers.plummer(50_000), np.random.default_rng(1)
    points, masses, number = sphere.points, sphere.strengths, np.arange(50_000)
    far = np.where(number < 100, 10 ** rng.uniform(0, 12, 50_000), 1)[:, None]
    shapes = {
        "a disc": (points * (1, 1, 0.01), masses),
        "a line": (points[:, :1] * (1, 0.5, 0.3), masses),
        "clumps": (points / 300 + points[number % 50], masses),
        "strays": (points * far, masses),
        "one at 1e30": (np.where(number[:, None], points, 1e30), masses),
        "coinciding points": (points[np.where(number % 2, number, number % 5)], masses),
        "both signs": (points, masses * rng.choice([-1, 1], 50_000)),
    }
    even, ratios = timed_tree(clock, sphere, 0.01), []
    for places, strengths in shapes.values():
        work = peers.Stars(np.float32(places), strengths)
        uneven = timed_tree(clock, work, 0.01)
        assert sampled(work)(uneven.result) <= 0.01
        ratios.append(uneven.seconds / even.seconds)
    name = f"The tree on the slowest of {len(shapes)} uneven shapes"
    report.figure(name, max(ratios), "× the time of a sphere", at_most=4)


def in_order(pairs):
    return sorted(zip(*np.asarray(pairs).tolist(), strict=True))


def timed_boxes(clock, movers, walls, rounds=99):
    job = partial(vecmath.overlapping, movers, others=walls, threads=1)
    return clock("fastcore", job, rounds=rounds)


def test_arrays_of_boxes(clock, report):
    work, name = peers.level(), "`overlapping`, 10,000 boxes against 2,000"
    ours = timed_boxes(clock, work.movers, work.walls)
    tree = clock("shapely", partial(peers.overlaps_shapely, work), rounds=9)
    grid = clock("a numba grid", compiled(peers.overlaps_numba, work), rounds=99)
    assert in_order(ours.result) == in_order(tree.result) == in_order(grid.result)
    report.versus(name, ours, tree, target=15)
    report.versus(name, ours, grid, target=0.5)

    def uneven(boxes):
        rng, number = np.random.default_rng(len(boxes)), np.arange(len(boxes))[:, None]
        sides = np.repeat(10 ** rng.uniform(-0.5, 2.5, number.shape), 2, axis=1)
        yield np.where(number, boxes, (0, 0, work.side, work.side))
        yield np.hstack([boxes[:, :2], sides])
        yield boxes * (0.5, 0.5, 1, 1) + number % 4 * (1e9, 3e8, 0, 0)
        yield np.where(number, boxes, 1e30)
        yield np.tile(10 ** rng.uniform(0, 12, (len(boxes), 2)), 2) * (1, 1, 0.1, 0.1)

    def cost(timing):
        return timing.seconds / (12_000 + len(timing.result[0]))

    both = zip(uneven(work.movers), uneven(work.walls), strict=True)
    worst = max(cost(timed_boxes(clock, *sets)) for sets in both)
    name = "`overlapping`, the slowest of a huge box, spread sizes or places, clumps and a stray"
    report.figure(name, worst / cost(ours), "× the time for each box and pair", at_most=5)


@pytest.mark.parametrize("layout", [peers.heaps, peers.heaps_in_rows, peers.woven_rods])
def test_boxes_that_no_grid_divides(clock, report, layout):
    boxes, others = layout(100_000)
    axes = boxes.shape[1] // 2
    even = np.random.default_rng(1).random(boxes.shape) * np.repeat([1e5 ** (1 / axes), 1], axes)
    plain = timed_boxes(clock, even, None if others is None else even[::-1], rounds=3)
    ours = timed_boxes(clock, boxes, others, rounds=3)
    assert not len(ours.result[0])
    name = f"`overlapping`, {layout.__name__.replace('_', ' ')} of 100,000"
    report.figure(name, ours.seconds / plain.seconds, "× the time of even boxes", at_most=20)


@pytest.mark.parametrize(("movers", "walls", "target"), [(10_000, 2_000, 90), (500, 100, 3)])
def test_lists_of_rects(clock, report, movers, walls, target):
    work = peers.level(movers, walls)
    rects = peers.as_rects(work.movers), peers.as_rects(work.walls)
    ours, rounds = timed_boxes(clock, *rects), 3 if movers > 500 else 99
    theirs = clock("`Rect.collidelistall`", partial(peers.overlaps_pygame, *rects), rounds=rounds)
    assert in_order(ours.result) == [(i, j) for i, met in enumerate(theirs.result) for j in met]
    report.versus(f"`overlapping`, {movers:,} Rects against {walls:,}", ours, theirs, target=target)
