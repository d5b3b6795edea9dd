"""The sprite renderer, a pixel at a time.

A picture is a list of rows of (r, g, b, a) tuples. Pictures are premultiplied, unless they are
called straight.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import mul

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


def render(target: Picture, commands: Iterable[Draw | Clear]) -> Picture:
    """A straight RGBA picture, or an RGB one, after the commands."""
    opaque = len(target[0][0]) == 3
    frame = [[premultiply(pixel) for pixel in row] for row in target]
    for command in commands:
        for x, y, source, mode in fragments(command, len(frame[0]), len(frame)):
            pixel = blend(mode, source, frame[y][x])
            frame[y][x] = (*pixel[:3], 255) if opaque else pixel

    def stored(old: Pixel, new: Pixel) -> Pixel:
        return old if premultiply(old) == new else unpremultiply(new)[: len(old)]

    return [list(map(stored, old, new)) for old, new in zip(target, frame, strict=True)]


def blank(width: int, height: int, color: Sequence[float] = (0, 0, 0, 255)) -> Picture:
    """What a new `Canvas` holds, as a straight picture."""
    return [[unpremultiply(premultiply(color))] * width for _ in range(height)]


def render_batch(
    frames: Iterable[Iterable[Draw]], size: tuple[int, int], background: Clear | Picture
) -> list[Picture]:
    black = [[pixel[:3] for pixel in row] for row in blank(*size)]
    first = background if isinstance(background, Clear) else Draw(background, 0, 0)
    return [render(black, [first, *commands]) for commands in frames]


def grey(frame: Picture) -> list[list[int]]:
    """ITU-R 601's luma, with weights in 128ths."""
    return [[divide(sum(map(mul, pixel, (38, 75, 15))), 128) for pixel in row] for row in frame]


def divide(numerator: int, denominator: int) -> int:
    """The quotient, rounded half up."""
    return (2 * numerator + denominator) // (2 * denominator)


def premultiply(color: Sequence[float]) -> Pixel:
    *channels, alpha = [int(value + 0.5) for value in (*color, 255)[:4]]
    return (*(divide(channel * alpha, 255) for channel in channels), alpha)


def unpremultiply(pixel: Pixel) -> Pixel:
    *channels, alpha = pixel
    return (*(divide(channel * 255, alpha or 1) for channel in channels), alpha)


def blend(mode: str, source: Pixel, below: Pixel) -> Pixel:
    sa, da = source[3], below[3]

    def channel(s: int, d: int) -> int:
        if mode == "over":
            return s + divide(d * (255 - sa), 255)
        if mode == "add":
            return min(s + d, 255)
        if mode == "multiply":
            return divide(s * d + s * (255 - da) + d * (255 - sa), 255)
        return s

    return tuple(map(channel, source, below))


def fragments(
    command: Draw | Clear, width: int, height: int
) -> Iterator[tuple[int, int, Pixel, str]]:
    """(x, y, source pixel, blend mode) for each pixel of the frame that the command draws."""
    if isinstance(command, Clear):
        color = premultiply(command.color)
        yield from ((x, y, color, "copy") for y in range(height) for x in range(width))
        return
    texels = [[premultiply(pixel) for pixel in row] for row in command.sprite]
    tint = premultiply((*command.tint, command.alpha))
    sample = bilinear if command.filter == "bilinear" else nearest
    sx, sy = command.scale if isinstance(command.scale, tuple) else (command.scale,) * 2
    if sx == 0 or sy == 0 or not any(texels):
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
            pairs = zip(sample(texels, u, v), tint, strict=True)
            yield x, y, tuple(divide(value * gain, 255) for value, gain in pairs), command.blend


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
