"""pygame's own calls as the queue draws them, each against pygame itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fastcore.raster import Batch, Camera, Canvas, Sprite
from fastcore.raster._pygame.internals import group_blits
from tests.raster.helpers import noise, solid
from tests.raster.targets.test_pygame import FORMATS, SIZE, pixels_of
from tests.support import assert_interruptible, assert_memory_error, assert_no_leak

pygame = pytest.importorskip("pygame")
FLAGS = sorted({value for name, value in vars(pygame).items() if name.startswith("BLEND_")})
PLACES = [
    ((3, 4), None),
    ((-7.9, 30.6), None),
    (pygame.Rect(20, -9, 1, 1), (5, 6, 20, 20)),
    (pygame.Vector2(9.5, 9.5), pygame.Rect(-4, -3, 99, 12)),
    ([60, -5], None),
    (((-60, 3), (2, 2)), None),
    ((3, 3), (-2, -1, 1, 4)),
    ((3, 3), (9, 9, -2, 4)),
]


@pytest.fixture(autouse=True)
def _display():
    pygame.display.init()
    yield
    pygame.display.quit()


def noisy(surface, seed=1):
    surface.blit(from_array(noise(seed, *surface.get_size(), (255,))), (0, 0))
    return surface


def from_array(pixels):
    return pygame.image.frombuffer(pixels, pixels.shape[1::-1], "RGBA").copy()


def source_of(kind, keyed=False, opacity=255):
    surface = FORMATS[kind]()
    surface.get_buffer().write(np.random.default_rng(1).bytes(surface.get_pitch() * SIZE[1]))
    if keyed:
        surface.fill(surface.get_at((0, 0)), (8, 8, 9, 9))
        surface.set_colorkey(surface.get_at((8, 8)))
    surface.set_alpha(opacity)
    return surface


def queuing(surface):
    """A canvas that queues even the blits that it would hand straight to pygame."""
    canvas = Canvas.wrap(surface)
    canvas.get_clip()
    canvas._blitter.hands_over = False
    return canvas


def screens(size=SIZE):
    """A Surface for pygame, and a canvas on its twin."""
    theirs, ours = (noisy(pygame.Surface(size, 0, 32), 2) for _ in range(2))
    return theirs, queuing(ours)


def assert_alike(canvas, surface, blends=1):
    ours = canvas.to_array()[..., :3].astype(int)
    assert_allclose(ours, pixels_of(surface, "RGB"), atol=2 * blends)


@pytest.mark.parametrize("opacity", [255, 100, None])
@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_kind_of_source(kind, keyed, opacity):
    source = source_of(kind, keyed, opacity)
    for dest, area in PLACES:
        screen, canvas = screens()
        assert canvas.blit(source, dest, area) == screen.blit(source, dest, area), (dest, area)
        assert_alike(canvas, screen)


@pytest.mark.parametrize("flags", [0, *FLAGS])
@pytest.mark.parametrize("target", ["display", "srcalpha", "bgr"])
def test_every_flag(target, flags):
    for source in source_of("srcalpha"), source_of("bgr", True):
        if flags == pygame.BLEND_PREMULTIPLIED:
            source = source_of("srcalpha").premul_alpha()
        screen = source_of(target)
        twin = screen.copy()
        canvas = queuing(twin)
        for dest, area in PLACES[1::3]:
            assert canvas.blit(source, dest, area, flags) == screen.blit(source, dest, area, flags)
        canvas.render()
        assert_allclose(pixels_of(twin).astype(int), pixels_of(screen), atol=2)


@pytest.mark.parametrize("flags", [0, pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_SUB])
@pytest.mark.parametrize("channels", [None, 3, 4])
def test_targets_that_are_no_surfaces(channels, flags):
    screen, source = pygame.Surface(SIZE, 0, 32), source_of("srcalpha")
    pixels = np.full((SIZE[1], SIZE[0], channels or 4), 255, np.uint8)
    canvas = Canvas.wrap(pixels) if channels else Canvas(*SIZE)

    def draw(target):
        results = [target.fill("orange"), target.set_clip((2, 3, 30, 99)), target.get_clip()]
        results.append(target.fill((9, 80, 70), (-5, 20, 20, 40), flags))
        results += target.blits([(source, dest, area, flags) for dest, area in PLACES[1::3]])
        return [*results, target.get_rect(center=(1, 2)), target.get_size(), target.get_height()]

    assert draw(canvas) == draw(screen)
    assert_alike(canvas, screen)


@pytest.mark.parametrize("kind", ["Group", "RenderUpdates", "LayeredUpdates", "LayeredDirty"])
def test_groups(kind):
    pygame.display.set_mode(SIZE)
    images = [source_of(*look).subsurface(4, 4, 9, 9) for look in (["srcalpha"], ["bgr", True])]
    background = noisy(pygame.Surface(SIZE), 5)

    def play(target):
        rng, group, results = np.random.default_rng(1), getattr(pygame.sprite, kind)(), []
        for i in range(12):
            sprite = pygame.sprite.DirtySprite()
            sprite.image, sprite.dirty = images[i % 2], 2
            group.add(sprite)
        for _ in range(3):
            for sprite in group:
                sprite.rect = pygame.Rect(*rng.integers(-12, 45, 2).tolist(), 9, 9)
            group.clear(target, background)
            results.append([tuple(rect) for rect in group.draw(target)])
        return results

    screen, canvas = screens()
    assert play(canvas) == play(screen)
    assert_alike(canvas, screen, blends=2)


@pytest.mark.parametrize("kind", ["display", "srcalpha", "palette"])
@pytest.mark.parametrize("call", ["blit", "fblits"])
def test_a_surface_is_drawn_as_it_was_at_each_call(kind, call):
    source = source_of(kind)
    changes = [
        lambda: source.set_at((42, 36), "red"),
        lambda: source.set_colorkey("red"),
        lambda: source.set_alpha(90),
        lambda: source.set_alpha(255),
        lambda: source.set_palette([(7, 7, 70)] * 256) if kind == "palette" else None,
        lambda: source.get_buffer().write(bytes(range(40))),
    ]
    screen, canvas = screens((SIZE[0], SIZE[1] * len(changes)))
    for i, change in enumerate(changes):
        change()
        for target in (canvas, screen):
            arguments = (source, (0, i * SIZE[1]))
            target.blit(*arguments) if call == "blit" else target.fblits([arguments])
    source.fill("black")
    assert_alike(canvas, screen)


@pytest.mark.parametrize("kind", ["display", "srcalpha", "bgr", "palette"])
@pytest.mark.parametrize("call", ["blits", "fblits"])
@pytest.mark.parametrize("wraps", ["surface", "array"])
@pytest.mark.parametrize("cut", [False, True], ids=["whole", "subsurface"])
def test_a_generator_may_change_anything_between_its_items(cut, wraps, call, kind):
    def trail(target):
        source = source_of(kind).subsurface(1, 1, 41, 35) if cut else source_of(kind)
        place = pygame.Rect(0, 0, 1, 1)
        for change in [
            lambda: None,
            lambda: source.set_alpha(90),
            lambda: source.set_alpha(255),
            lambda: source.set_at((40, 34), "red"),
            lambda: source.set_colorkey("red"),
            lambda: source.set_colorkey(None),
            lambda: source.set_palette([(7, 7, 70)] * 256) if kind == "palette" else None,
            lambda: source.scroll(1),
            lambda: target.set_clip(5, 0, 9, 999),
        ]:
            change()
            yield source, (-99, 0)
            yield source, place
            place.y += SIZE[1]

    screen, canvas = screens((SIZE[0], 9 * SIZE[1]))
    if wraps == "array":
        canvas = Canvas.wrap(pixels_of(screen, "RGB"))
    ours, theirs = (getattr(target, call)(trail(target)) for target in (canvas, screen))
    assert call == "fblits" or ours[1::2] == theirs[1::2]
    assert_alike(canvas, screen)


def test_a_group_whose_sprites_compute_their_images():
    shared = pygame.Surface((1, 1))

    class Fading(pygame.sprite.Sprite):
        @property
        def image(self):
            shared.fill((self.rect.x + 1, 0, 0))
            return shared

    canvas, sprites = Canvas(3, 1), [Fading() for _ in range(3)]
    for x, sprite in enumerate(sprites):
        sprite.rect = pygame.Rect(x, 0, 1, 1)
    pygame.sprite.Group(sprites).draw(canvas)
    assert canvas.to_array()[0, :, 0].tolist() == [1, 2, 3]


def test_an_ordinary_group_is_spared_the_checks():
    class Target:
        def blits(self, sequence):
            items = group_blits(sequence)
            assert items == [(one.image, one.rect, None, 3) for one in group]
            return [rect for _, rect, *_ in items]

    sprite = type("Ship", (pygame.sprite.Sprite,), {"image": pygame.Surface((1, 1))})()
    sprite.rect = pygame.Rect(1, 2, 3, 4)
    plain = pygame.sprite.Sprite()
    plain.image, plain.rect = pygame.Surface((2, 2)), pygame.Rect(5, 6, 7, 8)
    (group := pygame.sprite.Group(sprite, plain)).draw(Target(), special_flags=3)
    assert group.spritedict == {sprite: sprite.rect, plain: plain.rect}
    (group := pygame.sprite.Group()).draw(Target())


def test_a_generator_may_have_pygame_encode_its_source():
    def trail():
        source = noisy(pygame.Surface((9, 9)))
        source.set_colorkey("red", pygame.RLEACCEL)
        for x in range(0, 36, 9):
            yield source, (x, 0)
            source.set_at((x // 9, 0), "red")
            pygame.Surface(SIZE).blit(source, (0, 0))  # This frees its pixels.

    screen, canvas = screens()
    assert canvas.blits(trail()) == screen.blits(trail())
    assert_alike(canvas, screen)


def test_a_generator_may_draw_on_the_canvas_that_it_yields():
    def trail():
        layer = Canvas(1, 1)
        for x in range(3):
            layer.clear((x + 1, 0, 0))
            yield layer, (x, 0)

    canvas = Canvas(3, 1)
    canvas.fblits(trail())
    assert canvas.to_array()[0, :, 0].tolist() == [1, 2, 3]


@pytest.mark.parametrize("opacity", [255, 100, None])
@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_kind_of_source_on_a_surface_with_alpha(kind, keyed, opacity):
    source, screen = source_of(kind, keyed, opacity), from_array(noise(2, *SIZE))
    canvas = queuing(twin := screen.copy())
    assert canvas.blit(source, (3, 4)) == screen.blit(source, (3, 4))
    canvas.render()
    assert_allclose(pixels_of(twin).astype(int), pixels_of(screen), atol=2)


@pytest.mark.parametrize(
    "arguments",
    [(1, 2, 3, 4), ((1, 2), (3, 4)), (-1.5, 2.5, 99, 4), (5, 5, -2, 3), ([1, 2, 3, 4],), (None,)],
)
@pytest.mark.parametrize("wraps", [False, True])
def test_set_clip_takes_what_pygames_does(wraps, arguments):
    screen = pygame.Surface(SIZE)
    canvas = queuing(screen.copy()) if wraps else Canvas(*SIZE)
    for target in screen, canvas:
        target.set_clip(*arguments)
        target.fill("tan")
    assert canvas.get_clip() == screen.get_clip()
    assert_alike(canvas, screen)


def test_surfaces_that_a_generator_makes_and_drops():
    def sequence():
        for x in range(600):
            surface = pygame.Surface((1, 1))
            surface.fill((x % 251, 0, 0))
            yield surface, (x, 0)

    canvas = Canvas(600, 1)
    assert canvas.blits(sequence(), doreturn=False) is None
    assert_array_equal(canvas.to_array()[0, :, 0], np.arange(600) % 251)


@pytest.mark.parametrize("opacity", [255, 120])
def test_a_run_length_encoded_source(opacity):
    source, (screen, canvas) = source_of("bgr", True).convert(pygame.Surface((1, 1))), screens()
    source.set_colorkey(source.get_colorkey(), pygame.RLEACCEL)
    source.set_alpha(opacity, pygame.RLEACCEL)
    part = source.subsurface(5, 5, 9, 9)
    part.set_alpha(opacity)
    for image, dest, area in ((source, (20, 1), None), (part, (1, 1), (5, 5, 9, 9))):
        pygame.Surface(SIZE).blit(source, (0, 0))
        assert source.get_flags() & pygame.RLEACCEL
        canvas.blit(image, dest)
        screen.blit(source, dest, area)
    assert_alike(canvas, screen)


@pytest.mark.parametrize("opacity", [255, 120])
@pytest.mark.parametrize("kind", FORMATS)
def test_a_key_that_asks_for_run_length_encoding(kind, opacity):
    screen, canvas = screens()
    for target in (screen, canvas):
        source = source_of(kind, True, opacity)
        source.set_colorkey(source.get_colorkey(), pygame.RLEACCEL)
        target.blits([(source, (-3, 2)), (source, (30, 2))])
    assert_alike(canvas, screen, blends=2)


@pytest.mark.parametrize("flags", [0, pygame.BLEND_RGB_ADD])
@pytest.mark.parametrize("alphas", [(255,), (0, 255), (0, 255, None)])
@pytest.mark.parametrize("wraps", ["surface", "array"])
def test_a_source_larger_than_the_target(wraps, alphas, flags):
    pixels = noise(3, 700, 500, alphas)
    source = from_array(pixels)
    source.set_alpha(None if alphas == (255,) else 255)
    screen, canvas = screens((400, 300))
    if wraps == "array":
        canvas = Canvas.wrap(pixels_of(screen, "RGB"))
    sequence = [(source, (-250, -130)), (source, (390, 5))]
    assert canvas.fblits(sequence, flags) is screen.fblits(sequence, flags)
    assert_alike(canvas, screen, blends=2)


def test_a_blit_heeds_the_clip_of_its_own_moment_and_no_camera():
    screen, red, dot = pygame.Surface((5, 1)), solid((200, 0, 0), 5, 1), solid((9, 0, 0), 9, 9)
    canvas = queuing(screen)
    canvas.camera = Camera(2.5, 0.5, zoom=3)
    screen.set_clip(0, 0, 2, 1)
    assert canvas.blit(red, (0, 0)) == (0, 0, 2, 1)
    screen.set_clip(3, 0, 1, 1)
    canvas.clear((5, 0, 0))
    canvas.draw(dot, 0, 0, blend="add")
    assert canvas.to_array()[0, :, 0].tolist() == [200, 200, 0, 14, 0]


def test_the_target_as_its_own_source():
    screen = pygame.Surface((4, 1))
    canvas = queuing(screen)
    for x, source in enumerate([screen, screen.subsurface(0, 0, 1, 1), canvas], 1):
        canvas.draw(solid((x, 0, 0)), 0, 0)
        canvas.blit(source, (x, 0), (0, 0, 1, 1))
    assert canvas.to_array()[0, :, 0].tolist() == [3, 1, 2, 3]


def test_a_canvas_is_a_sprite_as_it_is_at_the_call():
    pixels, layer = noise(1, 9, 7), Canvas(9, 7, color=(0, 0, 0, 0))
    calls = [
        lambda target, source: target.draw(source, 3, 9, angle=30),
        lambda target, source: target.draw_many([source], 0, [1, 5], 2),
        lambda target, source: target.blit(source, (4, 4), (1, 1, 5, 5)),
        lambda target, source: target.blit(source, (4, 4), None, pygame.BLEND_RGB_MAX),
    ]
    for call in calls:
        ours, wanted = Canvas(16, 16, color="navy"), Canvas(16, 16, color="navy")
        layer.draw(Sprite(pixels), 0, 0, blend="copy")
        call(ours, layer)
        layer.clear("red")
        layer.render()
        call(wanted, Sprite(pixels))
        assert_array_equal(ours.to_array(), wanted.to_array())
    batch = Batch(2, 9, 7)
    batch.clear(layer)
    assert (batch.render() == (255, 0, 0)).all()
    assert Sprite(layer).to_array()[0, 0].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize(
    ("item", "error", "message"),
    [
        ((None, (0, 0)), TypeError, "source must be a pygame Surface"),
        ((solid((1, 1, 1)), "ab"), TypeError, "dest must be"),
        ((solid((1, 1, 1)), (np.nan, 0)), ValueError, "dest must be finite"),
        ((solid((1, 1, 1)), (0, 0), (1, 2, 3)), TypeError, "area must be a rectangle"),
        ((solid((1, 1, 1)),), ValueError, "each item must be"),
        (5, ValueError, "each item must be"),
    ],
)
def test_a_refused_call_queues_nothing(item, error, message):
    canvas = Canvas(2, 1)
    canvas.blit(solid((7, 7, 7)), (0, 0))
    with pytest.raises(error, match=message):
        canvas.blits([(solid((9, 9, 9)), (1, 0)), item])
    assert canvas.to_array()[0, :, 0].tolist() == [7, 0]


SETUP = """
import itertools, os
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame
from fastcore.raster import Canvas
canvas, image = Canvas.wrap(pygame.Surface((64, 64))), pygame.Surface((8, 8), pygame.SRCALPHA)
canvas.get_clip()
canvas._blitter.hands_over = False
"""


@pytest.mark.native
def test_ctrl_c():
    call = "canvas.fblits(itertools.repeat((image, (-99, 0))))"
    assert_interruptible(SETUP, call, "canvas.render()")


@pytest.mark.native
def test_a_surface_that_keeps_changing_does_not_leak():
    change = "image.scroll(1); image.set_at((0, 0), next(colors))"
    call = f"{change}; canvas.blits([(image, (1, 1))]); canvas.render()"
    assert_no_leak(SETUP + "colors = itertools.count()", call, calls=8000)


@pytest.mark.native
def test_no_memory_for_a_snapshot():
    setup = SETUP + "big = pygame.Surface((4000, 4000)); canvas = Canvas(4000, 4000)"
    assert_memory_error(setup, "canvas.blit(big, (0, 0))", "assert not big.get_locked()")


def test_a_full_screen_has_negative_flags_on_windows():
    class Screen(pygame.Surface):
        def get_flags(self):
            return super().get_flags() - 2**31  # FULLSCREEN is the sign of a 32-bit `long`.

    screen, dot = Screen((4, 4), 0, 32), pygame.Surface((1, 1), 0, 32)
    dot.fill("red")
    canvas = queuing(screen)
    canvas.blit(dot, (1, 2))
    canvas.render()
    assert screen.get_at((1, 2)) == pygame.Color("red")
