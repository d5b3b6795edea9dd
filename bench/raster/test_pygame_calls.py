"""pygame's own calls on a canvas, against the same calls on its 1280x720 display.

Our time includes `render`. Each side has Surfaces of its own, since reading one that is run-length
encoded decodes it.
"""

import numpy as np
import pygame
import pytest

from bench.raster.scenes import disc
from bench.raster.with_pygame import surface
from fastcore.raster import Canvas, Sprite

SCREEN = WIDTH, HEIGHT = 1280, 720
KEY = (255, 0, 255)


@pytest.fixture
def screen():
    return pygame.display.set_mode(SCREEN)


def keyed(pixels, flags=0):
    made = surface(
        np.where(pixels[..., 3:] > 127, pixels | np.uint8([0, 0, 0, 255]), np.uint8([*KEY, 255]))
    )
    made.set_colorkey(KEY, flags)
    return made


def group_of(kind, look, count):
    """Sprites of 32x32 that share 8 Surfaces. Keyed ones have RLEACCEL, as games ask."""
    rng, group = np.random.default_rng(1), getattr(pygame.sprite, kind)()
    discs = [disc(32, i) for i in range(8)]
    images = [keyed(one, pygame.RLEACCEL) if look == "a key" else surface(one) for one in discs]
    for i, x, y in rng.integers((0, -16, -16), (8, WIDTH - 16, HEIGHT - 16), (count, 3)).tolist():
        sprite = pygame.sprite.Sprite(group)
        sprite.image, sprite.rect = images[i], images[i].get_rect(topleft=(x, y))
    return group


def first_frame(screen, draw):
    screen.fill("gray20")
    draw()
    return pygame.surfarray.array3d(screen).astype(int)


@pytest.mark.parametrize(
    ("kind", "look", "count", "target"),
    [
        ("Group", "a key", 1000, 1.2),
        ("Group", "alpha", 10_000, 2.5),
        ("RenderUpdates", "a key", 1000, 0.9),
        ("RenderUpdates", "alpha", 1000, 0.9),
        ("LayeredUpdates", "a key", 1000, 0.9),
        ("LayeredUpdates", "alpha", 1000, 0.9),
    ],
)
def test_group(clock, report, screen, kind, look, count, target):
    theirs, ours, canvas = (
        group_of(kind, look, count),
        group_of(kind, look, count),
        Canvas.wrap(screen),
    )

    def draw():
        ours.draw(canvas)
        canvas.render(threads=1)

    assert (
        abs(first_frame(screen, draw) - first_frame(screen, lambda: theirs.draw(screen))).max() <= 4
    )
    peer = clock("pygame-ce", lambda: theirs.draw(screen))
    work = f"`{kind}.draw`, {count:,} sprites with {look}"
    report.versus(work, clock("fastcore", draw), peer, target=target)


def test_blits_off_the_screen(clock, report, screen):
    """As in a game that leaves culling to `blit`."""
    images, canvas = [surface(disc(64, i)) for i in range(8)], Canvas.wrap(screen)
    places = np.random.default_rng(1).integers((WIDTH, -2000), 4000, (2000, 2)).tolist()
    todo = [(images[i % 8], place) for i, place in enumerate(places)]

    def theirs():
        for image, place in todo:
            screen.blit(image, place)

    def ours():
        for image, place in todo:
            canvas.blit(image, place)
        canvas.render(threads=1)

    assert np.array_equal(first_frame(screen, ours), first_frame(screen, theirs))
    peer = clock("pygame-ce", theirs, rounds=200)
    work = "`blit`, 2,000 times off the screen"
    report.versus(work, clock("fastcore", ours, rounds=200), peer, target=0.85)


def test_background(clock, report, screen):
    background, canvas = backdrop(), Canvas.wrap(screen)
    background.set_colorkey(None)

    def draw():
        canvas.blit(background, (0, 0))
        canvas.render(threads=1)

    assert np.array_equal(first_frame(screen, draw), pygame.surfarray.array3d(background))
    peer = clock("pygame-ce", lambda: screen.blit(background, (0, 0)))
    report.versus("`blit` of an opaque 1280×720 background", clock("fastcore", draw), peer)


def backdrop():
    """The size of the screen, with the key's colour in half of its 16x16 blocks."""
    rng = np.random.default_rng(1)
    pixels = rng.integers(0, 255, (HEIGHT, WIDTH, 4), np.uint8)
    blocks = rng.integers(0, 2, (HEIGHT // 16, WIDTH // 16))
    pixels[..., 3] = np.kron(blocks, np.full((16, 16), 255))
    return keyed(pixels)


@pytest.mark.usefixtures("screen")
def test_making_a_sprite(clock, report):
    source = backdrop()
    peer = clock(
        "`convert_alpha` and `tobytes`",
        lambda: pygame.image.tobytes(source.convert_alpha(), "RGBA"),
    )
    ours = clock("fastcore", lambda: Sprite(source))
    theirs = np.frombuffer(peer.result, np.uint8).reshape(HEIGHT, WIDTH, 4)
    assert np.array_equal(ours.result.to_array(), theirs * (theirs[..., 3:] > 0))
    report.versus("`Sprite(surface)`, 1280×720 with a key", ours, peer, target=3)
