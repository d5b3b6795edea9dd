"""The smooth filter, against pyref and against supersampled pictures."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Canvas, Sprite, render_batch
from pyref import raster as pyref
from tests.raster.helpers import (
    assert_close,
    disc,
    drawn,
    edge_error,
    expected,
    noise,
    picture,
    queue,
    supersampled,
)
from tests.raster.paint.test_reference import pick, random_pose, random_sprite, random_style
from tests.support import assert_interruptible


@pytest.mark.parametrize("seed", range(25))
def test_against_pyref(isa, seed):
    rng = np.random.default_rng(seed)
    width, height = pick(rng, 1, 8, 19), pick(rng, 5, 20, 35)
    style = random_style(rng, width, height) | {"filter": "smooth"}
    command = pyref.Draw(random_sprite(rng), **random_pose(rng, width, height), **style)
    target = noise(seed, width, height)[..., :3]
    reference = expected(target, [command])
    canvas = Canvas.wrap(target)
    queue(canvas, [command])
    canvas.render()
    assert_close(target, reference, 1)


@pytest.mark.parametrize("angle", [0, 30, 90, 180])
@pytest.mark.parametrize("scale", [1e-9, 1e-3, 0.3, 300, 1e9])
def test_extreme_scales(isa, scale, angle):
    sprite, target = picture(noise(3, 4, 4, (255,))), np.zeros((7, 7, 3), np.uint8)
    for other in (scale, -2):
        command = pyref.Draw(sprite, 3.3, 3.502, angle, (scale, other), (0.5, 0.5), filter="smooth")
        canvas = Canvas(7, 7)
        queue(canvas, [command])
        assert_close(canvas.to_array()[..., :3], expected(target, [command]), 1)


@pytest.mark.parametrize("width", [60, 4096, 4100, 32000])
@pytest.mark.parametrize("pixels", [1, 4])
def test_shrinking_gives_the_mean(isa, width, pixels):
    texels = noise(1, width, 6, (255,))
    frame = drawn((pixels, 2), Sprite(texels), 0, 0, scale=(pixels / width, 1 / 3), filter="smooth")
    assert_close(frame, texels.reshape(2, 3, pixels, -1, 4).mean(axis=(1, 3)), 0.6)


def test_a_thin_line_keeps_its_weight_wherever_it_falls():
    texels = np.zeros((400, 600), np.uint8)
    texels[300] = 255
    y = np.linspace(0, 1, 17)[:, None]
    frames = render_batch([Sprite(texels)], 0, 0, y, scale=0.14, size=(84, 57), filter="smooth")
    assert_close(frames.sum(axis=1), 255 * 0.14, 1)


def test_enlarged_pixel_art_stays_crisp(isa):
    art = Sprite(noise(2, 9, 12, (255,)))
    assert_array_equal(
        drawn((27, 36), art, 0, 0, scale=3, filter="smooth"), drawn((27, 36), art, 0, 0, scale=3)
    )
    row = drawn((6, 1), Sprite([[0, 200]]), 0, 0, scale=2.5, filter="smooth", color="white")[0]
    assert row[:, 0].tolist() == [0, 0, 100, 200, 200, 255]


def test_a_region_takes_nothing_from_its_neighbours():
    sheet = noise(4, 128, 24)
    for angle, scale in ((0, 0.4), (0, 2.3), (20, 0.4), (20, 1), (20, 3)):
        options = {"angle": angle, "scale": scale, "filter": "smooth"}
        assert_array_equal(
            drawn((40, 40), Sprite(sheet).region(9, 7, 11, 10), 3.3, 12.6, **options),
            drawn((40, 40), Sprite(sheet[7:17, 9:20]), 3.3, 12.6, **options),
        )


@pytest.mark.parametrize("angle", [0, 7, 30, 45])
@pytest.mark.parametrize("scale", [0.2, 0.7, 1, 3.3])
def test_edges_against_a_supersampled_picture(angle, scale):
    side = round(24 / scale)
    square, round_one = (
        np.full((side, side), 255, np.uint8),
        (disc(side)[..., 3] > 0) * np.uint8(255),
    )
    for texels in (square, round_one):
        options = {"angle": angle, "anchor": (0.5, 0.5), "color": "black"}
        ours = drawn((40, 40), Sprite(texels), 20.3, 19.6, scale=scale, filter="smooth", **options)
        fine = drawn((640, 640), Sprite(texels), 324.8, 313.6, scale=16 * scale, **options)
        assert edge_error(ours[..., 0], supersampled(fine[..., 0])) <= 6


@pytest.mark.native
@pytest.mark.parametrize("target", ["Canvas(2000, 2000)", "Batch(2, 2000, 2000)"])
def test_ctrl_c_within_one_sprite(target):
    setup = f"""
        import numpy as np
        from fastcore.raster import Batch, Canvas, Sprite
        target, sprite = {target}, Sprite(np.zeros((4, 30000), np.uint8))
        target.draw(sprite, 0, 0, scale=(5e-5, 700), angle=45, filter="smooth")
    """
    assert_interruptible(setup, "target.render(threads=1)")


def test_a_sprite_that_is_painted_in_parts_has_the_same_pixels():
    sprite, frames = Sprite(noise(5, 30000, 3)), []
    options = {"scale": (5e-5, 200), "angle": 45, "filter": "smooth"}
    for clips in ([None], [(0, y, 400, 4) for y in range(0, 400, 4)]):
        frames.append(noise(6, 400, 400, (255,))[..., :3].copy())
        canvas = Canvas.wrap(frames[-1])
        canvas.circles(90, 90, 40, (0, 99, 0, 99))
        for clip in clips:
            canvas.draw(sprite, 0, 0, clip=clip, **options)
        canvas.circles(190, 190, 40, (0, 99, 0, 99))
        canvas.render()
    assert_array_equal(*frames)
