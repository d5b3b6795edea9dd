"""What pygame draws at once, by `canvas.surface` or for a blit, is in order with the queue."""

import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Canvas, Sprite
from tests.raster.helpers import solid
from tests.raster.pygame.test_blits import PLACES, noisy, source_of
from tests.raster.targets.test_pygame import SIZE, pixels_of
from tests.support import assert_interruptible

pygame = pytest.importorskip("pygame")


def dot(red):
    surface = pygame.Surface((1, 1), 0, 32)
    surface.fill((red, 0, 0))
    return surface


def reds(surface):
    return pixels_of(surface)[0, :, 0].tolist()


@pytest.fixture
def screen():
    return pygame.Surface((3, 1), 0, 32)


def test_surface_renders_first(screen):
    canvas = Canvas.wrap(screen)
    canvas.clear((1, 0, 0))
    pygame.draw.line(canvas.surface, (2, 0, 0), (1, 0), (2, 0))
    canvas.draw(solid((3, 0, 0)), 2, 0)
    assert canvas.surface is screen
    assert reds(screen) == [1, 2, 3]


def test_surface_is_none_without_one():
    canvas = Canvas.wrap(pixels := np.zeros((1, 1, 3), np.uint8))
    canvas.clear("red")
    assert canvas.surface is None
    assert pixels.tolist() == [[[255, 0, 0]]]
    assert Canvas(1, 1).surface is None


@pytest.mark.parametrize(
    ("sources", "count", "at_once"),
    [(1, 1, True), (1, 20, True), (2, 100, False), (100, 100, True), (900, 9000, True)],
)
def test_only_many_blits_of_few_surfaces_are_queued(screen, sources, count, at_once):
    canvas, images = Canvas.wrap(screen), [dot(7) for _ in range(sources)]
    assert canvas.fblits([(images[i % sources], (0, 0)) for i in range(count)]) is None
    assert reds(screen) == [7 * at_once, 0, 0]
    assert canvas.blit(dot(9), (1, 0)) == (1, 0, 1, 1)
    assert reds(screen) == [7, 9, 0]


def test_a_blit_does_not_draw_other_commands_within_its_own_clip(screen):
    canvas = Canvas.wrap(screen)
    canvas.clear((1, 0, 0))
    canvas.fblits([(dot(2), (1, 0))] * 100)
    canvas.set_clip(0, 0, 1, 1)
    canvas.blit(dot(3), (0, 0))
    canvas.set_clip(None)
    assert reds(canvas.surface) == [3, 2, 1]


@pytest.mark.parametrize("seed", range(5))
def test_any_mixture_of_calls(seed):
    rng, images = np.random.default_rng(seed), [source_of("bgr", True), source_of("rgbx")]
    theirs, ours = (noisy(pygame.Surface(SIZE, 0, 32)) for _ in range(2))
    canvas = Canvas.wrap(ours)
    for call, count in zip(rng.integers(0, 5, 30), rng.choice([1, 3, 70], 30), strict=True):
        items = [(images[i % 2], *PLACES[i // 2]) for i in rng.integers(0, 2 * len(PLACES), count)]
        image, place = items[0][0], rng.integers(-30, 40, 2).tolist()
        if call == 0:
            assert canvas.blit(*items[0]) == theirs.blit(*items[0])
        elif call == 1:
            assert canvas.blits(items) == theirs.blits(items)
        elif call == 2:
            assert canvas.fill("tan", (*place, 9, 9)) == theirs.fill("tan", (*place, 9, 9))
        elif call == 3:
            canvas.draw(Sprite(image), *place)
            theirs.blit(image, place)
        else:
            assert_array_equal(pixels_of(canvas.surface, "RGB"), pixels_of(theirs, "RGB"))
    assert_array_equal(pixels_of(canvas.surface, "RGB"), pixels_of(theirs, "RGB"))


@pytest.mark.parametrize("count", [3, 50])
def test_a_generator_that_raises_draws_nothing(screen, count):
    canvas = Canvas.wrap(screen)
    with pytest.raises(ZeroDivisionError):
        canvas.blits((dot(1), (0 / left, 0)) for left in range(count, -1, -1))
    assert reds(canvas.surface) == [0, 0, 0]


@pytest.mark.parametrize("whole", [False, True])
def test_canvases_that_share_pixels_draw_in_the_order_of_their_renders(screen, whole):
    world, panel = (
        Canvas.wrap(screen),
        Canvas.wrap(screen if whole else screen.subsurface(0, 0, 2, 1)),
    )
    world.clear((1, 0, 0))
    panel.blit(dot(2), (0, 0))
    panel.blits([(dot(3), (1, 0))])
    world.render()
    panel.render()
    assert reds(screen) == [2, 3, 1]
    del world
    beside = Canvas.wrap(screen.subsurface(2, 0, 1, 1))
    beside.blit(dot(4), (0, 0))
    assert reds(screen) == [2, 3, 1 if whole else 4]


def test_the_clip_of_a_light_map_does_not_limit_what_is_queued():
    canvas, dark = Canvas.wrap(pygame.Surface((400, 300), 0, 32)), pygame.Surface((400, 300), 0, 32)
    canvas.clear((9, 0, 0))
    canvas.set_clip(1, 0, 399, 300)
    canvas.blit(dark, (0, 0), None, pygame.BLEND_RGB_MULT)
    canvas.set_clip(None)
    assert reds(canvas.surface)[:2] == [9, 0]


@pytest.mark.parametrize("flags", [0, pygame.BLEND_RGB_MAX])
def test_places_that_would_overflow_in_pygame(screen, flags):
    canvas, source, far = Canvas.wrap(screen), pygame.Surface((9, 9), pygame.SRCALPHA), 2**31 - 2
    source.fill((5, 0, 0))
    for dest in (far, 0), (0, far), (-far, 1e12), pygame.Rect(far, far, 1, 1):
        assert canvas.blit(source, dest, None, flags).size == (0, 0)
    assert canvas.blit(source, (1, 0), (0, 0, far, far), flags) == (1, 0, 2, 1)
    assert canvas.fill((6, 0, 0), (2, 0, far, far)) == (2, 0, 1, 1)
    assert reds(canvas.surface) == [0, 5, 6]


def test_a_small_group_with_one_of_our_sprites(screen):
    canvas, group = Canvas.wrap(screen), pygame.sprite.Group()
    for x, image in enumerate([dot(1), solid((2, 0, 0), 2, 1), dot(3)]):
        sprite = pygame.sprite.Sprite(group)
        sprite.image, sprite.rect = image, pygame.Rect(x, 0, 1, 1)
    group.draw(canvas)
    assert reds(canvas.surface) == [1, 2, 3]


def test_a_locked_source_that_pygame_refuses(screen):
    canvas, locked = Canvas.wrap(screen), dot(2)
    locked.lock()
    items = [(dot(1), (0, 0)), (locked, (1, 0)), (dot(3), (2, 0))]
    assert canvas.blits(items) == [(x, 0, 1, 1) for x in range(3)]
    assert reds(canvas.surface) == [1, 2, 3]
    canvas.blit(locked, (0, 0))
    assert reds(canvas.surface) == [2, 2, 3]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (("ab",), "dest must be"),
        (((0, 0), (1, 2, 3)), "area must be"),
        (((0, 0), None, "add"), "integer"),
    ],
)
def test_a_refused_call_draws_nothing(screen, rest, message):
    canvas = Canvas.wrap(screen)
    with pytest.raises(TypeError, match=message):
        canvas.blits([(dot(1), (0, 0)), (dot(2), *rest)])
    with pytest.raises(TypeError, match=message):
        canvas.blit(dot(2), *rest)
    assert reds(canvas.surface) == [0, 0, 0]


def test_a_part_of_a_closed_display():
    pygame.display.init()
    canvas = Canvas.wrap(pygame.display.set_mode((9, 9), depth=32).subsurface(1, 1, 5, 5))
    pygame.display.quit()
    with pytest.raises(ValueError, match="has been closed"):
        canvas.blit(dot(1), (0, 0))
    with pytest.raises(ValueError, match="has been closed"):
        canvas.fill("red")


def test_a_render_with_nothing_to_draw(screen):
    canvas, sprite = Canvas.wrap(screen), solid((1, 0, 0))
    canvas.blit(dot(1), (0, 0))
    with pytest.raises(ValueError, match="threads"):
        canvas.render(threads=0)
    canvas.draw(sprite, -9, 0)
    held, sprite = weakref.ref(sprite), None
    canvas.render()
    assert held() is None


@pytest.mark.native
def test_ctrl_c():
    setup = """
import os
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame
from fastcore.raster import Canvas
canvas, sheet = Canvas.wrap(pygame.Surface((999, 999))), pygame.Surface((999, 999), pygame.SRCALPHA)
items = [(sheet.subsurface(0, 0, 999, 999), (0, 0)) for _ in range(20_000)]
"""
    assert_interruptible(setup, "canvas.fblits(items)", "canvas.render()")
