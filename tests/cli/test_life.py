import gzip
import json
import os
import re
import signal
import sys
import zipfile
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from fastcore import life
from fastcore.cli.life import demo
from fastcore.cli.life.watch import as_text
from fastcore.runtime import files
from tests.cli.pseudo_terminal import PseudoTerminal
from tests.life.soups import soup

GLIDER = "bo$2bo$3o!"


@pytest.fixture(autouse=True)
def glider(tmp_path):
    (tmp_path / "glider.rle").write_text(GLIDER)


def rows(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return dict(line.split(maxsplit=1) for line in outcome.out.splitlines())


def test_the_soup_is_coloured_by_age(cli):
    report = rows(cli("life", "--seed", 3, "-o", "soup.png", "--zoom", 2))
    cells = np.random.default_rng(3).integers(2, size=(64, 80), dtype=np.uint8)
    ages = life.step(cells, 200, ages=True)
    assert (report["rule"], report["generation"]) == ("B3/S23:T80,64", "200")
    assert report["population"] == str(np.count_nonzero(ages))
    with Image.open("soup.png") as picture:
        assert np.array_equal(picture, life.draw(ages, zoom=2))


@pytest.mark.parametrize(
    ("rule", "name"), [("/2/3", "/2/3:T80,64"), ("23/3:k9,7", "B3/S23:K9,7*"), ("23/3:T0,9", None)]
)
def test_the_soup_takes_a_rule(cli, rule, name):
    report = rows(cli("life", "-r", rule, "-g", 20, "-o", "soup.png"))
    assert report["rule"] == (name or "B3/S23:T0,9")


@pytest.mark.parametrize("number", ["1073741824", "1,073,741,824", "2^30", "2**30"])
def test_advance_and_report(cli, number):
    report = rows(cli("life", "glider.rle", "-g", number, "--classify", "--max-memory", "64MB"))
    assert report.pop("time")
    assert report == {
        "rule": "B3/S23",
        "generation": "1,073,741,824",
        "population": "5",
        "bounds": "3 wide, 3 high, from (268435456, 268435456)",
        "kind": "spaceship",
        "period": "4",
        "displacement": "(1, 1)",
        "apgcode": "xq4_153",
        "transient": "0",
        "lifespan": "0",
        "leaves": "1 glider (xq4_153)",
    }


def test_an_object_of_a_long_period_is_not_named_after_a_piece(cli):
    shuttle = "2bo4bo$2ob4ob2o$2bo4bo3$20b3o$20bo$21bo27$57bo4bo$55b2ob4ob2o$57bo4bo!"
    Path("shuttle.rle").write_text(shuttle)
    assert rows(cli("life", "shuttle.rle", "--classify"))["leaves"].startswith("1 xp300_")


def test_convert(cli):
    rows(cli("life", "glider.rle", "-g", 8, "-r", "23/36", "-o", "a.mc.gz", "-o", "glider.rle"))
    expected = life.loads(GLIDER).shift(2, 2).with_rule("B36/S23")
    assert life.load("a.mc.gz") == life.load("glider.rle") == expected


@pytest.mark.parametrize(("options", "frames"), [([], 7), (["-g", 4], 5), (["-g", 60], 7)])
def test_a_gif_shows_the_run(cli, options, frames):
    rows(cli("life", "glider.rle", *options, "--frames", 7, "--bounds", "-1,-1,9,8", "-o", "a.gif"))
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.size) == (frames, (9 * 24, 8 * 24))


@pytest.mark.parametrize(("options", "frames"), [([], 100), (["-g", 200], 101), (["-g", 201], 100)])
def test_a_blinker_blinks(cli, options, frames):
    Path("blinker.rle").write_text("3o!")
    rows(cli("life", "blinker.rle", *options, "--zoom", 1, "-o", "a.gif"))
    with Image.open("a.gif") as gif:
        shown = [frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)]
    assert shown[0] != shown[1]
    assert shown == (shown[:2] * 51)[:frames]


def test_a_gif_ends_at_the_result(cli):
    view = ["--bounds", "0,0,9,9", "--zoom", 1]
    rows(cli("life", "glider.rle", "-g", 11, "--frames", 4, *view, "-o", "a.gif"))
    with Image.open("a.gif") as gif:
        gif.seek(3)
        alive = (np.array(gif.convert("RGB")) != life.draw([[0]])).any(axis=2)
    assert np.array_equal(alive, life.loads(GLIDER).advance(11).to_array((0, 0, 9, 9)))


def test_a_gif_keeps_to_the_memory_limit(cli, monkeypatch):
    limits, start = set(), life.Universe.__init__

    def spy(universe, pattern, **options):
        limits.add(options.get("max_memory"))
        start(universe, pattern, **options)

    monkeypatch.setattr(life.Universe, "__init__", spy)
    rows(cli("life", "glider.rle", "-g", "1.5e6", "--frames", 3, "--max-memory=1M", "-o", "a.gif"))
    assert limits == {1 << 20}


def test_a_refused_picture_does_not_cost_the_result(cli):
    assert cli("life", "glider.rle", "-g", 8, "--zoom=9999", "-oa.png", "-oa.rle").status == 2
    assert life.load("a.rle") == life.loads(GLIDER).shift(2, 2)


@pytest.mark.parametrize(("side", "corner"), [(6, "(0, 0)"), (5, "(0, 0)"), (3, "(-1, -1)")])
def test_a_file_is_moved_onto_a_grid_that_it_would_miss(cli, side, corner):
    assert rows(cli("life", "glider.rle", "-r", f"Life:T{side}"))["bounds"].endswith(corner)


def test_a_png_of_a_huge_pattern_is_scaled_down(cli):
    (life.loads(GLIDER) | life.loads(GLIDER).shift(10**12, 10**12)).save("far.mc")
    rows(cli("life", "far.mc", "-o", "far.png"))
    with Image.open("far.png") as picture:
        assert max(picture.size) <= 2048
        assert len(picture.getcolors()) > 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.rle"], "missing.rle: No such file"),
        (["."], "directory"),
        (["-g", "-1"], "no count of generations"),
        (["-g", "1,5"], "no count of generations"),
        (["-g", "1.25e1"], "no count of generations"),
        (["glider.rle", "-r", "Life:T2"], "do not lie on the grid"),
        (["-g", "9^9999"], "must stay below"),
        (["-r", "B2/S39"], "'B2/S39' is not supported"),
        (["-o", "a.txt.zip"], "use .rle"),
        (["-o", "a.cells"], "use RLE"),
        (["-o", "nowhere/a.rle"], "no folder nowhere"),
        (["--bounds", "1,2,3"], "no box"),
        (["--bounds", "0,0,-3,4"], "at least 1, not -3"),
        (["--bounds", "0,0,5000,5000", "--zoom", 1, "-o", "a.png"], "any --zoom; leave it out"),
        (["--max-memory", "lots"], "no amount of memory"),
        (["--watch"], "needs a terminal"),
    ],
)
def test_mistakes(cli, arguments, message):
    status, out, err = cli("life", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(("name", "scale"), [("a.png", 4), ("a.gif", 16)])
def test_huge_bounds_are_scaled_down(cli, name, scale):
    block = life.loads("2o$2o!")
    (block.shift(4000, 1600) | block.shift(-900, 0) | block.shift(0, 6000)).save("far.rle")
    rows(cli("life", "far.rle", "--bounds", "0,0,5000,5000", "--frames", 2, "-o", name))
    with Image.open(name) as picture:
        alive = (np.array(picture.convert("RGB")) != life.draw([[0]])).any(axis=2)
    assert alive.shape == (-(-5000 // scale),) * 2
    assert np.argwhere(alive).tolist() == [[1600 // scale, 4000 // scale]]


def test_a_save_that_loses_something_says_so_once(cli):
    Path("marked.rle").write_text("x = 3, y = 1, rule = LifeHistory\nACA!")
    status, _, err = cli("life", "marked.rle", "-o", "a.rle", "-o", "a.mc")
    assert (status, err) == (0, "fastcore: warning: saving loses the LifeHistory marks\n")
    rows(cli("life", "marked.rle", "-o", "a.png"))
    refusal = cli("life", "marked.rle", "-o", "marked.rle").err
    assert "and saving would lose the LifeHistory marks; choose" in refusal


def test_a_zip_is_not_replaced_by_its_pattern(cli):
    with zipfile.ZipFile("a.rle", "w") as archive:
        archive.writestr("glider.rle", GLIDER)
    assert "would lose it" in cli("life", "a.rle", "-o", "a.rle").err


@pytest.mark.parametrize("name", ["a.rle.gz", "a.cells.gz", "a.MC.GZ"])
def test_gzip_goes_out_as_it_came_in(cli, name):
    rows(cli("life", "glider.rle", "-o", name))
    rows(cli("life", name, "-g", 4, "-o", name))
    text = gzip.decompress(Path(name).read_bytes()).decode()
    assert life.loads(text) == life.loads(GLIDER).shift(1, 1)


@pytest.fixture(params=["SIGINT", "SIGTERM", "SIGHUP"])
def stop(request):
    """A signal, which a suite that runs in the background might otherwise ignore."""
    number = getattr(signal, request.param, None) or pytest.skip("needs POSIX signals")
    before = signal.signal(number, signal.default_int_handler)
    yield number
    signal.signal(number, before)


@pytest.mark.usefixtures("unclosed_files")
@pytest.mark.parametrize("linked", [False, True])
def test_a_signal_during_a_save_leaves_the_old_file_or_the_new(cli, stop, linked):
    old, new, left = "o" * 20 + "!", life.loads(GLIDER).dumps(), set()
    Path("x.rle").touch()
    if linked:
        os.link("x.rle", "link.rle")
    names = set(Path().iterdir())

    def signal_at(instant):
        """Counts the calls and returns in the module that writes, from the start of the save."""
        events = []

        def profile(frame, event, argument):
            code = frame.f_code
            if code.co_filename == files.__file__ and (events or code.co_name == "write_file"):
                events.append(event)
                if len(events) == instant:
                    signal.raise_signal(stop)

        return profile

    for instant in count(1):
        Path("x.rle").write_text(old)
        sys.setprofile(signal_at(instant))
        try:
            status = cli("life", "glider.rle", "-o", "x.rle").status
        finally:
            sys.setprofile(None)
        if not status:
            break
        assert (status, set(Path().iterdir())) == (128 + stop, names)
        left.add(Path("link.rle" if linked else "x.rle").read_text())
    assert left == {old, new}


def test_cells_as_text():
    cells = soup(7, 40, states=5)
    read = []
    for line in as_text(cells, range(5)).split("\n"):
        halves = []
        for ink, paper, run in re.findall(r"\x1b\[38;5;(\d+);48;5;(\d+)m([^\x1b]*)", line):
            shown = {"▀": (ink, paper), "▄": (paper, ink), " ": (paper, paper)}
            halves += [tuple(map(int, shown[char])) for char in run]
        read += np.transpose(halves).tolist()
    assert read == [*cells.tolist(), [0] * 40]


@pytest.mark.native
def test_demo(tmp_path):
    assert all(row.seconds > 0 for row in demo(tmp_path))
    assert {path.name for path in tmp_path.glob("life.*")} == {"life.png", "life.gif"}


@pytest.mark.native
def test_a_terminal_gets_the_picture_and_a_progress_bar():
    with PseudoTerminal("life") as terminal:
        assert terminal.wait() == 0
        assert terminal.output.count("\x1b[38;5;") > 32
        assert "Advancing" in terminal.output


@pytest.mark.native
def test_watch(tmp_path):
    arguments = ["life", "glider.rle", "--watch", "--fps", 50, "-o", "end.rle"]
    with PseudoTerminal(*arguments, cwd=tmp_path) as terminal:
        terminal.expect("generation 2  population 5  1 a frame")
        terminal.press("++-")
        terminal.expect("2 a frame")
        terminal.press(" ")
        generation = int(re.findall(r"generation (\d+)", terminal.expect("paused"))[-1])
        terminal.press("\x1b[C" * 12 + "n")
        assert not re.search(
            "[▀▄]", terminal.expect(f"generation {generation + 1} ").split("[H")[-1]
        )
        terminal.press("cn")
        assert re.search("[▀▄]", terminal.expect(f"generation {generation + 2} ").split("[H")[-1])
        terminal.press("q")
        assert terminal.wait() == 0
        assert terminal.is_restored()
    assert life.load(Path(tmp_path, "end.rle")) == life.loads(GLIDER).advance(generation + 2)


@pytest.mark.native
def test_ctrl_c_ends_watching_in_a_tiny_window():
    with PseudoTerminal("life", "--watch", "-r", "/2/3", columns=5, rows=3) as terminal:
        terminal.expect("generation 1 ")
        terminal.press("\x03")
        assert terminal.wait() == 130
        assert terminal.is_restored()


@pytest.mark.native
def test_watch_zooms_out(tmp_path):
    life.Pattern.from_cells([(0, 0), (5000, 0)], rule="B3/S0").save(tmp_path / "far.rle")

    def dots(frame):
        return len(re.findall("[▀▄]", frame.split("[H")[-1]))

    with PseudoTerminal("life", "far.rle", "--watch", cwd=tmp_path, columns=80) as terminal:
        assert dots(terminal.expect("1:64 ")) == 2
        terminal.press("i")
        assert dots(terminal.expect("1:32 ")) == 0
        terminal.press("fo")
        assert dots(terminal.expect("1:128 ")) == 2
        terminal.press("q")
        assert terminal.wait() == 0


def test_json(cli):
    status, out, err = cli("life", "glider.rle", "-g", "2^80", "--json", "--classify", "-o", "a.mc")
    assert (status, err, out.count("\n")) == (0, "", 1)
    report = json.loads(out)
    assert report.pop("seconds") > 0
    assert report.pop("classification")["displacement"] == [1, 1]
    assert report.pop("settlement") == {"lifespan": 0, "objects": {"xq4_153": 1}}
    assert report == {
        "rule": "B3/S23",
        "generation": 2**80,
        "population": 5,
        "bounds": [2**78, 2**78, 3, 3],
        "name": "",
        "author": "",
        "comments": [],
        "wrote": ["a.mc"],
    }
    Path("empty.rle").write_text("b!")
    report = json.loads(cli("life", "empty.rle", "--json").out)
    assert (report["bounds"], report["seconds"], report["classification"]) == (None, None, None)
    refused = cli("life", "glider.rle", "-r", "B3/S23:T9,9", "--json", "--classify")
    assert report["settlement"] is json.loads(refused.out)["settlement"] is None


def test_rule_files_and_zips(cli):
    Path("mine").mkdir()
    Path("mine/Fade.rule").write_text(
        "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n1,0,0,0,0,2\n"
        "@COLORS\n2 1 2 3\n"
    )
    with zipfile.ZipFile("two.zip", "w") as archive:
        archive.writestr("dot.rle", "o!")
        archive.writestr("glider.rle", GLIDER)
    start = ["life", "two.zip", "--member", "dot.rle", "-g", 1]
    assert rows(cli(*start, "-r", "Fade", "--rules", "mine", "-o", "a.png"))["rule"] == "Fade"
    with Image.open("a.png") as picture:
        assert (1, 2, 3) in {color for _, color in picture.getcolors()}
    assert rows(cli(*start, "-r", "mine/Fade.rule:T9,9"))["rule"] == "Fade:T9,9"
    assert rows(cli("life", "-r", "mine/Fade.rule"))["rule"] == "Fade:T80,64"
    Path("mine/Old.table").write_text(Path("mine/Fade.rule").read_text().split("@TABLE")[1])
    assert rows(cli("life", "-r", "mine/Old.table"))["rule"] == "Old:T80,64"
    assert "needs FILE" in cli("life", "--member", "dot.rle").err


def test_marks_are_kept_when_asked_for(cli):
    Path("marked.rle").write_text("x = 4, y = 1, rule = LifeHistory\nAC.F!")
    assert "--marks" in cli("life", "marked.rle").err
    status, _, err = cli("life", "marked.rle", "--marks", "-g", 1, "-o", "marked.rle")
    assert (status, err) == (0, "")
    assert life.load("marked.rle", marks=True).to_array().tolist() == [[2, 4, 0, 6]]


def test_a_name_or_an_apgcode_stands_for_a_file_that_is_not_there(cli):
    def population(*arguments):
        return json.loads(cli("life", *arguments, "--json").out)["population"]

    assert (population("R pentomino", "-g", 1103), population("xq4_153")) == (116, 5)
    assert population("block", "-r", "B/S:T9,9", "-g", 1) == 0
    Path("acorn").mkdir()
    Path("block").write_text("3o!")
    assert (population("acorn"), population("block")) == (7, 3)
    assert (
        "No such file, and no pattern is named 'glidr'; the nearest: 'glider'"
        in cli("life", "glidr").err
    )
