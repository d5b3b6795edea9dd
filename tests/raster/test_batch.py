import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Canvas, Sprite, render_batch
from tests.raster.helpers import disc, noise, solid

DOT = solid((9, 9, 9))


@pytest.mark.parametrize(
    ("frames", "count", "size"), [(40, 20, (84, 84)), (1, 9, (2100, 40)), (2, 120_000, (40, 33))]
)
def test_frames_are_those_of_a_canvas(threads, frames, count, size):
    rng = np.random.default_rng(1)
    sprites, backdrop = [Sprite(disc(6)), Sprite(noise(1, 5, 3))], Sprite(noise(2, *size, (255,)))
    index = rng.integers(0, 2, (frames, count))
    x, y, angle = rng.random((3, frames, count)) * np.reshape([*size, 360], (3, 1, 1))
    angle[:, 15:] = 0
    batch = render_batch(
        sprites, index, x, y, angle=angle, size=size, background=backdrop, threads=threads
    )
    assert batch.shape == (frames, size[1], size[0], 3)
    for number, frame in enumerate(batch):
        canvas = Canvas(*size)
        canvas.draw(backdrop, 0, 0)
        canvas.draw_many(sprites, index[number], x[number], y[number], angle=angle[number])
        assert_array_equal(frame, canvas.to_array()[..., :3])


def test_out_may_be_channels_first():
    arguments = [Sprite(noise(1, 9, 9))], [[0], [-1], [0]], [[1], [2], [3]], 2
    memory = np.full((3, 3, 10, 20), 77, np.uint8)
    out = memory.transpose(0, 2, 3, 1)
    assert render_batch(*arguments, size=(20, 10), background=(1, 2, 3), out=out) is out
    assert_array_equal(out, render_batch(*arguments, size=(20, 10), background=(1, 2, 3)))
    assert (out[1] == (1, 2, 3)).all()


def test_no_frames_and_no_commands():
    assert render_batch([], np.empty((0, 5), int), 0, 0, size=(3, 2)).shape == (0, 2, 3, 3)
    assert (render_batch([], [[], []], 0, 0, size=(3, 2), background=(4, 4, 4)) == 4).all()


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        ({"x": [[0, 0], [np.nan, 0]]}, ValueError, "command 0 of frame 1: x must be finite"),
        ({"index": [[0, -2], [0, 0]]}, ValueError, "command 1 of frame 0: index -2"),
        ({"x": [[0] * 3] * 2}, ValueError, "command 2 of frame 0 is incomplete"),
        ({"x": [[0, 0]] * 3}, ValueError, "command 0 of frame 2 is incomplete"),
        ({"x": [[[0, 0]]]}, ValueError, r"shape \(B, N\)"),
        ({"index": 0}, ValueError, r"array of shape \(B, N\)"),
        ({"size": 84}, TypeError, r"size must be \(width, height\)"),
        ({"size": (0, 2)}, ValueError, "width must be at least 1"),
        ({"size": (2, 3)}, ValueError, "out must have shape"),
        ({"background": DOT}, ValueError, r"frames' size, \(3, 2\), not \(1, 1\)"),
        ({"background": 0}, TypeError, "background must be"),
        ({"background": np.zeros((2, 3, 3), np.uint8)}, TypeError, r"use Sprite\("),
        ({"index": np.array(-0.5), "x": [[0, 0]] * 2}, TypeError, "index must be an integer"),
        ({"index": np.full((2, 2), -0.5, object)}, TypeError, "index must hold integers"),
        ({"threads": 0}, ValueError, "threads"),
    ],
)
def test_a_refused_call_leaves_out_alone(wrong, error, message):
    out = np.full((2, 2, 3, 3), 77, np.uint8)
    arguments = {"index": [[0, 0], [0, 0]], "x": 0, "y": 0, "size": (3, 2)} | wrong
    with pytest.raises(error, match=message):
        render_batch([DOT], **arguments, out=out)
    assert (out == 77).all()
