"""Pictures to test with, and the bridge to pyref."""

import numpy as np

from fastcore.raster import Canvas, Sprite
from pyref import raster as pyref

BLENDS = ("over", "add", "multiply", "copy")
FILTERS = ("nearest", "bilinear")


def noise(seed, width, height, alphas=(0, 255, 255, None)):
    """Random straight RGBA, whose alphas are drawn from `alphas`. None stands for any value."""
    rng = np.random.default_rng(seed)
    pixels = rng.integers(0, 256, (height, width, 4), dtype=np.uint8)
    chosen = rng.choice([-1 if alpha is None else alpha for alpha in alphas], (height, width))
    pixels[..., 3] = np.where(chosen < 0, pixels[..., 3], chosen)
    return pixels


def disc(size, color=(255, 255, 255)):
    """A disc with a soft edge, on transparent black."""
    y, x = np.mgrid[:size, :size] + 0.5 - size / 2
    alpha = np.rint(np.clip((size / 2 - np.sqrt(x * x + y * y)) / 2, 0, 1) * 255)
    return np.dstack([(alpha > 0)[..., None] * np.array(color), alpha]).astype(np.uint8)


def solid(color, width=1, height=1):
    return Sprite(np.full((height, width, len(color)), color, np.uint8))


def drawn(size, sprite, x, y, *, color=(0, 0, 0, 0), **options):
    """A new canvas's pixels after one `draw`."""
    canvas = Canvas(*size, color=color)
    canvas.draw(sprite, x, y, **options)
    return canvas.to_array()


def picture(array):
    return [[tuple(pixel) for pixel in row] for row in array.tolist()]


def queue(canvas, commands):
    """Queue pyref's commands on a canvas."""
    for command in commands:
        if isinstance(command, pyref.Clear):
            canvas.clear(command.color)
        else:
            options = dict(vars(command))
            canvas.draw(Sprite(options.pop("sprite")), **options)


def expected(target, commands):
    """pyref's result on a straight array."""
    return np.array(pyref.render(picture(target), commands), np.uint8)


def assert_close(actual, wanted, most):
    np.testing.assert_allclose(np.asarray(actual, float), wanted, rtol=0, atol=most)


def supersampled(fine):
    """The mean of each block of 16 by 16."""
    return fine.reshape(len(fine) // 16, 16, -1, 16).mean(axis=(1, 3))


def edge_error(ours, truth):
    """The mean error on the pixels that are partly covered."""
    return abs(ours - truth)[(truth > 0) & (truth < 255)].mean()
