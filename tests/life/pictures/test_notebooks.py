import ast
import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from fastcore import life
from fastcore.life._pictures import escapes
from fastcore.life._pictures.escapes import box_without_escapes
from tests.life.soups import soup
from tests.support import ROOT

GLIDER, BLOCK = life.loads("bo$2bo$3o!"), life.named("block")


def shown(thing):
    """The first picture that a notebook would show."""
    if hasattr(thing, "_repr_png_"):
        content = thing._repr_png_()
    else:
        content = base64.b64decode(re.search('base64,([^"]*)', thing._repr_html_())[1])
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))


def test_without_a_path_animate_gives_the_same_gif(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    universe = life.Universe(GLIDER)
    universe.step(3)
    inline = life.animate(universe, frames=5, zoom=2)
    assert (list(tmp_path.iterdir()), universe.generation) == ([], 3)
    assert life.animate(GLIDER.advance(3), "run.gif", frames=5, zoom=2) is None
    assert inline.gif == (tmp_path / "run.gif").read_bytes()
    assert shown(inline).shape == (12, 12, 3)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("ship", [GLIDER, life.named("hwss")], ids=["glider", "hwss"])
def test_a_still_leaves_out_a_ship_only_if_it_flies_away(ship, turns):
    ship = ship.rotate(turns)
    dx, dy = ship.classify().displacement
    away, coming = (BLOCK | ship.shift(far * dx, far * dy) for far in (50, -50))
    assert np.array_equal(shown(away), BLOCK.thumbnail())
    assert np.array_equal(shown(life.Universe(away)), BLOCK.thumbnail())
    for whole in coming, away - BLOCK, (away | coming) - BLOCK, BLOCK - BLOCK:
        assert np.array_equal(shown(whole), whole.thumbnail())


@pytest.mark.parametrize("name", ["Gosper glider gun", "R-pentomino"])
def test_the_view_of_a_run_does_not_follow_its_gliders(name):
    run = [life.named(name).advance(time) for time in range(0, 3000, 37)]
    box = box_without_escapes(run)
    assert max(box[2:]) < 150 < 500 < max(run[-1].bounds[2:])
    outside = run[-1] - run[-1].crop(box)
    assert {part.name for part in outside.objects() if part.pattern.population == 5} == {"glider"}
    first = shown(life.animate(run[0], frames=len(run), every=37, zoom=1))
    assert first.shape == (box[3] + 2, box[2] + 2, 3)


@pytest.mark.parametrize(
    "code",
    ["xq7_3nw17862z6952", "xq10_o5995ozes88sezw33", "xq12_fh1i0i1hfzw8sms8zxfjf"],
    ids=["loafer", "copperhead", "Schick engine"],
)
def test_a_ship_of_several_pieces_is_left_out_in_every_phase(code):
    ship, active = life.Pattern.from_apgcode(code), life.named("R-pentomino")
    _, period, (dx, dy), *_ = ship.classify()
    for age in range(period):
        assert box_without_escapes([active | ship.advance(100 * period + age)]) == active.bounds
    launch = BLOCK | ship.shift(40 * dx, 40 * dy)
    assert max(box_without_escapes(map(launch.advance, range(0, 2000, 13)))[2:]) < 10


LONG_SHIP = "xq4_xap1zxo276z06n6ihzwjp40a2zw3ikn0aizx11shhczcgi28mkb08zxu995222z2c2"
CORDERSHIP = (
    "xq96_yzweaa270so80gkue8zyzy16621yb66zyzy7g8gyeggzypgbp16y9oo01221yd11zyq16a1p7xo4ozyfgy88g9y11"
    "yg4ario8ggzyb79832p62kggwk8ykgy61111zyg111ggyn270reoz0u2ewggya1221yq33z115sc431y6ccz0osoey4259"
    "6ydg8c8zx1yr1327566zy2ooyd8s2cozyo3dfzya66"
)


@pytest.mark.parametrize(
    ("code", "rule", "generations"),
    [
        (LONG_SHIP, "B3/S23", 2000),
        (CORDERSHIP, "B3/S23", 6000),
        ("xq42_guvfffvusoz37cogofff71", "R5,C0,M1,S34..58,B34..45,NM", 800),
    ],
    ids=["long", "with wide gaps", "of a long period"],
)
def test_the_view_does_not_follow_a_large_ship_out_of_its_box(code, rule, generations):
    ship = life.Pattern.from_apgcode(code, rule=rule)
    corners = life.Pattern.from_cells([(-100, -100), (200, 200)], rule=rule)
    run = [corners | ship.advance(time) for time in range(0, generations, generations // 20 + 1)]
    assert max(box_without_escapes(run)[2:]) < 400 < 500 < max(run[-1].bounds[2:])
    assert box_without_escapes(run[-1:]) == corners.bounds


def test_a_gun_is_seen_beside_a_long_stream():
    gun = life.named("Gosper glider gun").advance(400_000)
    assert gun.population > 2**16
    assert box_without_escapes([gun])[2] == 36


@pytest.mark.parametrize("seed", range(3))
def test_only_ships_are_left_out_of_a_run_of_many_frames(seed):
    start = life.Pattern.from_array(soup(24, 24, seed=seed)) | GLIDER.shift(40, 40)
    run = [start.advance(time) for time in range(0, 1400, 7)]
    box = box_without_escapes(run)
    outside = [part for frame in run for part in frame.components(2) if part.crop(box) != part]
    assert {part.classify().kind for part in outside[::5]} == {"spaceship"}


def test_a_stream_is_left_out_though_it_starts_within_the_view():
    gun = life.named("Gosper glider gun") | BLOCK.shift(-60, -60)
    assert max(box_without_escapes(map(gun.advance, range(0, 1500, 50)))[2:]) < 120


def test_the_ships_of_a_stream_are_not_handled_one_by_one(monkeypatch):
    run = [life.named("Gosper glider gun").advance(time) for time in range(9000, 12_000, 301)]
    parts, split = [], escapes._clusters
    monkeypatch.setattr(escapes, "_clusters", lambda *args: parts.extend(r := split(*args)) or r)
    assert box_without_escapes(run)[2] == 36
    assert len(parts) < sum(len(frame.components(2)) for frame in run) / 3


@pytest.mark.parametrize(("turns", "corner"), [(0, 0), (1, 0), (2, 0), (3, -(10**30))])
def test_of_a_fleet_only_the_ships_that_leave_are_left_out(turns, corner):
    def row(thing, y):
        cells = [thing.shift(30 * x, y).to_cells()[0] for x in range(-150, 150)]
        return life.Pattern.from_cells(np.concatenate(cells))

    def view(scene):
        """The first frame is the larger, so the box is there before the fleet is looked at."""
        run = [BLOCK | GLIDER.shift(2**50, 2**50), scene]
        return box_without_escapes(frame.rotate(turns).shift(corner, 7) for frame in run)

    def box(cells):
        return (BLOCK | cells).rotate(turns).shift(corner, 7).bounds

    leaving, coming = row(GLIDER, 100), row(GLIDER, -100)
    loafer = life.Pattern.from_apgcode("xq7_3nw17862z6952")
    dx, dy = loafer.classify().displacement
    assert view(leaving) == view(leaving | loafer.shift(60 * dx, 60 * dy)) == box(BLOCK)
    assert view(leaving | coming) == box(coming.crop((-5000, -100, 5010, 3)))
    for lasting in BLOCK, life.named("pulsar").grow():
        assert view(row(lasting, 100)) == box(row(lasting, 100))


def test_ships_are_left_out_however_far_they_have_flown():
    near, far = (life.named("R-pentomino").advance(time) for time in (2000, 10**30))
    assert box_without_escapes([far]) == box_without_escapes([near])


def test_gliders_are_in_view_until_they_crash():
    crash = GLIDER | GLIDER.rotate(2).shift(57, 52)
    x, y, width, height = crash.bounds
    assert box_without_escapes(map(crash.advance, range(200))) == (x, y, width, height)


def test_ships_of_other_rules_are_left_out_too():
    cells = life.loads("x = 2, y = 2, rule = /2/3\n2A$2B!")
    scene = cells.shift(0, -40) | life.loads("x = 1, y = 1, rule = /2/3\nB!")
    assert box_without_escapes([scene]) == (0, 0, 1, 1)


def test_a_world_shows_its_cells():
    cells = soup(20, 64, states=4)
    assert np.array_equal(shown(life.World(cells, ages=True)), life.draw(cells, zoom=8))
    batch = shown(life.World([cells] * 20, rule=["B3/S23", "WireWorld"] * 10))
    assert np.array_equal(batch[:40, 132:260], life.draw(cells, zoom=2, rule="WireWorld"))
    assert batch.shape == (4 * 44 - 4, 4 * 132 - 4, 3)
    assert shown(life.World(np.ones(3), rule="W45")).shape == (16, 48, 3)
    sparse = np.zeros((10, 2048))
    sparse[9, 2047] = 1
    assert np.argwhere(shown(life.World(sparse))[..., 0] > 200).tolist() == [[2, 511]]


def test_the_lesson_runs_and_carries_no_outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = json.loads((ROOT / "examples/life_lesson.ipynb").read_text("utf-8"))
    names, pictures = {}, 0
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        assert (cell["outputs"], cell["execution_count"]) == ([], None)
        *statements, last = ast.parse("".join(cell["source"])).body
        exec(compile(ast.Module(statements, []), "lesson", "exec"), names)
        value = eval(compile(ast.Expression(last.value), "lesson", "eval"), names)
        if hasattr(value, "_repr_png_") or hasattr(value, "_repr_html_"):
            pictures += len(np.unique(shown(value))) > 3
    assert pictures == 10
    assert list(tmp_path.iterdir()) == []
