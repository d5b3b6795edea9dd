"""10,000 small antialiased shapes against the faster of blend2d-python and skia-python.

Each tool draws on its own opaque 1280x720 frame, whose clearing is not timed, on one thread. Our
time includes queuing. A peer's paths and paints are made before the clock starts. Every other shape
is translucent.

The smooth filter is timed against Skia's mipmaps, which are built before the clock starts.
Polylines are timed against Skia's round strokes and, at a width of 1, pygame-ce's `aalines`.
"""

from dataclasses import dataclass

import blend2d
import numpy as np
import pygame
import pytest
import skia

from bench.raster.scenes import disc
from fastcore.raster import Canvas, Sprite

SIZE = WIDTH, HEIGHT = 1280, 720
TARGETS = {"circles": 5, "lines": 3, "quadrilaterals": 3}


@dataclass
class Shapes:
    kind: str
    # Rows of (x, y, radius), or of (x0, y0, x1, y1, width), or of four corners.
    geometry: np.ndarray
    colors: np.ndarray

    def corners(self):
        """(N, 4, 2). A line is a rectangle, whose ends are cut square at its two points."""
        if self.kind == "quadrilaterals":
            return self.geometry
        start, end, width = self.geometry[:, :2], self.geometry[:, 2:4], self.geometry[:, 4:]
        aside = (end - start)[:, ::-1] * (1, -1) * width / 2 / np.hypot(*(end - start).T)[:, None]
        return np.stack([start + aside, end + aside, end - aside, start - aside], axis=1)


def shapes(kind, count=10_000):
    rng = np.random.default_rng(1)
    centre, turn = rng.uniform(0, SIZE, (count, 2)), rng.uniform(0, 2 * np.pi, count)
    colors = np.c_[rng.integers(0, 256, (count, 3)), np.resize([255, 160], count)].astype(np.uint8)
    if kind == "circles":
        return Shapes(kind, np.c_[centre, rng.uniform(2, 8, count)], colors)
    if kind == "lines":
        half = np.c_[np.cos(turn), np.sin(turn)] * rng.uniform(3, 15, (count, 1))
        return Shapes(kind, np.c_[centre - half, centre + half, rng.uniform(1, 3, count)], colors)
    turns = turn[:, None] + (np.arange(4) + rng.uniform(-0.3, 0.3, (count, 4))) * np.pi / 2
    spokes = np.dstack([np.cos(turns), np.sin(turns)]) * rng.uniform(3, 10, (count, 1, 1))
    return Shapes(kind, centre[:, None] + spokes, colors)


# Each of these gives a call that draws, and one that reads the RGB frame.


def with_fastcore(work):
    canvas, columns = Canvas(*SIZE), work.geometry.T

    def draw():
        if work.kind == "circles":
            canvas.circles(*columns, work.colors)
        elif work.kind == "lines":
            canvas.lines(*columns[:4], work.colors, width=columns[4])
        else:
            canvas.polygons(work.geometry, work.colors)
        canvas.render(threads=1)

    return draw, lambda: canvas.to_array()[..., :3]


def with_blend2d(work):
    frame = blend2d.BLImage(*SIZE)
    context = blend2d.BLContext(frame)
    context.fill_all()
    styles = list(map(tuple, np.minimum((work.colors + 0.5) / 255, 1).tolist()))
    fill, calls = context.fill_circle, work.geometry.tolist()
    if work.kind != "circles":  # Filling a line's rectangle is faster than stroking it.
        fill, calls = context.fill_path, [(blend2d.BLPath(),) for _ in calls]
        for (path,), (first, *others) in zip(calls, work.corners().tolist(), strict=True):
            path.move_to(*first)
            for point in others:
                path.line_to(*point)

    def draw():
        set_style = context.set_fill_style
        for style, arguments in zip(styles, calls, strict=True):
            set_style(style)
            fill(*arguments)
        context.flush()

    return draw, lambda: frame.getDataAsNumPy()[..., :3]


def skia_frame():
    frame = np.full((HEIGHT, WIDTH, 4), (0, 0, 0, 255), np.uint8)
    return frame, skia.Surface(frame, skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType)


def with_skia(work):
    frame, target = skia_frame()
    paints = [skia.Paint(Color=skia.Color(*rgba), AntiAlias=True) for rgba in work.colors.tolist()]
    if work.kind == "circles":
        figures = work.geometry.tolist()
    else:
        outlines = [[skia.Point(*point) for point in row] for row in work.corners().tolist()]
        figures = [[skia.Path.Polygon(points, True)] for points in outlines]
    calls = [(*figure, paint) for figure, paint in zip(figures, paints, strict=True)]

    def draw():
        canvas = target.getCanvas()
        fill = canvas.drawCircle if work.kind == "circles" else canvas.drawPath
        for arguments in calls:
            fill(*arguments)

    return draw, lambda: frame[..., 2::-1]


def first_frame(draw, pixels):
    draw()
    return pixels().astype(int)


@pytest.mark.parametrize("kind", TARGETS)
def test_shapes(clock, report, kind):
    work, peers = shapes(kind), []
    ours = with_fastcore(work)
    frame = first_frame(*ours)
    for name, tool in (("blend2d-python", with_blend2d), ("skia-python", with_skia)):
        draw, pixels = tool(work)
        assert abs(first_frame(draw, pixels) - frame).mean() < 2, name
        peers.append(clock(name, draw, rounds=15))
    timing = clock("fastcore", ours[0])
    report.versus(f"10,000 antialiased {kind}", timing, *peers, target=TARGETS[kind])


@pytest.mark.parametrize(("scale", "turn"), [(0.3, 0), (0.3, 360), (1, 360), (2.5, 0)])
def test_smooth_sprites(clock, report, scale, turn):
    pixels, canvas, (frame, target) = disc(32, 0), Canvas(*SIZE), skia_frame()
    x, y, angle = np.random.default_rng(1).uniform(0, (*SIZE, turn), (500, 3)).T
    sprites, options = [Sprite(pixels)], {"angle": angle, "scale": scale, "filter": "smooth"}
    image = skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType).convert(
        skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType
    )
    image, paint = image.withDefaultMipmaps(), skia.Paint(AntiAlias=True)
    sampling = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)
    matrices = [
        skia.Matrix.Translate(across, down).preRotate(-degrees).preScale(scale, scale)
        for across, down, degrees in zip(x, y, angle, strict=True)
    ]

    def ours():
        canvas.draw_many(sprites, 0, x, y, **options)
        canvas.render(threads=1)

    def theirs():
        context = target.getCanvas()
        for matrix in matrices:
            context.setMatrix(matrix)
            context.drawImage(image, 0, 0, sampling, paint)

    wanted = first_frame(theirs, lambda: frame[..., 2::-1])
    assert abs(first_frame(ours, canvas.to_array)[..., :3] - wanted).mean() < 2
    work = f'500 sprites with `filter="smooth"`, at scale {scale}{", turned" if turn else ""}'
    report.versus(work, clock("fastcore", ours), clock("skia-python", theirs, rounds=15))


def polylines(kind):
    """Points of shape (N, V, 2)."""
    rng = np.random.default_rng(1)
    if kind == "graphs":
        heights = rng.uniform(100, 620, (10, 1)) + rng.normal(0, 2, (10, 1000)).cumsum(axis=1)
        return np.dstack(np.broadcast_arrays(np.linspace(0, WIDTH, 1000), heights))
    if kind == "trails":
        turn = rng.uniform(0, 7, (500, 1)) + rng.normal(0, 0.3, (500, 20)).cumsum(axis=1)
        steps = 10 * np.dstack([np.cos(turn), np.sin(turn)])
        return rng.uniform(0, SIZE, (500, 1, 2)) + steps.cumsum(axis=1)
    return rng.uniform(0, SIZE, (20, 10, 2))


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("kind", ["graphs", "trails", "zigzags"])
def test_polylines(clock, report, kind, width):
    points, canvas, (frame, target) = polylines(kind), Canvas(*SIZE), skia_frame()
    paths = [skia.Path.Polygon([skia.Point(*at) for at in row], False) for row in points.tolist()]
    paint = skia.Paint(Color=skia.ColorWHITE, AntiAlias=True, Style=skia.Paint.kStroke_Style)
    paint.setStrokeWidth(width)
    paint.setStrokeJoin(skia.Paint.kRound_Join)
    paint.setStrokeCap(skia.Paint.kRound_Cap)
    screen, rows = pygame.Surface(SIZE, 0, 32), points.tolist()

    def ours():
        canvas.polylines(points, "white", width=width)
        canvas.render(threads=1)

    def by_skia():
        context = target.getCanvas()
        for path in paths:
            context.drawPath(path, paint)

    def by_pygame():
        for row in rows:
            pygame.draw.aalines(screen, "white", False, row)

    wanted = first_frame(by_skia, lambda: frame[..., 2::-1])
    assert abs(first_frame(ours, canvas.to_array)[..., :3] - wanted).mean() < 3
    peers = [clock("skia-python", by_skia, rounds=5)]
    if width == 1:
        peers.append(clock("pygame-ce's `aalines`", by_pygame, rounds=5))
    work = f"{len(points)} {kind} of {points.shape[1]:,} points, as polylines {width} wide"
    report.versus(work, clock("fastcore", ours, rounds=15), *peers)
