"""Large scenes have the same pixels on every architecture."""

import numpy as np
import pytest

from fastcore.raster import Batch, Camera, Canvas, Sprite, render_batch
from tests.raster.helpers import BLENDS, FILTERS, disc, noise
from tests.support import digest


def sprites():
    return [Sprite(pixels) for pixels in (disc(48), noise(1, 33, 17), noise(2, 16, 16, (255,)))]


def commands(rng, shape, width, height):
    def numbers(low, high, *axes):
        return rng.integers(low * 1000, high * 1000, (*shape, *axes)) / 1000

    turned = rng.integers(0, 2, shape)
    return {
        "index": rng.integers(0, 3, shape),
        "x": numbers(-20, width),
        "y": numbers(-20, height),
        "angle": numbers(-400, 400) * turned,
        "scale": np.where(turned[..., None], numbers(-2, 2, 2), 1),
        "tint": np.minimum(numbers(0, 900, 3), 255),
        "alpha": np.minimum(numbers(0, 900), 255),
    }


@pytest.mark.parametrize(
    ("channels", "expected"),
    [(None, "116d722b539299df"), (3, "5861cc208ce071a5"), (4, "77e11f3da2817421")],
)
def test_canvas(isa, channels, expected):
    rng = np.random.default_rng(1)
    canvas = (
        Canvas.wrap(noise(3, 701, 403)[..., :channels].copy()) if channels else Canvas(701, 403)
    )
    for blend in BLENDS[::-1]:
        for filter in FILTERS:
            count = 700 if blend == "over" else 100
            canvas.draw_many(
                sprites(), **commands(rng, (count,), 701, 403), blend=blend, filter=filter
            )
    assert digest(canvas.to_array()) == expected


def test_batch(isa):
    scene = commands(np.random.default_rng(2), (32, 12), 84, 84)
    assert digest(render_batch(sprites(), **scene, size=(84, 84))) == "24f813b8af4c7cb8"


def test_smooth_sprites(isa):
    rng, canvas = np.random.default_rng(3), Canvas(301, 203)
    for blend in BLENDS[::-1]:
        canvas.draw_many(sprites(), **commands(rng, (60,), 301, 203), blend=blend, filter="smooth")
    assert digest(canvas.to_array()) == "3aaa8dcb0738605d"


def test_shapes(isa):
    rng, canvas = np.random.default_rng(4), Canvas(701, 403)
    for blend in BLENDS[::-1]:
        for smooth in (False, True):
            x, y, a, b = rng.integers(0, [700_000, 400_000, 9000, 90_000], (4, 50, 4)).T / 1000
            colors, style = rng.integers(0, 256, (50, 4)), {"blend": blend, "smooth": smooth}
            canvas.rects(x[:, 0], y[:, 0], a[:, 0], b[:, 0], colors, angle=x[:, 1], **style)
            canvas.circles(x[:, 1], y[:, 1], a[:, 1], colors, **style)
            canvas.lines(x[:, 2], y[:, 2], x[:, 3], y[:, 3], colors, width=a[:, 2] / 3, **style)
            canvas.polygons(np.dstack([x[:, 3:] + b, y[:, 3:] + 4 * a]), colors, **style)
    assert digest(canvas.to_array()) == "da802f2331a8719f"


def test_grey_batch_with_cameras(isa):
    scene, batch = commands(np.random.default_rng(3), (16, 6), 84, 84), Batch(16, 84, 84)
    batch.clear(noise(4, 84, 16 * 84).reshape(16, 84, 84, 4))
    batch.camera = Camera(np.arange(16) * 3.1, 40, zoom=0.7, angle=np.arange(16) * 25)
    batch.draw_many(sprites(), **scene, anchor=scene["tint"][..., :2] / 255)
    assert digest(batch.render(grey=True)) == "f4e495ef9ecce70d"


def test_grey_batch_of_translucent_sprites(isa):
    x, y, angle = np.random.default_rng(3).integers(0, 84, (3, 16, 6))
    batch = Batch(16, 84, 84)
    batch.clear(noise(4, 84, 84))
    batch.draw(Sprite(noise(5, 19, 11)), x, y, angle=angle // 42 * angle)
    assert digest(batch.render(grey=True)) == "ad8f16cce56e013f"
