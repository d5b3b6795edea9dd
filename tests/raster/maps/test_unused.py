"""What is broken in a Tiled map matters only where it is used."""

import copy
import json
import pickle
import shutil

import numpy as np
import pytest

from fastcore.raster import Batch, Canvas, TileMap
from tests.raster.maps.test_tiled import DATA

SIZE = {"tilewidth": 16, "tileheight": 16}
SHEET = {**SIZE, "image": "ground.png"}
FRAMES = [{"tileid": 0, "duration": 90}, {"tileid": 99, "duration": 90}]
# The first tile of each is broken.
TILESETS = {
    "removed.png' is missing": {**SIZE, "image": "removed.png"},
    "automap-tiles.tsx' is missing": {"source": ":/automap-tiles.tsx"},
    "prop.svg: holds a 'svg'": {"source": "prop.svg"},
    "prop.svg: is not a picture": {**SIZE, "tiles": [{"id": 0, "image": "prop.svg"}]},
    "animation of tile 0": {**SHEET, "tiles": [{"id": 0, "animation": FRAMES}]},
    "must lie inside": {**SIZE, "tiles": [{"id": 0, "image": "ground.png", "x": 5}]},
    "tilerendersize": {**SHEET, "tilewidth": 8, "tilerendersize": "grid"},
}
LAYERS = {
    "sketch.png' is missing": {"type": "imagelayer", "image": "sketch.png"},
    "prop.svg: is not a picture": {"type": "imagelayer", "image": "prop.svg"},
    "blend mode 'add'": {"type": "tilelayer", "data": [1, 1], "mode": "add"},
    "blend mode 'screen'": {
        "type": "group",
        "mode": "screen",
        "layers": [{"type": "tilelayer", "name": "sketch", "data": [1, 1]}],
    },
}


def as_xml(tag, node):
    attributes, children = "", ""
    for key, value in node.items():
        if key == "image":
            children += f'<image source="{value}"/>'
        elif key == "data":
            children += f'<data encoding="csv">{",".join(map(str, value))}</data>'
        elif key == "animation":
            children += f"<animation>{''.join(as_xml('frame', each) for each in value)}</animation>"
        elif isinstance(value, list):
            for each in value:
                children += as_xml(each.get("type", key[:-1]).replace("tilelayer", "layer"), each)
        else:
            attributes += f' {key}="{value}"'
    return f"<{tag}{attributes}>{children}</{tag}>"


@pytest.fixture(params=["xml", "json"])
def load(request, tmp_path):
    shutil.copy(DATA / "ground.png", tmp_path)
    (tmp_path / "prop.svg").write_text("<svg/>")

    def load(tilesets=(), layers=(), cells=(1, 2)):
        document = {"orientation": "orthogonal", "width": 2, "height": 1, **SIZE}
        document["tilesets"] = [{"firstgid": 1, **SHEET}, *tilesets]
        document["layers"] = [{"type": "tilelayer", "name": "ground", "data": cells}, *layers]
        text = as_xml("map", document) if request.param == "xml" else json.dumps(document)
        (tmp_path / "map").write_text(text)
        return TileMap.load(tmp_path / "map")

    return load


def drawn(level, **options):
    canvas = Canvas(32, 16)
    canvas.draw_map(level, **options)
    return canvas.to_array()


def with_copies(level):
    rebuilt = TileMap(level.tiles, level.layers, tile_size=16)
    return level, pickle.loads(pickle.dumps(level)), copy.copy(level), rebuilt


@pytest.mark.parametrize("later", [[], [{"firstgid": 90, **SHEET}]], ids=["last", "between"])
@pytest.mark.parametrize("cause", TILESETS)
def test_a_broken_tile(load, cause, later):
    tilesets = [{"firstgid": 20, **TILESETS[cause]}, *later]
    with pytest.raises(ValueError, match=f"holds tile 20, .*{cause}"):
        load(tilesets, cells=[1, 20])
    for level in with_copies(load(tilesets)):
        with pytest.raises(ValueError, match=cause):
            level["ground", 0, 1] = 19 | TileMap.FLIP_X
        with pytest.raises(ValueError, match=cause):
            Batch(1, 8, 8).draw_map(level, cells=[[[19]]])
        with pytest.raises(ValueError, match=cause):
            TileMap(level.tiles, [[19]], tile_size=16)
        assert np.array_equal(drawn(level), drawn(load()))


def test_the_other_tiles_of_a_collection_work(load):
    tiles = [{"id": 0, "image": "prop.svg"}, {"id": 1, "image": "ground.png"}]
    level = load([{"firstgid": 20, **SIZE, "tiles": tiles}], cells=[1, 21])
    assert level.tiles[20].size == (71, 54)
    with pytest.raises(ValueError, match="index 15: no tileset has it"):
        level["ground", 0, 0] = 15


@pytest.mark.parametrize("cause", LAYERS)
def test_a_broken_layer(load, cause):
    layer = {"name": "sketch", **LAYERS[cause]}
    with pytest.raises(ValueError, match=f"layer 'sketch': .*{cause}"):
        load(layers=[layer])
    for level in with_copies(load(layers=[layer | {"visible": 0}])):
        assert np.array_equal(drawn(level), drawn(load()))
        for layers in ("sketch", [0, 1]):
            with pytest.raises(ValueError, match=f"layer 'sketch' cannot be drawn: .*{cause}"):
                drawn(level, layers=layers)
