"""`inverse_square` and `potential` with a tolerance."""

from functools import cache

import numpy as np
import pytest

from fastcore import vecmath
from tests import support

COUNT, SAMPLE = 2000, slice(0, None, 13)
both_calls = pytest.mark.parametrize("call", [vecmath.inverse_square, vecmath.potential])


@cache
def scenes(count):
    """Points, strengths and options, by name."""
    rng = np.random.default_rng(1)
    way, even, ones = rng.normal(size=(count, 3)), rng.random((count, 3)), np.ones(count)
    radius = (rng.uniform(0, 0.999, (count, 1)) ** (-2 / 3) - 1) ** -0.5
    sphere, angle = vecmath.normalize(way) * radius, 2 * np.pi * even[:, 0]
    ring = np.column_stack([np.cos(angle), np.sin(angle)])
    disc = np.column_stack([ring * rng.gamma(2, 0.25, (count, 1)), way[:, 2] / 100])
    number = np.arange(count)
    first = (number == 0)[:, None]
    spread = 10 ** rng.uniform(-4, -1, (count, 1))
    return {
        "sphere": (sphere, ones, {}),
        "softened disc": (disc, ones, {"softening": 0.05}),
        "vast softening": (sphere, ones, {"softening": 100}),
        "square grid": (np.column_stack(divmod(number, int(count**0.5))), ones, {}),
        "line": (even[:, :1] * (1, 0.5, 0.3), ones, {}),
        "clumps": (sphere * 0.003 + way[number % 20], ones, {}),
        "far from 0": (sphere + 1e5 * way[number % 4], ones, {"softening": 0.01}),
        "binaries": (sphere[number // 2] + way * spread, ones, {}),
        "strays": (sphere * np.where(number < 40, 2.0 ** (number % 40), 1)[:, None], ones, {}),
        "one at 1e30": (np.where(np.roll(first, 2), 1e30, sphere), ones, {}),
        "coinciding": (sphere[np.where(number % 2, number, number % 5)], ones, {"softening": 0.01}),
        "both signs": (sphere, rng.choice([-1, 0, 1], count), {}),
        "negative": (sphere, -(spread[:, 0] ** 3), {}),
        "a heavy centre": (np.where(first, 0, disc), np.where(number, 1, 3 * count), {}),
        "a light ring": (np.where(first, 0, ring), np.where(number, 1, 1e4 * count), {}),
        "targets around": (disc, ones, {"targets": np.float32(16 * even - 8)}),
        "targets on the points": (sphere, ones, {"targets": np.float32(sphere[number // 20])}),
        "metres": (sphere * 3e20, ones * 2e30, {"softening": 1e18}),
    }


def exact_sums(points, strengths, places, softening=0):
    """For each call, the sums in float64, and the sums of the lengths of their terms."""
    d = np.float64(points).T[:, None] - np.float64(places).T[:, :, None]
    distance = np.sqrt((d * d).sum(axis=0))
    softened = np.where(distance > 0, np.sqrt(distance**2 + softening**2), np.inf)
    depth = strengths / softened
    pull = depth / (softened * softened)
    return {
        vecmath.inverse_square: ((d * pull).sum(axis=2).T, abs(pull * distance).sum(axis=1)),
        vecmath.potential: (-depth.sum(axis=1), abs(depth).sum(axis=1)),
    }


def error_of(result, sums, lengths):
    misses = np.linalg.norm((result - sums).reshape(len(sums), -1), axis=1)
    return np.sqrt(np.mean((misses / lengths) ** 2))


def check_scene(name, count, sample, cases):
    points, strengths, options = scenes(count)[name]
    points = np.float32(points)
    places = options.get("targets", points)[sample]
    exact = exact_sums(points, strengths, places, options.get("softening", 0))
    for call in exact:
        for dtype, tolerance in cases:
            result = call(points.astype(dtype), strengths, tolerance=tolerance, **options)
            assert result.dtype == dtype
            assert error_of(result[sample], *exact[call]) <= tolerance


@pytest.mark.parametrize("name", scenes(COUNT))
def test_within_the_tolerance(name):
    check_scene(name, COUNT, SAMPLE, [("f4", 0.1), ("f4", 0.01), ("f8", 1e-3), ("f4", 1e-4)])


@pytest.mark.parametrize("tolerance", [0.1, 0.03, 0.01, 1e-3])
def test_clumps_in_a_row_are_within_the_tolerance(tolerance):
    pair = np.tile([[0.0, 0, 0], [1, 0, 0]], (600, 1))
    for distance in np.geomspace(1.5, 12, 12):
        beyond = pair + np.array([distance, 0, 0])
        rows = [(pair, beyond), (0 * pair, beyond), (pair, beyond - pair)]
        for points, targets in [*rows, (np.r_[pair, beyond - pair], None)]:
            strengths = np.ones(len(points))
            places = (points if targets is None else targets)[-2:]
            for call, exact in exact_sums(points, strengths, places).items():
                result = call(points, strengths, targets=targets, tolerance=tolerance)
                assert error_of(result[-2:], *exact) <= tolerance


@pytest.mark.slow
@pytest.mark.parametrize("name", scenes(COUNT))
def test_many_bodies_are_within_the_tolerance(name):
    check_scene(name, 30_000, slice(0, None, 149), [("f4", 0.01), ("f4", 1e-3)])


@both_calls
def test_the_tree_serves_many_bodies_and_the_direct_sum_few(call):
    points, strengths, _ = scenes(COUNT)["sphere"]
    direct = call(points, strengths)
    assert not np.array_equal(call(points, strengths, tolerance=0.01), direct)
    assert np.array_equal(call(points, strengths, tolerance=9e-5), direct)
    few = {"targets": points[:9]}
    assert np.array_equal(
        call(points, strengths, tolerance=0.1, **few), call(points, strengths, **few)
    )


@both_calls
@pytest.mark.parametrize(("scale", "shift", "softening"), [(1e-13, 1, 0), (1e-50, 0, 1)])
def test_float64_keeps_what_float32_would_lose(call, scale, shift, softening):
    points, strengths, _ = scenes(COUNT)["sphere"]
    points = points * scale + shift
    result = call(points, strengths, softening=softening, tolerance=1e-3)
    exact = exact_sums(points, strengths, points[SAMPLE], softening)[call]
    assert error_of(result[SAMPLE], *exact) <= 1e-3


@both_calls
def test_bodies_that_all_coincide_feel_nothing(call):
    points = np.full((50_000, 3), 0.1, np.float32)
    assert not call(points, np.arange(50_000), softening=1, tolerance=0.01).any()


@both_calls
def test_too_many_powers_of_ten(call):
    points = scenes(COUNT)["sphere"][0] * 1e-100
    points[0] = 1e250
    with pytest.raises(ValueError, match="too many powers of ten"):
        call(points, np.ones(COUNT), tolerance=0.01)


def test_an_estimated_root_is_refused():
    with pytest.raises(ValueError, match='tolerance needs method="exact"'):
        vecmath.inverse_square([[0, 0]], [1], tolerance=0.01, method="lomont")


@pytest.mark.native
@both_calls
def test_any_threads_give_the_same_bits(call):
    points, strengths, _ = scenes(12_000)["both signs"]
    results = [call(np.float32(points), strengths, tolerance=0.1, threads=n) for n in (1, 5)]
    assert support.digest(results[0]) == support.digest(results[1])
