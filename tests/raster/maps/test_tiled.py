"""Tiled's files. The pictures in data/judged are what tmxrasterizer 1.8.2 makes of the maps."""

import base64
import gzip
import json
import os
import shutil
import subprocess
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from fastcore.raster import Camera, Canvas, Sprite, TileMap
from tests.raster.maps.fuzz_targets import DATA, ZSTD

EXAMPLES = Path("/usr/share/doc/tiled/examples")
# Where each map's origin is in the judge's picture, which grows to hold offsets and chunks.
CASES = {
    "flips.tmx": (0, 0),
    "layers.tmx": (0, 0),
    "animated.tmj": (0, 0),
    "infinite.tmx": (256, 256),
    "pictures.tmx": (0, 0),
    "kinds/objects.tmx": (0, 0),
    "kinds/templates.tmx": (0, 0),
    "kinds/isometric.tmx": (0, 0),
    "kinds/staggered.tmx": (0, 0),
    "kinds/hexagonal.tmx": (0, 0),
    "kinds/zstd.tmx": (0, 0),
}
TIME = 350
HIDE = "--hide-layer=Objects"  # The judge would outline the object in pictures.tmx.


def drawn(path, size=(192, 144), x=0, y=0, time=TIME):
    canvas = Canvas(*size, color=(0, 0, 0, 0))
    canvas.draw_map(TileMap.load(path), x, y, time=time)
    return canvas.to_array()


def assert_looks_like(path, picture, origin=(0, 0), time=TIME):
    """Premultiplied, since a faint pixel's straight colour is coarse."""
    with Image.open(picture) as image:
        theirs = np.asarray(image.convert("RGBA").convert("RGBa"), int)
    ours = Image.fromarray(drawn(path, theirs.shape[1::-1], *origin, time)).convert("RGBa")
    assert abs(np.asarray(ours) - theirs).max() <= 2


@pytest.mark.parametrize("name", CASES)
def test_maps_look_as_in_tiled(name):
    if "zstd" in name:
        pytest.importorskip(ZSTD)
    assert_looks_like(DATA / name, DATA / "judged" / f"{Path(name).stem}.png", CASES[name])


def run_tiled(*command):
    if not shutil.which(command[0]):
        pytest.skip("needs Debian's tiled")
    subprocess.run(command, check=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})


def judge(path, folder, time, *more):
    options = "--no-smoothing", f"--advance-animations={time}"
    run_tiled("tmxrasterizer", *options, *more, path, folder / "judged.png")
    return folder / "judged.png"


@pytest.mark.system
@pytest.mark.parametrize("name", CASES)
def test_against_tmxrasterizer_in_both_formats(tmp_path, name):
    kind = "tmx" if name.endswith("tmj") else "json"
    other = tmp_path / f"other.{kind}"
    options = "--embed-tilesets", "--detach-templates"  # The judge reads no XML template.
    run_tiled("tiled", *options, "--export-map", kind, DATA / name, other)
    assert_looks_like(other, judge(other, tmp_path, TIME, HIDE), CASES[name])
    judged = other if "templates" in name else DATA / name
    for time in (1, 150, TIME, 1234):
        assert_looks_like(DATA / name, judge(judged, tmp_path, time, HIDE), CASES[name], time)


@pytest.mark.system
@pytest.mark.parametrize(
    "name",
    [
        "desert.tmx",
        "hexagonal-mini.tmx",
        "isometric_grass_and_water.tmx",
        "isometric_staggered_grass_and_water.tmx.gz",
        "orthogonal-outside.tmx.gz",
        "perspective_walls.tmx",
        "rpg/island.tmx",
        "sewers.tmx",
        "sewer_automap/sewers.tmx",
    ],
)
def test_tileds_own_examples(tmp_path, name):
    if not EXAMPLES.exists():
        pytest.skip("needs Debian's tiled")
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    for packed in folder.rglob("*.t?x.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    path = folder / name.removesuffix(".gz")
    tree = ElementTree.parse(path)
    for layer in tree.iter("objectgroup"):  # The judge would outline those that have no tile.
        layer[:] = layer.findall("object[@gid]")
    tree.write(path)
    assert_looks_like(path, judge(path, tmp_path, 1111), time=1111)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA, tmp_path / "maps")


def edited(folder, name, old, new):
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1))
    return folder / name


def test_what_a_map_holds():
    tilemap = TileMap.load(str(DATA / "layers.tmx"))
    assert repr(tilemap) == "<TileMap 12x9 of 16x16, 4 layers>"
    assert [layer.name for layer in tilemap.layers] == ["ground", "hidden", "trees", "mist"]
    mist = tilemap.layers[3]
    assert (mist.groups, mist.offset, mist.alpha) == (("sky",), (5, 6), 102)
    assert tilemap["trees", 2, 4] == 30 | TileMap.FLIP_Y
    assert TileMap.load(DATA / "pictures.tmx").background == (16, 32, 48, 255)
    assert TileMap.load(DATA / "animated.tmj").animations[5] == ((7, 300), (3, 300))


def test_parallax_follows_tileds_formula(folder):
    path = edited(folder, "animated.tmj", '"type"', '"parallaxoriginx": 20, "type"')
    tilemap, frames = TileMap.load(path), []
    for camera, place in ((Camera(100, 40), (0, 0)), (None, (-4 + 40, 14 + 10))):
        canvas = Canvas(192, 108)
        canvas.camera = camera
        canvas.draw_map(tilemap, *place, layers=["far"])
        frames.append(canvas.to_array())
    assert np.array_equal(*frames)


@pytest.mark.parametrize("name", ["flips.tmx", "animated.tmj"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(folder, name, encoding):
    text = (folder / name).read_text().replace("UTF-8", encoding.removesuffix("-sig"))
    (folder / "carte é.txt").write_text(text.replace("sets/", "sets\\\\"), encoding, newline="\r\n")
    assert np.array_equal(drawn(folder / "carte é.txt"), drawn(DATA / name))


def test_regions_of_pictures_as_tiles(folder):
    path = edited(folder, "pictures.tmx", '<tile id="7">', '<tile id="7" x="2" y="3" width="9">')
    region = Sprite.load(DATA / "sets/tall.png").region(2, 3, 9, 20).to_array()
    edited(folder, "pictures.tmx", 'width="9">', 'width="9" height="20">')
    assert np.array_equal(TileMap.load(path).tiles[7].to_array(), region)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("flips.tmx", "orthogonal", "oblique", "'oblique' maps are not supported"),
        ("flips.tmx", "orthogonal", "hexagonal", "turned by 60 or 120 degrees are not supported"),
        ("flips.tmx", '"orthogonal"', '"staggered" staggeraxis="z"', "staggeraxis must be"),
        ("flips.tmx", '"zlib"', '"lzma"', "layer 'things': 'lzma' compression is not supported"),
        ("flips.tmx", 'name="things"', 'mode="add"', "blend mode 'add' is not supported"),
        ("flips.tmx", 'height="54"/>', "><data/></image>", "embedded pictures are not"),
        ("pictures.tmx", 'columns="0"', 'tilerendersize="grid"', "tilerendersize.* is not supp"),
        ("flips.tmx", "keyed.png", "lost.png", r"the picture '.*lost\.png' is missing"),
        ("flips.tmx", "keyed.png", "layers.tmx", r"layers\.tmx: is not a picture"),
        ("layers.tmx", "soft.tsx", "lost.tsx", r"the tileset '.*lost\.tsx' is missing"),
        ("layers.tmx", "sets/soft.tsx", "flips.tmx", "holds a 'map', not a Tiled tileset"),
        ("flips.tmx", "</layer>", "", "not valid XML: mismatched tag: line 25"),
        ("animated.tmj", '"layers":', '"layers"', "nor valid JSON: .* line 6"),
        ("flips.tmx", 'tilewidth="16"', "", "tilewidth is missing"),
        ("flips.tmx", 'tilewidth="16"', 'tilewidth="1.5"', "tilewidth must be a whole number"),
        ("layers.tmx", 'opacity="0.8"', 'opacity="nan"', "layer 'sky': opacity must be a number"),
        ("flips.tmx", "ff00ff", "pink", "must be a colour"),
        ("flips.tmx", ",10,\n", ",\n", "layer 'ground': holds 107 cells, but its size is 12 by 9"),
        ("flips.tmx", ",10,\n", ",-1,\n", "must be tile numbers"),
        ("animated.tmj", "[0, 0, 6", "[0, 0.5, 6", "must be tile numbers"),
        ("flips.tmx", ",10,\n", ",19,\n", r"\(11, 0\) holds tile 19, which no tileset has"),
        ("layers.tmx", 'firstgid="20"', 'firstgid="21"', "holds tile 20, which no tileset has"),
        ("flips.tmx", "eJx9", "eJ!9", "base64 data is damaged"),
        ("flips.tmx", "ExEj<", "<", "zlib data is cut short"),
        ("flips.tmx", 'width="12" height="9"', 'width="60000" height="60000"', "at most 67,108"),
        ("layers.tmx", 'firstgid="30"', 'firstgid="200000000"', "31, which no tileset has"),
        ("flips.tmx", "<map", '<!DOCTYPE map [<!ENTITY a "b">]><map', "entities are not"),
        ("infinite.tmx", 'x="-16"', 'x="-1600000"', "65,536 cells each way"),
        pytest.param(
            "animated.tmj", '"layers": [', '"layers": ' + "[" * 10**5, "deeply", id="deep"
        ),
        ("flips.tmx", "keyed.png", "&#155;2J.png", r"\\x9b2J"),
    ],
)
def test_a_broken_map_names_its_file_and_the_cause(folder, name, old, new, cause):
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        TileMap.load(edited(folder, name, old, new))


def test_a_broken_tileset_is_named_too(folder):
    edited(folder, "sets/water.tsj", '"tileid": 7', '"tileid": 8')
    with pytest.raises(ValueError, match=r"animated\.tmj: .*water\.tsj: .* is missing or .*, 8"):
        TileMap.load(folder / "animated.tmj")
    with pytest.raises(FileNotFoundError, match=r"lost\.tmx"):
        TileMap.load(folder / "lost.tmx")


def test_a_layer_that_unpacks_past_its_size(folder):
    document = json.loads((folder / "animated.tmj").read_text())
    document["layers"][0]["data"] = base64.b64encode(zlib.compress(bytes(10**7), 1)).decode()
    (folder / "bomb.tmj").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="layer 'sea': unpacks to more than its own 108 cells"):
        TileMap.load(folder / "bomb.tmj")


def test_a_tile_number_past_the_limit(folder):
    edited(folder, "flips.tmx", 'firstgid="13"', 'firstgid="2000000"')
    with pytest.raises(ValueError, match="may reach 1,048,576"):
        TileMap.load(edited(folder, "flips.tmx", ",10,\n", ",2000000,\n"))


@pytest.mark.parametrize(
    ("offset", "pixel"), [(2.5, 3), (2.499, 2), (2.501, 3), (-0.5, 0), (-2.5, -2), (-2.501, -3)]
)
@pytest.mark.parametrize(("name", "layer"), [("flips.tmx", "ground"), ("pictures.tmx", "mist")])
def test_half_a_pixel_of_offset_rounds_up(folder, name, layer, offset, pixel):
    """The pixels are where tmxrasterizer 1.8.2 puts such layers."""
    text = (folder / name).read_text().replace(' offsetx="30" offsety="12"', "")
    head, _, tail = text.rpartition(f'name="{layer}"')
    frames = []
    for value in (offset, pixel):
        (folder / name).write_text(f'{head}offsetx="{value}" offsety="{value}"{tail}')
        frames.append(drawn(folder / name, x=5, y=5))
    assert np.array_equal(*frames)


def test_a_sheet_is_not_turned_by_its_exif_tag(folder):
    exif = Image.Exif()
    exif[0x112] = 6  # The orientation: a quarter turn.
    with Image.open(DATA / "ground.png") as image:
        image.save(folder / "ground.png", exif=exif)
    assert np.array_equal(drawn(folder / "flips.tmx"), drawn(DATA / "flips.tmx"))
    assert Sprite.load(folder / "ground.png").size == (54, 71)


@pytest.mark.parametrize("sign", ["\u3000", "\xa0", "\u200d", "\ue000", "%20#", "\\", "\t"])
def test_any_name_of_a_picture_or_a_tileset(folder, sign):
    if os.name == "nt" and sign in "\\\t":
        pytest.skip("Windows has no such names")
    written = "".join(f"&#{ord(each)};" for each in sign)
    for old in ("ground.png", "sets/soft.tsx"):
        (folder / old).rename(folder / old.replace(".", f"{sign}."))
        edited(folder, "layers.tmx", old, old.replace(".", f"{written}."))
    assert np.array_equal(drawn(folder / "layers.tmx"), drawn(DATA / "layers.tmx"))


def test_a_long_csv_layer(folder):
    cells = np.random.default_rng(1).integers(0, 13, (300, 300))
    (folder / "long.tmx").write_text(
        '<map orientation="orthogonal" width="300" height="300" tilewidth="16" tileheight="16">'
        '<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="ground.png"/>'
        f'</tileset><layer><data encoding="csv">{",".join(map(str, cells.flat))},</data>'
        "</layer></map>"
    )
    assert np.array_equal(TileMap.load(folder / "long.tmx")[0], cells - 1)
