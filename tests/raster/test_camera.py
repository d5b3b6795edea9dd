import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fastcore.raster import Camera, Canvas, Sprite
from pyref import raster as pyref
from tests.raster.helpers import expected, noise, picture, solid
from tests.raster.tolerances import with_our_samples

VIEWS = [
    {"x": 100, "y": -50},
    {"x": 100.3, "y": -50.7, "zoom": 2.5},
    {"x": 98, "y": -49, "zoom": 0.7, "angle": 33},
]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("options", [{}, {"angle": 33}, {"scale": (-1, 2), "filter": "bilinear"}])
def test_against_pyref(view, options):
    pixels, start = noise(1, 5, 4), noise(2, 21, 16, (255,))
    x, y, anchors = [96, 101.5, 99], [-53, -50, -48.2], [(0, 0), (0.5, 1), (1, 0.25)]
    commands = [
        pyref.Draw(picture(pixels), *place, anchor=anchor, **options)
        for *place, anchor in zip(x, y, anchors, strict=True)
    ]
    seen = [pyref.Camera(**view).sprite(draw, (21, 16)) for draw in commands]
    wanted = expected(start, with_our_samples(seen))
    assert (wanted != start).any()
    singly, together = Canvas.wrap(start.copy()), Canvas.wrap(start.copy())
    singly.camera = together.camera = Camera(**view)
    for draw in commands:
        singly.draw(Sprite(pixels), draw.x, draw.y, anchor=draw.anchor, **options)
    together.draw_many([Sprite(pixels)], 0, x, y, anchor=anchors, **options)
    assert_array_equal(singly.to_array(), wanted)
    assert_array_equal(together.to_array(), wanted)


def test_a_sprite_at_the_cameras_angle_is_upright():
    pixels, canvas = noise(1, 6, 4, (255,)), Canvas(6, 4)
    canvas.camera = Camera(7, 9, angle=70)
    canvas.draw(Sprite(pixels), 7, 9, angle=70, anchor=(0.5, 0.5))
    assert_array_equal(canvas.to_array(), pixels)


def test_a_camera_applies_to_what_is_queued_while_it_is_set():
    canvas = Canvas(4, 2)
    canvas.draw(solid((1, 1, 1)), 0, 0)
    canvas.camera = Camera(100, 100)
    canvas.draw_many([solid((2, 2, 2))], [0, -1, 0], [100, 101, 99], 100, clip=(2, 0, 2, 2))
    assert canvas.camera == Camera(100, 100)
    canvas.camera = None
    canvas.draw(solid((3, 3, 3)), 3, 0)
    assert canvas.to_array()[..., 0].tolist() == [[1, 0, 0, 3], [0, 0, 2, 0]]


@pytest.mark.parametrize("view", VIEWS)
def test_points_go_to_the_frame_and_back(view):
    camera, size = Camera(**view), (64, 48)
    seen = camera.to_frame(3, 4, size=size)
    assert_allclose(seen, pyref.Camera(**view).point(3, 4, size))
    assert_allclose(camera.to_world([seen[0]], [seen[1]], size=size), [[3], [4]])


def test_a_camera_is_a_value():
    x = np.array([1.0, 2.0])
    camera = Camera(x, 3, zoom=np.float32(2))
    x[:] = 0
    assert {camera} == {Camera([1, 2], 3, zoom=2), pickle.loads(pickle.dumps(camera))}
    assert camera != Camera([1, 2], 3)
    assert b"raster.camera" not in pickle.dumps(camera)
    with pytest.raises(FrozenInstanceError):
        camera.y = 0


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Camera(np.nan), ValueError, "x must be finite, not nan"),
        (lambda: Camera(0, [0, np.inf]), ValueError, "y must be finite, not inf"),
        (lambda: Camera(angle=np.float32("nan")), ValueError, "angle must be finite"),
        (lambda: Camera(zoom=0), ValueError, "zoom must be above 0"),
        (lambda: Camera("1"), TypeError, "x must be a number"),
        (lambda: Camera([[1]]), ValueError, "shape"),
        (lambda: Camera([1, 2], [1, 2, 3]), ValueError, "one length"),
        (lambda: Camera([1, 2]), ValueError, "for 2 frames, not for 1"),
        (lambda: (1, 2), TypeError, "a Camera or None"),
    ],
)
def test_a_bad_camera_leaves_the_old_one(make, error, message):
    canvas = Canvas(1, 1)
    canvas.camera = Camera(5)
    with pytest.raises(error, match=message):
        canvas.camera = make()
    assert canvas.camera == Camera(5)
