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
from typing import TypeVar

from pyref import areas

Pixel = tuple[int, ...]
Picture = list[list[Pixel]]
Point = tuple[float, float]
Item = TypeVar("Item")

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
    hole: Sequence[Point] = ()  # A polygon inside this one, which is left out.


@dataclass(frozen=True)
class Polyline:
    points: Sequence[Point]
    color: Sequence[float]
    width: float = 1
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
    outline: float = 0


@dataclass(frozen=True)
class Text:
    """A line as Pillow draws it. `box` is the line's (x, y, width, height) in `coverage`."""

    coverage: Sequence[Sequence[int]]
    box: tuple[int, int, float, int]
    x: float
    y: float
    color: Sequence[float]
    anchor: Point = (0, 0)
    blend: str = "over"
    clip: Sequence[int] | None = None

    @property
    def corner(self) -> tuple[int, int]:
        """The pixel of the frame where the coverage starts."""
        left, top, width, height = self.box
        x, y = self.x - self.anchor[0] * width, self.y - self.anchor[1] * height
        return math.ceil(snap(x) - 0.5) - left, math.ceil(snap(y) - 0.5) - top


Shape = Polygon | Polyline | Circle

# A pixel's x and y, a source that is already scaled by its coverage, and that coverage out of 255.
Fragment = tuple[int, int, Pixel, int]


class Source(ABC):
    """A command that gives its own fragments, as `pyref.tilemaps.DrawMap` does."""

    blend = "over"

    @abstractmethod
    def fragments(self, width: int, height: int) -> Iterator[Fragment]: ...


Command = Draw | Clear | Shape | Text | Source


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


def rect_hole(corners: Sequence[Point], outline: float) -> list[Point]:
    """What `Canvas.rects` leaves out of a rectangle, for that `outline`."""
    a, b, c, d = (complex(*corner) for corner in corners)
    if not 0 < 2 * outline < min(abs(b - a), abs(d - a)):
        return []
    u, v = outline * (b - a) / abs(b - a), outline * (d - a) / abs(d - a)
    return [(p.real, p.imag) for p in (a + u + v, b - u + v, c - u - v, d + u - v)]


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
    y_up: bool = False

    def point(self, x: float, y: float, size: tuple[int, int]) -> Point:
        """Where a point of the world appears in a frame of that size."""
        sine, cosine = turn(self.angle)
        seen = complex(x - self.x, self.y - y if self.y_up else y - self.y) * complex(cosine, sine)
        return seen.real * self.zoom + size[0] / 2, seen.imag * self.zoom + size[1] / 2

    def sprite(self, draw: Draw, size: tuple[int, int]) -> Draw:
        """The command that draws the same without a camera."""
        x, y = self.point(draw.x, draw.y, size)
        sx, sy = draw.scales
        scale = (sx * self.zoom, sy * self.zoom)
        return replace(draw, x=x, y=y, angle=draw.angle - self.angle, scale=scale)

    def shape(self, shape: Shape | Text, size: tuple[int, int]) -> Shape | Text:
        """Likewise, for a shape or for text."""

        def seen(points: Sequence[Point]) -> list[Point]:
            return [self.point(x, y, size) for x, y in points]

        if isinstance(shape, Polygon):
            return replace(shape, points=seen(shape.points), hole=seen(shape.hole))
        if isinstance(shape, Polyline):
            return replace(shape, points=seen(shape.points), width=shape.width * self.zoom)
        x, y = self.point(shape.x, shape.y, size)
        if isinstance(shape, Text):
            return replace(shape, x=x, y=y)
        radius, outline = shape.radius * self.zoom, shape.outline * self.zoom
        return replace(shape, x=x, y=y, radius=radius, outline=outline)


def repeated(rows: Sequence[Sequence[Item]], n: int) -> list[list[Item]]:
    return [[item for item in row for _ in range(n)] for row in rows for _ in range(n)]


def enlarged(command: Command, n: int) -> Command:
    """What a supersampled frame draws for a command. A `Source` must be enlarged already."""
    if n == 1 or isinstance(command, Clear | Source):
        return command
    clip, zoomed = command.clip and [n * value for value in command.clip], Camera(zoom=n)
    if isinstance(command, Draw):
        return replace(zoomed.sprite(command, (0, 0)), clip=clip)
    if isinstance(command, Text):
        (x, y), coverage = command.corner, repeated(command.coverage, n)
        return replace(command, coverage=coverage, box=(0, 0, 0, 0), x=n * x, y=n * y, clip=clip)
    return zoomed.shape(replace(command, clip=clip, smooth=False), (0, 0))


def render(target: Picture, commands: Iterable[Command], supersample: int = 1) -> Picture:
    """A straight RGBA picture, or an RGB one, after the commands."""
    opaque, n = len(target[0][0]) == 3, supersample
    frame = repeated([[premultiply(pixel) for pixel in row] for row in target], n)
    for command in (enlarged(command, n) for command in commands):
        mode = "copy" if isinstance(command, Clear) else command.blend
        for x, y, source, coverage in fragments(command, len(frame[0]), len(frame)):
            pixel = blend(mode, source, frame[y][x], coverage)
            frame[y][x] = (*pixel[:3], 255) if opaque else pixel

    def mean(x: int, y: int) -> Pixel:
        square = [pixel for row in frame[y : y + n] for pixel in row[x : x + n]]
        return tuple(divide(sum(channel), n * n) for channel in zip(*square, strict=True))

    if n > 1:
        frame = [[mean(x, y) for x in range(0, len(frame[0]), n)] for y in range(0, len(frame), n)]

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
    if isinstance(command, Text):
        return text_fragments(command, width, height)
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


def text_fragments(text: Text, width: int, height: int) -> Iterator[Fragment]:
    (left, top), color = text.corner, premultiply(text.color)
    corners = [(left, top), (left + len(text.coverage[0]), top + len(text.coverage))]
    for x, y in pixels_near(corners, text.clip, width, height):
        coverage = text.coverage[y - top][x - left]
        yield x, y, tinted(color, (coverage,) * 4), coverage


def shape_fragments(shape: Shape, width: int, height: int) -> Iterator[Fragment]:
    if isinstance(shape, Circle):
        points, margin = [(shape.x, shape.y)], shape.radius
    else:
        points = [(snap(x), snap(y)) for x, y in shape.points]
        margin = shape.width / 2 if isinstance(shape, Polyline) else 0
    extremes = [(x + by, y + by) for x, y in points for by in (-margin, margin)]
    color = premultiply(shape.color)
    for x, y in pixels_near(extremes, shape.clip, width, height):
        coverage = rounded(255 * share(shape, x, y))
        yield x, y, tinted(color, (coverage,) * 4), coverage


def share(shape: Shape, x: int, y: int) -> float:
    """How much of a pixel a shape covers."""
    centre = complex(x + 0.5, y + 0.5)
    if isinstance(shape, Circle):
        hole = max(shape.radius - shape.outline, 0) if shape.outline else 0
        if shape.smooth:
            middle = complex(shape.x, shape.y)
            outer, inner = (areas.circle_share(middle, r, centre) for r in (shape.radius, hole))
            return outer - inner
        square = (centre.real - shape.x) ** 2 + (centre.imag - shape.y) ** 2
        return hole**2 <= square < shape.radius**2
    path = [complex(snap(x), snap(y)) for x, y in shape.points]
    if isinstance(shape, Polyline):
        if shape.smooth:
            return areas.stroke_share(path, shape.width / 2, centre) if shape.width else 0
        return areas.distance(path, complex(x + CENTRE, y + CENTRE)) < shape.width / 2
    inside = areas.polygon_share if shape.smooth else areas.polygon_holds
    return inside(path, centre) - inside([complex(snap(x), snap(y)) for x, y in shape.hole], centre)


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
    tint = premultiply((*draw.tint, min(max(draw.alpha, 0), 255)))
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
