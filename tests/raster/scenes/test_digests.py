"""The exact bits of outlines and of supersampling. Those of text follow Pillow's version."""

import numpy as np

from fastcore.raster import Batch, Canvas
from tests.raster.scenes.helpers import busy
from tests.support import digest


def test_supersampling(isa):
    canvas = Canvas(101, 75, color=(9, 8, 7, 99), supersample=3)
    busy(canvas)
    assert digest(canvas.to_array()) == "c260889cf71de6eb"


def test_outlines_on_a_canvas_and_in_a_batch(isa):
    rng = np.random.default_rng(1)
    paths = rng.integers(0, (2200, 70), (6, 5, 2)) + rng.integers(0, 8, (6, 5, 2)) / 8
    sizes, frames = rng.integers(1, 200, (3, 30)) / 10, []
    for context in (Canvas(2200, 70), Batch(2, 2200, 70)):
        context.polylines(paths, (255, 90, 0, 200), width=sizes[0, :6])
        context.circles(*paths.reshape(-1, 2).T, sizes[1], "white", outline=sizes[2] / 3)
        context.rects(*paths.reshape(-1, 2).T, *sizes[:2], "cyan", angle=30, outline=1.5)
        rendered = context.render(threads=5)
        frames.append(context.to_array()[..., :3] if rendered is None else rendered[1])
    assert digest(frames[0]) == digest(frames[1]) == "bc5d110b3a8d66b8"
