import pickle

import numpy as np
import pytest

from fastcore.raster import Batch, Camera, Canvas, Sprite, TileLayer, TileMap
from pyref import raster as pyref
from tests.raster.helpers import noise, picture
from tests.raster.scenes.helpers import queue, scene

SIZE = 24, 16


def test_every_verb_against_the_reference():
    options = {"zoom": 1.5, "angle": 90, "y_up": True}
    canvas, calls, theirs = Canvas(*SIZE), list(scene(5, *SIZE, -1)), pyref.Camera(11, 7, **options)
    canvas.camera = Camera(11, 7, **options)
    queue(canvas, calls)
    seen = [
        (theirs.sprite if call[0] == "draw" else theirs.shape)(call[-1], SIZE) for call in calls
    ]
    assert picture(canvas.to_array()) == pyref.render(pyref.blank(*SIZE), seen)


def test_all_is_as_if_each_y_were_negated():
    tiles, frames = Sprite(noise(1, 8, 4)).split(4, 4), []
    level = TileMap(tiles, [TileLayer([[0, 1], [1, 1]], offset=(1, 2), parallax=(1, 0.5))])
    for sign in (1, -1):
        batch = Batch(2, *SIZE)
        batch.camera = Camera(3, sign * np.array([2, 5]), angle=30, y_up=sign < 0)
        batch.draw_map(level, -4, sign * -3)
        batch.draw_many(tiles, 1, 6, sign * 4, angle=10)
        batch.lines(0, sign * 1, 9, sign * 7, "red", width=2)
        frames.append(batch.render())
    assert np.array_equal(*frames)


def test_points_follow():
    camera = Camera(10, 20, zoom=2, angle=90, y_up=True)
    assert camera.to_frame(10, 25, size=(100, 60)) == pytest.approx((60, 30))
    assert camera.to_world(60, 30, size=(100, 60)) == pytest.approx((10, 25))
    assert pickle.loads(pickle.dumps(camera)) == camera != Camera(10, 20, zoom=2, angle=90)


def test_a_camera_that_was_pickled_without_y_up():
    camera = Camera(1, 2)
    del vars(camera)["y_up"]
    assert pickle.loads(pickle.dumps(camera)) == Camera(1, 2)


@pytest.mark.parametrize("angle", [0, 40, 200])
def test_culling_drops_nothing_that_shows(angle):
    rng = np.random.default_rng(1)
    paths = rng.integers(-30, 30, (400, 1, 2)) + rng.uniform(-3, 3, (400, 3, 2))
    camera = Camera(2, -3, zoom=0.75, angle=angle, y_up=True)
    culled, plain = Canvas(*SIZE), Canvas(*SIZE)
    culled.camera, seen = camera, np.dstack(camera.to_frame(*paths.transpose(2, 0, 1), size=SIZE))
    for canvas, points, zoom in ((culled, paths, 1), (plain, seen, 0.75)):
        canvas.polygons(points, (30, 0, 0), blend="add")
        canvas.polylines(points, (0, 9, 0), blend="add", width=8 * zoom)
    assert np.array_equal(culled.to_array(), plain.to_array())


def test_y_sorted_goes_by_the_frame():
    near, far = Sprite(np.full((4, 1), 200, np.uint8)), Sprite(np.full((4, 1), 100, np.uint8))
    canvas = Canvas(2, 6, supersample=2)
    canvas.camera = Camera(1, 0, y_up=True)
    with canvas.y_sorted():
        canvas.draw(near, 0, 1)
        canvas.draw_many([far, near], [0, 1], [0, 1], [3, 1])
        canvas.draw(far, 1, 3)
    assert canvas.to_array()[..., 0].T.tolist() == [[100, 100, 200, 200, 200, 200]] * 2
