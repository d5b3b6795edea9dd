"""What a game reads from a Tiled map: objects, templates and custom properties."""

import base64
import json
import pickle
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

from fastcore.raster import Canvas, TileLayer, TileMap
from tests.raster.maps.fuzz_targets import DATA, ZSTD
from tests.raster.maps.test_tiled import drawn, edited, run_tiled

KINDS = DATA / "kinds"
OAK = {"wood": 3, "solid": True, "kind": "oak"}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(KINDS, tmp_path / "maps")


def by_id(tilemap):
    return {each.id: each for layer in tilemap.objects.values() for each in layer}


def test_shapes_and_places():
    tilemap = TileMap.load(KINDS / "objects.tmx")
    assert list(tilemap.objects) == ["trees", "stacked", "signs", "ghosts", "spare", "zones"]
    start, wall, pond, field, path, title = zones = tilemap.objects["zones"]
    shapes = ["point", "rect", "ellipse", "polygon", "polyline", "text"]
    assert [each.shape for each in zones] == shapes
    assert (start.name, start.type, start.x, start.y) == ("start", "spawn", 42.5, 25)
    assert (wall.type, wall.width, wall.height, wall.rotation) == ("solid", 48, 8, 30)
    assert field.points == ((102, 21), (102, 51), (82, 31))
    assert path.points == ((10, 101), (30, 90.5), (50, 101))
    assert pond.points is pond.tile is pond.text is title.points is None
    assert title.text == "Welcome"
    found = by_id(tilemap)
    assert (found[7].shape, found[7].type) == ("tile", "tree")
    assert (found[7].width, found[7].height) == (20, 32)
    assert found[104].tile == 13 | TileMap.FLIP_X | TileMap.FLIP_Y
    assert (found[115].visible, found[132].visible) == (False, True)
    assert (found[129].x, found[129].y) == (175, 70)
    assert len(set(found.values())) == len(found)


def test_properties():
    tilemap = TileMap.load(KINDS / "objects.tmx")
    assert repr(tilemap.properties) == repr(
        {"title": "Orchard", "gravity": 9.5, "level": 2, "dark": False}
    )
    assert [layer.properties for layer in tilemap.layers] == [{"depth": -1}, {}]
    assert tilemap.tile_properties(10) == tilemap.tile_properties(10 | TileMap.FLIP_X) == OAK
    assert tilemap.tile_properties(0) == tilemap.tile_properties(-1) == {}
    assert by_id(tilemap)[7].properties == OAK | {"wood": 9}
    assert by_id(tilemap)[3].properties == {
        "tint": "#ff3060c0",
        "next": 1,
        "note": "deep\nand cold",
        "fish": {"count": 7, "shy": False},
    }
    with pytest.raises(ValueError, match="index"):
        tilemap.tile_properties(len(tilemap.tiles))
    with pytest.raises(TypeError, match="properties must be a dict"):
        TileLayer([[0]], properties=[1])


def with_more_to_read(folder):
    flag = '<properties><property name="{}" type="bool" value="False"/></properties>'.format
    shapes = (
        '<object x="2" y="20" width="9"/><object x="1"><polygon points="0,0 8,4 0,4"/></object>'
    )
    edited(folder, "parts/trees.tsx", '"tree">', f'"tree"><objectgroup>{shapes}</objectgroup>')
    edited(folder, "objects.tmx", '"#80ffc0">', '"#80ffc0">' + flag("solid"))
    edited(folder, "objects.tmx", '"orthogonal"', '"isometric"')
    return edited(folder, "objects.tmx", 'opacity="0.8">', 'opacity="0.8">' + flag("lit"))


@pytest.mark.parametrize("form", ["xml", "pickle", pytest.param("json", marks=pytest.mark.system)])
def test_types_and_shapes_of_tiles_and_properties_of_any_layer(folder, form):
    path = with_more_to_read(folder)
    if form == "json":
        run_tiled("tiled", "--embed-tilesets", "--export-map", "json", path, path := folder / "map")
    tilemap = TileMap.load(path)
    if form == "pickle":
        tilemap = pickle.loads(pickle.dumps(tilemap))
    oak = by_id(tilemap)[7].tile | TileMap.FLIP_X
    assert [tilemap.tile_type(cell) for cell in (oak, 0, -1)] == ["tree", "", ""]
    trunk, slope = tilemap.tile_shapes(oak)
    assert (trunk.shape, trunk.x, trunk.y, trunk.width) == ("rect", 2, 20, 9)
    assert slope.points == ((1, 0), (9, 4), (1, 4))
    assert tilemap.tile_shapes(0) == tilemap.tile_shapes(-1) == ()
    found = [tilemap.layer_properties[name] for name in ("ground", "mist", "ghosts", "trees")]
    assert found == [{"depth": -1}, {"lit": False}, {"solid": False}, {}]
    assert by_id(tilemap)[6].text == "Welcome"


def test_objects_share_no_list_with_their_tile(folder, monkeypatch):
    loot = f'<property name="loot" type="list">{"<item>nut</item>" * 99}</property>'
    edited(folder, "parts/trees.tsx", "<properties>", "<properties>" + loot)
    tilemap = TileMap.load(folder / "templates.tmx")
    by_id(tilemap)[1].properties["loot"].clear()
    tilemap.tile_properties(20)["loot"].clear()
    assert by_id(tilemap)[2].properties["loot"] == tilemap.tile_properties(20)["loot"] != []
    monkeypatch.setattr("fastcore.raster._tiled.objects.MAX_OBJECT_VALUES", 150)
    with pytest.raises(ValueError, match="at most 150 points and properties"):
        TileMap.load(folder / "templates.tmx")


def test_lists_and_old_json(tmp_path):
    items = [{"type": "float", "value": 2}, {"type": "list", "value": [{"value": "a"}]}]
    listed = [
        {"name": "n", "type": "list", "value": items},
        {"name": "c", "type": "class", "value": {}},
    ]
    head = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    xml = (
        f"<map {' '.join(f'{key}={str(value)!r}' for key, value in head.items())}><properties>"
        '<property name="n" type="list">\n<item type="float" value="2"/><item type="list">'
        '<item>a</item></item></property><property name="c" type="class"/></properties></map>'
    )
    wanted = {"n": [2.0, ["a"]], "c": {}}
    for text in xml, *(json.dumps(head | {"properties": each}) for each in (listed, wanted)):
        (tmp_path / "map").write_text(text)
        tilemap = TileMap.load(tmp_path / "map")
        assert (repr(tilemap.properties), tilemap.size) == (repr(wanted), (24, 16))


def test_an_object_takes_what_it_lacks_from_its_template():
    found = by_id(TileMap.load(KINDS / "templates.tmx"))
    assert (found[1].name, found[1].type, found[1].tile, found[1].width) == ("oak", "tree", 20, 40)
    assert found[1].properties == OAK | {"wood": 5, "age": 80}
    assert (found[2].name, found[2].width, found[2].properties["age"]) == ("sapling", 20, 2)
    assert (found[3].tile, found[4].tile) == (22 | TileMap.FLIP_Y, 11 | TileMap.FLIP_X)
    assert (found[4].rotation, found[5].rotation, found[4].type) == (90, 0, "notice")
    assert found[6].points == ((30, 50), (46, 50), (38, 62))


def test_a_template_whose_tileset_the_map_lacks(folder):
    path = edited(folder, "templates.tmx", '<tileset firstgid="11" source="parts/signs.tsx"/>', "")
    assert np.array_equal(drawn(path), drawn(KINDS / "templates.tmx"))
    assert by_id(TileMap.load(path))[4].tile == 25 | TileMap.FLIP_X


def test_an_added_tileset_is_kept_apart_from_the_maps_broken_tiles(folder):
    lost = '<tile id="0"><image source="parts/center.png"/></tile>'
    lost += '<tile id="1" type="lost"><image source="lost.png"/></tile>'
    (folder / "map").write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        f'<tileset firstgid="1">{lost}</tileset><objectgroup><object template="parts/oak.tx" y="64"'
        '/><object gid="2"/><object gid="3"/></objectgroup></map>'
    )
    with pytest.warns(UserWarning, match="not drawn") as caught:
        oak, broken, unknown = TileMap.load(folder / "map").objects[""]
    missing, no_tile = (str(each.message) for each in caught)
    assert missing.endswith("lost.png' is missing")
    assert no_tile.endswith("no tileset has tile 3")
    assert (oak.tile, oak.type, broken.type) == (2, "tree", "lost")
    assert (unknown.type, unknown.properties) == ("", {})


def test_isometric_objects_are_projected(folder):
    line = '<object id="999" x="32" y="16" rotation="90"><polyline points="0,0 16,0"/></object>'
    path = edited(folder, "isometric.tmx", "</objectgroup>", line + "</objectgroup>")
    assert by_id(TileMap.load(path))[999].points == ((112, 24), (104, 40))


@pytest.mark.parametrize(
    ("name", "size"),
    [("isometric", (176, 88)), ("staggered", (128, 136)), ("hexagonal", (210, 114))],
)
def test_the_size_is_that_of_tileds_picture(name, size):
    assert TileMap.load(KINDS / f"{name}.tmx").size == size


@pytest.mark.system
@pytest.mark.parametrize("name", ["templates", "isometric"])
def test_json_has_the_same_objects(tmp_path, name):
    run_tiled("tiled", "--export-map", "json", KINDS / f"{name}.tmx", tmp_path / "map.tmj")
    ours, theirs = (
        [replace(each, tile=None) for each in by_id(TileMap.load(path)).values()]  # It renumbers.
        for path in (KINDS / f"{name}.tmx", tmp_path / "map.tmj")
    )
    assert ours == theirs


def test_object_layers_have_names_and_no_numbers(folder):
    tilemap = TileMap.load(edited(folder, "objects.tmx", 'name="signs"', 'name="trees"'))

    def frame(layers):
        canvas = Canvas(192, 144)
        canvas.draw_map(tilemap, layers=layers)
        return canvas.to_array().tobytes()

    assert [layer.name for layer in tilemap.layers] == ["ground", "roofs"]
    assert [each.id for each in tilemap.objects["trees"][15:17]] == [7, 121]
    assert frame([0, -1]) == frame(["ground", "zones", "roofs"]) != frame(None)
    assert frame("mist") == frame("ghosts") != frame([]) != frame("spare")
    with pytest.raises(ValueError, match="is an object layer"):
        tilemap["trees"]


@pytest.mark.parametrize(
    ("lost", "cause", "ids"),
    [
        ("oak.tx", r"the template '.*oak\.tx' is missing \(4 times\)", [1, 2, 3]),
        ("signs.png", r"the picture '.*signs\.png' is missing", [4, 5]),
        ("signs.tsx", r"the tileset '.*signs\.tsx' is missing", [4, 5]),
    ],
)
def test_what_is_missing_is_named_and_not_drawn(folder, lost, cause, ids):
    shutil.copy(folder / "templates.tmx", folder / "hidden.tmx")
    for number in ids:
        edited(folder, "hidden.tmx", f' id="{number}"', ' visible="0"')
    wanted = drawn(folder / "hidden.tmx")
    (folder / "parts" / lost).unlink()
    with pytest.warns(UserWarning, match=f"templates.tmx: an object is not drawn: .*{cause}"):
        tilemap, frame = TileMap.load(folder / "templates.tmx"), drawn(folder / "templates.tmx")
    assert np.array_equal(frame, wanted)
    assert len(by_id(tilemap)) == 7


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('gid="12"', 'gid="19"', "not drawn: no tileset has tile 19"),
        ('gid="12"', 'gid="9999"', "not drawn: no tileset has tile 9999"),
        ('x="100"', 'x="nan"', "in layer 'trees' is left out: x must be a number"),
        ("0,0 30,0", "0,0 30", "in layer 'zones' is left out: y must be a number"),
        ('value="9.5"', 'value="9,5"', "'gravity' is kept as '9,5', which is no float"),
    ],
)
def test_a_broken_object_or_property_does_not_stop_the_map(folder, old, new, cause):
    with pytest.warns(UserWarning, match=cause):
        assert drawn(edited(folder, "objects.tmx", old, new)).any()


@pytest.mark.parametrize(
    ("attribute", "cause"),
    [
        ('mode="add"', "not drawn: layer 'signs': the blend mode 'add' is not supported"),
        ('opacity="0,5"', "object layer 'signs' is left out: opacity must be a number"),
    ],
)
def test_an_object_layer_does_not_stop_the_map(folder, attribute, cause):
    wanted = drawn(edited(folder, "objects.tmx", 'name="signs"', 'name="signs" visible="0"'))
    with pytest.warns(UserWarning, match=cause):
        frame = drawn(edited(folder, "objects.tmx", '"signs" visible="0"', f'"signs" {attribute}'))
    assert np.array_equal(frame, wanted)


def test_an_object_may_show_a_tile_that_no_cell_may(folder):
    edited(folder, "parts/trees.tsx", 'name="trees"', 'tilerendersize="grid"')
    assert np.array_equal(drawn(folder / "objects.tmx"), drawn(KINDS / "objects.tmx"))


def test_a_tile_that_keeps_its_aspect(folder):
    text = (folder / "templates.tmx").read_text().partition("<objectgroup")[0]
    for name, place in (("wide", 'x="10" width="60"'), ("plain", 'x="30"')):
        layer = f'<objectgroup><object gid="21" y="50" {place}/></objectgroup></map>'
        (folder / name).write_text(text + layer)
    edited(folder, "parts/trees.tsx", 'name="trees"', 'fillmode="preserve-aspect-fit"')
    assert np.array_equal(drawn(folder / "wide"), drawn(folder / "plain"))


def test_zstd_is_bounded_and_names_its_extra(folder, monkeypatch):
    zstd = pytest.importorskip(ZSTD)
    head, _, tail = (folder / "zstd.tmx").read_text().partition('compression="zstd">')
    bomb = base64.b64encode(zstd.compress(bytes(10**7))).decode()
    (folder / "bomb").write_text(f'{head}compression="zstd">{bomb}{tail[tail.index("<") :]}')
    with pytest.raises(ValueError, match="unpacks to more than its own 108 cells"):
        TileMap.load(folder / "bomb")
    monkeypatch.setitem(sys.modules, ZSTD, None)
    with pytest.raises(ValueError, match=r"fastcore-kernels\[zstd\]"):
        TileMap.load(folder / "zstd.tmx")
