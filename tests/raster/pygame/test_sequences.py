"""Random sequences of calls on a canvas, against the same on a plain Surface."""

import random

import pytest
from numpy.testing import assert_allclose

from fastcore.raster import Canvas, Sprite
from tests.raster.helpers import noise
from tests.raster.pygame.test_blits import from_array, noisy, source_of
from tests.raster.targets.test_pygame import FORMATS, pixels_of

pygame = pytest.importorskip("pygame")
SIZE = (300, 260)  # A source of this size is a background or a light map.
CLIPS = [None, None, None, (0, 0, 290, 250), (20, 9, 40, 50), (45, 30, 99, 99), (280, 0, 99, 9)]
ADD, SUB, MULT = pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_SUB, pygame.BLEND_RGB_MULT


class Model:
    """A Surface, and the calls since the last render. That render's clip limits our own calls."""

    def __init__(self, surface):
        self.surface, self.calls, self.own_clip = surface, [], None

    def add(self, method, *arguments, own=False):
        """Returns what pygame would."""
        if own:
            self.own_clip = self.surface.get_clip()
        self.calls.append((own or self.surface.get_clip(), method, arguments))
        return getattr(self.surface.copy(), method)(*arguments)

    def render(self):
        last = self.surface.get_clip()
        for clip, method, arguments in self.calls:
            self.surface.set_clip(last if clip is True else clip)
            getattr(self.surface, method)(*arguments)
        self.surface.set_clip(last)
        self.calls.clear()

    def leave_to_pygame(self):
        if self.surface.get_clip() in (self.surface.get_rect(), self.own_clip):
            self.render()


def play(rng, screen, model, small, large):
    canvas, layer = Canvas.wrap(screen), Canvas(30, 20)

    def place():
        return rng.randrange(-9, 70), rng.randrange(-9, 70)

    def color():
        return pygame.Color(*rng.randbytes(3))

    def set_clip():
        clip = rng.choice(CLIPS)
        rng.choice([canvas, screen]).set_clip(clip)
        model.surface.set_clip(clip)

    def draw():
        image, at = rng.choice(small), place()
        canvas.draw(Sprite(image), *at)
        model.add("blit", image.copy(), at, own=True)

    def clear():
        canvas.clear(shade := color())
        model.add("fill", shade, own=True)

    def fill():
        shade, rest = color(), ((*place(), 30, 25), rng.choice([0, ADD]))
        model.leave_to_pygame()
        assert canvas.fill(shade, *rest) == model.add("fill", tuple(shade), *rest)
        shade.r = 0

    def blit():
        image, flags = rng.choice(small), rng.choice([0, 0, ADD, SUB])
        rest = place(), rng.choice([None, (3, 4, 20, 99)]), flags
        if flags == SUB:
            model.leave_to_pygame()
        assert canvas.blit(image, *rest) == model.add("blit", image.copy(), *rest)
        image.scroll(1, 1)

    def blits():
        items = [(rng.choice(small[:2]), place()) for _ in range(rng.choice([2, 50]))]
        copies = {image: image.copy() for image in small[:2]}
        wanted = model.add("blits", [(copies[image], at) for image, at in items])
        assert canvas.blits(rng.choice([items, iter(items)])) == wanted

    def blit_large():
        rest = (0, 0), None, rng.choice([0, ADD, MULT])
        if not rest[2] and screen.get_clip().height > 200:  # A small part of it is queued.
            model.leave_to_pygame()
        assert canvas.blit(large, *rest) == model.add("blit", large.copy(), *rest)
        large.scroll(1, 1)

    def blit_canvas():
        image, rest = pygame.Surface(layer.size, 0, 32), (place(), None, rng.choice([0, MULT]))
        layer.clear(shade := rng.choice(["red", "cyan", "yellow"]))
        image.fill(shade)
        if rest[2]:
            model.leave_to_pygame()
        assert canvas.blit(layer, *rest) == model.add("blit", image, *rest)

    def blit_itself():
        model.render()
        rest = place(), (5, 5, 30, 30)
        image = model.surface.copy()
        assert canvas.blit(rng.choice([canvas, screen]), *rest) == model.add("blit", image, *rest)

    def use_surface():
        model.render()
        line = color(), place(), place()
        assert pygame.draw.line(canvas.surface, *line) == pygame.draw.line(model.surface, *line)

    calls = [set_clip, draw] * 4 + [clear, fill, blit, blit, blits, blit_large, blit_large]
    calls += [blit_canvas, blit_itself, use_surface]
    for _ in range(6):
        for call in rng.choices(calls, k=10):
            call()
        canvas.render(threads=1)
        model.render()
        ours, theirs = (pygame.surfarray.pixels3d(one) for one in (screen, model.surface))
        assert (ours == theirs).all()
        del ours, theirs  # They lock the Surfaces.


@pytest.mark.parametrize("seed", range(20))
def test_any_sequence_of_calls(seed):
    screen = noisy(pygame.Surface(SIZE, 0, 24 if seed % 4 == 3 else 32))
    small = [source_of("bgr", True), source_of("rgbx"), from_array(noise(1, 20, 30, (255,)))]
    # Multiplying by 0 or 255 rounds alike on both sides.
    large = from_array(255 * (noise(2, *SIZE, (255,)) > 40).astype("u1")).convert(screen)
    play(random.Random(seed), screen, Model(screen.copy()), small, large)


@pytest.mark.parametrize("opacity", [255, 100, None])
@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("kind", sorted(FORMATS.keys() - {"332"}))  # pygame crashes on that one.
def test_every_kind_of_source_can_wait_for_the_render(kind, keyed, opacity):
    source = source_of(kind, keyed, opacity)
    theirs, ours = (pygame.Surface((30, 30), pygame.SRCALPHA) for _ in range(2))
    canvas = Canvas.wrap(ours)
    canvas.clear("tan")
    theirs.fill("tan")
    for target in theirs, canvas:
        target.set_clip(2, 3, 20, 20)
        target.blit(source, (1, 1))
        target.blit(source, (9, 9), None, SUB)
        target.set_clip(None)
    source.fill("black")
    assert_allclose(pixels_of(canvas.surface).astype(int), pixels_of(theirs), atol=2)


@pytest.mark.parametrize(
    "command",
    [
        lambda canvas: canvas.clear("white"),
        lambda canvas: canvas.rects(0, 0, 9, 9, "white"),
        lambda canvas: canvas.draw(Sprite(noise(1, 9, 9, (255,)) | 1), 0, 0),
    ],
)
def test_a_fill_renders_commands_within_the_clip_that_they_share(command):
    canvas = Canvas.wrap(pygame.Surface((9, 9), 0, 32))
    canvas.clear("black")
    canvas.set_clip(0, 0, 4, 4)
    command(canvas)
    canvas.fill("red", (1, 1, 1, 1))
    canvas.set_clip(None)
    assert pixels_of(canvas.surface, "RGB").any(axis=2).sum() == 16


def test_an_encoded_source_with_a_key_and_alpha_can_wait_for_the_render():
    theirs, ours = (pygame.Surface((3, 1), pygame.SRCALPHA) for _ in range(2))
    canvas = Canvas.wrap(ours)
    canvas.clear("tan")
    theirs.fill("tan")
    for target in theirs, canvas:
        source = pygame.Surface((2, 1), pygame.SRCALPHA)
        source.fill("red")
        source.set_colorkey("red", pygame.RLEACCEL)
        target.set_clip(0, 0, 1, 1)
        target.blit(source, (0, 0))
        target.set_clip(None)
    assert (pixels_of(canvas.surface) == pixels_of(theirs)).all()


def test_a_refused_call_does_not_wait_for_the_render():
    canvas, dot = Canvas.wrap(pygame.Surface((2, 1), 0, 32)), pygame.Surface((1, 1), 0, 32)
    dot.fill("white")
    canvas.clear((9, 9, 9))
    canvas.set_clip(0, 0, 1, 1)
    with pytest.raises(ValueError, match=r"(?i)color"):
        canvas.fill("no such")
    with pytest.raises(pygame.error):
        canvas.blits([(dot, (0, 0), None, SUB), (dot, (0, 0), None, 99)])
    canvas.set_clip(None)
    assert (pixels_of(canvas.surface, "RGB") == 9).all()
