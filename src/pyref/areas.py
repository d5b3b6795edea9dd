"""How much of a pixel a figure covers, for `pyref.raster`. A point is a complex number."""

import math
from collections.abc import Sequence
from fractions import Fraction


def sides(points: Sequence[complex]) -> list[tuple[complex, complex]]:
    return list(zip(points, [*points[1:], *points[:1]], strict=True))


def signed_area(points: Sequence[complex]) -> float:
    return sum((start.conjugate() * end).imag for start, end in sides(points)) / 2


def cut(points: Sequence[complex], direction: complex, limit: float) -> list[complex]:
    """The part of a polygon that is no further than `limit` in a direction."""
    kept = []
    for start, end in sides(points):
        before, after = (start / direction).real - limit, (end / direction).real - limit
        if before <= 0:
            kept.append(start)
        if before * after < 0:
            kept.append(start + (end - start) * before / (before - after))
    return kept


def polygon_share(points: Sequence[complex], centre: complex) -> float:
    """The area inside the pixel, counted once for each time that the outline winds round it."""
    inside = [point - centre for point in points]
    for direction in (1, 1j, -1, -1j):
        inside = cut(inside, direction, 0.5)
    return min(abs(signed_area(inside)), 1)


def polygon_holds(points: Sequence[complex], centre: complex) -> bool:
    """Whether the outline winds round a point. Top and left edges count as inside."""
    x, y, winding = Fraction(centre.real), Fraction(centre.imag), 0
    for start, end in sides(points):
        if min(start.imag, end.imag) <= centre.imag < max(start.imag, end.imag):
            x0, y0, x1, y1 = map(Fraction, (start.real, start.imag, end.real, end.imag))
            if x0 + (y - y0) * (x1 - x0) / (y1 - y0) <= x:
                winding += 1 if y1 > y0 else -1
    return winding != 0


def round_polygon(centre: complex, radius: float) -> list[complex]:
    """The regular polygon of 16 sides that has a circle's area."""
    turn = math.tau / 16
    reach = radius * math.sqrt(turn / math.sin(turn))
    return [centre + reach * complex(math.cos(i * turn), math.sin(i * turn)) for i in range(16)]


def circle_share(radius: float, distance: float) -> float:
    """A close estimate, for a radius of 2 or more, from the distance between the two centres."""
    depth = min(max((radius**2 - distance**2) / (2 * radius), -0.8), 0.8)
    straight = 0.5 + 1.12 * depth - 0.45 * depth**3
    return min(max(straight + (depth**2 / 2 - 0.04) / radius, 0), 1)


def band_share(direction: complex, one: float, other: float) -> float:
    """The share of a pixel that lies between two distances from its centre, in a direction."""
    pixel = [-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j]
    if min(one, other) > 1 or max(one, other) < -1:
        return 0
    return signed_area(cut(cut(pixel, direction, max(one, other)), -direction, -min(one, other)))


def is_plank(points: Sequence[complex]) -> bool:
    """Whether a polygon is a small quadrilateral that is close enough to a rectangle."""
    steps = [end - start for start, end in sides(points)]
    if len(steps) != 4 or min(map(abs, steps)) ** 2 < 0.98:
        return False
    for axis in ([point.real for point in points], [point.imag for point in points]):
        if math.ceil(max(axis)) - math.floor(min(axis)) > 48:
            return False
    for one, other in sides(steps):
        bend, diagonal = other / one, math.hypot(abs(one), abs(other))
        if bend.imag * signed_area(points) <= 0 or diagonal < 3:
            return False
        if abs(bend.real / abs(bend)) > min(0.5, diagonal / 14):
            return False
    return True


def plank_share(points: Sequence[complex], centre: complex) -> float:
    """A close estimate: the share between two opposite sides, times that between the others."""
    shares = []
    for start, end in sides(points):
        less, more = sorted((abs((end - start).real), abs((end - start).imag)))
        depth = ((end - start).conjugate() * (centre - start)).imag / ((less + more) / 2)
        depth = min(max(depth * math.copysign(1, signed_area(points)), -1), 1)
        knee = (1 - less / more) * (1 + 0.15 * less / more)
        shares.append(depth * (1 - max(abs(depth), knee) / 2))
    return max((shares[0] + shares[2]) * (shares[1] + shares[3]), 0)
