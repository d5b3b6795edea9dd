"""Maps have pyref's pixels, and agree with plainer ways to draw the same picture."""

from functools import cache

import numpy as np
import pytest
from PIL import Image

from fastcore.raster import Batch, Camera, Canvas, Sprite, TileMap
from pyref import raster as pyref
from tests.raster.helpers import assert_close, noise
from tests.raster.maps.scenes import (
    FILTERS,
    our_frame,
    our_map,
    random_map,
    random_view,
    reference_frame,
)
from tests.raster.tolerances import FILTERED


@cache
def expected_frame(seed):
    return reference_frame(*random_view(seed))


def premultiplied(frame):
    return [list(map(pyref.premultiply, row)) for row in frame.tolist()]


@pytest.mark.parametrize("seed", range(32))
def test_pixels_are_pyrefs(isa, seed):
    target, command = random_view(seed)
    ours, expected = our_frame(target, command), expected_frame(seed)
    if command.filter == "nearest":
        np.testing.assert_array_equal(ours, expected)
    else:
        assert_close(premultiplied(ours), premultiplied(expected), FILTERED)


def opaque_map(side=8, rows=12, columns=40):
    """A map, and the picture that it makes."""
    tiles = np.stack([noise(i, side, side, (255,)) for i in range(5)])
    cells = np.random.default_rng(side).integers(0, 5, (rows, columns))
    whole = tiles[cells].swapaxes(1, 2).reshape(rows * side, columns * side, 4)
    return TileMap(map(Sprite, tiles), cells), whole


def seen(tilemap, size, camera=None, *, threads=None, **options):
    canvas = Canvas(*size, color=(0, 0, 0, 0))
    canvas.camera = camera
    canvas.draw_map(tilemap, **options)
    canvas.render(threads=threads)
    return canvas.to_array()


@pytest.mark.parametrize("side", [1, 5, 8, 16, 32, 40])
@pytest.mark.parametrize("order", ["RGBA", "RGB", "BGR"])
def test_any_part_of_the_picture(isa, side, order):
    tilemap, whole = opaque_map(side, 90 // side + 1, 2200 // side)
    for left, top, width in ((0, 0, 64), (3, 7, 2100), (side, 1, 3), (side - 1, 2, 10)):
        frame = np.zeros((70, width, len(order)), np.uint8)
        frame = frame[..., ::-1] if order == "BGR" else frame
        canvas = Canvas.wrap(frame)
        canvas.draw_map(tilemap, -left, -top)
        canvas.render()
        assert np.array_equal(frame, whole[top : top + 70, left : left + width, : len(order)])


@pytest.mark.parametrize("zoom", [1, 3, 0.5, 1.37])
def test_a_map_lands_where_a_sprite_does(zoom):
    tilemap, whole = opaque_map()
    camera, canvas = Camera(30.4, 20.5, zoom=zoom), Canvas(101, 80, color=(0, 0, 0, 0))
    canvas.camera = camera
    canvas.draw(Sprite(whole), 2.2, 3)
    assert np.array_equal(seen(tilemap, (101, 80), camera, x=2.2, y=3), canvas.to_array())


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("angle", [0, 17, 90])
def test_tiles_show_no_seam(filter, angle):
    color = (90, 160, 255, 255)
    tilemap = TileMap([Sprite(np.full((15, 15, 4), color, np.uint8))], np.zeros((900, 900), int))
    for zoom in (0.011, 0.1, 0.37, 0.93, 1, 2.7):
        camera = Camera(6750.3, 6750.6, zoom=zoom, angle=angle)
        assert (seen(tilemap, (70, 40), camera, filter=filter) == color).all()


@pytest.mark.parametrize("angle", [0, 25])
@pytest.mark.parametrize("zoom", [0.4, 0.8, 2.5])
def test_filtering_does_not_know_where_tiles_end(threads, zoom, angle):
    tilemap, whole = opaque_map()
    camera = Camera(160.2, 48.7, zoom=zoom, angle=angle)
    one_tile = seen(TileMap([Sprite(whole)], [[0]]), (600, 70), camera, filter="smooth")
    assert np.array_equal(
        seen(tilemap, (600, 70), camera, filter="smooth", threads=threads), one_tile
    )


@pytest.mark.parametrize("factor", [2, 4, 8, 16, 32])
def test_smooth_shrinking_is_the_mean(factor):
    tilemap, whole = opaque_map()
    mean = np.asarray(Image.fromarray(whole).reduce(factor))
    frame = seen(tilemap, mean.shape[1::-1], Camera(160, 48, zoom=1 / factor), filter="smooth")
    assert abs(frame.astype(int) - mean).max() <= 2


def test_smooth_enlarging_is_crisp():
    tilemap, whole = opaque_map()
    frame = seen(tilemap, (960, 288), Camera(160, 48, zoom=3), filter="smooth")
    assert np.array_equal(frame, whole.repeat(3, 0).repeat(3, 1))


@pytest.mark.parametrize("filter", ["nearest", "smooth"])
@pytest.mark.parametrize("varied", ["place", "zoom", "time", "plain"])
def test_a_batch_has_a_canvas_in_each_frame(threads, varied, filter):
    tilemap, rng = our_map(random_map(7, plain=varied == "plain")), np.random.default_rng(1)
    x, y = rng.integers(14, 34, 20), rng.integers(8, 16, 20)
    zoom, angle, time, alpha = np.ones(20), np.zeros(20), np.zeros(20), np.full(20, 255)
    if varied == "zoom":
        zoom, angle, x = rng.uniform(0.1, 2, 20), rng.uniform(0, 90, 20), x * (x - 15)
    if varied == "time":
        time, alpha = rng.integers(0, 3, 20) * 120, rng.integers(0, 256, 20)
    if varied == "plain":
        zoom[::4] = 1.5
    batch = Batch(20, 20, 12)
    batch.camera = Camera(x, y, zoom=zoom, angle=angle)
    batch.draw_map(tilemap, np.arange(20) % 2, time=time, alpha=alpha, filter=filter)
    for i, frame in enumerate(batch.render(threads=threads)):
        canvas = Canvas(20, 12)
        canvas.camera = Camera(x[i], y[i], zoom=zoom[i], angle=angle[i])
        canvas.draw_map(tilemap, i % 2, time=time[i], alpha=alpha[i], filter=filter)
        assert np.array_equal(frame, canvas.to_array()[..., :3]), i


@pytest.mark.parametrize("width", [1, 10, 21, 31, 64])
def test_many_views_of_a_small_map_are_slices_of_its_picture(isa, width):
    rng = np.random.default_rng(1)
    tiles, cells = rng.integers(0, 256, (5, 8, 8, 3), np.uint8), rng.integers(0, 5, (3, 10))
    whole = tiles[cells].swapaxes(1, 2).reshape(24, 80, 3)
    x, y = rng.integers(0, (81 - width, 15), (90, 2)).T
    batch, out = Batch(90, width, 10), np.empty((90, 10, width, 3), np.uint8)
    wanted = [whole[top : top + 10, left : left + width] for left, top in zip(x, y, strict=True)]
    for order in (1, -1):
        batch.draw_map(TileMap(map(Sprite, tiles), cells), -x, -y)
        assert np.array_equal(batch.render(out=out[..., ::order]), wanted)


@pytest.mark.parametrize("order", [1, -1])
def test_grid_worlds_are_their_tiles(isa, order):
    rng = np.random.default_rng(1)
    tiles, cells = rng.integers(0, 256, (5, 8, 8, 3), np.uint8), rng.integers(0, 5, (4, 2, 9))
    batch, out = Batch(4, 72, 16), np.empty((4, 16, 72, 3), np.uint8)[..., ::order]
    tilemap = TileMap(map(Sprite, tiles))
    batch.draw_map(tilemap, cells=cells)
    assert np.array_equal(batch.render(out=out), tiles[cells].swapaxes(2, 3).reshape(out.shape))
    for wrong in (5, -2, 2**32, 2**63 - 1, -(2**63)):
        cells[3, 1, 8] = wrong
        with pytest.raises(ValueError, match="indexes below 5"):
            batch.draw_map(tilemap, cells=cells)


@pytest.mark.parametrize("shape", [(6, 5, 4), (6, 2, 5, 4), (1, 5, 4), (5, 4)])
@pytest.mark.parametrize("low", [0, -1])
def test_cells_give_each_frame_its_own_grid(isa, threads, shape, low):
    tiles = [Sprite(noise(i, 8, 8, (255,) if i < 3 else (0, None))) for i in range(3 - low)]
    cells = np.random.default_rng(2).integers(low, len(tiles), shape) | TileMap.FLIP_Y
    batch = Batch(6, 32, 40)
    batch.clear("navy")
    batch.draw_map(TileMap(tiles), cells=np.asfortranarray(cells.astype(">i8")))
    for i, frame in enumerate(batch.render(threads=threads)):
        canvas = Canvas(32, 40, color="navy")
        canvas.draw_map(TileMap(tiles, cells if len(shape) == 2 else cells[i % shape[0]]))
        assert np.array_equal(frame, canvas.to_array()[..., :3])
    batch.clear("navy")
    batch.draw_map(TileMap(tiles), cells=cells)
    grey = np.asarray(Image.fromarray(frame).convert("L"), int)
    assert abs(batch.render(grey=True)[-1] - grey).max() <= 2


def test_maps_keep_their_order_among_crowded_sprites(threads):
    tilemap, block = our_map(random_map(0)), Sprite(noise(1, 30, 30, (255, 255, 0)))
    frames = []
    for pause in (False, True):
        canvas = Canvas(48, 24)
        for layers in ([0], [1, 2], [3, 4]):
            canvas.draw_map(tilemap, layers=layers, filter="smooth")
            for x in (0, 9, 25):
                if pause:
                    canvas.render(threads=threads)
                canvas.draw(block, x + layers[0], 5 * layers[0], angle=x)
        frames.append(canvas.to_array())
    assert np.array_equal(*frames)
