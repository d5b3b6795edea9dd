import gzip
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore import life
from tests.life.samples import EMPTY, GLIDER, GUN, cells_of, filled_macrocell, soup, soups

GLIDERS = {
    "rle": "#N Glider\n#C costs $5!\nx = 3, y = 3, rule = B3/S23\nbob$2bo$\n3o!\n",
    "no rule": "x=3,y=3\nbo$2bo$3o!",
    "no header": "bo$2bo$\n3o!",
    "no end, but whole": "x = 3, y = 3\nbo$2bo$3o\n",
    "spaced": "  x = 3 , y = 3 , rule = 23/3 \n  b o $ 2b o $\n#C aside!\n 3\no !",
    "marked cells": "x = 3, y = 3\nbo$2bo$oxo!",
    "after the end": "bo$2bo$3o! Found in 1969, x = 3\n5o$",
    "history": "x = 4, y = 3, rule = LifeHistory\nBA.D$2BC$ACE!",
    "plaintext": "!Name: Glider\n!\n.O\n..O  \nOOO\n",
    "bare rows": ".*.\n..*\n***",
    "indented": "\n    .O.\n    ..O\n    OOO\n    ",
    "indented below its comments": "!Name: Glider\n  .O\n  ..O\n ! aside\n  OOO",
    "life 1.05": "#Life 1.05\n#D Glider\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "life 1.05 without its first line": "#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "life 1.05 after a comment": "#D Glider\n#Life 1.05\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "lettered": "x = 3, y = 3, rule = B3/S23\n.A$2.A$3A!",
    "notes that are no rule": "#Rotor: none\nx = 3, y = 3\nbo$2bo$3o!\n#R 23/36",
    "life 1.06": "#Life 1.06\n1 0\n2\t1\n0 2\n1 2\n2 2\n2 2\n",
    "macrocell": "[M2] (golly 2.0)\n#R B3/S23\n#C x\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "macrocell of states": (
        "[M2]\n#R LifeHistory\n1 2 0 0 3\n1 0 0 1 1\n1 1 0 5 4\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n"
    ),
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D Glider\n#L .A$..B$\n#L 3A\n",
}


@pytest.mark.parametrize("text", GLIDERS.values(), ids=GLIDERS)
def test_each_format_as_people_save_it(text, tmp_path):
    first, _, rest = text.partition("\n")
    comment = {"!": "!", "#": "#D ", "[": "#C "}.get(first[:1])
    variants = [
        text,
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        f"\ufeff{text}",
        f"\n\n{text}\n\n",
        text if "oxo" in text else text.upper(),
        f"{first}\n{comment}Gödel, Erdős {'é' * 100_000}\n{rest}" if comment else text,
        text.lower(),
        f"{text}\x1a",
        f"{text}\r\n\x1a\x1a\0\0",
        text.replace(" ", "\xa0"),
        f"[code]{text}[/code]",
        f"Code: Select all\n\n{text}",
        f"Look!\n```text\n{text}\n```\nIt flies.",
        "A. Person wrote:\n" + textwrap.indent(text, "> > "),
        textwrap.indent(f"```\n{text}\n```", ">"),
        textwrap.indent(text, "\t"),
    ]
    path = tmp_path / "misleading.mc"
    for variant in variants:
        assert life.loads(variant) == GLIDER
        for content in variant.encode(), gzip.compress(variant.encode()):
            path.write_bytes(content)
            assert life.load(path) == GLIDER


def test_a_comment_in_another_encoding(tmp_path):
    (tmp_path / "a.rle").write_bytes("#O Gödel \x85 ÿ\nbo$2bo$3o!".encode("latin-1"))
    assert life.load(str(tmp_path / "a.rle")) == GLIDER


def test_position_and_generation():
    pattern = life.loads(f"#CXRLE Pos={-(2**70)},5 Gen=1,000,000\nx = 4, y = 4\n$2bo!")
    assert (pattern.bounds, pattern.generation) == ((2 - 2**70, 6, 1, 1), 10**6)
    assert life.loads(f"#Life 1.06\n{2**70} -1\n{2**70 + 2} 0").bounds == (2**70, -1, 3, 2)


@pytest.mark.parametrize(
    ("text", "rule", "cells"),
    [
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23", {(0, 0): 1}),
        ("#R B36/S23\nx = 1, y = 1\no!", "B36/S23", {(0, 0): 1}),
        ("#rB36/S23\no!", "B36/S23", {(0, 0): 1}),
        ("x = 1, y = 1\n#r B36/S23\no!", "B36/S23", {(0, 0): 1}),
        ("#R a remark\nx = 1, y = 1, rule = B36/S23\no!", "B36/S23", {(0, 0): 1}),
        ("x = 1, y = 1\n#CXRLE Pos=3,4\no!", "B3/S23", {(3, 4): 1}),
        ("#R 23/36\n*", "B36/S23", {(0, 0): 1}),
        ("#Life 1.05\n#RB36/S23\n*", "B36/S23", {(0, 0): 1}),
        ("[M2]\n#RB36/S23\n$$$$....*$", "B36/S23", {(0, 1): 1}),
        ("x = 2, y = 1, rule = /2/3\n.b!", "/2/3", {(1, 0): 2}),
        ("x = 2, y = 1, rule = /2/3\nbo!", "/2/3", {(1, 0): 1}),
        ("x = 2, y = 1, rule = /2/4\nbc!", "/2/4", {(0, 0): 2, (1, 0): 3}),
        ("#R -3, -4\no!", "B3/S23", {(-3, -4): 1}),
        ("#R -3 -4\nx = 1, y = 1\no!", "B3/S23", {(-3, -4): 1}),
        ("#R -3 -4\n.*", "B3/S23", {(-2, -4): 1}),
        ("#P 5 -7\nx = 2, y = 2\n$bo!", "B3/S23", {(6, -6): 1}),
        ("#CXRLE Pos=1,2\n#P 5 -7\no!", "B3/S23", {(1, 2): 1}),
        ("#P 5 -7\nx = 1, y = 1, rule = B3/S23:T20\no!", "B3/S23:T20,20", {(5, -7): 1}),
        ("#Life 1.05\n#N\n#R 23/36\n*", "B36/S23", {(0, 0): 1}),
        ("#Life 1.05\n#R 23/36\n#N Dot\n*", "B3/S23", {(0, 0): 1}),
        ("#R 23/36\n#N Dot\n*", "B36/S23", {(0, 0): 1}),
        ("#R Two dots\n*\n\n*", "B3/S23", {(0, 0): 1, (0, 2): 1}),
        ("x = 5, y = 3, rule = B3/S23:T0,9\no!", "B3/S23:T0,9", {(-2, -1): 1}),
        ("x = 5, y = 10, rule = B3/S23:T0,9\no!", "B3/S23:T0,9", {(0, -4): 1}),
        ("x = -1, y = 1, rule = B3/S23:P9,9\no!", "B3/S23:P9,9", {(-4, -4): 1}),
        ("#r B3/S23:P9,9\no!", "B3/S23:P9,9", {(0, 0): 1}),
        ("#r B3/S23:P9,9\n8bo!", "B3/S23:P9,9", {(4, -4): 1}),
        ("#MCell\n#GOLLY B3/S23:P9,9\n#L .A", "B3/S23:P9,9", {(1, 0): 1}),
        ("#MCell\n#BOARD 9x9\n#L 8.A", "B3/S23:P9,9", {(0, 0): 1}),
        ("#Life 1.05\n#R 1/2\n#P -1 -2\n*", "B2/S1", {(-1, -2): 1}),
        ("x = 4, y = 3, rule = B3/S23:T10,10\no!", "B3/S23:T10,10", {(-2, -1): 1}),
        ("x = 3, y = 1, rule = /2/256\nXpAyO!", "/2/256", {(0, 0): 24, (1, 0): 25, (2, 0): 255}),
        (
            "#MCell 4.00\n#GAME Generations\n#RULE /2/30\n#BOARD 9x8\n#WRAP 1\n#L B.aA",
            "/2/30:T9,8",
            {(-1, 0): 2, (1, 0): 25},
        ),
        ("!\nO\n\n\n.O", "B3/S23", {(0, 0): 1, (1, 3): 1}),
        ("[M2]\n$$$$...**$", "B3/S23", {(-1, 1): 1, (0, 1): 1}),
    ],
)
def test_rules_states_and_places(text, rule, cells):
    pattern = life.loads(text)
    assert (pattern.rule, cells_of(pattern)) == (rule, cells)


@pytest.mark.parametrize("kind", ["rle", "plaintext", "macrocell"])
@settings(max_examples=25)
@given(data=st.data(), generations=st.integers(0, 3), far=st.sampled_from([0, -(2**80) - 3]))
def test_round_trip(kind, data, generations, far):
    rules = ["B3/S23", "B03/S23"] + ["345/2/4", "2/13/256"] * (kind != "plaintext")
    pattern = data.draw(st.sampled_from(rules).flatmap(soups)).advance(generations).shift(far, 0)
    again = life.loads(pattern.dumps(kind))
    assert (again, again.generation) == (pattern, generations)


@pytest.mark.parametrize("name", ["a.rle", "a.RLE.gz", "a.mc", "a.b.mc.gz"])
def test_save(name, tmp_path):
    for pattern in soup(1, 6, 8, "B3/S23:K8*,6").advance(2), EMPTY.with_rule("B2/S").advance(2):
        pattern.save(tmp_path / name)
        again = life.load(tmp_path / name)
        assert (again, again.generation) == (pattern, 2)
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")


def test_rle_is_saved_up_to_32_bits(tmp_path):
    corners = GLIDER.shift(-(2**31), 1 - 2**31) | GLIDER.shift(2**31 - 3, 2**31 - 3)
    corners.save(tmp_path / "a.rle")
    assert life.load(tmp_path / "a.rle") == corners


def test_a_large_file_is_compressed_whole(tmp_path):
    pattern = GLIDER | GLIDER.shift(999, 999)
    pattern.save(tmp_path / "a.cells.gz")
    content = gzip.decompress((tmp_path / "a.cells.gz").read_bytes())
    assert content.decode() == pattern.dumps("plaintext")


def test_save_as_plaintext(tmp_path):
    GLIDER.advance(4).save(tmp_path / "a.cells")
    text = "!Rule: B3/S23\n!Position: 1,1\n!Generation: 4\n.O.\n..O\nOOO\n"
    assert (tmp_path / "a.cells").read_text() == text


def test_rle_is_written_as_usual():
    assert GLIDER.dumps() == "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    assert max(map(len, soup(1, 50, 50, "2/13/256").dumps().splitlines())) == 70
    sparse = GLIDER | GLIDER.shift(10**15, 10**12)
    assert f"3o{10**12 - 2}${10**15 + 1}bo" in sparse.dumps()
    assert life.loads(sparse.dumps()) == sparse


@pytest.mark.parametrize(
    ("pattern", "name", "message"),
    [
        (GLIDER, "a.png", "use the suffix"),
        (GUN.advance(2**40), "a.rle", "save this pattern as macrocell"),
        (GUN.advance(2**20), "a.cells", "plaintext is limited"),
        (life.loads(filled_macrocell(999)), "a.rle", "save this pattern as macrocell"),
        (GLIDER.with_rule("B36/S23"), "a.cells", "run plaintext as Life, not B36/S23"),
        (GLIDER.with_rule("B3/S23:T8,8"), "a.txt.gz", "run plaintext as Life, not B3/S23:T8,8"),
        (GLIDER.shift(2**31 - 2, 0), "a.rle", "32-bit integer; save this pattern as macrocell"),
        (GLIDER.shift(0, -(2**31)), "a.rle.gz", "32-bit integer"),
        (GLIDER.shift(-(2**31) - 1, 0), "a.rle", "32-bit integer"),
    ],
    ids=range(9),
)
def test_a_refused_save_leaves_the_file(pattern, name, message, tmp_path):
    (tmp_path / name).write_text("precious")
    with pytest.raises(ValueError, match=message):
        pattern.save(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "no pattern"),
        ("#N a\n#C b\n", 2, "no pattern"),
        ("\n<html>", 2, "does not start an RLE"),
        ("0 0\n1 0\n", 1, "does not start an RLE"),
        ("glider.rle", 1, "does not start an RLE"),
        ("7z\3\4\0\0", 1, "not UTF-8"),
        ("#C\nx = 3, y", 2, "expected 'x = 3"),
        ("x = 3, y = 3\n", 1, "cut short"),
        ("x = 3, y = 3\nbo$\n2bo$2o\n\n", 3, "cut short"),
        ("x = 3, y = 3\nbo$\n2", 3, "middle of a run"),
        ("x = 3, y = 3\nbo$\n2b?o!", 3, r"'\?' is not"),
        ("x = 3, y = 3\nbo$é!", 2, "not ASCII"),
        ("x = 3, y = 3\n1 2o!", 2, "space splits"),
        ("x = 3, y = 3\n0o!", 2, "count is 0"),
        ("x = 3, y = 3\no3!", 2, "middle of a run"),
        ("x = 3, y = 3\n.AB!", 2, "B3/S23 has no state 2"),
        ("x = 1, y = 1, rule = /2/256\nyP!", 2, "no state 256"),
        ("x = 1, y = 1, rule = LifeHistory\nA$\nF!", 3, "state 6"),
        ("\nx = 1, y = 1, rule = NoSuchRule\nA!", 2, "'NoSuchRule' is not supported"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", 1, "outside the grid"),
        ("x = 1, y = 1\n\n#R NoSuchRule\no!", 3, "'NoSuchRule' is not supported"),
        ("#P 0 0\n3o$\n#P 9 9\n3o!", 3, "second position"),
        ("Look:\n[code]\nx = 3, y = 3\nb?o!\n[/code]", 4, r"'\?' is not"),
        ("```\n3o!\n```\nor\n```\n2o$2o!\n```", 5, "second block"),
        ("[code]3o![/code] [code]2o$2o![/code]", 1, "second block"),
        ("!a\n  .O\n   O", 3, "' ' is not a cell"),
        ("#Life 1.06\n0 0\n\x1a\n1 0", 3, "two integers"),
        ("#CXRLE Pos=1\no!", 1, "Pos must be an integer"),
        ("#CXRLE Gen=-1\no!", 1, "0 or more"),
        (f"#CXRLE Gen={'9' * 5000}\no!", 1, r"below 2\*\*1000"),
        (f"{10**12}o!", 1, "limit of 262,"),
        (f"{10**30}bo!", 1, r"limit of 2\*\*59"),
        (f"{2**59}b{2**59}bo!", 1, r"limit of 2\*\*59"),
        ("!a\n.O\nO-O", 3, "'-' is not a cell"),
        ("!Rule: JvN29\n.O", 1, "'JvN29' is not supported"),
        ("#Life 1.05\n#P 1\n*", 2, "two integers"),
        ("#Life 1.06\n0 0\n1", 3, "two integers"),
        (f"#Life 1.06\n0 0\n0 {2**70}", 3, r"limit of 2\*\*59"),
        ("[M2]\n*$\n4 1 0 0", 3, "a level and four numbers"),
        ("[M2]\n*$\n4 2 0 0 0", 3, "not been defined"),
        ("[M2]\n*$\n5 1 0 0 0", 3, "not of level 4"),
        ("[M2]\n*$\n4 1 0 0 0\n**$", 4, "cut short"),
        ("[M2]\n*********$", 2, "8×8 picture"),
        ("[M2]\n$$$$$$$$*$", 2, "8×8 picture"),
        ("[M2]\n#R /2/3\n1 0 0 0 3", 3, "no state 3"),
        ("[M2]\n#R Nonesuch\n1 0 0 0 3", 2, "'Nonesuch' is not supported"),
        ("[M2]\n99999 0 0 0 0", 2, "limit of 1 to"),
        (filled_macrocell(1002), 1, r"2\*\*1000"),
        ("#MCell 4.00\n#GAME Margolus\n#L A", 2, "'Margolus' is not supported"),
        ("#MCell 4.00\n#RULE 23/3", 2, "cut short"),
        ("#MCell 4.00\n#L A\n#D x\n#L A?", 4, r"'\?' is not"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_names_its_line(text, line, message, tmp_path):
    (tmp_path / "bad.rle").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=rf"^.*bad\.rle, line {line}: .*{message}.*\Z"):
        life.load(tmp_path / "bad.rle")


def test_plaintext_has_no_dying_cells():
    with pytest.raises(ValueError, match="further states"):
        soup(1, 9, 9, "/2/3").dumps("plaintext")


def test_every_cut_of_an_rle_file_is_noticed():
    text = GUN.advance(7).dumps()
    for length in range(len(text) - 2):
        with pytest.raises(ValueError, match=r"line \d"):
            life.loads(text[:length])


def test_a_macrocell_file_cut_within_a_line_of_its_header_is_not_an_empty_pattern():
    text = GUN.advance(7).with_notes(name="Gun").dumps("macrocell")
    header = text[: text.index("Gun\n") + 3]
    for length in range(1, len(header) + 1):
        if header[length - 1] != "\n":
            with pytest.raises(ValueError, match=r"line \d"):
                life.loads(header[:length])
    assert life.loads(EMPTY.dumps("macrocell")) == EMPTY


def test_huge_gaps_load_cheaply():
    assert life.loads(f"o{10**12}b{10**12}${10**12}bo!").bounds == (0, 0, 10**12 + 1, 10**12 + 1)
