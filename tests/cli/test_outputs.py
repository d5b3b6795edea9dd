"""What every command promises about the files that it writes."""

import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from PIL import Image

from fastcore import life, words
from fastcore.cli.main import COMMANDS, fastcore, main
from fastcore.cli.xo import measuring
from fastcore.words import Dictionary, Grid
from tests.support import symlink

devices = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")

BLINKER = "x = 3, y = 1, rule = B3/S23\n3o!\n"
HISTORY = "x = 5, y = 1, rule = LifeHistory\nACA.D!\n"
FILL = "fill ring.txt -d list.txt"
SPRITES = "sprites --size 40x30 -n 3 --threads 1"
# Each command's way to name an output, and a suffix that it takes.
WRITERS = [
    ("life blinker.rle -g 2 -o", ".rle"),
    (f"{FILL} -o", ".txt"),
    ("words compile -d list.txt", ".fcw"),
    (f"{SPRITES} -o", ".png"),
    ("xo --measure -o", ".png"),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("blinker.rle").write_text(BLINKER)
    Path("history.rle").write_text(HISTORY)
    Path("ring.txt").write_text("CA?\n?#?\n???\n")
    Path("list.txt").write_text("cat\ncow\ntin\nwin\n")
    Dictionary(["Cat", "cat"]).save("exact.fcw")
    Image.new("RGB", (4, 4), "red").save("ship.png")


def snapshot():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(cli, line, *reasons):
    before = snapshot()
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert [reason for reason in reasons if reason not in err] == []
    assert snapshot() == before


def run(line, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-m", "fastcore", *line.split()], **streams)


@pytest.mark.parametrize("spelling", ["same", "roundabout", "symlink", "hardlink"])
@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"{FILL} -o", "list.txt"),
        (f"{FILL} --font ring.txt -o", "ring.txt"),
        ("life history.rle -o", "history.rle"),
        ("life history.rle -r B36/S23 -o fine.rle -o", "history.rle"),
        ("words compile -d list.txt", "list.txt"),
        ("words compile -d exact.fcw --fold case", "exact.fcw"),
        (f"{SPRITES} --sprite ship.png -o", "ship.png"),
    ],
)
def test_an_input_is_not_replaced_by_less(cli, tmp_path, line, name, spelling):
    output = {"same": name, "roundabout": f"../{tmp_path.name}/./{name}"}.get(spelling, f"a{name}")
    if link := {"symlink": symlink, "hardlink": Path.hardlink_to}.get(spelling):
        link(Path(output), name)
    assert_refused(cli, f"{line} {output}", name, "los")


@pytest.mark.parametrize(
    ("line", "name", "link"),
    [
        ("life blinker.rle", "blinker.rle", "a.png"),
        ("life blinker.rle", "blinker.rle", "a.gif"),
        (FILL, "ring.txt", "a.png"),
        ("fill ring.ipuz -d list.txt", "ring.ipuz", "a.txt"),
    ],
)
def test_an_input_is_not_replaced_by_a_poorer_format(cli, line, name, link):
    Grid.load("ring.txt").replace(title="Ring").save("ring.ipuz")
    symlink(link, name)
    assert_refused(cli, f"{line} -o {link}", f"{link}: is also the")


def test_the_default_output_is_checked_too(cli):
    Path("ship.png").rename("sprites.png")
    assert_refused(cli, f"{SPRITES} --sprite sprites.png", "is also a sprite")


def test_two_formats_do_not_share_a_file(cli):
    symlink("a.png", "a.rle")
    assert_refused(cli, "life -o a.rle -o a.png", "same file")


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        (f"#C Drawn in LifeHistory\n{HISTORY}", "LifeHistory marks"),
        ("[M2] (golly)\n#R LifeHistory\n1 1 2 3 4\n2 1 0 0 0\n3 2 0 0 0\n", "LifeHistory marks"),
        ("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L ABC\n", "MCell"),
        (f"#C In \x1b[1mbold\n{BLINKER}", "bold"),
        (f"#CXRLE Pos=0,0 Step=3\n{BLINKER}", "Step=3"),
        ("x = 3, y = 1\nxyz!\n", "xyz"),
    ],
)
def test_a_pattern_file_that_says_more_than_we_keep(cli, text, lost):
    Path("a.rle").write_bytes(gzip.compress(text.encode()))
    assert_refused(cli, "life a.rle -o a.rle", "a.rle", lost)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rle", BLINKER),
        ("a.rle", "\ufeff#CXRLE Pos=-1,4 Gen=7\r\nx=3,y=1,rule=23/3:T20,20\r\n3o\r\n!\r\n"),
        ("a.rle", f"#N Blinker\n#O A. Person\n#C Zoë's, not LifeHistory\n{BLINKER}"),
        ("a.rle", "x = 3, y = 1, rule = 345/2/60\nApAqB!\n"),
        ("a.cells", "!Name: Blinker\n!The smallest\nOOO\n"),
        ("a.mc", "[M2] (golly 4.0)\n#R B3/S23\n#G 4\n***$\n4 1 0 0 0\n"),
    ],
)
def test_a_pattern_is_advanced_in_place(cli, name, text):
    Path(name).write_bytes(text.encode())
    expected = life.load(name).advance(1)
    assert cli("life", name, "-g", 1, "-o", name).status == 0
    assert Path(name).read_text("utf-8") == expected.dumps(
        {"a.rle": "rle", "a.cells": "plaintext", "a.mc": "macrocell"}[name]
    )


@pytest.mark.parametrize("remark", [b"Found in 1970", b"caf\xe9", "振り子".encode()])
@pytest.mark.parametrize("place", [b"#C %s\n3o!\n", b"3o!\n%s\n", b"3o! %s"])
def test_a_remark_survives_in_place(cli, place, remark):
    Path("a.rle").write_bytes(place % remark)
    assert cli("life", "a.rle", "-g", 1, "-o", "a.rle").status == 0
    assert remark in Path("a.rle").read_bytes()


@pytest.mark.parametrize("name", ["ring.txt", "ring.ipuz", "ring.puz"])
def test_a_grid_is_filled_in_place(cli, name):
    if name.endswith(".puz"):
        pytest.importorskip("puz")
    Grid.load("ring.txt").save(name)
    assert cli("fill", name, "-d", "list.txt", "-o", name).status == 0
    assert Grid.load(name).rows == ("cat", "o#i", "win")


def test_filling_in_place_takes_no_accent_off(cli):
    Path("a.txt").write_text("CAF\u00c9\n", "utf-8")
    Path("list.txt").write_text("caf\u00e9\n", "utf-8")
    assert_refused(cli, "fill a.txt -d list.txt -o a.txt", "to --fold letters")
    assert cli("fill", "a.txt", "-d", "list.txt", "-o", "a.txt", "--fold=case").status == 0
    assert Path("a.txt").read_text("utf-8") == "caf\u00e9\n"


def test_a_dictionary_is_compiled_in_place(cli):
    assert cli("words", "compile", "exact.fcw", "-d", "exact.fcw").status == 0
    assert list(Dictionary.load("exact.fcw")) == ["Cat", "cat"]


@pytest.fixture
def no_work(monkeypatch):
    def work(*arguments, **options):
        pytest.fail("the work began before the output was checked")

    monkeypatch.setattr(life.Universe, "step", work)
    monkeypatch.setattr(words, "fill", work)
    monkeypatch.setattr("fastcore.cli.words.open_dictionary", work)
    monkeypatch.setattr("fastcore.cli.sprites.Canvas", work)
    monkeypatch.setattr(measuring, "measure", work)


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(("line", "suffix"), WRITERS)
def test_a_path_is_checked_before_the_work(cli, line, suffix):
    Path(f"folder{suffix}").mkdir()
    for stem in ("nowhere/a", "list.txt/a", "folder", "long" * 99):
        assert_refused(cli, f"{line} {stem}{suffix}", str(Path(stem + suffix)))


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(("line", "suffix"), WRITERS)
def test_a_link_is_checked_before_the_work(cli, line, suffix):
    for stem, target in ("loop", f"loop{suffix}"), ("astray", "nowhere/file"):
        symlink(stem + suffix, target)
        assert_refused(cli, f"{line} {stem}{suffix}", f"{stem}{suffix}")


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("life -o a.jpg", "a.jpg: the suffix"),
        ("life --bounds 0,0,9,9 --zoom 9999 -o a.gif", "less zoom"),
        (f"{FILL} -o a.txt -o a.doc", "fastcore: a.doc: the suffix"),
        (f"{FILL} -o a.png --font missing.ttf", "missing.ttf"),
        ("sprites -o a.ico", "a.ico: ICO holds at most 256"),
        ("sprites -o a.xbm", "a.xbm: XBM cannot"),
        ("xo --measure -o a.txt", "a.txt: the suffix"),
        ("xo --measure -o a.icns", "a.icns: ICNS holds exactly"),
    ],
)
def test_a_format_is_checked_before_the_work(cli, line, reason):
    assert_refused(cli, line, reason)


@pytest.mark.usefixtures("no_work")
def test_the_demo_checks_its_last_picture_first(cli):
    Path("demo/xo.png").mkdir(parents=True)
    assert_refused(cli, "demo -o demo", "xo.png")
    assert list(Path("demo").iterdir()) == [Path("demo/xo.png")]


@devices
@pytest.mark.parametrize(("line", "suffix"), WRITERS[:2])
def test_a_file_that_fails_costs_neither_the_others_nor_the_report(cli, line, suffix):
    Path(f"full{suffix}").symlink_to("/dev/full")
    status, out, err = cli(*line.split(), f"full{suffix}", "-o", f"a{suffix}")
    assert (status, Path(f"a{suffix}").exists()) == (2, True)
    assert err.endswith(f"fastcore: full{suffix}: No space left on device\n")
    assert out
    assert "full" not in out


@pytest.mark.native
@pytest.mark.parametrize(
    ("line", "suffix"),
    [
        *WRITERS,
        (f"{FILL} --trace -o", ".txt"),
        pytest.param(f"{FILL} -o /dev/stdout -o", ".txt", marks=devices),
    ],
)
def test_a_closed_pipe_costs_no_file(line, suffix):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        run(f"{line} a{suffix}", stdout=pipe, stderr=pipe)
    assert Path(f"a{suffix}").stat().st_size


@devices
@pytest.mark.native
@pytest.mark.parametrize(("line", "suffix"), WRITERS[:4])
def test_no_report_follows_data(cli, line, suffix):
    report = cli(*line.split(), f"a{suffix}").out
    Path(f"out{suffix}").symlink_to("/dev/stdout")
    Path("log").write_bytes(b"earlier\n")
    with Path("log").open("ab") as log:
        done = run(f"{line} out{suffix}", stdout=log)
    assert Path("log").read_bytes() == b"earlier\n" + Path(f"a{suffix}").read_bytes()
    assert (done.returncode, done.stderr.decode()[:10]) == (0, report[:10])


@devices
@pytest.mark.native
def test_no_report_follows_data_on_a_shared_pipe():
    done = run("words compile /dev/stdout -d list.txt", stderr=subprocess.STDOUT)
    assert done.stdout == Dictionary.from_file("list.txt").to_bytes()


def help_pages():
    yield "--help"
    for name in COMMANDS:
        yield f"{name} --help"
        command = fastcore.get_command(click.Context(fastcore), name)
        yield from (f"{name} {query} --help" for query in getattr(command, "commands", ()))


@pytest.mark.parametrize("encoding", ["ascii", "cp932", "cp1251"])
def test_nothing_fails_on_an_encoding(monkeypatch, encoding):
    Path("odd.txt").write_text("œ한\n한ñ\n", "utf-8")
    lines = [
        "life blinker.rle -g 1 -o œ한.rle",
        "words match * -d odd.txt",
        "fill -x 2 -d odd.txt --fold case --allow-repeats",
        f"{SPRITES} -o œ한.png",
    ]
    for line in [*help_pages(), *lines]:
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
        with pytest.raises(SystemExit) as ended:
            main(line.split())
        sys.stdout.flush()
        assert (ended.value.code, bool(sys.stdout.buffer.getvalue())) == (0, True), line
    assert life.load("œ한.rle").generation == 1
