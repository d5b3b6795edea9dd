import copy
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import life
from tests.life.formats.fuzz_targets import notes_of
from tests.life.samples import BLOCK, EMPTY, GLIDER

CASES = Path(__file__).parent / "cases"
FORMATS = ["rle", "plaintext", "macrocell"]
NOTES = (
    "Glider",
    "A. Person",
    ("The smallest spaceship.", "It moves at c/4 \N{EN DASH} diagonally!"),
)
NOTED = GLIDER.with_notes(name=NOTES[0], author=NOTES[1], comments=NOTES[2])


@pytest.mark.parametrize("source", ["notes.rle", "notes.cells"])
@pytest.mark.parametrize("name", ["a.rle", "a.cells", "a.mc", "a.mc.gz"])
def test_load_advance_and_save(source, name, tmp_path):
    life.load(CASES / source).advance(4).save(tmp_path / name)
    again = life.load(tmp_path / name)
    assert (notes_of(again), again, again.generation) == (NOTES, GLIDER.shift(1, 1), 4)


def test_what_is_written():
    pattern = GLIDER.with_notes(name="Glider", author="A. Person", comments=["Small.", "", " a"])
    assert pattern.dumps().startswith(
        "#CXRLE Pos=0,0\n#N Glider\n#O A. Person\n#C Small.\n#C\n#C  a\nx = 3"
    )
    assert pattern.dumps("plaintext").startswith(
        "!Name: Glider\n!Author: A. Person\n!Rule: B3/S23\n!Position: 0,0\n!Generation: 0\n"
        "!Small.\n!\n!  a\n.O."
    )
    assert "\n#C Name: Glider\n#C Author: A. Person\n#C Small.\n" in pattern.dumps("macrocell")


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("3o!", ("", "", ())),
        ("#Life 1.05\n#D Name: A\n#D Author: B\n#D c\n#N\n#P 0 0\n*", ("A", "B", ("c",))),
        ("#Life 1.06\n#N A\n#D c\n0 0", ("A", "", ("c",))),
        ("#MCell 4.20\n#SPEED 9\n#D Name: A\n#D\n#d  c\n#L A", ("A", "", ("", " c"))),
        ("[M2] (golly 3.3)\n#N A\n#C c\n#C---\n*$", ("A", "", ("c", "---"))),
        ("#N A\n#N B\n#O C\n#O D\n#C Name: e\no!", ("A", "C", ("B", "D", "Name: e"))),
        ("# a\n#c b\n#Created c\n#NOTE\no!", ("", "", ("a", "b", "Created c", "NOTE"))),
        ("#C a\no$\n#C b!\no! c\n\n#C d\n  e\n\n", ("", "", ("a", "b!", "c", "", "d", "  e"))),
        ("#R Redrawn by A. Person\n#P 1 1\no!", ("", "", ("Redrawn by A. Person",))),
        ("#r 23/36 HighLife\no!", ("", "", ("HighLife",))),
        ("x = 1, y = 1, rule = 23/3 a dot, skip = 1\no!", ("", "", ("a dot, skip = 1",))),
        (
            "! a.cells\n!name : A\n!Rule: see the wiki\nO",
            ("A", "", ("a.cells", "Rule: see the wiki")),
        ),
        ("Look:\n[code]#N A\no![/code]\nIt dies.", ("A", "", ("Look:", "It dies."))),
        ("[quote=B][code]o![/code][/quote]", ("", "", ())),
        ("#CXRLE Pos=1,1 #N A #C b c x = 1, y = 1 o!", ("A", "", ("b c",))),
        ("#C [code] ```\n#C > a\xa0b\no!", ("", "", ("[code] ```", "> a\xa0b"))),
        ("#N a\x1b[2Jb\u2028c\ud800\no!", ("a\ufffd[2Jb\ufffdc\ufffd", "", ())),
    ],
)
def test_what_is_read(text, notes):
    pattern = life.loads(text)
    assert notes_of(pattern) == notes
    for kind in FORMATS:
        assert notes_of(life.loads(pattern.dumps(kind))) == notes


def test_every_operation_keeps_them():
    far = NOTED.shift(2**70, 3)
    for pattern in (
        far,
        NOTED.advance(9).rotate().flip("x"),
        NOTED.with_rule("B3/S23:T8,8").advance(50),
        NOTED | BLOCK.with_notes(name="Block"),
        NOTED & BLOCK,
        NOTED - NOTED,
        NOTED ^ BLOCK,
    ):
        for copied in pattern, pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern):
            assert (notes_of(copied), copied) == (NOTES, pattern)
            assert copied.generation == pattern.generation


def test_they_do_not_count_in_equality():
    assert (NOTED, hash(NOTED)) == (GLIDER, hash(GLIDER))


def test_with_notes_keeps_what_is_not_given():
    assert notes_of(NOTED.with_notes()) == NOTES
    assert notes_of(NOTED.with_notes(name=" B ")) == ("B", *NOTES[1:])
    assert notes_of(NOTED.with_notes(author="", comments=())) == ("Glider", "", ())
    assert NOTED.with_notes(comments="a\r\n\nb \n").comments == ("a", "", "b")
    assert NOTED.with_notes(comments=iter(["a\nb", ""])).comments == ("a", "b", "")
    assert notes_of(GLIDER) == ("", "", ())


@pytest.mark.parametrize(
    ("notes", "error", "message"),
    [
        ({"name": "a\n#r 1/2"}, ValueError, "name must be one line"),
        ({"author": "\x1b[2J"}, ValueError, r"holds '\\x1b'"),
        ({"comments": ["\ud800"]}, ValueError, "a comment must be one line"),
        ({"name": 3}, TypeError, "name must be a str"),
        ({"comments": [None]}, TypeError, "a comment must be a str"),
        ({"comments": b"a"}, TypeError, "comments must be a str or a list"),
    ],
)
def test_bad_notes(notes, error, message):
    with pytest.raises(error, match=message):
        GLIDER.with_notes(**notes)


LOOK_ALIKES = [
    *("Name: a", "Author:", "Rule: B36/S23", "Position: 1,2", "Generation: 5", "XRLE Pos=1,2"),
    *(
        "#R 1/2",
        "x = 1, y = 1",
        "3o$!",
        "[code]",
        "```",
        ">",
        "!",
        " ",
        "\t",
        "\xa0",
        "é",
        "\ufeff",
    ),
]
LINES = st.lists(st.sampled_from(LOOK_ALIKES), max_size=3).map("".join)


@pytest.mark.parametrize("kind", FORMATS)
@given(name=LINES, author=LINES, comments=st.lists(LINES, max_size=4), empty=st.booleans())
def test_a_note_never_passes_for_anything_else(kind, name, author, comments, empty):
    pattern = (EMPTY if empty else GLIDER).with_notes(name=name, author=author, comments=comments)
    again = life.loads(pattern.dumps(kind))
    assert (notes_of(again), again, again.generation) == (notes_of(pattern), pattern, 0)


@pytest.mark.parametrize("name", ["b.rle", "b.cells", "b.mc"])
def test_bytes_of_another_encoding_are_saved_as_they_were(name, tmp_path):
    (tmp_path / "a.rle").write_bytes("#O Gödel\n3o!".encode("latin-1"))
    pattern = pickle.loads(pickle.dumps(life.load(tmp_path / "a.rle").with_notes(name="a")))
    pattern.save(tmp_path / name)
    assert "Gödel".encode("latin-1") in (tmp_path / name).read_bytes()
    assert pattern.author == "G\ufffddel"
    assert "G\ufffddel" in pattern.dumps()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_line_too_long_for_golly_is_folded(kind):
    text = GLIDER.with_notes(comments=["o" * 9000, "\N{SNOWMAN}" * 9000]).dumps(kind)
    assert max(map(len, text.encode().splitlines())) < 10_000
    first, *rest = life.loads(text).comments
    assert (first, "".join(rest)) == ("o" * 9000, "\N{SNOWMAN}" * 9000)


def test_a_stored_pickle_with_notes_opens():
    stored = b"cfastcore.life\nloads\n(V3o!\ntR(dVshift\n(I5\nI-9\ntsVnotes\n(Va\nVb\n(Vc\nttsb."
    assert notes_of(pickle.loads(stored)) == ("a", "b", ("c",))
    assert pickle.loads(stored).bounds == (5, -9, 3, 1)
