"""Objects and the tiles of the other kinds of map are pyref's sprites, and cost only what shows."""

import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from fastcore.raster import Batch, Camera, Canvas, TileMap
from pyref import raster as pyref
from pyref import tilemaps
from tests.raster.helpers import expected, noise, queue
from tests.raster.maps.scenes import (
    GRIDS,
    gid,
    loaded,
    queue_map,
    random_sprite_map,
    random_sprite_view,
)

SIZE = 40, 30


def drawn(tilemap, command, **options):
    canvas = Canvas(*SIZE)
    queue_map(canvas, tilemap, command, **options)
    return canvas.to_array()


@pytest.mark.parametrize("seed", range(6))
def test_pixels_are_pyrefs(tmp_path, seed):
    """pyref's samples are exact only for sprites that are upright and unscaled."""
    reference = random_sprite_map(seed)
    for layer in reference.layers[::2]:
        for i, each in enumerate(layer.objects):
            height, width, _ = np.shape(reference.tiles[each.tile & TileMap.INDEX_MASK])
            layer.objects[i] = replace(each, width=width, height=height, rotation=0)
    camera = pyref.Camera(21, -14, y_up=True) if seed % 2 else None
    command = tilemaps.DrawMap(reference, -3, 2, time=120, camera=camera)
    ours = drawn(loaded(reference, tmp_path), command)
    assert np.array_equal(ours[..., :3], expected(np.zeros((30, 40, 3), np.uint8), [command]))


@pytest.mark.parametrize("seed", range(21))
def test_any_view_has_pyrefs_sprites(tmp_path, seed):
    command, canvas = random_sprite_view(seed), Canvas(*SIZE)
    tilemap = loaded(command.tilemap, tmp_path)
    names = "ac" if command.tilemap.grid == GRIDS[0] else "abc"
    for name in names:
        queue(canvas, command.sprites(command.tilemap.layers["abc".index(name)], SIZE))
    ours = drawn(tilemap, command, layers=list(names))
    assert ours[..., :3].any()
    assert np.array_equal(ours, canvas.to_array())


@pytest.mark.parametrize("camera", [None, Camera([20, 25, 900, 9], 9, angle=[0, 30, 0, 0])])
@pytest.mark.parametrize("seed", [0, 1, 4])
def test_each_frame_of_a_batch(tmp_path, seed, camera):
    tilemap, batch = loaded(random_sprite_map(seed), tmp_path), Batch(4, *SIZE)
    each = {"x": [0, 0, 0, -9], "time": [0, 0, 120, 120], "alpha": [255, 90, 255, 255]}
    cells = np.random.default_rng(seed).integers(-1, 4, (4, 2, 3, 3))
    batch.camera = camera
    batch.draw_map(tilemap, **each)
    batch.draw_map(tilemap, cells=cells)
    for i, frame in enumerate(batch.render()):
        canvas = Canvas(*SIZE)
        canvas.camera = camera and Camera(camera.x[i], 9, angle=camera.angle[i])
        canvas.draw_map(tilemap, **{name: values[i] for name, values in each.items()})
        canvas.draw_map(tilemap, cells=cells[i])
        assert np.array_equal(frame, canvas.to_array()[..., :3])


@pytest.mark.parametrize("camera", [False, True])
@pytest.mark.parametrize("seed", [0, 1, 4])
def test_supersampling_is_the_mean_of_a_larger_frame(tmp_path, seed, camera):
    tilemap = loaded(random_sprite_map(seed), tmp_path)
    ours, large = Canvas(*SIZE, supersample=3), Canvas(120, 90)
    ours.camera = Camera(20, -15, angle=20, y_up=True) if camera else None
    large.camera = Camera(20, 15, zoom=3, angle=20 * camera)
    for canvas, n, y in (ours, 1, -1 if camera else 1), (large, 3, 1):
        canvas.draw_map(tilemap, 1, 2 * y, layers="b", clip=(2 * n, n, 30 * n, 25 * n))
        with canvas.y_sorted():
            canvas.draw(tilemap.tiles[2], 12, 9 * y)
            canvas.draw_map(tilemap, 1, 2 * y, layers="c")
            canvas.draw_many(tilemap.tiles, 3, [5, 20], [20 * y, 4 * y])
    mean = large.to_array().reshape(30, 3, 40, 3, 4).mean(axis=(1, 3))
    assert abs(ours.to_array() - mean).max() <= 1


def test_cells_change_but_not_in_a_queued_call(tmp_path):
    command = random_sprite_view(7)
    tilemap, canvas = loaded(command.tilemap, tmp_path), Canvas(*SIZE)
    before = drawn(tilemap, command)
    queue_map(canvas, tilemap, command)
    tilemap["b"] = -1
    assert np.array_equal(drawn(tilemap, command), drawn(tilemap, command, layers=["a", "c"]))
    del tilemap
    assert np.array_equal(canvas.to_array(), before)


def test_a_hexagon_cannot_be_turned(tmp_path):
    tilemap = loaded(random_sprite_map(4), tmp_path)
    tilemap["b", 0, 0] = -1
    with pytest.raises(ValueError, match="turned by 60"):
        tilemap["b", 0, 0] = TileMap.FLIP_DIAGONAL
    with pytest.raises(ValueError, match="turned by 60"):
        Canvas(*SIZE).draw_map(tilemap, cells=[[TileMap.FLIP_DIAGONAL]])


@pytest.mark.parametrize("seed", [1, 4])
def test_pickles_and_copies(tmp_path, seed):
    command = random_sprite_view(seed)
    tilemap = loaded(command.tilemap, tmp_path)
    assert b"fastcore.raster." not in pickle.dumps(tilemap)
    for twin in pickle.loads(pickle.dumps(tilemap)), copy.copy(tilemap):
        assert (twin.objects, twin.size) == (tilemap.objects, tilemap.size)
        assert np.array_equal(drawn(twin, command), drawn(tilemap, command))


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_infinite_map_keeps_tileds_places(tmp_path, seed):
    """Its one chunk starts at an odd cell."""
    reference = random_sprite_map(seed)
    finite, document = loaded(reference, tmp_path), json.loads((tmp_path / "map.tmj").read_text())
    finite["b", :3, :] = finite["b", :, :1] = -1
    data = [gid(cell) for cell in finite["b", 3:, 1:].ravel().tolist()]
    document["layers"][1]["chunks"] = [{"x": 1, "y": 3, "width": 6, "height": 2, "data": data}]
    (tmp_path / "map.tmj").write_text(json.dumps(document | {"infinite": True}))
    command = tilemaps.DrawMap(reference)
    assert np.array_equal(
        drawn(TileMap.load(tmp_path / "map.tmj"), command), drawn(finite, command)
    )


def large_map(folder, orientation, side, layer):
    Image.fromarray(noise(1, 8, 6)).save(folder / "tile.png")
    sizes = {"tilewidth": 8, "tileheight": 6}
    document = {"orientation": orientation, "width": side, "height": side, "layers": [layer]}
    document |= sizes | {"tilesets": [{"firstgid": 1, "image": "tile.png", **sizes}]}
    (folder / "large.tmj").write_text(json.dumps(document))
    return TileMap.load(folder / "large.tmj")


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    x, y = np.random.default_rng(1).integers(0, 400, (2, 3000))
    objects = [{"gid": 1, "x": int(i), "y": int(j)} for i, j in zip(x, y, strict=True)]
    layer = {"type": "objectgroup", "draworder": "index", "objects": objects}
    return large_map(tmp_path_factory.mktemp("crowd"), "orthogonal", 1, layer), x, y


@pytest.mark.parametrize("zoom", [1, 0.2])
def test_many_objects_are_those_of_draw_many(crowd, zoom, threads):
    (tilemap, x, y), frames = crowd, [Canvas(80, 80), Canvas(80, 80)]
    for canvas in frames:
        canvas.render(threads=threads)
        canvas.camera = Camera(200.3, 190.1, zoom=zoom, angle=20)
    frames[0].draw_map(tilemap)
    frames[1].draw_many(tilemap.tiles, 0, x, y, anchor=(0, 1))
    assert np.array_equal(frames[0].to_array(), frames[1].to_array())


def test_only_what_shows_counts_against_the_limit(tmp_path):
    tilemap = large_map(tmp_path, "isometric", 1, {"type": "tilelayer", "data": [1]})
    cells, canvas = np.zeros((2100, 2100), np.int8), Canvas(*SIZE)
    canvas.camera = Camera(0, 5000)
    canvas.draw_map(tilemap, cells=cells)
    assert canvas.to_array()[..., :3].any()
    canvas.camera = Camera(0, 5000, zoom=1e-4)
    with pytest.raises(ValueError, match="over 4,194,304 tiles"):
        canvas.draw_map(tilemap, cells=cells)


@pytest.mark.parametrize("camera", [(1e308, -9e307, 1e9), (1e30, 0, 1e-300), (0, 0, 5e-324)])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_camera_from_which_nothing_shows(tmp_path, seed, camera):
    command = tilemaps.DrawMap(random_sprite_map(seed), camera=pyref.Camera(*camera, 30))
    assert not drawn(loaded(command.tilemap, tmp_path), command)[..., :3].any()
