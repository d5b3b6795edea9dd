"""Rebus cells, bars and shading in a grid, and through each format."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore.words import Grid
from pyref.words.filler import positions

BARRED = Grid(
    ["c[at]s.", "abcd"],
    bars=[(0, 1, "right"), (1, 3, "top")],
    clues={"3A": "Short"},
    shaded=[(1, 0)],
)


@st.composite
def any_grid(draw):
    width = draw(st.integers(1, 5))
    cells = st.sampled_from([*"aa..#é", "ab", "कि", "किताब"])
    rows = draw(st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=5))
    sides = st.sampled_from(["left", "right", "top", "bottom"])
    bars = st.tuples(st.integers(0, len(rows) - 1), st.integers(0, width - 1), sides)
    return Grid(rows, bars=draw(st.sets(bars)))


@given(any_grid())
def test_slots_stop_at_bars_and_text_reads_back(grid):
    board = {(y, x): c for y, row in enumerate(grid.cells) for x, c in enumerate(row) if c != "#"}
    assert [tuple(slot.cells) for slot in sorted(grid.slots)] == positions(board, grid.bars)
    assert Grid.parse(str(grid)) == Grid(grid.rows, bars=grid.bars) == grid
    assert pickle.loads(pickle.dumps(grid)).cells == grid.cells


def test_a_rebus_is_one_cell_however_it_is_given():
    grid = Grid([["c", "at", "s", "."], "[a]bcd"])
    assert (grid.rows, grid.width, grid.entry("1A")) == (("c[at]s.", "abcd"), 4, "cats.")
    assert Grid.parse("c [at] s ?\na b c d") == grid
    assert grid.with_entry("1A", "batsy").cells[0] == ("b", "at", "s", "y")
    assert grid.with_entry("1A", "bats").cells[0] == ("b", "a", "t", "s")
    assert grid.with_entry("1A", [".", ".", "up", "."]).rows[0] == "..[up]."
    with pytest.raises(ValueError, match=r"takes letters like 'c\[at\]s\.'"):
        grid.with_entry("1A", "coats")


def test_a_bar_has_one_name():
    assert BARRED.bars == {(0, 1, "right"), (0, 3, "bottom")}
    assert not Grid(["ab"], bars=[(0, 0, "left"), (0, 1, "right"), (0, 0, "bottom")]).bars
    assert str(BARRED) == "c  [at]| s  .=\na  b     c  d"


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Grid([["a", ""]]), ValueError, "row 1, column 2: '' is not a letter"),
        (lambda: Grid([["ab", ""]]), ValueError, "row 1, column 2: '' is not a letter"),
        (lambda: Grid([["a", "b][c"]]), ValueError, "column 2: .* is not a rebus"),
        (lambda: Grid(["a[b.]"]), ValueError, "column 2: 'b.' is not a rebus"),
        (lambda: Grid(["a[bc"]), ValueError, r"column 2: '\[' is not a letter"),
        (lambda: Grid([["a" * 51]]), ValueError, "51 letters, and the limit is 50"),
        (lambda: Grid([["a", 1]]), TypeError, "lists of cells"),
        (lambda: Grid(["ab"], bars=[(0, 0)]), TypeError, r"\(row, col, side\) triple"),
        (lambda: Grid(["ab"], bars=[(0, 0, "R")]), ValueError, "side must be 'right'"),
        (lambda: Grid(["ab"], bars=[(0, 2, "left")]), ValueError, "column must be at most 1"),
        (lambda: Grid(["ab"], shaded=[(1, 0)]), ValueError, "row must be at most 0"),
        (lambda: Grid.parse("a|b|c\nd|e|f"), ValueError, "between all the cells"),
        (lambda: Grid.parse("a | b  | c\nd | [ef] | g |"), ValueError, "between all the cells"),
        (lambda: Grid.parse("|ab"), ValueError, r"column 1: '\|' is not a letter"),
        (lambda: BARRED.replace(bars=()), ValueError, "no slot for the clue of 3-across"),
    ],
)
def test_bad_arguments(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_marks_and_clues_follow_their_cells():
    moved = BARRED.replace(rows=["####", *BARRED.rows])
    assert (moved.bars, moved.shaded) == ({(1, 1, "right"), (1, 3, "bottom")}, {(2, 0)})
    assert not BARRED.replace(rows=["c[at]s.", "#bcd"]).shaded
    assert BARRED.replace(bars=[*BARRED.bars, (0, 0, "right"), (0, 0, "bottom")]).clues == {
        "2-across": "Short"
    }


def test_ipuz_styles_are_read_and_only_the_changed_are_written(tmp_path):
    path = tmp_path / "a.ipuz"
    puzzle = [
        [
            {"cell": 1, "style": {"barred": "TLB", "color": "FFFFFF"}},
            {"cell": 2, "style": "wall"},
            3,
        ],
        [{"cell": 4, "style": {"highlight": True}}, 0, {"cell": 0, "style": {"color": 2}}],
    ]
    fields = {
        "kind": ["http://ipuz.org/crossword#1"],
        "dimensions": {"width": 3, "height": 2},
        "styles": {"wall": {"barred": "R", "color": "DDEEFF"}},
        "puzzle": puzzle,
        "solution": [["STAR", "B", "C"], ["D", {"value": "10"}, "F"]],
        "clues": {"Across": [[1, "One"], [4, "Four"]], "Down": [[2, "Two"], [3, "Three"]]},
    }
    path.write_text(json.dumps(fields))
    grid = Grid.load(path)
    assert grid.rows == ("[star]bc", "d[10]f")
    assert grid.bars == {(0, 0, "bottom"), (0, 1, "right")}
    assert grid.shaded == {(0, 1), (1, 0), (1, 2)}
    grid.save(path)
    assert json.loads(path.read_text()) == fields

    grid.replace(bars=[(0, 1, "right"), (1, 2, "top")], shaded=[(0, 1)], clues={"3A": "Four"}).save(
        path
    )
    assert json.loads(path.read_text())["puzzle"] == [
        [{"cell": 1, "style": {"barred": "TL", "color": "FFFFFF"}}, puzzle[0][1], 0],
        [{"cell": 3}, 0, {"cell": 0, "style": {"barred": "T"}}],
    ]


def test_a_new_ipuz_holds_all_three(tmp_path):
    BARRED.save(tmp_path / "a.ipuz")
    assert Grid.load(tmp_path / "a.ipuz") == BARRED


def test_puz_keeps_rebus_cells_and_shows_shading_as_circles(tmp_path):
    puz, path = pytest.importorskip("puz"), tmp_path / "a.puz"
    grid = Grid(["[heart]b[heart]", "[café]e[10]"], shaded=[(1, 1)])
    with pytest.warns(UserWarning, match="no shading, and shows shaded cells as circles"):
        grid.save(path)
    theirs = puz.read(path)
    answers = [theirs.rebus().get_rebus_solution(at) for at in range(6)]
    assert (theirs.solution, answers) == ("HBHCE1", ["HEART", None, "HEART", "CAFÉ", None, "10"])
    assert Grid.load(path) == grid.replace(shaded=(), circles=grid.shaded)


def test_no_format_loses_them_silently(tmp_path):
    with pytest.warns(UserWarning, match="text has no shading"):
        BARRED.save(tmp_path / "a.txt")
    assert Grid.load(tmp_path / "a.txt") == BARRED.replace(clues={}, shaded=())
    pytest.importorskip("puz")
    for grid, message in [
        (BARRED, "cannot hold this grid's bars"),
        (Grid(["ab"], circles=[(0, 0)], shaded=[(0, 1)]), "only circles to show shading"),
        (Grid([[f"a{y}x{x}" for x in range(11)] for y in range(10)]), "100 different rebus"),
    ]:
        with pytest.raises(ValueError, match=message):
            grid.save(tmp_path / "a.puz")
    assert not (tmp_path / "a.puz").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.JPZ", b"PK\x03\x04\xff", "Crossword Compiler's .jpz format, which fastcore does not"),
        ("a.xd", b"Title: x", r"the \.xd format"),
        ("a.txt", b"\xef\xbb\xbf<ACROSS PUZZLE V2>", "Across Lite's text format"),
        ("a.xml", b"<?xml version='1.0'?>", "an XML format"),
        ("a.puz", b"<!DOCTYPE html>", "the HTML format"),
        ("a.pdf", b"%PDF-1.3\n\xe9", "the PDF format"),
        ("a.json", b'{"kind": []}', r"if it is a \.ipuz file"),
        ("a.ipuz", b"\xff\0ACROSS&DOWN\0", r"if it is a \.puz file"),
    ],
)
def test_other_formats_are_refused_by_name(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        Grid.load(tmp_path / name)
