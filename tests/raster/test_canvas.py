"""Queuing, arguments and their errors."""

import array
import gc
import pickle
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from fastcore.raster import Canvas, Sprite
from tests.raster.helpers import drawn, noise, solid

DOT = solid((9, 9, 9))
NAN, INF = float("nan"), float("inf")


def reds(canvas):
    return canvas.to_array()[..., 0].tolist()


def test_nothing_is_drawn_before_render_or_twice():
    target = np.zeros((1, 2, 3), np.uint8)
    canvas = Canvas.wrap(target)
    canvas.draw(DOT, 1, 0, blend="add")
    assert not target.any()
    canvas.render()
    canvas.render()
    assert target[..., 0].tolist() == [[0, 9]]


def test_clear_takes_its_turn():
    canvas = Canvas(2, 1)
    canvas.draw(DOT, 0, 0)
    canvas.clear((5, 5, 5))
    canvas.draw(DOT, 1, 0)
    assert reds(canvas) == [[5, 9]]
    assert (canvas.size, canvas.width, canvas.height, repr(canvas)) == (
        (2, 1),
        2,
        1,
        "<Canvas 2x1>",
    )


def test_the_queue_keeps_its_own_values_and_sprites():
    canvas, sprites = Canvas(4, 1), [solid((1, 1, 1)), solid((2, 2, 2))]
    index, x, tint = np.array([0, 1]), np.array([0.0, 1.0]), np.full((2, 3), 255.0)
    canvas.draw_many(sprites, index, x, 0, tint=tint)
    canvas.draw(solid((3, 3, 3)), 2, 0)
    index[:], x[:], tint[:] = 99, 3, 0
    sprites.clear()
    gc.collect()
    sprites += [solid((77, 77, 77)) for _ in range(9)]
    assert reds(canvas) == [[1, 2, 3, 0]]


def test_render_lets_go_of_sprites_even_if_none_was_in_sight():
    canvas, sprite = Canvas(1, 1), solid((1, 1, 1))
    canvas.render()
    canvas.draw(sprite, -9, 0)
    sprite = weakref.ref(sprite)
    canvas.render()
    assert sprite() is None


def read_only(values):
    return np.frombuffer(np.array(values).tobytes(), np.int64)


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        read_only,
        lambda values: range(3, -1, -2),
        lambda values: array.array("h", values),
        lambda values: np.array(values, ">i4"),
        lambda values: np.array(values, ">f8"),
        lambda values: np.array(values, np.float16),
        lambda values: np.array(values, np.uint64),
        lambda values: np.repeat(values[::-1], 3)[::-3],
        lambda values: np.array([(0, value) for value in values], "u1,f8")["f1"],
        lambda values: pytest.importorskip("pandas").Series(values, index=[7, 5]),
    ],
)
def test_forms_of_array(form):
    canvas = Canvas(4, 1)
    canvas.draw_many([DOT], 0, form([3, 1]), np.float32(0))
    assert reds(canvas) == [[0, 9, 0, 9]]


def test_a_tuple_is_one_scale_or_tint_and_a_list_is_one_each():
    def frame(**options):
        canvas = Canvas(6, 3)
        canvas.draw_many([solid((255, 255, 255))], [0, 0], [0, 3], 0, **options)
        return canvas.to_array()[..., :3].astype(int)

    assert (frame(scale=(1, 2)) > 0).sum() == 3 * (2 + 2)
    assert (frame(scale=[1, 2]) > 0).sum() == 3 * (1 + 4)
    assert (frame(scale=[(3, 1), (2, 3)]) > 0).sum() == 3 * (3 + 6)
    assert frame(tint=(1, 2, 3))[0, ::3].tolist() == [[1, 2, 3]] * 2
    assert frame(tint=[(1, 2, 3), (4, 5, 6)])[0, ::3].tolist() == [[1, 2, 3], [4, 5, 6]]


def test_no_commands():
    canvas = Canvas(1, 1)
    canvas.draw_many([], [], [], [], scale=[], tint=[])
    canvas.draw_many([], 0, [], 0, tint=np.empty((0, 3)))
    assert reds(canvas) == [[0]]


def test_clip():
    frame = drawn((5, 4), solid((9, 9, 9), 9, 9), -1, -1, clip=(-2, 1, 5, 2))
    assert_array_equal(np.argwhere(frame[..., 3]), [(y, x) for y in (1, 2) for x in range(3)])


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"x": [0, 0, NAN]}, "command 2: x must be finite, not nan"),
        ({"y": np.array([0, -INF, 0], np.float32)}, "command 1: y must be finite"),
        ({"angle": [0, 0, INF]}, "command 2: angle"),
        ({"angle": NAN}, "command 0: angle"),
        ({"scale": [(1, 1), (1, NAN), (1, 1)]}, "command 1: scale"),
        ({"scale": [1, 1, 1e10]}, "command 2: scale must be from -1,000,000,000 to"),
        ({"alpha": [0, np.nan, 0]}, "command 1: alpha must be finite, not nan"),
        ({"alpha": [0, 0, NAN]}, "command 2: alpha"),
        ({"tint": [(0, 0, 0), (0, 0, 0), (0, 0, -1)]}, "command 2: tint"),
        ({"index": [0, 0, 1]}, "command 2: index 1 is out of range"),
        ({"index": [0, -2, 0]}, "command 1: index -2"),
        ({"index": [0, 2**32, 0]}, "command 1: index 4294967296"),
        ({"index": [0, 10**30, 0]}, "command 1: index"),
        ({"index": [0, NAN, 0]}, "command 1: index nan"),
        ({"x": [0, 10**400, INF]}, "command 2: x must be finite, not inf"),
        ({"y": np.array([0, NAN, 0], object)}, "command 1: y must be finite, not nan"),
        ({"tint": [(0, 0, 0, 255), (0, 0, 0, 9), (0, 0, 0, 255)]}, "tint must be opaque"),
        ({"x": [0, 0]}, r"command 2 is incomplete: index has shape \(3,\) and x has \(2,\)"),
        ({"alpha": [9]}, "command 1 is incomplete"),
        ({"tint": np.zeros((4, 3))}, "command 3 is incomplete"),
        ({"tint": [255, 0]}, r"tint must be one value, or have shape \(N, 3\)"),
        ({"x": [[0, 0, 0]]}, r"shape \(N,\), not \(1, 3\)"),
        ({"scale": [(1, 1), (1,), (1, 1)]}, "equal length"),
        ({"x": np.ma.array([0, 0, 0], mask=[0, 1, 0])}, "masked"),
    ],
)
def test_a_bad_command_is_named_and_nothing_is_queued(wrong, message):
    canvas = Canvas(2, 1)
    canvas.draw(DOT, 1, 0)
    with pytest.raises(ValueError, match=message):
        canvas.draw_many([DOT], **{"index": [0, 0, 0], "x": 0, "y": 0} | wrong)
    assert reds(canvas) == [[0, 9]]


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        ({"x": NAN}, ValueError, "command 0: x must be finite"),
        ({"scale": (1, INF)}, ValueError, "command 0: scale"),
        ({"scale": (1, 2, 3)}, ValueError, r"scale must be a number or \(sx, sy\)"),
        ({"y": "1"}, TypeError, "y must be a number, not '1'"),
        ({"angle": None}, TypeError, "angle must be a number"),
        ({"anchor": 0.5}, TypeError, "anchor must be"),
        ({"anchor": np.array(0.5)}, TypeError, "anchor must be"),
        ({"anchor": (0, NAN)}, ValueError, "anchor must be finite"),
        ({"tint": "rde"}, ValueError, "tint must be a colour's name"),
        ({"tint": (1, 2, 3, 4)}, ValueError, "alpha="),
        ({"alpha": np.inf}, ValueError, "alpha must be finite"),
        ({"blend": "screen"}, ValueError, "'over', 'add', 'multiply', 'copy'"),
        ({"filter": None}, TypeError, "'nearest', 'bilinear'"),
        ({"clip": (0, 0, 1)}, ValueError, "clip must be"),
        ({"clip": (0, 0, 1.5, 1)}, TypeError, "clip must hold integers"),
        ({"clip": (0, 0, -1, 1)}, ValueError, "0 or more"),
    ],
)
def test_bad_single_values(wrong, error, message):
    canvas, options = Canvas(1, 1), {"x": 0, "y": 0} | wrong
    with pytest.raises(error, match=message):
        canvas.draw(DOT, **options)
    with pytest.raises(error, match=message):
        canvas.draw_many([DOT], 0, **options)
    assert reds(canvas) == [[0]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Canvas(0, 1), ValueError, "width must be at least 1"),
        (lambda: Canvas(1, 65_536), ValueError, "height must be at most 65,535"),
        (lambda: Canvas(1.0, 1), TypeError, "width must be an integer"),
        (lambda: Canvas(1, 1, color=(0, 0, 256)), ValueError, "color must have channels"),
        (lambda: Canvas(1, 1).clear(0), TypeError, "color must be"),
        (lambda: Canvas(1, 1).draw(noise(0, 1, 1), 0, 0), TypeError, r"use Sprite\("),
        (lambda: Canvas(1, 1).draw_many(DOT, 0, 0, 0), TypeError, "list of Sprite"),
        (lambda: Canvas(1, 1).draw_many([DOT, None], 0, 0, 0), TypeError, r"sprites\[1\]"),
        (lambda: Canvas(1, 1).draw_many([DOT], [0.0], 0, 0), TypeError, "index must hold integ"),
        (lambda: Canvas(1, 1).draw_many([DOT], 0.0, 0, 0), TypeError, "index must be an integer"),
        (lambda: Canvas(1, 1).draw_many([DOT], 0, [1j], 0), TypeError, "x must hold real"),
        (lambda: Canvas(1, 1).draw_many([DOT], 0, [None], 0), TypeError, "x must hold real"),
        (lambda: Canvas.wrap([[[0, 0, 0]]]), TypeError, "Surface or a NumPy array"),
        (lambda: Canvas.wrap(np.zeros((1, 1, 3))), TypeError, "uint8"),
        (lambda: Canvas.wrap(np.zeros((1, 1), np.uint8)), ValueError, "shape"),
        (lambda: Canvas.wrap(np.zeros((0, 1, 3), np.uint8)), ValueError, "1 to 65,535"),
        (lambda: Canvas.wrap(np.broadcast_to(np.uint8(0), (1, 1, 3))), ValueError, "read-only"),
        (lambda: pickle.dumps(Canvas(1, 1)), TypeError, "to_array"),
    ],
)
def test_other_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("wrong", [{"threads": 0}, {"partition": "rows"}])
def test_a_refused_render_keeps_the_queue(wrong):
    canvas = Canvas(1, 1)
    canvas.render()
    canvas.draw(DOT, 0, 0)
    with pytest.raises(ValueError, match=next(iter(wrong))):
        canvas.render(**wrong)
    assert reds(canvas) == [[9]]


def test_save(tmp_path):
    canvas = Canvas(5, 3, color=(0, 0, 0, 0))
    canvas.draw(Sprite(noise(1, 5, 3)), 0, 0)
    canvas.save(tmp_path / "frame.png")
    with Image.open(tmp_path / "frame.png") as saved:
        assert_array_equal(saved, canvas.to_array())


def test_a_frame_of_several_slabs(isa):
    sprite = Sprite(noise(2, 3, 90))
    look = {"angle": 180, "filter": "bilinear"}
    for partition in ("bands", "quadrants"):
        canvas = Canvas(3, 9000, color=(0, 0, 0, 0))
        canvas.draw_many([sprite], 0, 3, range(90, 9001, 90), **look)
        canvas.render(threads=2, partition=partition)
        assert_array_equal(canvas.to_array(), np.tile(np.rot90(sprite.to_array(), 2), (100, 1, 1)))


def test_passes_do_not_show_in_a_straight_alpha_target(isa):
    """The first command changes every pixel, and the last, passes later, changes it back."""
    target = noise(3, 5, 4, alphas=(1, 2, 3))
    before, canvas = target.copy(), Canvas.wrap(target)
    canvas.clear((255, 255, 255))
    canvas.draw_many([DOT], 0, np.zeros(700_000), 0)
    canvas.draw(Sprite(before), 0, 0, blend="copy")
    canvas.draw(DOT, 4, 3)
    canvas.render()
    before[3, 4] = (9, 9, 9, 255)
    assert_array_equal(target, before)


@pytest.mark.parametrize("count", [2, 500], ids=["few commands", "many"])
def test_draw_many_keeps_its_sprites_alive_until_they_are_drawn(count):
    tiles, canvas = [solid((i, i, i)) for i in range(100)], Canvas(2, 1)
    alive = [weakref.ref(tile) for tile in tiles]
    canvas.draw(solid((1, 1, 1)), 0, 0)
    canvas.draw_many(tiles, [7, 9] * (count // 2), [0, 1] * (count // 2), 0)
    tiles.clear()
    held = {i for i, tile in enumerate(alive) if tile()}
    assert held == {7, 9} if count == 2 else held >= {7, 9}
    assert canvas.to_array()[0, :, 0].tolist() == [7, 9]
    assert not any(tile() for tile in alive)


def test_alpha_is_clamped():
    canvas, dot = Canvas(4, 1, color="gray20"), Sprite([[200]])
    canvas.draw(dot, 0, 0, alpha=-3)
    canvas.draw(dot, 1, 0, alpha=256.5)
    canvas.draw_many([dot], 0, [2, 3], 0, alpha=[-1e300, 1e300])
    assert canvas.to_array()[0, :, 0].tolist() == [51, 200, 51, 200]
