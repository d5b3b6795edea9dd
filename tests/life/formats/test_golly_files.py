"""Where bgolly puts a file's cells, and whether it reads ours with their notes."""

import itertools

import pytest

from fastcore import life
from tests.life.formats.fuzz_targets import notes_of
from tests.life.plane.test_golly import COLLECTION, assert_golly_agrees
from tests.life.samples import GLIDER

pytestmark = pytest.mark.system

GRIDS = ["T20,21", "P21,20", "T0,20", "P21,0"]
SIZES = [(3, 3), (20, 20), (21, 20), (20, 21), (22, 3), (3, 22), (0, 3), (-3, 3)]
PLACED = [
    *(
        f"x = {x}, y = {y}, rule = B3/S23:{grid}\nb2o$2o$bo!"
        for grid, (x, y) in itertools.product(GRIDS, SIZES)
    ),
    *(
        f"#MCell 4.20\n#RULE 23/3\n#BOARD {board}\n#WRAP 1\n#L {runs}"
        for board in ("20x21", "21x20")
        for runs in ("4A$A$A$A", "3A", "2$3.3A$.A", "20A")
    ),
    "#MCell 4.20\n#GOLLY B3/S23:T20,20\n#L .3A",
    "#r B3/S23:T20,20\nb2o$2o$bo!",
    "#r B3/S23:T20,20\nx = 3, y = 3\nb2o$2o$bo!",
    "#Life 1.05\n#R 23/36\n#N Pentomino\n#P -1 -1\n.**\n**\n.*",
]


@pytest.mark.parametrize("text", PLACED)
def test_placement(text, tmp_path):
    (tmp_path / "a.rle").write_text(text + "\n")
    assert_golly_agrees(tmp_path / "a.rle", life.loads(text), 0, tmp_path)


@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
def test_notes_change_nothing_for_golly(name, tmp_path):
    comments = ["XRLE Pos=9,9", "r 1/2", "x = 1, y = 1", "3o!", "o" * 30_000, "é"]
    pattern = GLIDER.advance(5).shift(-7, 3).with_notes(name="a", author="b", comments=comments)
    pattern.save(tmp_path / name)
    assert_golly_agrees(tmp_path / name, pattern, 4, tmp_path)


def test_rle_at_the_limit_of_32_bits(tmp_path):
    pattern = GLIDER.shift(-(2**31), 1 - 2**31) | GLIDER.shift(2**31 - 3, 2**31 - 3)
    pattern.save(tmp_path / "a.rle")
    assert_golly_agrees(tmp_path / "a.rle", pattern, 0, tmp_path)


def test_notes_from_the_collection():
    name, author, comments = notes_of(
        life.load(COLLECTION / "Life/Breeders/switch-engine-ping-pong.rle")
    )
    assert (name, author[-4:], len(comments)) == ("Switch engine ping-pong", "2014", 3)
