"""Drawing on Surfaces, and making sprites from them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fastcore.raster import Canvas, Sprite
from pyref import raster as pyref
from tests.raster.helpers import BLENDS, drawn, expected, noise, picture, queue, solid

pygame = pytest.importorskip("pygame")
SIZE = (43, 37)


@pytest.fixture(autouse=True)
def _display():
    pygame.display.init()
    yield
    pygame.display.quit()


def pixels_of(surface, channels="RGBA"):
    data = bytearray(pygame.image.tobytes(surface, channels))
    return np.frombuffer(data, np.uint8).reshape(*surface.get_size()[::-1], -1)


def with_masks(depth, *masks):
    return pygame.Surface(SIZE, pygame.SRCALPHA if masks[3] else 0, depth, masks)


SURFACES = {
    "display": lambda: pygame.display.set_mode(SIZE, depth=32),
    "srcalpha": lambda: pygame.Surface(SIZE, pygame.SRCALPHA),
    "rgba": lambda: with_masks(32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000),
    "argb": lambda: with_masks(32, 0xFF00, 0xFF0000, 0xFF000000, 0xFF),
    "rgbx": lambda: with_masks(32, 0xFF, 0xFF00, 0xFF0000, 0),
    "bgr": lambda: pygame.Surface(SIZE, 0, 24),
    "rgb": lambda: with_masks(24, 0xFF, 0xFF00, 0xFF0000, 0),
}


@pytest.mark.parametrize("area", [(0, 0, *SIZE), (3, 2, 29, 34)], ids=["whole", "subsurface"])
@pytest.mark.parametrize("kind", SURFACES)
def test_surfaces_against_pyref(isa, kind, area):
    surface = SURFACES[kind]()
    for (y, x), _ in np.ndenumerate((start := noise(1, *SIZE))[..., 0]):
        surface.set_at((x, y), start[y, x].tolist())
    channels = "RGBA" if surface.get_masks()[3] else "RGB"
    commands = [
        pyref.Draw(picture(noise(i, 19, 14)), 7 * i - 3, 3 * i + 9, 25 * (i % 2), blend=blend)
        for i, blend in enumerate((*BLENDS[::-1], "copy", "multiply"))
    ]
    reference, (x, y, width, height) = pixels_of(surface, channels), area
    window = reference[y : y + height, x : x + width]
    window[:] = expected(window, commands)

    canvas = Canvas.wrap(surface.subsurface(area) if x else surface)
    queue(canvas, commands)
    canvas.render(threads=2)
    assert_array_equal(pixels_of(surface, channels), reference)
    assert_array_equal(canvas.to_array()[..., : len(channels)], window)
    assert channels == "RGBA" or (canvas.to_array()[..., 3] == 255).all()


@pytest.mark.parametrize("clip", [(5, 3, 27, 31), (30, 33, 99, 99), (50, 50, 2, 2)])
@pytest.mark.parametrize("partition", ["bands", "quadrants"])
@pytest.mark.parametrize("kind", ["display", "srcalpha", "bgr"])
def test_a_surfaces_clip_is_heeded(isa, kind, partition, clip):
    def frame(clip):
        surface = SURFACES[kind]()
        surface.fill((1, 2, 3))
        canvas = Canvas.wrap(surface)
        canvas.clear((40, 50, 60))
        for i in range(6):
            canvas.draw(Sprite(noise(i, 40, 30)), 3 * i - 5, 2 * i, angle=9 * (i % 3))
        surface.set_clip(clip)
        canvas.render(threads=2, partition=partition)
        return canvas.to_array()

    x, y, width, height = clip
    reference = np.full((*SIZE[::-1], 4), (1, 2, 3, 255))
    reference[y : y + height, x : x + width] = frame(None)[y : y + height, x : x + width]
    assert_array_equal(frame(clip), reference)


def test_pygame_can_blit_before_and_after():
    screen, other = SURFACES["display"](), pygame.Surface((2, 1))
    other.fill((1, 2, 3))
    canvas = Canvas.wrap(screen.subsurface((1, 0, 5, 5)))
    canvas.draw(solid((9, 9, 9)), 0, 0)
    screen.blit(other, (0, 0))
    with pytest.raises(ValueError, match="threads") as refused:
        canvas.render(threads=0)
    assert refused.traceback
    assert not screen.get_locked()
    canvas.render()
    other.blit(screen, (0, 0))
    assert pixels_of(other, "RGB").tolist() == [[[1, 2, 3], [9, 9, 9]]]


def test_a_display_that_is_resized_or_closed():
    screen = pygame.display.set_mode((64, 64), depth=32)
    canvas = Canvas.wrap(screen)
    for size in ((8, 8), (200, 100)):
        canvas.draw(solid((9, 9, 9)), 0, 0, scale=300)
        assert pygame.display.set_mode(size, depth=32) is screen
        canvas.render()
        assert canvas.size == size
        assert (pixels_of(screen, "RGB") == 9).all()
    pygame.display.quit()
    with pytest.raises(pygame.error):
        canvas.render()


@pytest.mark.parametrize("depth", [8, 16])
def test_shallow_surfaces_are_refused(depth):
    with pytest.raises(ValueError, match=f"{depth}-bit"):
        Canvas.wrap(pygame.Surface(SIZE, 0, depth))


def cut(surface, depth):
    for _ in range(depth):
        surface = surface.subsurface((2, 1, surface.get_width() - 4, surface.get_height() - 2))
    return surface


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("size", [(8, 8), (200, 9), (900, 700), None], ids=str)
def test_a_subsurface_of_a_display_that_has_gone(size, depth):
    part = cut(pygame.display.set_mode((200, 100), depth=32), depth)
    canvas = Canvas.wrap(part)
    canvas.clear((9, 9, 9))
    if size is None:
        pygame.display.quit()
        pygame.display.init()
    screen = pygame.display.set_mode(size or (200, 100), depth=32)
    for use in (canvas.render, canvas.to_array, lambda: Sprite(part), lambda: Canvas.wrap(part)):
        with pytest.raises(ValueError, match="subsurface's display has"):
            use()
    assert not screen.get_locked()
    assert not pixels_of(screen, "RGB").any()


@pytest.mark.parametrize("depth", [1, 2])
def test_a_subsurface_follows_a_display_that_still_holds_it(depth):
    part = cut(pygame.display.set_mode((200, 100), depth=32), depth)
    canvas = Canvas.wrap(part)
    for height in (100, 3000):
        screen = pygame.display.set_mode((200, height), depth=32)
        canvas.clear((9, 9, 9))
        canvas.render()
        reference = np.zeros((height, 200, 3))
        reference[depth : 100 - depth, 2 * depth : 200 - 2 * depth] = 9
        assert_array_equal(pixels_of(screen, "RGB"), reference)
        assert (Sprite(part).to_array() == (9, 9, 9, 255)).all()


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_run_length_encoded_surface(depth):
    sheet = pygame.Surface((64, 64), 0, 32)
    sheet.fill((9, 9, 9))
    part = cut(sheet, depth)
    sheet.set_colorkey((1, 2, 3), pygame.RLEACCEL)
    pygame.Surface((1, 1), 0, 32).blit(sheet, (0, 0))  # This encodes it, and frees its pixels.
    _in_their_place = [bytearray(64 * 64 * 4) for _ in range(16)]
    assert (Sprite(part).to_array() == (9, 9, 9, 255)).all()
    canvas = Canvas.wrap(part)
    canvas.draw(solid((7, 7, 7)), 0, 0)
    canvas.render()
    assert sheet.get_at((2 * depth, depth)) == (7, 7, 7, 255)
    assert not sheet.get_locked()


@pytest.mark.parametrize("use", [Sprite, lambda sheet: Canvas.wrap(sheet).to_array()])
@pytest.mark.parametrize("depth", [24, 32])
def test_an_encoded_surface_with_a_key_and_alpha_keeps_its_colours(depth, use):
    sheet = pygame.Surface((2, 1), 0, depth)
    sheet.fill("red")
    sheet.set_at((1, 0), (0, 255, 0))
    sheet.set_colorkey("red", pygame.RLEACCEL)
    sheet.set_alpha(128, pygame.RLEACCEL)
    for _ in range(2):
        pygame.Surface((2, 1), 0, depth).blit(sheet, (0, 0))
        assert sheet.get_flags() & pygame.RLEACCEL
        use(sheet)
    assert Sprite(sheet).to_array().tolist() == [[[0, 0, 0, 0], [0, 255, 0, 128]]]


FORMATS = {
    "palette": lambda: pygame.Surface(SIZE, 0, 8),
    "332": lambda: with_masks(8, 0xE0, 0x1C, 3, 0),
    "444": lambda: pygame.Surface(SIZE, 0, 12),
    "555": lambda: pygame.Surface(SIZE, 0, 15),
    "565": lambda: pygame.Surface(SIZE, 0, 16),
    "4444": lambda: pygame.Surface(SIZE, pygame.SRCALPHA, 16),
    "1555": lambda: with_masks(16, 0x7C00, 0x3E0, 0x1F, 0x8000),
    "5551": lambda: with_masks(16, 0xF800, 0x7C0, 0x3E, 1),
    **SURFACES,
}


@pytest.mark.parametrize("opacity", [255, 100, None])
@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_a_sprite_looks_as_its_surface_blits(kind, keyed, opacity):
    surface = FORMATS[kind]()
    if kind == "palette":  # Its colours repeat, and only one entry is the key.
        surface.set_palette([(i % 7 * 40, i % 3 * 100, 9) for i in range(256)])
    surface.get_buffer().write(np.random.default_rng(1).bytes(surface.get_pitch() * SIZE[1]))
    surface.set_colorkey(surface.get_at_mapped((5, 5)) if keyed else None)
    for source in (cut(surface, 2), surface):
        source.set_alpha(opacity)
        settings = source.get_colorkey(), source.get_alpha(), source.get_flags()
        ours = drawn(SIZE, Sprite(source), 0, 0, color=(0, 90, 0))
        assert (source.get_colorkey(), source.get_alpha(), source.get_flags()) == settings
        assert not surface.get_locked()
        screen = pygame.Surface(SIZE, 0, 32)
        screen.fill((0, 90, 0))
        screen.blit(source, (0, 0))
        assert_allclose(ours[..., :3].astype(int), pixels_of(screen, "RGB"), atol=3)


@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind != "palette"])
def test_white_is_white_at_every_depth(kind):
    surface = FORMATS[kind]()
    surface.fill("white")
    surface.lock()
    assert Sprite(surface).to_array().min() >= (254 if kind == "565" else 255)  # As SDL rounds.


def test_empty_text_is_an_empty_sprite():
    pygame.font.init()
    for surface in (pygame.font.Font(None, 20).render("", True, "white"), pygame.Surface((3, 0))):
        sprite = Sprite(surface)
        assert sprite.size == surface.get_size()
        assert not drawn((9, 9), sprite, 1, 1).any()


def test_pygames_own_types_as_options():
    options = {
        "tint": pygame.Color("orange"),
        "scale": pygame.Vector2(2, 1),
        "anchor": pygame.Vector2(),
        "clip": pygame.Rect(0, 0, 3, 1),
    }
    canvas = Canvas(4, 1, color=pygame.Color("blue"))
    canvas.draw(solid((255, 255, 255)), 0, 0, **options)
    canvas.draw_many([solid((255, 255, 255))], [0], [2], [0], **options)
    canvas.draw_many([solid((255, 255, 255))], 0, [1], 0, tint=[options["tint"]])
    assert canvas.to_array()[0, :, :3].tolist() == [[255, 165, 0]] * 3 + [[0, 0, 255]]
