"""The fast inverse square root and what points do to each other, one Python float at a time.

Python's floats are float64. Rounding the result of each operation to float32 gives exactly what
float32 arithmetic gives.
"""

import math
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Precision:
    float_code: str
    integer_code: str
    smallest_normal: float
    subnormal_root_scale: float
    smallest_safe_sum: float
    magics: Mapping[str, int]

    def round(self, x: float) -> float:
        try:
            return float(struct.unpack(self.float_code, struct.pack(self.float_code, x))[0])
        except OverflowError:
            return math.copysign(math.inf, x)

    def product(self, first: float, *others: float) -> float:
        """Multiply from left to right."""
        for factor in others:
            first = self.round(first * factor)
        return first

    def total(self, terms: Iterable[float]) -> float:
        """Add from left to right."""
        result = 0.0
        for term in terms:
            result = self.round(result + term)
        return result

    def to_bits(self, x: float) -> int:
        return int(struct.unpack(self.integer_code, struct.pack(self.float_code, x))[0])

    def from_bits(self, bits: int) -> float:
        return float(struct.unpack(self.float_code, struct.pack(self.integer_code, bits))[0])


FLOAT32 = Precision(
    "<f",
    "<I",
    smallest_normal=2.0**-126,
    subnormal_root_scale=2.0**12,
    smallest_safe_sum=2.0**-100,
    magics={"quake": 0x5F3759DF, "lomont": 0x5F375A86, "tuned": 0x5F1FFFF9},
)
FLOAT64 = Precision(
    "<d",
    "<Q",
    smallest_normal=2.0**-1022,
    subnormal_root_scale=2.0**27,
    smallest_safe_sum=2.0**-900,
    magics={"quake": 0x5FE6EB3BE0000000, "lomont": 0x5FE6EB50C7B537A9, "tuned": 0x5FE3FFFF20000000},
)


def rsqrt(x: float, method: str = "lomont", steps: int = 1, real: Precision = FLOAT32) -> float:
    """Every method but "hardware", which the processor defines."""
    if x == 0:
        return math.copysign(math.inf, x)
    if x < 0 or math.isnan(x):
        return math.nan
    if x == math.inf:
        return 0.0
    if method == "exact":
        return real.round(1 / real.round(math.sqrt(x)))
    if x < real.smallest_normal:
        root = real.subnormal_root_scale
        return rsqrt(x * root * root, method, steps, real) * root
    return approximate(x, real.magics[method], steps, real, tuned=method == "tuned")


def approximate(x: float, magic: int, steps: int, real: Precision, *, tuned: bool = False) -> float:
    """The trick itself, for a positive normal x."""
    y = real.from_bits(magic - (real.to_bits(x) >> 1))
    for step in range(steps):
        if tuned and step == 0:
            gain, offset = real.round(0.703952253), real.round(2.38924456)
            y = real.product(gain, y, real.round(offset - real.product(x, y, y)))
        else:
            y = real.product(y, real.round(1.5 - real.product(0.5, x, y, y)))
    return y


def relative_error(x: float, magic: int, steps: int = 1) -> float:
    """`worst_error` is the largest of these, over every positive normal float32."""
    return abs(approximate(x, magic, steps, FLOAT32) * math.sqrt(x) - 1)


def normalize(
    vector: Sequence[float], method: str = "exact", steps: int = 1, real: Precision = FLOAT32
) -> list[float]:
    if not any(vector):
        return list(vector)
    squared = sum_of_squares(vector, real)
    if not real.smallest_safe_sum <= squared < math.inf and all(map(math.isfinite, vector)):
        # The squares are out of range, so bring the largest component near 1 by a power of two.
        _, exponent = math.frexp(max(map(abs, vector)))
        vector = [real.round(math.ldexp(x, -exponent)) for x in vector]
        squared = sum_of_squares(vector, real)
    if method == "exact":
        length = real.round(math.sqrt(squared))
        return [real.round(x / length) for x in vector]
    factor = rsqrt(squared, method, steps, real)
    return [real.product(x, factor) for x in vector]


def sum_of_squares(vector: Sequence[float], real: Precision) -> float:
    """The order fixes the rounding: by halves down to 256, then in eight lanes, then the rest."""
    if len(vector) > 256:
        half = len(vector) // 16 * 8
        return real.total(sum_of_squares(part, real) for part in (vector[:half], vector[half:]))
    squares = [real.product(x, x) for x in vector]
    whole = len(squares) // 8 * 8
    return real.total([*(real.total(squares[lane:whole:8]) for lane in range(8)), *squares[whole:]])


Point = Sequence[float]


def inverse_square(
    points: Sequence[Point],
    strengths: Sequence[float],
    *,
    targets: Sequence[Point] | None = None,
    softening: float = 0,
    method: str = "exact",
    steps: int = 1,
) -> list[list[float]]:
    """The sum in float64, which the kernels match within a tolerance."""
    field = []
    for target in points if targets is None else targets:
        terms = []
        for source, strength in zip(points, strengths, strict=True):
            d = difference(target, source, None)
            if any(d):
                inverse = rsqrt(squared_length(d) + softening**2, method, steps, FLOAT64)
                terms.append([strength * inverse * inverse * (x * inverse) for x in d])
        field.append(column_sums(terms, len(target)))
    return field


def potential(
    points: Sequence[Point],
    strengths: Sequence[float],
    *,
    targets: Sequence[Point] | None = None,
    softening: float = 0,
) -> list[float]:
    """The sum in float64. A source at the target's own place adds nothing."""
    return [
        math.fsum(
            -strength / math.hypot(*d, softening)
            for source, strength in zip(points, strengths, strict=True)
            if any(d := difference(target, source, None))
        )
        for target in (points if targets is None else targets)
    ]


Box = Sequence[float]


def overlapping(
    boxes: Sequence[Box], *, others: Sequence[Box] | None = None
) -> list[tuple[int, int]]:
    """The pairs that share a length above 0 on every axis, in sorted order."""
    return [
        (i, j)
        for i, first in enumerate(boxes)
        for j, second in enumerate(boxes if others is None else others)
        if (others is not None or i < j)
        and all(
            max(min(a), min(b)) < min(max(a), max(b))
            for a, b in zip(spans(first), spans(second), strict=True)
        )
    ]


def spans(box: Box) -> list[tuple[float, float]]:
    """The two edges on each axis, in either order."""
    axes = len(box) // 2
    return [(float(box[k]), float(box[k]) + float(box[axes + k])) for k in range(axes)]


def pairs_within(
    points: Sequence[Point],
    radius: float,
    *,
    others: Sequence[Point] | None = None,
    box: Point | None = None,
) -> list[tuple[int, int]]:
    """The pairs, in sorted order."""
    return [
        (i, j)
        for i, start in enumerate(points)
        for j, end in enumerate(points if others is None else others)
        if (others is not None or i < j)
        and squared_length(difference(start, end, box)) <= radius * radius
    ]


@dataclass(frozen=True)
class Neighbourhood:
    count: int
    offset: list[float]
    push: list[float]
    values: list[float]


def neighbours(
    points: Sequence[Point],
    radius: float,
    *,
    values: Sequence[Sequence[float]] | None = None,
    box: Point | None = None,
) -> list[Neighbourhood]:
    """The sums for each point."""
    found = []
    for i, start in enumerate(points):
        offsets, pushes, rows = [], [], []
        for j, end in enumerate(points):
            d = difference(start, end, box)
            if j != i and (squared := squared_length(d)) <= radius * radius:
                offsets.append(d)
                rows.append(values[j] if values else ())
                pushes.append([-x / max(squared, FLOAT64.smallest_normal) for x in d])
        offset, push = column_sums(offsets, len(start)), column_sums(pushes, len(start))
        totals = column_sums(rows, len(values[i]) if values else 0)
        found.append(Neighbourhood(len(offsets), offset, push, totals))
    return found


def difference(start: Point, end: Point, box: Point | None) -> list[float]:
    """The way from `start` to `end`, or in a box to its nearest image. An open side is inf."""
    if box is None:
        return [b - a for a, b in zip(start, end, strict=True)]
    way = []
    for a, b, side in zip(start, end, box, strict=True):
        d = b - a if side == math.inf else b % side - a % side
        way.append(d - math.copysign(side, d) if abs(d) > side / 2 else d)
    return way


def squared_length(d: Point) -> float:
    """From left to right, which `sum` does not promise."""
    total = 0.0
    for x in d:
        total += x * x
    return total


def column_sums(rows: Sequence[Sequence[float]], width: int) -> list[float]:
    return [math.fsum(row[k] for row in rows) for k in range(width)]
