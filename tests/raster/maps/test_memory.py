"""Far views and large files take little memory."""

import gzip
import sys

import numpy as np
import pytest
from PIL import Image

from fastcore.raster import Batch, Camera, Canvas, Sprite, TileLayer, TileMap
from tests.raster.helpers import noise
from tests.support import SANITIZED, run_python

MAP = (
    '<map orientation="orthogonal" width="{0}" height="{0}" tilewidth="8" tileheight="8">{1}</map>'
)


def crowded_map():
    """Its 1,600 cells hold different composites, which would take 100 MB when flattened."""
    rng = np.random.default_rng(1)
    tiles = [Sprite(noise(i, 128, 128)) for i in range(8)] + [Sprite(noise(8, 90, 150))]
    cells = rng.integers(-1, 9, (3, 40, 40)) | rng.integers(0, 8, (3, 40, 40)) << 28
    top = TileLayer(cells[2], offset=(-5, 3), alpha=150, tint="orange")
    return TileMap(tiles, [*cells[:2], top], tile_size=128)


@pytest.mark.parametrize(("zoom", "angle"), [(1 / 64, 0), (0.013, 200)])
def test_a_far_view_has_the_pixels_of_its_strips(zoom, angle):
    """A strip sees few enough composites to flatten them."""
    frames = []
    for height in (96, 8):
        tilemap, canvas = crowded_map(), Canvas(100, 96, color="navy")
        canvas.camera = Camera(2500.3, 2600, zoom=zoom, angle=angle)
        for top in range(0, 96, height):
            canvas.draw_map(tilemap, alpha=230, clip=(3, top, 100, height))
        frames.append(canvas.to_array())
    assert np.array_equal(*frames)


@pytest.mark.parametrize("shared", [True, False])
def test_far_views_in_a_batch(shared):
    tilemap, batch = crowded_map(), Batch(3, 90, 90)
    x, zoom = [2560, 2600, 2500 if shared else 9000], [1 / 64, 1 / 60 if shared else 1 / 16, 1]
    batch.camera = Camera(x, 2560, zoom=zoom)
    batch.draw_map(tilemap)
    for i, frame in enumerate(batch.render()):
        canvas = Canvas(90, 90)
        canvas.camera = Camera(x[i], 2560, zoom=zoom[i])
        canvas.draw_map(tilemap)
        assert np.array_equal(frame, canvas.to_array()[..., :3])


def peak_megabytes(source):
    if SANITIZED or sys.platform != "linux":
        pytest.skip("measures resident memory, which needs Linux without AddressSanitizer")
    imports = "import numpy as np; from fastcore.raster import *"
    report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(run_python(imports, source, report)) / 1000


@pytest.mark.native
@pytest.mark.parametrize(
    "draw",
    [
        "frame = Canvas(316, 316); frame.camera = Camera(5056, 5056, zoom=1 / 32)",
        "frame = Batch(100, 32, 32); x, y = np.indices((10, 10)).reshape(2, -1) * 1024 + 512;"
        "frame.camera = Camera(x, y, zoom=1 / 32)",
    ],
    ids=["canvas", "batch"],
)
def test_a_whole_map_from_afar(draw):
    source = f"""
        rng = np.random.default_rng(1)
        tiles = map(Sprite, rng.integers(0, 256, (200, 32, 32, 4)))
        {draw}
        frame.draw_map(TileMap(tiles, rng.integers(0, 200, (3, 316, 316))))
        frame.render()
    """
    assert peak_megabytes(source) < 200


@pytest.mark.native
def test_a_layer_with_an_element_for_each_cell(tmp_path):
    path = tmp_path / "map.tmx"
    path.write_text(
        MAP.format(700, "<layer><data>" + '<tile gid="0"/>' * 700**2 + "</data></layer>")
    )
    assert peak_megabytes(f"assert TileMap.load({str(path)!r}).shape == (700, 700)") < 120


@pytest.mark.parametrize(
    ("start", "part", "count", "cause"),
    [
        ("<map>", "<tile/>", 2_000_001, "2,000,000 values"),
        ("<map>", "<a>", 2000, "too deeply"),
        ("<map ", 'a="" ', 2_000_000, "a tag or a comment"),
        ("[", "{},", 500_001, "500,000 objects"),
        ("[", "[", 2_000_001, "2,000,000 values"),
        ('{"data": [', "0.5,", 2_000_001, "2,000,000 values"),
    ],
)
def test_a_flood_is_refused_before_its_end(tmp_path, start, part, count, cause):
    (tmp_path / "map").write_bytes(gzip.compress((start + part * count).encode(), 1))
    with pytest.raises(ValueError, match=cause):
        TileMap.load(tmp_path / "map")


def test_one_picture_with_many_transparent_colours(tmp_path):
    Image.new("1", (3000, 3000)).save(tmp_path / "sky.png")
    layers = (
        f'<imagelayer><image source="sky.png" trans="{i:06}"/></imagelayer>' for i in range(99)
    )
    (tmp_path / "map").write_text(MAP.format(1, "".join(layers)))
    with pytest.raises(ValueError, match="at most 16,777,216 pixels again"):
        TileMap.load(tmp_path / "map")
