"""Faults that renderers commonly have. These tests do not depend on pyref."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fastcore.raster import Canvas, Sprite
from tests.raster.helpers import BLENDS, FILTERS, disc, drawn, noise, solid

pytestmark = pytest.mark.usefixtures("isa")
CENTRE = (0.5, 0.5)
both_filters = pytest.mark.parametrize("filter", FILTERS)


def test_no_dark_fringe():
    canvas, sprite = Canvas(64, 64, color=(255, 255, 255)), Sprite(disc(32))
    for angle in range(0, 360, 7):
        canvas.draw(sprite, 31.3, 32.6, angle=angle, scale=1.3, anchor=CENTRE, filter="bilinear")
    assert (canvas.to_array() == 255).all()


@pytest.mark.parametrize("angle", [0, 33])
def test_sheet_cells_do_not_bleed(angle):
    sheet = np.full((24, 24, 3), (0, 255, 0), np.uint8)
    sheet[8:16, 8:16] = (255, 0, 0)
    for cell in (Sprite(sheet).split(8, 8)[4], Sprite(sheet).region(8, 8, 8, 8)):
        frame = drawn((64, 64), cell, 10.3, 20.4, scale=4, angle=angle, filter="bilinear")
        assert set(map(tuple, frame.reshape(-1, 4).tolist())) == {(0, 0, 0, 0), (255, 0, 0, 255)}


@both_filters
@pytest.mark.parametrize("scale", [1, 1.1, 0.37, 4 / 3, 2.5])
@pytest.mark.parametrize("angle", [0, 90, 17.5, 45])
def test_tiles_leave_no_gap_and_never_overlap(filter, scale, angle):
    row, column = np.mgrid[-16:16, -16:16].reshape(2, -1) * 10 * scale
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    for offset in (0.25, 0.5, 0.5 + 1 / 512, 0.5 - 1 / 512, 0.1, 1 / 3):
        x = 35 + offset + column * cosine + row * sine
        y = 35 + offset + row * cosine - column * sine
        canvas = Canvas(70, 70)
        look = {"scale": scale, "angle": angle, "filter": filter}
        canvas.draw_many([solid((7, 7, 7), 10, 10)], 0, x, y, blend="add", **look)
        assert (canvas.to_array()[..., :3] == 7).all()


@both_filters
def test_no_seam_at_the_edge_of_a_region_or_strip(filter):
    """The same drawing, moved by whole pixels across those edges, has the same pixels."""
    sprite, look = Sprite(noise(1, 20, 20)), {"angle": 31, "anchor": CENTRE, "filter": filter}
    alone = drawn((32, 32), sprite, 16.25, 16.75, **look)
    for left, top, partition in ((2035, 13, "bands"), (1040, 19, "quadrants")):
        canvas = Canvas(2111, 71, color=(0, 0, 0, 0))
        canvas.draw(sprite, left + 16.25, top + 16.75, **look)
        canvas.render(threads=2, partition=partition)
        assert_array_equal(canvas.to_array()[top : top + 32, left : left + 32], alone)


@both_filters
@pytest.mark.parametrize("turns", [-1, 0, 1, 2, 3, 4, 401])
@pytest.mark.parametrize("shape", [(6, 10), (5, 9), (7, 40)])
def test_quarter_turns(filter, turns, shape):
    pixels = noise(2, *shape, alphas=(255,))
    turned = np.rot90(pixels, turns)
    height, width, _ = turned.shape
    look = {"angle": 90 * turns, "anchor": CENTRE, "filter": filter}
    assert_array_equal(
        drawn((width, height), Sprite(pixels), width / 2, height / 2, **look), turned
    )


@both_filters
def test_flips(filter):
    pixels = noise(3, 9, 5, alphas=(255,))
    for x, y, scale in ((9, 0, (-1, 1)), (0, 5, (1, -1)), (9, 5, (-1, -1))):
        frame = drawn((9, 5), Sprite(pixels), x, y, scale=scale, filter=filter)
        assert_array_equal(frame, pixels[:: scale[1], :: scale[0]])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("offset", [0.5, 0.499, 0.501, 0.25])
def test_nearest_never_doubles_or_drops_a_texel(sign, offset):
    pixels = noise(4, 9, 1, alphas=(255,))
    row = drawn((30, 1), Sprite(pixels), 12 + offset, 0, scale=(sign, 1))[0]
    assert_array_equal(row[row[:, 3] > 0], pixels[0, ::sign])


@pytest.mark.parametrize(
    ("filter", "x", "y"), [("nearest", 24, 23), ("bilinear", 24, 23), ("bilinear", 23.37, 24.81)]
)
def test_a_turning_disc_does_not_wobble(filter, x, y):
    sprite, centres = Sprite(disc(32)), np.arange(48) + 0.5
    for angle in range(360):
        alpha = drawn((48, 48), sprite, x, y, angle=angle, anchor=CENTRE, filter=filter)[..., 3]
        centroid = alpha.sum(axis=0) @ centres, alpha.sum(axis=1) @ centres
        assert np.hypot(*(np.divide(centroid, alpha.sum()) - (x, y))) < 0.1


def test_translucent_over_translucent():
    red, blue = solid((255, 0, 0, 128)), (0, 0, 255, 128)
    target = np.array([[blue]], np.uint8)
    canvas = Canvas.wrap(target)
    canvas.draw(red, 0, 0)
    canvas.render()
    for result in (target, drawn((1, 1), red, 0, 0, color=blue)):
        assert_allclose(result[0, 0], (170, 0, 85, 192), atol=1)


@pytest.mark.parametrize(
    ("blend", "result"),
    [
        ("over", (100, 100, 75, 255)),
        ("add", (200, 150, 125, 255)),
        ("multiply", (100, 69, 60, 255)),
        ("copy", (0, 100, 50, 128)),
    ],
)
def test_blend_modes(blend, result):
    frame = drawn((1, 1), solid((0, 100, 50, 128)), 0, 0, color=(200, 100, 100), blend=blend)
    assert_allclose(frame[0, 0], result, atol=1)


def test_tint_and_alpha():
    sprite = Sprite(noise(5, 16, 16))
    plain = drawn((16, 16), sprite, 0, 0, tint=(255, 255, 255), alpha=255)
    assert_array_equal(plain, sprite.to_array())
    tinted = drawn((1, 1), solid((200, 200, 200)), 0, 0, tint=(255, 128, 0), alpha=51)
    assert tinted.tolist() == [[[200, 100, 0, 51]]]


@both_filters
@pytest.mark.parametrize("angle", [0, 20])
def test_one_pixel_fills_the_frame(filter, angle):
    look = {"scale": 40_000, "angle": angle, "anchor": CENTRE, "filter": filter}
    assert (drawn((1920, 1080), solid((1, 2, 3)), 960, 540, **look) == (1, 2, 3, 255)).all()


def test_a_huge_sprites_texels_meet_where_they_should():
    frame = drawn((9, 1), Sprite([[10, 20]]), 4, 0, scale=40_000, anchor=CENTRE)
    assert frame[0, :, 0].tolist() == [10] * 4 + [20] * 5


@both_filters
@pytest.mark.parametrize("angle", [0, 10])
@pytest.mark.parametrize(
    "place",
    [
        *({"y": far} for far in (65_546, -65_526, 2**32 + 10, 1e30, -1e30, 1.7e308, 10**400)),
        *({"x": far} for far in (65_546, 2**24 + 10, 1e30)),
        *({"scale": scale} for scale in (0, (0, 1), (1, -0.0), 5e-324)),
        {"anchor": (1e308, -1e308), "scale": 1e9},
        {"clip": (3, 3, 0, 9)},
        {"clip": (65_546, 0, 10**30, 99)},
    ],
    ids=lambda place: str(place)[:30],
)
def test_nothing_is_drawn(filter, angle, place):
    options = {"x": 10, "y": 10, "angle": angle, "filter": filter, "blend": "copy"} | place
    assert not drawn((40, 40), solid((9, 9, 9), 16, 16), **options).any()


def test_a_sprite_keeps_the_pixels_it_was_made_from():
    target = noise(6, 20, 9, alphas=(255,))
    before, canvas = target.copy(), Canvas.wrap(target)
    sprite = Sprite(target)
    canvas.clear((0, 0, 0))
    canvas.draw(sprite, 3, 2)
    canvas.render()
    assert_array_equal(target[2:, 3:], before[:-2, :-3])


@pytest.mark.parametrize("blend", BLENDS[:3])
def test_faint_pixels_that_nothing_changes_keep_their_colour(blend):
    target = noise(7, 40, 40, alphas=(0, 1, 2, None))
    before, canvas = target.copy(), Canvas.wrap(target)
    canvas.draw(Sprite(disc(40)), 0, 0, blend=blend)
    canvas.render()
    outside = disc(40)[..., 3] == 0
    assert_array_equal(target[outside], before[outside])
    assert_array_equal(canvas.to_array(), target)


@pytest.mark.parametrize(("count", "turned"), [(300, 0.5), (5000, 0), (700, 1)])
def test_skipping_hidden_pixels_changes_nothing(count, turned):
    """Rendering after each command leaves nothing to skip. Large counts overfill the stack."""
    rng = np.random.default_rng(count)
    sprites = [Sprite(noise(i, *size)) for i, size in enumerate([(70, 30), (9, 9), (150, 20)])]
    sprites.append(Sprite(disc(24)))
    together, apart = Canvas(190, 30), Canvas(190, 30)
    for _ in range(count):
        look = {
            "angle": rng.uniform(0, 30) * (rng.random() < turned),
            "blend": rng.choice(BLENDS, p=(0.8, 0.1, 0.098, 0.002)).item(),
            "alpha": 255 if rng.random() < 0.01 + 30 / count else 3,
        }
        command = sprites[rng.integers(4)], rng.uniform(-40, 180), rng.uniform(-10, 20)
        together.draw(*command, **look)
        apart.draw(*command, **look)
        apart.render()
    assert_array_equal(together.to_array(), apart.to_array())
