import shutil
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

from fastcore.raster import Camera, Canvas, TileMap
from tests.fuzzing import Target

DATA = Path(__file__).parent / "data"
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
HAS_ZSTD = find_spec(ZSTD.partition(".")[0]) and find_spec(ZSTD)


def maps(folder):
    shutil.copytree(DATA, folder, dirs_exist_ok=True)
    shutil.copytree(DATA / "kinds", folder, dirs_exist_ok=True)
    paths = sorted(DATA.rglob("*.tm?"))
    return [path.read_bytes() for path in paths if HAS_ZSTD or path.stem != "zstd"]


def templates(folder):
    maps(folder)
    (folder / "user.tmx").write_text(
        '<map orientation="isometric" width="1" height="1" tilewidth="16" tileheight="16">'
        '<objectgroup><object template="parts/template" x="20" y="20"/></objectgroup></map>'
    )
    return [path.read_bytes() for path in sorted(DATA.glob("kinds/parts/*.t[xj]"))]


def tilesets(folder):
    maps(folder)
    (folder / "user.tmj").write_text(
        '{"orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 16, "tileheight": 16,'
        '"tilesets": [{"firstgid": 1, "source": "sets/tileset"}],'
        '"layers": [{"type": "tilelayer", "data": [1, 2, 3]}]}'
    )
    return [path.read_bytes() for path in sorted(DATA.glob("sets/*.ts?"))]


def draw(path):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        tilemap, canvas = TileMap.load(path), Canvas(40, 40)
    canvas.draw_map(tilemap, time=350)
    canvas.camera = Camera(50, 50, zoom=0.8, angle=10)
    canvas.draw_map(tilemap, filter="smooth")
    return canvas.to_array()


def load_map(data, folder):
    (folder / "map").write_bytes(data)
    return draw(folder / "map")


def load_tileset(data, folder):
    (folder / "sets" / "tileset").write_bytes(data)
    return draw(folder / "user.tmj")


def load_template(data, folder):
    (folder / "parts" / "template").write_bytes(data)
    return draw(folder / "user.tmx")


TARGETS = [
    Target("raster.TileMap.load", maps, load_map),
    Target("raster.TileMap.load-tileset", tilesets, load_tileset),
    Target("raster.TileMap.load-template", templates, load_template),
]
