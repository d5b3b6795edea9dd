import numpy as np
import pytest

from fastcore.raster import Batch, Camera, Canvas, Sprite
from pyref import raster as pyref
from tests.raster.helpers import assert_close, noise, picture
from tests.raster.scenes.helpers import busy, queue, scene


def shrunk(large, n):
    sums = large.reshape(len(large) // n, n, -1, n, large.shape[2]).sum(axis=(1, 3), dtype=int)
    return (sums + n * n // 2) // (n * n)


@pytest.mark.parametrize(("n", "channels"), [(1, 4), (2, 4), (3, 3)])
def test_every_verb_against_the_reference(n, channels):
    target, calls = noise(n, 17, 12)[..., :channels].copy(), list(scene(n, 17, 12))
    wanted = pyref.render(picture(target), [call[-1] for call in calls], n)
    canvas = Canvas.wrap(target, supersample=n)
    queue(canvas, calls, smooth=n > 1)
    canvas.render()
    assert picture(target) == wanted


@pytest.mark.parametrize("n", range(2, 9))
def test_it_is_the_mean_of_a_larger_frame_however_the_work_is_shared(n):
    start = noise(2, 101, 75)[..., :3]
    large = Canvas.wrap(start.repeat(n, 0).repeat(n, 1))
    busy(large, n)
    wanted = shrunk(large.to_array(), n)
    for options in ({"threads": 1}, {"threads": 5}, {"threads": 2, "partition": "quadrants"}):
        canvas = Canvas.wrap(start.copy(), supersample=n)
        busy(canvas)
        canvas.render(**options)
        assert np.array_equal(canvas.to_array(), wanted)
    for background in (start, Sprite(start)):
        batch = Batch(2, 101, 75, supersample=n)
        batch.clear(background)
        busy(batch)
        assert np.array_equal(batch.render(threads=2), [wanted[..., :3]] * 2)


@pytest.mark.parametrize("size", [(700, 3), (2, 1400)])
def test_past_a_strip_and_a_slab(size):
    canvas = Canvas(*size, supersample=3)
    canvas.rects(1 / 3, 1 / 3, *size, "white")
    wanted = np.full(size[::-1], 255)
    wanted[0], wanted[:, 0], wanted[0, 0] = 170, 170, 113
    assert np.array_equal(canvas.to_array()[..., 0], wanted)


@pytest.mark.parametrize("between", [0, 1500])
def test_a_shared_edge_leaves_no_seam_even_in_a_scene_of_several_passes(between):
    canvas = Canvas(96, 96, color="red", supersample=3)
    canvas.polygons([(0, 0), (96, 0), (0, 96)], "white")
    canvas.rects(np.zeros(between), 0, 96, 96, (0, 0, 0, 0), blend="add")
    canvas.polygons([(96, 96), (96, 0), (0, 96)], "white")
    assert (canvas.to_array() == 255).all()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_scene_of_several_passes_has_the_pixels_of_one(threads):
    frames = [noise(4, 96, 95) for _ in range(2)]
    for frame, between in zip(frames, (0, 1500), strict=True):
        canvas = Canvas.wrap(frame, supersample=3)
        canvas.rects(np.zeros(between), 0, 96, 96, (0, 0, 0, 0), blend="add")
        busy(canvas)
        canvas.render(threads=threads)
    assert np.array_equal(*frames)


def test_text_looks_as_it_does_without_and_other_pixels_stay():
    start = noise(3, 70, 50)
    plain, fine = start.copy(), start.copy()
    for target, n in ((plain, 1), (fine, 5)):
        canvas = Canvas.wrap(target, supersample=n)
        canvas.camera = Camera(3.3, 1, zoom=1.5, angle=10)
        canvas.text(["Wave 12", "jog"], [-25.5, 0], [-9, 2.2], "gold", clip=(3, 0, 60, 41))
        canvas.render()
    assert np.array_equal(plain, fine)
    assert np.array_equal(fine[41:], start[41:])
    assert not np.array_equal(fine, start)


def test_a_surface_and_its_clip():
    pygame = pytest.importorskip("pygame")
    surface = pygame.Surface((9, 4), depth=32)
    surface.fill("blue")
    surface.set_clip(1, 1, 6, 2)
    canvas = Canvas.wrap(surface, supersample=2)
    canvas.rects(0, 0, 4.5, 9, "red")
    assert_close(
        canvas.to_array()[..., 0], [[0] * 9, *[[0, 255, 255, 255, 128, 0, 0, 0, 0]] * 2, [0] * 9], 0
    )
    for call in (lambda: canvas.blit(surface), lambda: canvas.blits([]), lambda: canvas.fill(0)):
        with pytest.raises(ValueError, match="supersampled"):
            call()


@pytest.mark.parametrize(
    "make",
    [
        lambda n: Canvas(10_000, 1, supersample=n),
        lambda n: Canvas.wrap(np.zeros((10_000, 1, 3), np.uint8), supersample=n),
        lambda n: Batch(1, 10_000, 1, supersample=n),
    ],
)
def test_bad_factors(make):
    assert make(6).supersample == 6
    for n, message in ((0, "at least 1"), (9, "at most 8"), (7, "at most 9,362 pixels")):
        with pytest.raises(ValueError, match=message):
            make(n)
    with pytest.raises(TypeError, match="supersample"):
        make(2.0)
