import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from fastcore.raster import Batch, Camera, Canvas, Sprite, render_batch
from pyref import raster as pyref
from tests.raster.helpers import disc, noise, picture, solid
from tests.support import assert_interruptible, assert_no_leak, assert_survives_fork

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
        ({"background": np.zeros((3, 2, 3), np.uint8)}, ValueError, r"\(B, 2, 3, 3\)"),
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


@pytest.mark.parametrize(("frames", "size"), [(9, (84, 70)), (1, (40, 33))])
def test_a_batch_is_a_canvas_for_each_frame(threads, frames, size):
    rng, sprites = np.random.default_rng(3), [Sprite(disc(9)), Sprite(noise(1, 5, 3))]
    backgrounds = rng.integers(0, 256, (frames, size[1], size[0], 3), np.uint8)
    index, (x, y) = rng.integers(-1, 2, (frames, 8)), rng.uniform(-20, 20, (2, frames, 8))
    across, zoom, angle = rng.uniform((-9, 0.5, 0), (9, 3, 360), (frames, 3)).T

    def draw(target, at):
        target.camera = Camera(across[at], 2, zoom=zoom[at], angle=angle[at])
        target.draw_many(sprites, index[at], x[at], y[at], filter="bilinear")
        target.camera = Camera(across[at], 2)
        target.draw_many(sprites, index[at], y[at], x[at], blend="add")
        target.camera = None
        target.draw(sprites[1], 1, 1, tint="red")

    batch = Batch(frames, *size)
    batch.clear(backgrounds)
    draw(batch, slice(None))
    for number, frame in enumerate(batch.render(threads=threads)):
        draw(canvas := Canvas.wrap(backgrounds[number]), number)
        assert_array_equal(frame, canvas.to_array()[..., :3])


@pytest.mark.parametrize(
    ("background", "reds"),
    [
        ("red", [255, 255]),
        ((200, 0, 0, 51), [40, 40]),
        (["gray", (7, 0, 0)], [190, 7]),
        (np.array([[1, 0, 0], [2, 0, 0]]), [1, 2]),
        (solid((5, 0, 0), 3, 2), [5, 5]),
        ([solid((5, 0, 0), 3, 2), solid((6, 0, 0), 3, 2)], [5, 6]),
        (np.full((2, 3, 3), 8, np.uint8), [8, 8]),
        (np.full((2, 2, 3, 4), 51, np.uint8), [10, 10]),
    ],
)
def test_backgrounds(background, reds):
    batch = Batch(2, 3, 2)
    batch.draw(DOT, 0, 0)
    batch.clear(background)
    assert batch.render()[..., 0].reshape(2, 6).tolist() == [[red] * 6 for red in reds]
    assert not batch.render().any()


@pytest.mark.parametrize(("frames", "width"), [(3, 5), (3, 16), (3, 85), (1, 85)])
def test_grey(isa, frames, width):
    colored = noise(1, width, frames * 40)[..., :3].reshape(frames, 40, width, 3)
    batch, strided = Batch(frames, width, 40), np.zeros((frames, 40, width, 4), np.uint8)
    for out in (None, strided[..., 2]):
        batch.clear(colored)
        grey = batch.render(grey=True, out=out)
        assert grey.tolist() == [pyref.grey(picture(frame)) for frame in colored]
    assert not strided[..., [0, 1, 3]].any()
    assert abs(grey[0].astype(int) - Image.fromarray(colored[0]).convert("L")).max() <= 1


def test_a_batch_keeps_its_own_values():
    batch, x, pixels = Batch(2, 2, 1), np.array([[0.0], [1.0]]), np.ones((2, 1, 2, 3), np.uint8)
    batch.clear(pixels)
    batch.draw_many([solid((9, 9, 9))], 0, x, 0)
    x[:], pixels[:] = 5, 5
    assert batch.render(grey=True, out=pixels[..., 0]).tolist() == [[[9, 1]], [[1, 9]]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda batch: batch.draw(DOT, [[0]] * 3, 0), ValueError, "there are 2 frames"),
        (lambda batch: batch.draw(DOT, [[0], [np.nan]], 0), ValueError, "0 of frame 1: x"),
        (lambda batch: batch.clear(["red"] * 3), ValueError, "for 3 frames, but there are 2"),
        (lambda batch: batch.clear((0, 0, np.nan)), ValueError, "from 0 to 255"),
        (lambda batch: batch.clear(np.zeros((2, 1, 1, 3))), TypeError, "uint8"),
        (lambda batch: batch.clear(np.zeros((2, 1, 3), int)), ValueError, r"\(B, 3\) for colours"),
        (lambda batch: batch.clear(np.zeros((1, 1))), ValueError, r"\(B, 1, 1, 3\) for pictures"),
        (lambda batch: batch.draw(DOT, 0, 0, scale=np.ones((5, 2))), ValueError, "three axes"),
        (lambda batch: batch.draw("dot.png", 0, 0), TypeError, r"use Sprite\.load"),
        (lambda batch: batch.clear([DOT, None]), TypeError, r"color\[1\]"),
        (lambda batch: setattr(batch, "camera", Camera([1, 2, 3])), ValueError, "for 3 frames"),
        (lambda batch: batch.render(threads=0), ValueError, "threads"),
        (lambda batch: batch.render(out=np.zeros((2, 1, 1), np.uint8)), ValueError, "shape"),
        (lambda batch: Batch(-1, 1, 1), ValueError, "frames must be at least 0"),
    ],
)
def test_a_refused_call_leaves_the_batch_alone(call, error, message):
    batch = Batch(2, 1, 1)
    batch.draw(DOT, 0, 0)
    with pytest.raises(error, match=message):
        call(batch)
    assert (batch.render() == 9).all()


SETUP = """
import numpy as np
from fastcore.raster import Batch, Camera, Sprite
batch, sprite = Batch(64, 32, 32), Sprite(np.full((32, 32, 4), 9, np.uint8))
def frames(count, threads):
    batch.clear(["red", "blue"] * 32)
    batch.camera = Camera(np.arange(64), angle=5)
    batch.draw(sprite, np.zeros(count), 0)
    return batch.render(grey=True, threads=threads).tobytes()
"""


@pytest.mark.native
def test_ctrl_c_leaves_the_batch_usable():
    assert_interruptible(
        SETUP, "frames(200_000, 1)", "batch.clear(); assert not batch.render().any()"
    )


@pytest.mark.native
def test_a_batch_neither_leaks_nor_minds_a_fork():
    assert_no_leak(SETUP, "frames(1, 1)", calls=1000)
    assert_survives_fork(SETUP, "frames(9, 2)")
