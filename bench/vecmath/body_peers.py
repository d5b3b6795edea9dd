"""Workloads for the tree and for `overlapping`, and their peers. Every peer uses one thread.

The numba grid is what a user would write for one workload: it knows its extent, and checks nothing.
"""

from dataclasses import dataclass

import numba
import numpy as np
import pygame
import shapely

f32, i32, u32, u64 = np.float32, np.int32, np.uint32, np.uint64
Pairs = tuple[np.ndarray, np.ndarray]
compiled = numba.njit(fastmath=True, error_model="numpy")


# Gravity


@dataclass
class Stars:
    points: np.ndarray
    strengths: np.ndarray


def plummer(count: int = 200_000, seed: int = 1) -> Stars:
    """A Plummer sphere of equal masses, in float32, less its outermost thousandth."""
    rng = np.random.default_rng(seed)
    radius = (rng.uniform(0, 0.999, count) ** (-2 / 3) - 1) ** -0.5
    way = rng.normal(size=(count, 3))
    points = way * (radius / np.linalg.norm(way, axis=1))[:, None]
    return Stars(points.astype(f32), np.full(count, 1 / count, f32))


@compiled
def _exact(x, y, z, strengths, places):
    sums = np.empty((len(places), 6))
    for i in range(len(places)):
        ax = ay = az = lengths = depth = depths = 0.0
        for j in range(len(x)):
            dx, dy, dz = x[j] - places[i, 0], y[j] - places[i, 1], z[j] - places[i, 2]
            square = dx * dx + dy * dy + dz * dz
            inverse = (square > 0) / np.sqrt(max(square, 1e-200))
            term = strengths[j] * inverse
            weight = term * inverse * inverse
            ax, ay, az = ax + weight * dx, ay + weight * dy, az + weight * dz
            lengths += abs(term) * inverse
            depth, depths = depth - term, depths + abs(term)
        sums[i] = ax, ay, az, lengths, depth, depths
    return sums


class Exact:
    """The direct sums at some places, in float64. A few hundred places are a fair sample."""

    def __init__(self, work: Stars, places: np.ndarray) -> None:
        width = places.shape[1]
        points, places = (
            np.pad(p.astype(float), [(0, 0), (0, 3 - width)]) for p in (work.points, places)
        )
        sums = _exact(*points.T.copy(), work.strengths.astype(float), places)
        self.field, self.potential = sums[:, :width], sums[:, 4]
        self._lengths, self._depths = sums[:, 3], sums[:, 5]

    def error(self, result: np.ndarray) -> float:
        """What `tolerance` bounds, for the field or the potential at these places."""
        if result.ndim == 2:
            miss, scale = np.linalg.norm(result - self.field, axis=1), self._lengths
        else:
            miss, scale = result - self.potential, self._depths
        return float(np.sqrt(np.mean((miss / np.maximum(scale, 1e-100)) ** 2)))


# The widest opening angles at which pytreegrav keeps each tolerance on `plummer()`.
OPENING_ANGLES = {1e-2: 2.0, 1e-3: 0.85}


def field_pytreegrav(work: Stars, tolerance: float) -> np.ndarray:
    """At equal error, groups of 16 beat groups of 8 or 32, and monopoles beat quadrupoles.

    It softens by another formula than ours, so the comparison has no softening.
    """
    import pytreegrav

    angle = OPENING_ANGLES[tolerance]
    return pytreegrav.Accel(work.points, work.strengths, method="tree", theta=angle, group_size=16)


# Boxes


@dataclass
class Level:
    """Rows of (x, y, w, h) in int32, within a square world."""

    movers: np.ndarray
    walls: np.ndarray
    side: int


def level(movers: int = 10_000, walls: int = 2_000, seed: int = 1) -> Level:
    """Bullets, sprites and a few bosses, among crates and long walls, always equally crowded."""
    rng, side = np.random.default_rng(seed), int(80 * movers**0.5)
    sprites = rng.choice([8, 32, 64, 256], (movers, 1), p=[0.5, 0.35, 0.145, 0.005]) * rng.uniform(
        0.7, 1, (movers, 2)
    )
    blocks = rng.uniform(16, 64, (walls, 2))
    blocks[np.arange(0, walls, 5), rng.integers(0, 2, len(blocks[::5]))] *= rng.uniform(
        2, 12, len(blocks[::5])
    )

    def placed(sizes: np.ndarray) -> np.ndarray:
        return np.hstack([rng.random(sizes.shape) * (side - sizes), sizes]).astype(i32)

    return Level(placed(sprites), placed(blocks), side)


def heaps(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Two sets that meet along a diagonal. No pair overlaps, yet every cut crosses a whole set."""
    x = np.random.default_rng(1).permutation(count)
    corners, sides = np.column_stack([x, -x]), np.full((count, 2), 2 * count)
    return np.hstack([corners, -sides]), np.hstack([corners, sides])


def heaps_in_rows(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The same in 18 sorted rows, whose ends are all that 9 evenly spaced samples would find."""
    x = np.tile(np.arange(count // 18, 0, -1), 18)
    corners, sides = np.column_stack([x, -x]), np.full((len(x), 2), 2 * count)
    return np.hstack([corners, -sides]), np.hstack([corners, sides])


def woven_rods(count: int) -> tuple[np.ndarray, None]:
    """About so many, along all three axes of a cube. No pair overlaps."""
    across = round((count / 3) ** 0.5)
    u, v = 2 * np.indices((across, across)).reshape(2, -1)
    corners = np.column_stack([0 * u, u, v + 1])
    rods = np.stack([corners, np.broadcast_to((2 * across, 1, 1), corners.shape)], axis=1)
    turned = np.vstack([np.roll(rods, turn, axis=2).reshape(-1, 6) for turn in range(3)])
    return np.random.default_rng(1).permutation(turned), None


def as_rects(boxes: np.ndarray) -> list[pygame.Rect]:
    return [pygame.Rect(row) for row in boxes.tolist()]


def overlaps_pygame(movers: list[pygame.Rect], walls: list[pygame.Rect]) -> list[list[int]]:
    """For each mover, the walls that it meets. The other way round is no faster."""
    return [mover.collidelistall(walls) for mover in movers]


def overlaps_shapely(work: Level) -> Pairs:
    """Shapely counts a shared edge as a meeting, so each box is first made half a pixel smaller."""
    columns = work.movers.T, work.walls.T
    movers, walls = (shapely.box(x, y, x + w - 0.5, y + h - 0.5) for x, y, w, h in columns)
    return tuple(shapely.STRtree(walls).query(movers))


@compiled
def _overlaps(movers, walls, side, shift):
    across = (side >> shift) + 1
    start = np.zeros(across * across + 2, u32)
    for j in range(len(walls)):
        x, y, w, h = walls[j, 0], walls[j, 1], walls[j, 2], walls[j, 3]
        for row in range(y >> shift, ((y + h - 1) >> shift) + 1):
            for column in range(x >> shift, ((x + w - 1) >> shift) + 1):
                start[row * across + column + 2] += 1
    for cell in range(2, len(start)):
        start[cell] += start[cell - 1]
    listed = np.empty(
        (start[-1], 6), i32
    )  # a wall's edges, its index, and the column that lists it
    for j in range(len(walls)):
        x, y, w, h = walls[j, 0], walls[j, 1], walls[j, 2], walls[j, 3]
        for row in range(y >> shift, ((y + h - 1) >> shift) + 1):
            for column in range(x >> shift, ((x + w - 1) >> shift) + 1):
                k = start[row * across + column + 1]
                start[row * across + column + 1] += 1
                listed[k, 0], listed[k, 1], listed[k, 2], listed[k, 3] = x, y, x + w, y + h
                listed[k, 4], listed[k, 5] = j, column
    room = 2 * len(movers) + len(listed)
    first, second, found = np.empty(room, np.intp), np.empty(room, np.intp), u64(0)
    for i in range(len(movers)):
        if found > 2 * len(movers):
            raise MemoryError("the boxes are too crowded for this peer")
        x, y = movers[i, 0], movers[i, 1]
        right, bottom = x + movers[i, 2], y + movers[i, 3]
        for row in range(y >> shift, ((bottom - 1) >> shift) + 1):
            low, high = (
                u64(row * across + (x >> shift)),
                u64(row * across + ((right - 1) >> shift) + 1),
            )
            for k in range(u64(start[low]), u64(start[high])):
                meets = (
                    (listed[k, 0] < right)
                    & (x < listed[k, 2])
                    & (listed[k, 1] < bottom)
                    & (y < listed[k, 3])
                )
                # A pair counts only in the cell that holds the top left corner of its overlap.
                owns = (max(x, listed[k, 0]) >> shift == listed[k, 5]) & (
                    max(y, listed[k, 1]) >> shift == row
                )
                first[found], second[found] = i, listed[k, 4]
                found += u64(meets & owns)  # no branch to mispredict
    return first[:found], second[:found]


def overlaps_numba(work: Level) -> Pairs:
    """A grid whose cells list the walls that reach into them. Cells of 2**7 pixels do best."""
    return _overlaps(work.movers, work.walls, work.side, 7)
