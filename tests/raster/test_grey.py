"""Grey frames are the luma of the same frames in colour."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from fastcore.raster import Batch, Canvas, Sprite
from tests.raster.helpers import noise


def pillow_grey(frames):
    stacked = Image.fromarray(frames.reshape(-1, *frames.shape[2:]))
    return np.asarray(stacked.convert("L"), int).reshape(frames.shape[:3])


def luma(frames):
    return (frames @ (77, 150, 29) + 128) // 256


def scattered(background, size=(84, 70), frames=24, **options):
    rng, batch = np.random.default_rng(1), Batch(frames, *size)
    alphas = (0, 1, 77, 128, 200, 255)
    pictures = [noise(i, *shape, alphas) for i, shape in enumerate([(3, 5), (19, 9)])]
    pictures += [noise(3, 5, 40, (255,)), noise(4, 12, 12, (0, 255))]
    x, y, angle, scale = rng.random((4, 24, 10))[:, :frames]
    batch.clear(background)
    batch.draw_many(
        [Sprite(pixels) for pixels in pictures],
        np.arange(10) % 4,
        x * (size[0] + 20) - 10,
        y * (size[1] + 20) - 10,
        angle=np.where(angle < 0.5, angle * 720, 0),
        scale=np.where(scale < 0.3, 0.4 + scale * 4, 1),
        **options,
    )
    return batch


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tint": (250, 90, 170), "alpha": 200},
        {"clip": (9, 7, 50, 41)},
        {"blend": "copy"},
        {"blend": "add"},
        {"filter": "bilinear"},
        {"size": (256, 64)},
        {"size": (257, 63)},
        {"size": (1, 300)},
    ],
    ids=str,
)
def test_the_luma_of_the_colour_frame_and_within_one_of_pillow(isa, options):
    width, height = options.get("size", (84, 70))
    each = noise(5, width, 24 * height).reshape(24, height, width, 4)
    for background in ("orange", Sprite(each[0]), each):
        colored = scattered(background, **options).render()
        grey = scattered(background, **options).render(grey=True)
        assert_array_equal(grey, luma(colored))
        assert abs(grey - pillow_grey(colored)).max() <= 1


def test_neither_threads_nor_strides_nor_other_frames_matter(threads):
    expected, out = scattered("teal").render(grey=True, threads=1), np.zeros((24, 70, 84, 2), "u1")
    scattered("teal").render(grey=True, out=out[:, ::-1, :, 0], threads=threads)
    assert_array_equal(out[:, ::-1, :, 0], expected)
    assert not out[..., 1].any()
    assert_array_equal(scattered("teal", frames=1).render(grey=True), expected[:1])


def test_a_heavy_frame_among_light_ones(threads):
    """It takes several passes, and must not be turned to grey between them."""
    veil, batch, frames = Sprite(noise(1, 2, 2, (3, 9))), Batch(3, 300, 300), []
    index = np.where(np.arange(600) < [[2], [600], [1]], 0, -1)
    for grey in (False, True):
        batch.clear("teal")
        batch.draw_many([veil], index, 0, 0, scale=150, filter="bilinear")
        frames.append(batch.render(grey=grey, threads=threads))
    assert_array_equal(frames[1], luma(frames[0]))
    canvas = Canvas(300, 300, color="teal")
    canvas.draw_many([veil], index[1], 0, 0, scale=150, filter="bilinear")
    assert_array_equal(frames[0][1], canvas.to_array()[..., :3])
