"""Frames that are painted in grey, against Pillow's grey of the same frames in colour."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from fastcore.raster import Batch, Sprite
from tests.raster.helpers import noise


def pillow_grey(frames):
    stacked = Image.fromarray(frames.reshape(-1, *frames.shape[2:]))
    return np.asarray(stacked.convert("L"), int).reshape(frames.shape[:3])


def scattered(background, size=(84, 70), alphas=(0, 1, 77, 128, 200, 255), frames=24, **options):
    rng, batch = np.random.default_rng(1), Batch(frames, *size)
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
def test_within_two_of_pillow(isa, options):
    width, height = options.get("size", (84, 70))
    each = noise(5, width, 24 * height).reshape(24, height, width, 4)
    for background in ("orange", Sprite(each[0]), each):
        expected = pillow_grey(scattered(background, **options).render())
        assert abs(scattered(background, **options).render(grey=True) - expected).max() <= 2


def test_opaque_pixels_are_the_same_however_a_frame_is_painted(isa):
    background = Sprite(noise(5, 84, 70))
    colored = scattered(background, alphas=(0, 255)).render()
    expected = (colored @ (77, 150, 29) + 128) // 256
    assert_array_equal(scattered(background, alphas=(0, 255)).render(grey=True), expected)


def test_neither_threads_nor_strides_nor_other_frames_matter(threads):
    expected, out = scattered("teal").render(grey=True, threads=1), np.zeros((24, 70, 84, 2), "u1")
    assert (expected != (scattered("teal").render() @ (77, 150, 29) + 128) // 256).any()
    scattered("teal").render(grey=True, out=out[:, ::-1, :, 0], threads=threads)
    assert_array_equal(out[:, ::-1, :, 0], expected)
    assert not out[..., 1].any()
    assert_array_equal(scattered("teal", frames=1).render(grey=True), expected[:1])


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 5, 8, 256])
@pytest.mark.parametrize("angle", [0, 180])
def test_stacks_that_the_colour_frame_rounds_one_way(isa, depth, angle):
    """Black of alpha 1 takes nearly half a level from 127, and the colour frame never shows it."""
    veil = Sprite(np.full((2, 2, 4), (0, 0, 0, 1), np.uint8))
    colors = [(r, g, b) for r in (0, 127, 128, 255) for g in range(120, 136) for b in (0, 127, 255)]
    batch, frames = Batch(len(colors), 40, 40), []
    for grey in (False, True):
        batch.clear(colors)
        batch.draw(veil, np.full(depth, 4), 4, angle=angle)
        frames.append(batch.render(grey=grey))
    assert abs(frames[1] - pillow_grey(frames[0])).max() <= 2
