"""The exact bits of all that is only close to pyref's real numbers."""

import numpy as np
import pytest

from fastcore.raster import Canvas, Sprite
from tests.raster.helpers import noise
from tests.support import digest


def thousandths(seed, *shape):
    return np.random.default_rng(seed).integers(0, 1000, shape) / 1000


def test_circles_of_every_size(isa):
    canvas, (x, y, share) = Canvas(400, 300), thousandths(1, 3, 400)
    radius = share * np.repeat([400, 20, 5, 2], [4, 46, 150, 200])
    canvas.circles(400 * x, 300 * y, radius, 255 * thousandths(2, 400, 4))
    assert digest(canvas.to_array()) == "43656da0afa94989"


def test_quadrilaterals_on_either_side_of_the_rule_for_estimating_them(isa):
    canvas, (x, y, length, width, skew, slope) = Canvas(900, 600), thousandths(3, 6, 3000, 1)
    u = np.array([0, 1, 1, 0]) * length * length * 60 + np.array([0, 0, 1, 1]) * width * skew * 8
    v = np.array([0, 0, 1, 1]) * width * 10 + thousandths(4, 3000, 4) * skew
    slope = 2 * slope - 1
    points = np.dstack([900 * x + u - slope * v, 600 * y + v + slope * u])
    canvas.polygons(points[::2], (90, 50, 20), blend="add")
    canvas.polygons(points[1::2, ::-1, ::-1], (255, 255, 255, 200))
    assert digest(canvas.to_array()) == "fc40490c26042fc3"


@pytest.mark.parametrize(
    ("filter", "expected"), [("nearest", "1796b717463e8fbc"), ("bilinear", "6d60aae197519aca")]
)
def test_samples_at_ties_and_at_extreme_scales(isa, filter, expected):
    sprite, frames = Sprite(noise(5, 16, 12)), []
    for scale in (1e-3, 0.02, 0.5, 1, -1.5, 3, 300, 40_000, 1e9):
        for angle in (0, 0.01, 30, 45, 90):
            for x in (12, 12.5, 12.502):
                canvas = Canvas(24, 24, color=(0, 0, 0, 0))
                canvas.draw(
                    sprite, x, x, angle=angle, scale=scale, anchor=(0.5, 0.5), filter=filter
                )
                frames.append(canvas.to_array())
    assert digest(np.array(frames)) == expected
