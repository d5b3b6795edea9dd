"""The `TileMap` class, and the arguments of `draw_map`."""

import copy
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from fastcore.raster import Batch, Camera, Canvas, ImageLayer, Sprite, TileLayer, TileMap
from tests.raster.helpers import noise
from tests.raster.maps.scenes import our_map, random_map
from tests.support import (
    assert_interruptible,
    assert_memory_error,
    assert_no_leak,
    assert_survives_fork,
    digest,
)

TILES = [Sprite([[value]]) for value in (10, 20, 30)]


def row(tilemap, camera=None, **options):
    canvas = Canvas(4, 1)
    canvas.camera = camera
    canvas.draw_map(tilemap, **options)
    return canvas.to_array()[0, :, 0].tolist()


def test_flips():
    flags = [0, TileMap.FLIP_X, TileMap.FLIP_Y, TileMap.FLIP_DIAGONAL]
    canvas = Canvas(10, 2)
    cells = [[*flags, TileMap.FLIP_DIAGONAL | TileMap.FLIP_X]]
    canvas.draw_map(TileMap([Sprite([[1, 2], [3, 4]])], cells))
    assert canvas.to_array()[..., 0].tolist() == [
        [1, 2, 2, 1, 3, 4, 1, 3, 3, 1],
        [3, 4, 4, 3, 1, 2, 2, 4, 4, 2],
    ]


def test_a_map_copies_its_cells_and_is_drawn_as_it_was_at_the_call():
    cells = np.int32([[0, 1]])
    tilemap, canvas = TileMap(TILES, cells), Canvas(4, 1)
    cells[:] = 2
    canvas.draw_map(tilemap)
    tilemap[0, 0, 0], tilemap[0, 0, 1] = 2, -1
    canvas.draw_map(tilemap, 2)
    assert tilemap[0].tolist() == tilemap.layers[0].cells.tolist() == [[2, -1]]
    del tilemap
    gc.collect()
    assert canvas.to_array()[0, :, 0].tolist() == [10, 20, 30, 0]


def test_changing_cells():
    tilemap = TileMap(TILES, [TileLayer([[0, 0, 1, 1]], name="ground")])
    tilemap["ground", tilemap["ground"] == 1] = 2
    tilemap[-1, 0, :1] = 1 | TileMap.FLIP_X
    for bad in (3, -2, 3 | TileMap.FLIP_Y, 2**31, [0, 0, 0, 9]):
        with pytest.raises(ValueError, match="indexes below 3"):
            tilemap[0, 0, :] = bad
    with pytest.raises(TypeError, match=r"tilemap\[layer, y, x\]"):
        tilemap[0, 0] = 1
    with pytest.raises(ValueError, match="read-only"):
        tilemap.layers[0].cells[0, 0] = 9
    assert row(tilemap) == [20, 10, 30, 30]
    assert tilemap[0, 0, 0] & TileMap.INDEX_MASK == 1


@pytest.mark.parametrize(
    "write",
    [
        'level["ground"][0, 1] = 1',
        'level["ground"][0][1] = 1',
        'level["ground"][0, :] |= TileMap.FLIP_X',
        'level["ground", 0, :][1] = 1',
        'level["ground", [0], [1]][0] = 1',
        'level["ground"].fill(1)',
        'level["ground"].flat[1] = 1',
        'np.add.at(level["ground"], (0, 1), 1)',
        'np.copyto(level["ground"], 1)',
        'cells = level["ground"]; np.add(cells, 1, out=cells)',
        'np.asarray(level["ground"])[0, 1] = 1',
        'for row in level["ground"]: row += 1',
        "level.layers[0].cells[0, 1] = 1",
    ],
)
def test_a_write_that_would_be_lost_raises(write):
    level = TileMap(TILES, TileLayer([[0, 0]], name="ground"))
    with pytest.raises(ValueError, match="read-only"):
        exec(write, {"level": level, "np": np, "TileMap": TileMap})


def test_cells_that_were_read():
    level = TileMap(TILES, TileLayer([[0, 1, -1]], name="ground"))
    before = level["ground"]
    level["ground", 0, :] |= TileMap.FLIP_X
    assert level["ground"].tolist() == [[TileMap.FLIP_X, 1 | TileMap.FLIP_X, -1]]
    level["ground", level["ground"] >= 0] &= TileMap.INDEX_MASK
    level["ground"] += 1
    assert row(level) == [20, 30, 10, 0]
    assert repr(before) == repr(np.int32([[0, 1, -1]]))
    for own in (
        before.copy(),
        before + 0,
        copy.deepcopy(before),
        pickle.loads(pickle.dumps(before)),
    ):
        own[0, 0] = 2
    assert type(before.max()) is np.int32


def test_an_operator_on_cells_that_were_read_gives_new_ones():
    level = TileMap(TILES, [[0, 1]])
    cells = before = level[0]
    cells |= TileMap.FLIP_X
    assert level[0].tolist() == before.tolist() == [[0, 1]]
    level[0] = cells
    assert level[0].tolist() == [[TileMap.FLIP_X, 1 | TileMap.FLIP_X]]


def test_a_key_that_is_not_one_tile_layer():
    twin = TileLayer([[0]], name="twin", groups="all")
    level = TileMap(TILES, [twin, twin, ImageLayer(TILES[0], name="sky")])
    for key, cause in (("twin", r"number, from \[0, 1\]"), ("sky", "picture"), ("all", "group")):
        with pytest.raises(ValueError, match=cause):
            level[key]


def test_flags():
    layer = ImageLayer(TILES[0], visible=0, repeat=np.True_)
    assert layer.visible is False
    assert layer.repeat == (True, True)
    for name, value in (("visible", "no"), ("repeat", "yes"), ("repeat", (1, "no"))):
        with pytest.raises(TypeError, match=f"{name} must be True or False"):
            ImageLayer(TILES[0], **{name: value})


def test_animation():
    animations = {0: [(1, 100), (2, 50)], 1: [(0, 10), (2, 0)]}
    tilemap = TileMap(TILES, [[0, 1]], animations=animations)
    shown = [row(tilemap, time=time)[:2] for time in (0, 99.5, 100, 150, -1, 1.5e15)]
    assert shown == [[20, 10], [20, 30], [30, 30], [20, 30], [30, 10], [20, 30]]


def test_choosing_layers():
    layers = [
        TileLayer([[0, 0]], name="low", groups=["all"]),
        TileLayer([[-1, 1, 1]], name="high", groups=["all"]),
        TileLayer([[2]], name="secret", groups=["all"], visible=False),
    ]
    tilemap = TileMap(TILES, layers)
    assert (tilemap.shape, tilemap.size) == ((1, 3), (3, 1))
    assert row(tilemap) == row(tilemap, layers="all") == [10, 20, 20, 0]
    assert row(tilemap, layers=["high", 0]) == [10, 10, 20, 0]
    assert row(tilemap, layers=["secret"]) == row(tilemap, layers=2) == [30, 0, 0, 0]
    assert row(tilemap, layers=[]) == [0, 0, 0, 0]
    assert row(tilemap, cells=[[[2, 2]], [[-1, 0]]]) == [30, 10, 0, 0]


def test_parallax():
    tilemap = TileMap(TILES, TileLayer([[0, 1, 2]], parallax=(0.5, 1)), parallax_origin=(2, 0))
    assert row(tilemap) == row(tilemap, Camera(2, 0.5)) == [10, 20, 30, 0]
    assert row(tilemap, Camera(4, 0.5)) == [20, 30, 0, 0]
    assert row(tilemap, Camera(104, 0.5), x=100) == [20, 30, 0, 0]


def test_a_picture_repeats_without_end():
    tilemap = TileMap(TILES, ImageLayer(Sprite([[1, 2, 3]]), repeat=(True, False)))
    assert row(tilemap, x=3e9 + 1) == [3, 1, 2, 3]
    assert row(tilemap, y=1) == [0, 0, 0, 0]
    with pytest.raises(ValueError, match="zoom in"):
        row(tilemap, Camera(0, 0.5, zoom=1e-7), filter="smooth")


@pytest.mark.parametrize("filter", ["nearest", "bilinear", "smooth"])
def test_extreme_cameras(filter):
    tilemap = TileMap(TILES, [[0, 1]])
    assert row(tilemap, Camera(1.5, 0.5, zoom=1e9, angle=5), filter=filter) == [20] * 4
    for camera in (Camera(1e300, 0), Camera(zoom=1e-300), Camera(-1e13, 1e12, zoom=3, angle=9)):
        assert row(tilemap, camera, filter=filter) == [0] * 4


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"tiles": TILES[0]}, TypeError, "list of Sprites"),
        ({"tiles": [np.zeros((1, 1))]}, TypeError, "tile 0 must be a Sprite"),
        ({"tiles": [*TILES, Sprite([[1, 2]])]}, ValueError, "differ in size"),
        ({"layers": [0, 1]}, ValueError, r"\(H, W\) or \(L, H, W\)"),
        ({"layers": [[0], [0, 1]]}, ValueError, "equal length"),
        ({"layers": [[0.5]]}, TypeError, "integers"),
        ({"layers": [[[0]], [[3]]]}, ValueError, "layer 1 must hold indexes below 3"),
        ({"layers": np.broadcast_to(0, (9000, 9000))}, ValueError, "at most 67,108,864 cells"),
        ({"layers": np.broadcast_to(0, (1, 70000))}, ValueError, "65,536 cells each way"),
        ({"layers": np.broadcast_to(0, (10**9, 1, 1))}, ValueError, "4,096 layers"),
        ({"tile_size": (0, 1)}, ValueError, "width must be at least 1"),
        ({"animations": {0: [(3, 10)]}}, ValueError, "index must be at most 2"),
        ({"animations": {0: [1, 2]}}, ValueError, "index, milliseconds"),
        ({"animations": {0: [(1, np.nan)]}}, ValueError, "milliseconds must be"),
        ({"tile_offsets": {5: (0, 0)}}, ValueError, "at most 2"),
        ({"order": "down"}, ValueError, "right-down"),
    ],
)
def test_bad_maps(arguments, error, message):
    with pytest.raises(error, match=message):
        TileMap(**{"tiles": TILES, "layers": [[0]]} | arguments)


@pytest.mark.parametrize("owner", [Canvas(4, 1), Batch(2, 4, 1)], ids=["canvas", "batch"])
@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"tilemap": TILES}, TypeError, "must be a TileMap"),
        ({"x": np.nan}, ValueError, "x must be finite"),
        ({"time": np.inf}, ValueError, "time must be finite"),
        ({"y": [1, 2, 3]}, (TypeError, ValueError), "y must"),
        ({"alpha": float("nan")}, ValueError, "alpha must be finite"),
        ({"filter": "cubic"}, ValueError, "filter"),
        ({"layers": ["sky"]}, ValueError, "no layer 'sky'; the map's names are 'ground'"),
        ({"layers": [1]}, ValueError, "no layer 1"),
        ({"layers": [0], "cells": [[0]]}, ValueError, "only one"),
        ({"cells": [[3]]}, ValueError, "cells must hold indexes below 3"),
        ({"cells": np.zeros((3, 1, 1, 1), int)}, ValueError, "cells must have shape"),
    ],
)
def test_a_bad_call_queues_nothing(owner, arguments, error, message):
    with pytest.raises(error, match=message):
        owner.draw_map(**{"tilemap": TileMap(TILES, TileLayer([[0]], name="ground"))} | arguments)
    assert not (owner.render() if type(owner) is Batch else owner.to_array())[..., :3].any()


def test_nothing_to_draw():
    assert row(TileMap(TILES)) == row(TileMap(TILES, np.zeros((0, 3), int))) == [0] * 4
    assert row(TileMap([], [[-1]], tile_size=1)) == [0] * 4
    batch = Batch(0, 4, 1)
    batch.draw_map(TileMap(TILES), cells=np.zeros((0, 1, 4), int))
    assert batch.render().shape == (0, 1, 4, 3)


def scene(tilemap, time=120, size=(333, 77)):
    canvas = Canvas(*size)
    for filter in ("nearest", "smooth"):
        for zoom, angle in ((9.5, 0), (7, 20), (0.8, 0), (0.3, 200), (1, 0)):
            canvas.camera = Camera(20.25, 11, zoom=zoom, angle=angle)
            canvas.draw_map(tilemap, time=time, filter=filter, alpha=140)
    return digest(canvas.to_array())


def test_digest(isa):
    assert scene(our_map(random_map(3))) == "37a6f020fc204ba4"


def test_an_alpha_that_has_faded_past_its_range_is_clamped():
    level = TileMap(TILES, [[0, 1]])
    assert (row(level, alpha=300), row(level, alpha=-5)) == ([10, 20, 0, 0], [0, 0, 0, 0])


def test_pickles_and_copies():
    tilemap = our_map(random_map(3))
    stored, expected = pickle.dumps(tilemap), scene(tilemap)
    assert b"fastcore.raster." not in stored
    twins = pickle.loads(stored), copy.copy(tilemap)
    tilemap[0] = -1
    assert scene(twins[0]) == scene(twins[1]) == expected != scene(tilemap)


def test_a_pickle_of_0_2_0():
    """Its second layer was made with `visible=None`."""
    level = pickle.loads((Path(__file__).parent / "data" / "map_0.2.0.pickle").read_bytes())
    level["ground", 0, 0] = 2
    assert row(level) == [30, 20, 0, 0]
    assert row(level, layers="sky") == [30, 0, 0, 0]
    assert level.objects == level.properties == level.layers[0].properties == {}


def test_threads_share_a_map():
    tilemap, times = our_map(random_map(3)), [0, 120, 155, 300] * 3
    with ThreadPoolExecutor(4) as pool:
        scenes = list(pool.map(lambda time: scene(tilemap, time, (40, 20)), times))
    assert scenes == [scene(our_map(random_map(3)), time, (40, 20)) for time in times[:4]] * 3


def test_queued_commands_outlive_a_full_cache():
    tiles = [Sprite(noise(i, 4, 4, (255,))) for i in range(80)]
    tilemap, canvas = TileMap(tiles, [[0]], tile_size=512), Canvas(320, 4)
    for i in range(80):  # Each takes 1 MB.
        tilemap[0, 0, 0] = i
        canvas.draw_map(tilemap, 4 * i, -508)
    assert np.array_equal(canvas.to_array(), np.hstack([tile.to_array() for tile in tiles]))


SETUP = """
import numpy as np
from fastcore.raster import Batch, Camera, Canvas, Sprite, TileMap
rng = np.random.default_rng(1)
tiles = [Sprite(pixels) for pixels in rng.integers(0, 256, (64, 32, 32, 4))]
tilemap, canvas = TileMap(tiles, rng.integers(0, 64, (4, 400, 400))), Canvas(200, 200)
"""
FAR = "canvas.camera = Camera(6400, 6400, zoom=1 / 64)"
USABLE = "canvas.camera = None; canvas.draw_map(tilemap); assert canvas.to_array()[..., :3].any()"


@pytest.mark.native
def test_ctrl_c():
    assert_interruptible(SETUP + FAR, "canvas.draw_map(tilemap, filter='smooth')", USABLE)


@pytest.mark.native
def test_memory_error():
    assert_memory_error(SETUP + FAR, "canvas.draw_map(tilemap)", USABLE, headroom=2 << 20)


@pytest.mark.native
def test_no_leak():
    call = "canvas.draw_map(TileMap(tiles[:2], [[0, 1]])); canvas.draw_map(tilemap); canvas.clear()"
    assert_no_leak(SETUP, call, calls=3000)


@pytest.mark.native
def test_fork():
    setup = SETUP + "batch = Batch(8, 64, 64)"
    assert_survives_fork(setup, "batch.draw_map(tilemap) or batch.render(threads=2).tobytes()")


def test_a_layer_takes_the_tints_that_draw_takes():
    for tint in ("orange", "#ffa500", (255, 165, 0), (255, 165, 0, 255)):
        assert TileLayer([[0]], tint=tint).tint == (255, 165, 0)
    for tint in ("#ffa50080", (1, 2), 7, "no such"):
        with pytest.raises(ValueError, match="tint must be"):
            TileLayer([[0]], tint=tint)


def test_a_canvas_serves_as_a_tile_or_a_picture():
    source, canvas = Canvas(1, 1, color=(9, 9, 9)), Canvas(3, 1)
    tilemap = TileMap([source], [[[0]], ImageLayer(source, offset=(2, 0))])
    source.clear("white")
    canvas.draw_map(tilemap)
    assert canvas.to_array()[0, :, 0].tolist() == [9, 0, 9]
