"""The sprite renderer, a pixel at a time.

A picture is a list of rows of (r, g, b, a) tuples. Pictures are premultiplied, unless they are
called straight. Areas and sample points are real numbers, which the kernels approximate within the
tolerances that tests/raster/tolerances.py states. All else, they compute exactly.
"""

import cmath
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import mul

from pyref import areas

Pixel = tuple[int, ...]
Picture = list[list[Pixel]]
Point = tuple[float, float]

HALF = Fraction(1, 2)
# A pixel is sampled just past its centre, so that ties between texels fall as those on edges do.
CENTRE = 0.5 + 2**-24


@dataclass(frozen=True)
class Draw:
    """The arguments of `Canvas.draw`, with a straight picture as the sprite."""

    sprite: Picture
    x: float
    y: float
    angle: float = 0
    scale: float | Point = 1
    anchor: Point = (0, 0)
    tint: Sequence[float] = (255, 255, 255)
    alpha: float = 255
    blend: str = "over"
    filter: str = "nearest"
    clip: Sequence[int] | None = None

    @property
    def scales(self) -> Point:
        return self.scale if isinstance(self.scale, tuple) else (self.scale, self.scale)

    @property
    def outline(self) -> list[Point]:
        """The corners, from the one at which texel coordinates are 0."""
        width, height = len(self.sprite[0]) * self.scales[0], len(self.sprite) * self.scales[1]
        return rect_points(self.x, self.y, width, height, self.angle, self.anchor)


@dataclass(frozen=True)
class Clear:
    color: Sequence[float]


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    color: Sequence[float]
    blend: str = "over"
    clip: Sequence[int] | None = None
    smooth: bool = True


@dataclass(frozen=True)
class Circle:
    x: float
    y: float
    radius: float
    color: Sequence[float]
    blend: str = "over"
    clip: Sequence[int] | None = None
    smooth: bool = True


# A pixel's x and y, a source that is already scaled by its coverage, and that coverage out of 255.
Fragment = tuple[int, int, Pixel, int]


class Source(ABC):
    """A command that gives its own fragments, as `pyref.tilemaps.DrawMap` does."""

    blend = "over"

    @abstractmethod
    def fragments(self, width: int, height: int) -> Iterator[Fragment]: ...


Command = Draw | Clear | Polygon | Circle | Source


def rect_points(
    x: float, y: float, width: float, height: float, angle: float = 0, anchor: Point = (0, 0)
) -> list[Point]:
    """The polygon that `Canvas.rects` fills, and the outline of a sprite of that size."""
    sine, cosine = turn(angle)
    corners = []
    for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)):
        across, down = (u - anchor[0]) * width, (v - anchor[1]) * height
        corners.append((x + (across * cosine + down * sine), y + (down * cosine - across * sine)))
    return corners


def line_points(x0: float, y0: float, x1: float, y1: float, width: float = 1) -> list[Point]:
    """The polygon that `Canvas.lines` fills."""
    start, end = complex(x0, y0), complex(x1, y1)
    aside = 1j * (end - start) / (abs(end - start) or 1) * width / 2
    return [(p.real, p.imag) for p in (start - aside, end - aside, end + aside, start + aside)]


@dataclass(frozen=True)
class Camera:
    x: float = 0
    y: float = 0
    zoom: float = 1
    angle: float = 0

    def point(self, x: float, y: float, size: tuple[int, int]) -> Point:
        """Where a point of the world appears in a frame of that size."""
        sine, cosine = turn(self.angle)
        seen = complex(x - self.x, y - self.y) * complex(cosine, sine)
        return seen.real * self.zoom + size[0] / 2, seen.imag * self.zoom + size[1] / 2

    def sprite(self, draw: Draw, size: tuple[int, int]) -> Draw:
        """The command that draws the same without a camera."""
        x, y = self.point(draw.x, draw.y, size)
        sx, sy = draw.scales
        scale = (sx * self.zoom, sy * self.zoom)
        return replace(draw, x=x, y=y, angle=draw.angle - self.angle, scale=scale)

    def shape(self, shape: Polygon | Circle, size: tuple[int, int]) -> Polygon | Circle:
        """Likewise, for a shape."""
        if isinstance(shape, Polygon):
            return replace(shape, points=[self.point(x, y, size) for x, y in shape.points])
        x, y = self.point(shape.x, shape.y, size)
        return replace(shape, x=x, y=y, radius=shape.radius * self.zoom)


def render(target: Picture, commands: Iterable[Command]) -> Picture:
    """A straight RGBA picture, or an RGB one, after the commands."""
    opaque = len(target[0][0]) == 3
    frame = [[premultiply(pixel) for pixel in row] for row in target]
    for command in commands:
        mode = "copy" if isinstance(command, Clear) else command.blend
        for x, y, source, coverage in fragments(command, len(frame[0]), len(frame)):
            pixel = blend(mode, source, frame[y][x], coverage)
            frame[y][x] = (*pixel[:3], 255) if opaque else pixel

    def stored(old: Pixel, new: Pixel) -> Pixel:
        return old if premultiply(old) == new else unpremultiply(new)[: len(old)]

    return [list(map(stored, old, new)) for old, new in zip(target, frame, strict=True)]


def blank(width: int, height: int, color: Sequence[float] = (0, 0, 0, 255)) -> Picture:
    """What a new `Canvas` holds, as a straight picture."""
    return [[unpremultiply(premultiply(color))] * width for _ in range(height)]


def render_batch(
    frames: Iterable[Iterable[Command]], size: tuple[int, int], background: Clear | Picture
) -> list[Picture]:
    black = [[pixel[:3] for pixel in row] for row in blank(*size)]
    first = background if isinstance(background, Clear) else Draw(background, 0, 0)
    return [render(black, [first, *commands]) for commands in frames]


def grey(frame: Picture) -> list[list[int]]:
    """ITU-R 601's luma, with weights in 256ths."""
    return [[divide(sum(map(mul, pixel, (77, 150, 29))), 256) for pixel in row] for row in frame]


def divide(numerator: int, denominator: int) -> int:
    """The quotient, rounded half up."""
    return (2 * numerator + denominator) // (2 * denominator)


def rounded(value: float) -> int:
    return math.floor(value + 0.5)


def weighted(terms: Iterable[tuple[Pixel, float]]) -> Pixel:
    """The sum of some pixels, each times its weight."""
    products = [[value * weight for value in pixel] for pixel, weight in terms]
    return tuple(rounded(sum(channel)) for channel in zip(*products, strict=True))


def premultiply(color: Sequence[float]) -> Pixel:
    *channels, alpha = map(rounded, (*color, 255)[:4])
    return (*(divide(channel * alpha, 255) for channel in channels), alpha)


def unpremultiply(pixel: Pixel) -> Pixel:
    *channels, alpha = pixel
    return (*(divide(channel * 255, alpha or 1) for channel in channels), alpha)


def blend(mode: str, source: Pixel, below: Pixel, coverage: int = 255) -> Pixel:
    sa, da = source[3], below[3]

    def channel(s: int, d: int) -> int:
        if mode == "over":
            return s + divide(d * (255 - sa), 255)
        if mode == "add":
            return min(s + d, 255)
        if mode == "multiply":
            return divide(s * d + s * (255 - da) + d * (255 - sa), 255)
        return s + divide(d * (255 - coverage), 255)

    return tuple(map(channel, source, below))


def fragments(command: Command, width: int, height: int) -> Iterator[Fragment]:
    """The pixels of the frame that the command draws."""
    if isinstance(command, Clear):
        color = premultiply(command.color)
        return ((x, y, color, 255) for y in range(height) for x in range(width))
    if isinstance(command, Draw):
        return sprite_fragments(command, width, height)
    if isinstance(command, Source):
        return command.fragments(width, height)
    return shape_fragments(command, width, height)


def tinted(pixel: Pixel, tint: Pixel) -> Pixel:
    return tuple(divide(value * gain, 255) for value, gain in zip(pixel, tint, strict=True))


def pixels_near(
    points: Sequence[Point], clip: Sequence[int] | None, width: int, height: int
) -> Iterator[tuple[int, int]]:
    """The pixels of the frame and the clip that the points' bounding box touches."""
    left, top, across, down = clip or (0, 0, width, height)
    xs, ys = zip(*points, strict=True)
    right = min(math.ceil(max(xs)), left + across, width)
    for y in range(max(math.floor(min(ys)), top, 0), min(math.ceil(max(ys)), top + down, height)):
        yield from ((x, y) for x in range(max(math.floor(min(xs)), left, 0), right))


def shape_fragments(shape: Polygon | Circle, width: int, height: int) -> Iterator[Fragment]:
    if isinstance(shape, Circle):
        points = [(shape.x + r, shape.y + r) for r in (-shape.radius, shape.radius)]
    else:
        points = [(snap(x), snap(y)) for x, y in shape.points]
    outline, color = [complex(*point) for point in points], premultiply(shape.color)
    for x, y in pixels_near(points, shape.clip, width, height):
        centre = complex(x + 0.5, y + 0.5)
        if isinstance(shape, Polygon):
            share = (areas.polygon_share if shape.smooth else areas.polygon_holds)(outline, centre)
        elif shape.smooth:
            share = areas.circle_share(complex(shape.x, shape.y), shape.radius, centre)
        else:
            share = (centre.real - shape.x) ** 2 + (centre.imag - shape.y) ** 2 < shape.radius**2
        coverage = rounded(255 * share)
        yield x, y, tinted(color, (coverage,) * 4), coverage


def averages(draw: Draw, texels: Picture, width: int, height: int) -> Iterator[Fragment]:
    """A texel's weight is the share of the pixel that its column covers, times its row's share."""
    columns, rows, (sx, sy) = len(texels[0]), len(texels), draw.scales
    outline = draw.outline
    if draw.angle == 0 and sx == sy == 1 and all(snap(at) % 1 == 0 for at in outline[0]):
        outline = [(snap(x), snap(y)) for x, y in outline]
    sine, cosine = turn(draw.angle)
    right = complex(cosine, -sine)
    for x, y in pixels_near(outline, draw.clip, width, height):
        corner = (complex(*outline[0]) - complex(x + 0.5, y + 0.5)) / right
        u, v = corner.real, corner.imag
        across = [areas.band_share(right, u + i * sx, u + (i + 1) * sx) for i in range(columns)]
        down = [areas.band_share(right * 1j, v + j * sy, v + (j + 1) * sy) for j in range(rows)]
        taps = [
            (texels[j][i], a * b)
            for j, b in enumerate(down)
            if b
            for i, a in enumerate(across)
            if a
        ]
        if taps:
            yield x, y, weighted(taps), rounded(255 * sum(across) * sum(down))


def sprite_fragments(draw: Draw, width: int, height: int) -> Iterator[Fragment]:
    texels = [[premultiply(pixel) for pixel in row] for row in draw.sprite]
    tint = premultiply((*draw.tint, draw.alpha))
    if 0 in draw.scales or not any(texels):
        return
    if draw.filter == "smooth":
        for x, y, average, coverage in averages(draw, texels, width, height):
            yield x, y, tinted(average, tint), coverage
    else:
        sample = bilinear if draw.filter == "bilinear" else nearest
        for x, y, u, v in sample_points(draw, width, height):
            yield x, y, tinted(sample(texels, u, v), tint), 255


def sample_points(draw: Draw, width: int, height: int) -> Iterator[tuple[int, int, float, float]]:
    """Each pixel inside a sprite's outline, and where its centre is among the texels."""
    corners = [(snap(x), snap(y)) for x, y in draw.outline]
    (sx, sy), (sine, cosine) = draw.scales, turn(draw.angle)
    left, top, clip_width, clip_height = draw.clip or (0, 0, width, height)
    for y in range(max(top, 0), min(top + clip_height, height)):
        start, end = span(corners, y)
        for x in range(max(start, left, 0), min(end, left + clip_width, width)):
            dx, dy = x + CENTRE - corners[0][0], y + CENTRE - corners[0][1]
            yield x, y, (dx * cosine - dy * sine) / sx, (dx * sine + dy * cosine) / sy


def snap(position: float) -> float:
    """To 1/256 pixel. The tie is just off one half, where no tile's edge is likely to fall."""
    return math.floor(position * 256 + 0.5001) / 256


def span(corners: list[Point], y: int) -> tuple[int, int]:
    """The pixels of a row whose centres are inside, or on a top or left edge."""
    centre = y + HALF
    points = [(Fraction(px), Fraction(py)) for px, py in corners]
    crossings = [
        x0 + (centre - y0) * (x1 - x0) / (y1 - y0)
        for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1], strict=True)
        if min(y0, y1) <= centre < max(y0, y1)
    ]
    if not crossings:
        return 0, 0
    return math.ceil(min(crossings) - HALF), math.ceil(max(crossings) - HALF)


def turn(degrees: float) -> Point:
    """Sine and cosine, which are exact at quarter turns."""
    quarters, rest = divmod(degrees, 90)
    heading = 1j ** int(quarters % 4) * cmath.rect(1, math.radians(rest))
    return heading.imag, heading.real


def texel(texels: Picture, x: int, y: int) -> Pixel:
    row = texels[max(min(y, len(texels) - 1), 0)]
    return row[max(min(x, len(row) - 1), 0)]


def nearest(texels: Picture, u: float, v: float) -> Pixel:
    return texel(texels, math.floor(u), math.floor(v))


def overlaps(centre: float, length: float) -> list[tuple[int, float]]:
    """The texels along one axis that an interval overlaps, each with its share of the interval."""
    start, end = centre - length / 2, centre + length / 2
    under = range(math.floor(start), math.ceil(end))
    return [(i, (min(i + 1, end) - max(i, start)) / length) for i in under]


def bilinear(texels: Picture, u: float, v: float) -> Pixel:
    """The mean of a square of one texel's size about the point."""
    return weighted(
        (texel(texels, i, j), across * down)
        for i, across in overlaps(u, 1)
        for j, down in overlaps(v, 1)
    )
