"""Fork, threads, Ctrl-C, exhausted memory, leaks and huge frames."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Canvas, Sprite, render_batch
from tests.raster.helpers import disc, drawn, solid
from tests.support import (
    assert_interruptible,
    assert_memory_error,
    assert_no_leak,
    assert_survives_fork,
    run_python,
)

SETUP = """
import numpy as np
from fastcore.raster import Canvas, Sprite, render_batch

dot, haze = Sprite([[9]]), Sprite([[(200, 100, 50, 3), (50, 100, 200, 2)]])
canvas = Canvas(1000, 1000)
smoke = {"scale": 9000, "anchor": (0.5, 0.5), "filter": "bilinear"}

def zeros(*shape):
    return np.broadcast_to(0, shape)
"""
STILL_WORKS = """
canvas.draw(dot, 0, 0)
assert canvas.to_array()[0, 0, 0] == 9
"""


@pytest.mark.native
def test_fork():
    frame = "(canvas.clear(), canvas.draw(haze, 0, 0, **smoke), canvas.render(threads=2))"
    batch = "render_batch([dot], zeros(9, 1), 0, 0, size=(4, 4), threads=2).tobytes()"
    assert_survives_fork(SETUP, f"{frame}, canvas.to_array().tobytes(), {batch}")


def test_threads_share_a_sprite():
    sprite = Sprite(disc(64))

    def work(angle):
        batch = render_batch([sprite], [[0], [0]], 9, 9, angle=angle, size=(99, 99), threads=2)
        return drawn((99, 99), sprite, 9, 9, angle=angle).tobytes(), batch.tobytes()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(64))) == list(map(work, range(64)))


def test_threads_share_a_canvas():
    """Each call is done whole, or refused with nothing done."""
    canvas, one = Canvas(300, 300), solid((1, 1, 1), 300, 300)

    def work(number):
        queued = 0
        try:
            if number % 2:
                canvas.draw(one, 0, 0, blend="add")
            else:
                canvas.draw_many([one], [0], 0, 0, blend="add")
            queued = 1
            canvas.render(threads=2)
        except RuntimeError as error:
            assert "in use by another thread" in str(error)  # noqa: PT017
        return queued

    with ThreadPoolExecutor(8) as pool:
        total = sum(pool.map(work, range(250)))
    assert total > 0
    assert_array_equal(canvas.to_array()[..., :3], total)


@pytest.mark.native
@pytest.mark.parametrize(
    ("setup", "call"),
    [
        ("canvas.draw_many([haze], zeros(9000), 0, 0, **smoke)", "canvas.render()"),
        (
            "canvas = Canvas.wrap(np.zeros((999, 999, 4), 'u1'));"
            "canvas.draw_many([haze], zeros(9000), 0, 0, **smoke)",
            "canvas.render(partition='quadrants')",
        ),
        ("", "canvas.draw_many([haze], zeros(10**7), 0, -99, angle=9)"),
        ("", "render_batch([haze], zeros(2, 9000), 0, 0, size=(999, 999), **smoke)"),
        ("", "render_batch([haze], zeros(4000, 200), 0, 0, size=(84, 84), **smoke)"),
        ("", "Sprite(np.broadcast_to(np.uint8(1), (16000, 16000)))"),
        ("sheet = Sprite(np.zeros((999, 999), 'u1'))", "sheet.split(1, 1)"),
        ("canvas.circles(zeros(10**5), 0, 2000, (9, 9, 9, 9))", "canvas.render()"),
        (
            "canvas.polygons(np.random.default_rng(1).random((99, 9999, 2)) * (9, 999), 'red')",
            "canvas.render()",
        ),
        (
            "big = Sprite(np.ones((2000, 2000), 'u1'));"
            "canvas.draw_many([big], zeros(9000), 0, 0, scale=0.001, filter='smooth')",
            "canvas.render()",
        ),
    ],
    ids=[
        "render",
        "wrapped",
        "draw_many",
        "heavy frames",
        "many frames",
        "Sprite",
        "split",
        "circles",
        "polygons",
        "smooth",
    ],
)
def test_ctrl_c(setup, call):
    assert_interruptible(SETUP + setup, call, STILL_WORKS)


@pytest.mark.native
@pytest.mark.parametrize(
    ("setup", "call"),
    [
        ("", "Canvas(9000, 9000)"),
        ("", "Sprite(np.broadcast_to(np.uint8(1), (9000, 9000)))"),
        ("", "canvas.draw_many([dot], zeros(10**7), 0, 0)"),
        ("", "render_batch([dot], zeros(2, 10**6), 0, 0, size=(1, 1))"),
        ("", "canvas.circles(zeros(10**6), 0, 1, 'red')"),
        ("canvas = Canvas(999, 4000); canvas.draw(dot, 1, 0)", "canvas.render(threads=100)"),
    ],
    ids=["Canvas", "Sprite", "draw_many", "render_batch", "circles", "render"],
)
def test_memory_error(setup, call):
    kept = "assert canvas.to_array()[0, 1, 0] == 9" if setup else ""
    assert_memory_error(SETUP + setup, call, STILL_WORKS + kept)


@pytest.mark.native
def test_no_leak_over_ten_thousand_frames():
    frame = """
def frame():
    sprite = Sprite(pixels)
    for target in (small, Canvas(9, 9), Canvas.wrap(np.zeros((9, 9, 4), np.uint8))):
        target.draw(sprite, 1, 1, angle=5)
        target.draw_many([sprite], [0, 0], [1, 2], 3.5)
        target.circles([1, 2], 3, 2, "red")
        target.polygons([(0, 0), (4, 0), (0, 4)], "red")
        target.draw(sprite.region(0, 0, 1, 1), 1.5, 1, filter="smooth")
        target.to_array()
    render_batch([sprite], [[0], [0]], 0, 0, size=(9, 9))
    try:
        small.draw_many([sprite], [0, 1], 0, 0)
    except ValueError:
        pass

small, pixels = Canvas(9, 9), np.ones((8, 8, 4), np.uint8)
"""
    assert_no_leak(SETUP + frame, "frame()", calls=10_000)


@pytest.mark.huge
def test_more_than_two_billion_pixels():
    run_python(
        SETUP,
        """
        side = 46_400
        canvas = Canvas(side, side, color=(1, 2, 3))
        canvas.draw(dot, side - 1, side - 1)
        canvas.render()
        del canvas

        frame = np.zeros((side, side, 3), np.uint8)
        canvas = Canvas.wrap(frame)
        canvas.draw(dot, side, side, angle=180, scale=3)
        canvas.draw(dot, side - 9, side - 1)
        canvas.render()
        assert frame[-4:, -10:, 0].sum() == 90 and frame[-1, -1, 2] == 9
        del canvas, frame

        frames = render_batch([dot], zeros(2200, 1), 999, 999, size=(1000, 1000))
        assert (frames[:, -1, -1] == 9).all() and not frames[-1, :-1].any()
        """,
    )
