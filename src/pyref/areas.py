"""How much of a pixel a figure covers, for `pyref.raster`. A point is a complex number."""

import math
from collections.abc import Sequence
from fractions import Fraction

PIXEL = (-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j)  # Its corners, from its centre.
FINEST = 1 / 8  # In a square this small, a stroke's edge counts as straight and upright.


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


def circle_share(middle: complex, radius: float, centre: complex) -> float:
    """The area of a circle that is inside the pixel."""

    def height(x: float) -> float:
        return math.sqrt(radius * radius - x * x)

    def under_rim(x: float) -> float:
        """The integral of the rim's height from 0 to x."""
        return (x * height(x) + radius * radius * math.asin(x / radius)) / 2

    def up_to(corner: complex) -> float:
        """The signed area inside the rectangle from the circle's middle to a corner."""
        x, y = min(abs(corner.real), radius), min(abs(corner.imag), radius)
        full = min(x, height(y))  # So far across, the rectangle is wholly inside.
        return math.copysign(full * y + under_rim(x) - under_rim(full), corner.real * corner.imag)

    a, b, c, d = (up_to(centre - middle + corner) if radius else 0 for corner in PIXEL)
    return a - b + c - d


def distance(path: Sequence[complex], point: complex) -> float:
    """From a point to the nearest point of a path."""

    def to_segment(start: complex, end: complex) -> float:
        along = ((point - start) / (end - start)).real if end != start else 0
        return abs(start + (end - start) * min(max(along, 0), 1) - point)

    return min(map(to_segment, path, path[1:]))


def stroke_share(path: Sequence[complex], radius: float, centre: complex, side: float = 1) -> float:
    """The area of a square that is within `radius` of a path. A square on the edge is quartered."""
    depth = (radius - distance(path, centre)) / side
    if abs(depth) > math.sqrt(0.5) or side <= FINEST:
        return min(max(depth + 0.5, 0), 1) * side**2
    return sum(stroke_share(path, radius, centre + to * side / 2, side / 2) for to in PIXEL)


def band_share(direction: complex, one: float, other: float) -> float:
    """The share of a pixel that lies between two distances from its centre, in a direction."""
    if min(one, other) > 1 or max(one, other) < -1:
        return 0
    return signed_area(cut(cut(PIXEL, direction, max(one, other)), -direction, -min(one, other)))
