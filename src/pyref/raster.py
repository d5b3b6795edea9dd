"""The sprite renderer, a pixel at a time.

A picture is a list of rows of (r, g, b, a) tuples. Pictures are premultiplied, unless they are
called straight. Smooth sprites and shapes are defined with real numbers, which the kernels
approximate: their coverage may differ by a level or two.
"""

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


class Map(ABC):
    """The command for a tile map. `pyref.tilemaps.DrawMap` defines its pixels."""

    blend = "over"

    @abstractmethod
    def fragments(self, width: int, height: int) -> Iterator[Fragment]: ...


Command = Draw | Clear | Polygon | Circle | Map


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
        sx, sy = draw.scale if isinstance(draw.scale, tuple) else (draw.scale,) * 2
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


def premultiply(color: Sequence[float]) -> Pixel:
    *channels, alpha = [int(value + 0.5) for value in (*color, 255)[:4]]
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
    if isinstance(command, Map):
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
    if isinstance(shape, Circle) and shape.smooth and shape.radius < 2:
        rim = areas.round_polygon(complex(shape.x, shape.y), shape.radius)
        shape = Polygon([(p.real, p.imag) for p in rim], shape.color, shape.blend, shape.clip)
    if isinstance(shape, Circle):
        points = [(shape.x + r, shape.y + r) for r in (-shape.radius, shape.radius)]
    else:
        points = [(snap(x), snap(y)) for x, y in shape.points]
    outline, color = [complex(*point) for point in points], premultiply(shape.color)
    measure = areas.plank_share if areas.is_plank(outline) else areas.polygon_share
    for x, y in pixels_near(points, shape.clip, width, height):
        centre = complex(x + 0.5, y + 0.5)
        if isinstance(shape, Polygon):
            share = (measure if shape.smooth else areas.polygon_holds)(outline, centre)
        elif shape.smooth:
            share = areas.circle_share(shape.radius, abs(centre - complex(shape.x, shape.y)))
        else:
            share = (centre.real - shape.x) ** 2 + (centre.imag - shape.y) ** 2 < shape.radius**2
        coverage = int(255 * share + 0.5)
        yield x, y, tinted(color, (coverage,) * 4), coverage


def averages(
    draw: Draw, texels: Picture, scale: Point, width: int, height: int
) -> Iterator[Fragment]:
    """A texel's weight is the share of the pixel that its column covers, times its row's share."""
    columns, rows, (sx, sy) = len(texels[0]), len(texels), scale
    outline = rect_points(draw.x, draw.y, columns * sx, rows * sy, draw.angle, draw.anchor)
    if draw.angle == 0 and scale == (1, 1) and all(snap(at) % 1 == 0 for at in outline[0]):
        outline = [(snap(x), snap(y)) for x, y in outline]
    sine, cosine = turn(draw.angle)
    right = complex(cosine, -sine)
    for x, y in pixels_near(outline, draw.clip, width, height):
        corner = (complex(*outline[0]) - complex(x + 0.5, y + 0.5)) / right
        u, v = corner.real, corner.imag
        across = [areas.band_share(right, u + i * sx, u + (i + 1) * sx) for i in range(columns)]
        down = [areas.band_share(right * 1j, v + j * sy, v + (j + 1) * sy) for j in range(rows)]
        taps = [
            [a * b * value for value in texels[j][i]]
            for j, b in enumerate(down)
            if b
            for i, a in enumerate(across)
            if a
        ]
        if taps:
            average = tuple(int(sum(channel) + 0.5) for channel in zip(*taps, strict=True))
            yield x, y, average, int(255 * sum(across) * sum(down) + 0.5)


def sprite_fragments(command: Draw, width: int, height: int) -> Iterator[Fragment]:
    texels = [[premultiply(pixel) for pixel in row] for row in command.sprite]
    tint = premultiply((*command.tint, command.alpha))
    sample = bilinear if command.filter == "bilinear" else nearest
    sx, sy = command.scale if isinstance(command.scale, tuple) else (command.scale,) * 2
    if sx == 0 or sy == 0 or not any(texels):
        return
    if command.filter == "smooth":
        for x, y, average, coverage in averages(command, texels, (sx, sy), width, height):
            yield x, y, tinted(average, tint), coverage
        return

    sine, cosine = turn(command.angle)
    corners = []
    for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)):
        across = (u - command.anchor[0]) * len(texels[0]) * sx
        down = (v - command.anchor[1]) * len(texels) * sy
        corner_x = snap(command.x + (across * cosine + down * sine))
        corners.append((corner_x, snap(command.y + (down * cosine - across * sine))))

    # Texel coordinates have 16 fractional bits, and are the sum of a term for x and one for y.
    # They are taken just past the pixel's centre, so that their ties fall as the edges' do.
    u_rate, v_rate = (max(min(65536 / scale, 2.0**32), -(2.0**32)) for scale in (sx, sy))
    left, top, clip_width, clip_height = command.clip or (0, 0, width, height)
    for y in range(max(top, 0), min(top + clip_height, height)):
        start, end = span(corners, y)
        for x in range(max(start, left, 0), min(end, left + clip_width, width)):
            dx, dy = x + 0.5 + 2**-24 - corners[0][0], y + 0.5 + 2**-24 - corners[0][1]
            u = math.floor(dx * (u_rate * cosine)) + math.floor(dy * (u_rate * -sine))
            v = math.floor(dx * (v_rate * sine)) + math.floor(dy * (v_rate * cosine))
            yield x, y, tinted(sample(texels, u, v), tint), 255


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
    """Sine and cosine by their series, since the last bit of `math.sin` differs by platform."""
    degrees = math.fmod(degrees, 360)
    quarters = math.floor(degrees / 90 + 0.5)
    radians = (degrees - 90 * quarters) * (math.pi / 180)
    square, odd, even = radians * radians, 1.0, 1.0
    for power in range(14, 0, -2):
        odd = 1 - odd * (square * (1 / (power * (power + 1))))
        even = 1 - even * (square * (1 / (power * (power - 1))))
    sines = (odd * radians, even, -odd * radians, -even)
    return sines[quarters % 4], sines[(quarters + 1) % 4]


def texel(texels: Picture, x: int, y: int) -> Pixel:
    row = texels[max(min(y, len(texels) - 1), 0)]
    return row[max(min(x, len(row) - 1), 0)]


def nearest(texels: Picture, u: int, v: int) -> Pixel:
    return texel(texels, u >> 16, v >> 16)


def bilinear(texels: Picture, u: int, v: int) -> Pixel:
    """Weights are in 128ths. Texel centres are at halves, hence the 64."""
    x, right = divmod(divide(u, 512) - 64, 128)
    y, lower = divmod(divide(v, 512) - 64, 128)
    corner = divide(right * lower, 128)
    weights = (128 - right - lower + corner, right - corner, lower - corner, corner)
    four = [texel(texels, x + i, y + j) for j in (0, 1) for i in (0, 1)]
    return tuple(divide(sum(map(mul, values, weights)), 128) for values in zip(*four, strict=True))
