from contextlib import suppress

import numpy as np
import pytest

from fastcore.raster import Batch, Camera, Canvas, Sprite, TileMap
from pyref import raster as pyref
from pyref import tilemaps
from tests.raster.helpers import noise, picture, queue, solid
from tests.raster.maps.scenes import loaded, queue_map, random_sprite_map, random_sprite_view
from tests.support import assert_interruptible, assert_no_leak

SIZE = 40, 30
RED, GREEN = solid((255, 0, 0), 2, 4), solid((0, 255, 0), 2, 2)


@pytest.mark.parametrize("seed", range(7))
def test_the_order_is_pyrefs(tmp_path, seed):
    command, rng, pixels = random_sprite_view(seed), np.random.default_rng(seed), noise(seed, 7, 9)
    x, y, angle = rng.uniform(0, 30, 12), rng.uniform(0, 30, 12), rng.choice([0, 40, 200], 12)
    scale, anchor = rng.choice([1, -1, 1.6], (12, 2)), rng.random((12, 2))
    draws = [
        pyref.Draw(picture(pixels), x[i], y[i], angle[i], tuple(scale[i]), tuple(anchor[i]))
        for i in range(12)
    ]
    ours, plain = Canvas(*SIZE), Canvas(*SIZE)
    with ours.y_sorted():
        queue_map(ours, loaded(command.tilemap, tmp_path), command, layers=["c", "a"])
        queue(ours, draws[:4])
        options = {"angle": angle[4:], "scale": scale[4:], "anchor": anchor[4:]}
        ours.draw_many([Sprite(pixels)], 0, x[4:], y[4:], **options)
        x[:] = 0  # The call has taken what it needs.
    objects = [each for i in (2, 0) for each in command.sprites(command.tilemap.layers[i], SIZE)]
    queue(plain, tilemaps.y_sorted(objects + [command.camera.sprite(each, SIZE) for each in draws]))
    assert np.array_equal(ours.to_array(), plain.to_array())


@pytest.mark.parametrize(("lower", "top"), [(0, "last"), (0.1, "first"), (-0.1, "last")])
@pytest.mark.parametrize("pair", [(RED, GREEN), (GREEN, RED)])
def test_ties_keep_their_order_and_fractions_count(pair, lower, top):
    canvas = Canvas(2, 4)
    canvas.camera = Camera(1.1, 0.3, zoom=1.1)
    with canvas.y_sorted():
        canvas.draw(pair[0], 0, 1.7 + lower, anchor=(0, 1))
        canvas.draw(pair[1], 0, 1.7 - pair[1].height)
    assert np.array_equal(canvas.to_array()[2, 1], pair[top == "last"].to_array()[0, 0])


def test_each_frame_of_a_batch_has_its_own_order(tmp_path, threads):
    tilemap, batch = loaded(random_sprite_map(1), tmp_path), Batch(4, *SIZE)
    places, angles = np.random.default_rng(1).uniform(0, 30, (2, 4, 9)), [0, 180, 50, 0]
    index = np.array([[0, 1, -1] * 3, [1] * 9, [0] * 9, [-1] * 9])

    def draw(frame, part):
        frame.camera = Camera(20, 15, angle=angles[part])
        frame.rects(0, 0, 20, 20, "navy")
        with frame.y_sorted():
            frame.draw_many([RED, GREEN], index[part], *places[:, part], scale=3)
            frame.draw_map(tilemap, layers="c")
        frame.circles(20, 15, 4, "white")

    draw(batch, slice(None))
    for i, frame in enumerate(batch.render(threads=threads)):
        draw(canvas := Canvas(*SIZE), i)
        assert np.array_equal(frame, canvas.to_array()[..., :3])


def test_many_sprites(threads):
    x, y = np.random.default_rng(1).integers(-5, 70, (2, 9000))
    tint, order = np.random.default_rng(2).integers(0, 256, (9000, 3)), np.argsort(y, kind="stable")
    ours, plain, sprites = Canvas(64, 64), Canvas(64, 64), [solid((255, 255, 255), 2, 3)]
    ours.render(threads=threads)
    with ours.y_sorted():
        ours.draw_many(sprites, 0, x, y, tint=tint, scale=2)
    plain.draw_many(sprites, 0, x[order], y[order], tint=tint[order], scale=2)
    assert np.array_equal(ours.to_array(), plain.to_array())


REFUSED = {
    "clear": lambda frame: frame.clear(),
    "render": lambda frame: frame.render(),
    "rects": lambda frame: frame.rects(0, 0, 1, 1, "white"),
    "tiles": lambda frame: frame.draw_map(TileMap([GREEN], [[0]])),
    "nested": lambda frame: frame.y_sorted().__enter__(),
}


@pytest.mark.parametrize("name", REFUSED)
def test_other_calls_are_refused_and_change_nothing(name):
    canvas, batch = Canvas(2, 2), Batch(1, 2, 2)
    for frame in canvas, batch:
        with frame.y_sorted():
            frame.draw(RED, 0, 0)
            with pytest.raises(RuntimeError, match="y_sorted takes only"):
                REFUSED[name](frame)
    assert (canvas.to_array()[..., :3] == (255, 0, 0)).all()
    assert (batch.render() == (255, 0, 0)).all()


def test_a_canvas_refuses_its_own_calls_too():
    pygame = pytest.importorskip("pygame")
    canvas, pairs = Canvas.wrap(pygame.Surface((2, 2))), [(pygame.Surface((1, 1)), (0, 0))]
    calls = {"blit": pairs[0], "blits": [pairs], "fblits": [pairs], "fill": ["red"]}
    with canvas.y_sorted():
        for name, arguments in (calls | {"to_array": (), "to_sprite": ()}).items():
            with pytest.raises(RuntimeError, match="y_sorted takes only"):
                getattr(canvas, name)(*arguments)
        with pytest.raises(RuntimeError, match="y_sorted takes only"):
            _ = canvas.surface


def test_a_block_that_fails_queues_nothing():
    canvas = Canvas(2, 2, color="blue")
    with suppress(TypeError), canvas.y_sorted():
        canvas.draw(RED, 0, 0)
        canvas.draw(None, 0, 0)
    with canvas.y_sorted():
        pass
    assert (canvas.to_array() == (0, 0, 255, 255)).all()


SETUP = """
import numpy as np
from fastcore.raster import Canvas, Sprite
canvas, dot = Canvas(64, 64), Sprite([[9]])

def draw(y):
    with canvas.y_sorted():
        canvas.draw(dot, 1, 1)
        canvas.draw_many([dot], 0, 0, y)
    canvas.clear()
"""


@pytest.mark.native
def test_ctrl_c():
    many = "many = np.random.default_rng(1).uniform(0, 63, 4_000_000)"
    assert_interruptible(SETUP + many, "draw(many)", "draw([1]); canvas.render()")


@pytest.mark.native
def test_no_leak():
    assert_no_leak(SETUP, "draw(np.arange(50))", calls=3000)
