"""Whole frames by our calls, against pygame-ce's fastest way to the same picture, on one thread.

What a program would keep from frame to frame is made before the clock starts, on both sides. Our
time includes making cameras, queuing and `render`, and we are given the whole world to cull.
"""

import io
from dataclasses import dataclass

import numpy as np
import pygame
import pygame.freetype
import pytest
from PIL import ImageFont

from fastcore.raster import Batch, Camera, Canvas, Font

SCREEN = WIDTH, HEIGHT = 1280, 720
LABEL_SIZE = 16


def typeface() -> io.BytesIO:
    """Pillow's own, so that both sides draw the same letters."""
    return io.BytesIO(ImageFont.load_default(16).font_bytes)


# A race, seen from above in a world whose y points up

SIDE, SUPERSAMPLE, ZOOM = 96, 3, 1.6
GRASS = (96, 200, 96)
PANEL = (0, 84, 96, 12)
GAUGE_X, GAUGE_FOOT, GAUGE_WIDTH = np.arange(40, 90, 8), 95, 4
SCORE_AT, SCORE_SIZE = (2, 84), 10
# Four wheels, the body and the wing.
CAR_MIDDLES = np.array([(-1.6, -1.7), (1.6, -1.7), (-1.6, 1.5), (1.6, 1.5), (0, 0), (0, -2.6)])
CAR_HALVES = np.array([(0.4, 0.8)] * 4 + [(1.2, 2.6), (1.7, 0.4)])
CAR = CAR_MIDDLES[:, None] + CAR_HALVES[:, None] * [(-1, -1), (1, -1), (1, 1), (-1, 1)]
CAR_COLORS = np.uint8([(0, 0, 0)] * 4 + [(204, 0, 0)] * 2)


@dataclass
class Race:
    """A frame is grass, the ground and a car through a camera, then a panel, gauges and a score."""

    ground: np.ndarray  # (N, 4, 2): patches of grass, pieces of road that share edges, and kerbs
    colors: np.ndarray  # (N, 3)
    centres: np.ndarray  # (frames, 2): the point of the world at the frame's centre
    angles: np.ndarray  # (frames,): the direction of the world that points right, in degrees
    cars: np.ndarray  # (frames, 6, 4, 2), in the world
    gauges: np.ndarray  # (frames, 7): their heights in pixels
    scores: list[str]


def race(seed: int = 1, frames: int = 64) -> Race:
    rng = np.random.default_rng(seed)
    turn = np.arange(300) * 2 * np.pi / 300
    bends = sum(rng.uniform(8, 16) * np.sin(k * turn + rng.uniform(0, 7)) for k in (2, 3, 5))
    line = (150 + bends) * np.exp(1j * turn)  # points are complex numbers
    ahead = np.roll(line, -1) - np.roll(line, 1)
    right = -1j * ahead / abs(ahead)

    def strip(near: float, far: float) -> np.ndarray:
        a, b = line + near * right, line + far * right
        return np.c_[a, b, np.roll(b, -1), np.roll(a, -1)]

    corners = np.arange(-300, 300, 30)
    patches = (corners + 1j * corners[:, None]).reshape(-1, 1) + 15 * np.array([0, 1, 1 + 1j, 1j])
    kerbed = np.flatnonzero(np.arange(300) % 50 < 12)
    ground = np.r_[patches, strip(-7, 7), strip(7, 8.5)[kerbed]]
    road = np.repeat(100 + 3 * (np.arange(300) % 3), 3).reshape(-1, 3)
    colors = np.r_[
        np.full((400, 3), (96, 228, 96)), road, np.where(kerbed[:, None] % 2, (255, 0, 0), 255)
    ]
    at = rng.integers(0, 300, frames)
    place = line[at] + rng.uniform(-4, 4, frames) * right[at]
    facing = right[at] * np.exp(1j * rng.uniform(-0.3, 0.3, frames))
    cars = place[:, None, None] + (CAR @ (1, 1j)) * facing[:, None, None]
    ground, centres, cars = (
        np.stack([z.real, z.imag], -1) for z in (ground, place + 15j * facing, cars)
    )
    gauges, scores = (
        rng.uniform(1, 10, (frames, 7)),
        [f"{n:04}" for n in rng.integers(0, 1000, frames)],
    )
    return Race(
        ground, colors.astype(np.uint8), centres, np.angle(facing, deg=True), cars, gauges, scores
    )


def race_with_pygame(work):
    """Each frame is drawn large and shrunk. NumPy picks the polygons that are near the camera."""
    pygame.font.init()
    n, font = SUPERSAMPLE, pygame.font.Font(typeface(), SCORE_SIZE * SUPERSAMPLE)
    large, small = pygame.Surface((SIDE * n, SIDE * n)), pygame.Surface((SIDE, SIDE))
    out = np.zeros((len(work.scores), SIDE, SIDE, 3), np.uint8)
    ground, cars, centres = work.ground @ (1, 1j), work.cars @ (1, 1j), work.centres @ (1, 1j)
    middles, turns = ground.mean(1), np.exp(-1j * np.radians(work.angles)) * ZOOM * n
    reach = abs(ground - middles[:, None]).max(1) + SIDE / ZOOM / np.sqrt(2)
    colors, car_colors = (
        np.array([large.map_rgb(c) for c in each.tolist()]) for each in (work.colors, CAR_COLORS)
    )
    panel, lefts, polygon = [n * v for v in PANEL], (n * GAUGE_X).tolist(), pygame.draw.polygon

    def draw():
        for i, score in enumerate(work.scores):
            near = np.flatnonzero(abs(middles - centres[i]) < reach)
            points = (
                (np.concatenate([ground[near], cars[i]]) - centres[i]) * turns[i]
            ).conj() + SIDE * n / 2 * (1 + 1j)
            large.fill(GRASS)
            for color, corners in zip(
                [*colors[near].tolist(), *car_colors.tolist()],
                points.view(float).reshape(-1, 4, 2).tolist(),
                strict=True,
            ):
                polygon(large, color, corners)
            large.fill(0, panel)
            for left, height in zip(lefts, np.rint(n * work.gauges[i]).tolist(), strict=True):
                large.fill(0xFFFFFF, (left, n * GAUGE_FOOT - height, n * GAUGE_WIDTH, height))
            large.blit(font.render(score, True, "white"), (n * SCORE_AT[0], n * SCORE_AT[1]))
            pygame.transform.smoothscale(large, (SIDE, SIDE), small)
            out[i] = np.frombuffer(pygame.image.tobytes(small, "RGB"), np.uint8).reshape(
                SIDE, SIDE, 3
            )
        return out

    return draw


def queue_race(context, work, font, camera, cars, gauges, scores):
    context.clear(GRASS)
    context.camera = camera
    context.polygons(work.ground, work.colors)
    context.polygons(cars, CAR_COLORS)
    context.camera = None
    context.rects(*PANEL, (0, 0, 0))
    context.rects(GAUGE_X, GAUGE_FOOT, GAUGE_WIDTH, gauges, (255, 255, 255), anchor=(0, 1))
    context.text(scores, *SCORE_AT, (255, 255, 255), font=font)


def race_on_a_canvas(work):
    out, font = np.zeros((len(work.scores), SIDE, SIDE, 3), np.uint8), Font(size=SCORE_SIZE)
    frame = np.zeros_like(out[0])
    canvas = Canvas.wrap(frame, supersample=SUPERSAMPLE)

    def draw():
        for i, score in enumerate(work.scores):
            camera = Camera(*work.centres[i].tolist(), zoom=ZOOM, angle=work.angles[i], y_up=True)
            queue_race(canvas, work, font, camera, work.cars[i], work.gauges[i], score)
            canvas.render(threads=1)
            out[i] = frame
        return out

    return draw


def race_in_a_batch(work):
    out, font = np.zeros((len(work.scores), SIDE, SIDE, 3), np.uint8), Font(size=SCORE_SIZE)
    batch = Batch(len(out), SIDE, SIDE, supersample=SUPERSAMPLE)

    def draw():
        camera = Camera(*work.centres.T, zoom=ZOOM, angle=work.angles, y_up=True)
        scores = [[score] for score in work.scores]
        queue_race(batch, work, font, camera, work.cars, work.gauges, scores)
        return batch.render(out=out, threads=1)

    return draw


@pytest.fixture
def screen():
    return pygame.display.set_mode(SCREEN)


@pytest.mark.usefixtures("screen")
@pytest.mark.parametrize(
    ("way", "prepare", "target"),
    [("one by one", race_on_a_canvas, 5), ("in a batch", race_in_a_batch, 8)],
)
def test_race(clock, report, way, prepare, target):
    work = race()
    peer, ours = clock("pygame-ce", race_with_pygame(work)), clock("fastcore", prepare(work))
    assert abs(ours.result.astype(int) - peer.result).mean() < 4  # pygame's polygons are fatter.
    name = f"A race, 64 frames of 96×96 supersampled 3 times, {way}"
    report.versus(name, ours, peer, target=target)


def test_labels(clock, report, screen):
    """No text comes twice, so keeping whole labels gains nothing.

    pygame's `freetype` keeps its glyphs and draws in place, which beats `font.render`.
    """
    rng = np.random.default_rng(1)
    numbers = rng.choice(100_000, (5, 1000), replace=False).tolist()
    frames = [[f"HP {n}" for n in row] for row in numbers]
    places = rng.integers(0, (WIDTH - 70, HEIGHT - 20), (1000, 2))
    colors = rng.integers(64, 256, (1000, 3))
    pygame.freetype.init()
    theirs = pygame.freetype.Font(typeface(), LABEL_SIZE)
    theirs.origin = True  # Places are on the baseline.
    baselines, color_lists = np.add(places, (0, LABEL_SIZE)).tolist(), colors.tolist()
    canvas, font = Canvas.wrap(screen), Font(size=LABEL_SIZE)

    def with_pygame():
        for texts in frames:
            for text, color, place in zip(texts, color_lists, baselines, strict=True):
                theirs.render_to(screen, place, text, color)

    def with_fastcore():
        for texts in frames:
            canvas.text(texts, *places.T, colors, font=font)
            canvas.render(threads=1)

    def ink(draw):
        screen.fill(0)
        draw()
        return pygame.surfarray.array3d(screen).mean()

    assert ink(with_fastcore) == pytest.approx(ink(with_pygame), rel=0.1)
    peer = clock("pygame-ce", with_pygame)
    report.versus(
        "1,000 changing labels, 5 frames", clock("fastcore", with_fastcore), peer, target=6
    )
