import json

import pytest

from fastcore.words import Grid
from tests.words.puzzle_files.puzzles import DATA, named_entries

DIAGRAMLESS = "http://ipuz.org/crossword/diagramless#1"


@pytest.fixture
def load_ipuz(tmp_path):
    def load(**fields):
        puzzle = {
            "version": "http://ipuz.org/v1",
            "kind": ["http://ipuz.org/crossword#1"],
            "dimensions": {"width": 3, "height": 2},
            "puzzle": [[1, 2, "#"], [3, 0, 0]],
        }
        (tmp_path / "a.ipuz").write_text(f"ipuz({json.dumps(puzzle | fields)})\n")
        return Grid.load(tmp_path / "a.ipuz")

    return load


def test_ipuz_as_other_programs_write_it(load_ipuz):
    grid = load_ipuz(
        block="*",
        styles={"ring": {"shapebg": "circle"}},
        puzzle=[[{"cell": "7", "style": "ring"}, 8, "*"], [None, {"value": "O"}, "0"]],
        solution=[[{"value": "A"}, "T", "*"], [None, None, ""]],
        clues={
            "Across:Horizontal": [{"number": 7, "clue": "<i>Near</i> &amp; by"}],
            "Down": [["8", "For"]],
        },
    )
    assert grid == Grid(["at#", "#o."], clues={"1A": "Near & by", "2D": "For"}, circles={(0, 0)})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"puzzle": [[1, 2, 3]]}, "puzzle is not 3 by 2"),
        ({"dimensions": {"width": 10**9, "height": 10**9}}, "limit is 100"),
        ({"kind": ["http://ipuz.org/answer#1"]}, "holds no crossword"),
        ({"clues": {"Down": [[9, "Lost"]]}}, "fits no slot"),
        ({"puzzle": [[{"style": {"barred": 1}}, 2, 0], [0, 0, 0]]}, "barred must be a string"),
        ({"solution": [["A", "B/C", "#"], [0, 0, 0]]}, "row 1, column 2: 'b/c' is not a rebus"),
        ({"title": 2}, "not a valid ipuz file .title must be a string"),
        ({"dimensions": {"width": 3, "height": -2}}, "a width and a height"),
        ({"solution": [[{"Across": "C", "Down": "B"}, 0, "#"], [0, 0, 0]]}, "column 1 holds 'b/c'"),
        ({"clues": {"Across": ["One of two"]}}, "'One of two' under 'Across' fits no slot"),
        ({"clues": {"Across": [{"clue": "Part", "cells": [[1, 2], [2, 2]]}]}}, "fits no slot"),
        ({"puzzle": [[3, 0, "#"], [0, 0, 0]], "clues": {"Across": [[1, "Who?"]]}}, "fits no slot"),
        ({"kind": [DIAGRAMLESS], "puzzle": [[0, 0, 0], [0, 0, 0]]}, "its blocks are unknown"),
    ],
)
def test_bad_ipuz(load_ipuz, fields, message):
    with pytest.raises(ValueError, match=f"a.ipuz: .*{message}"):
        load_ipuz(**fields)


@pytest.mark.parametrize("name", ["fields", "solution_cells", "version2_keys", "small_forms"])
def test_each_clue_is_on_its_entry(name):
    grid = Grid.load(DATA / f"{name}.ipuz")
    assert grid.rows == ("cat", "o#i", "win")
    assert named_entries(grid) == ["CAT", "COW", "TIN", "WIN"]


@pytest.mark.parametrize("block", ['"#"', "null"])
def test_a_diagramless_puzzle_is_numbered_by_its_solution(block, tmp_path):
    (tmp_path / "a.ipuz").write_text((DATA / "diagramless.ipuz").read_text().replace('"#"', block))
    assert named_entries(Grid.load(tmp_path / "a.ipuz")) == ["ARE", "AT", "HEN", "OH", "ORE", "TEN"]


@pytest.mark.parametrize("first", [0, 1])
def test_a_clue_may_list_its_cells(load_ipuz, first):
    cells = [[first + 1, first], [first + 1, first + 1]]
    assert load_ipuz(clues={"Clues": [{"clue": "To", "cells": cells}]}).clues == {"2-down": "To"}


@pytest.mark.parametrize(
    "clue", [["3,1", "Both"], [[3, 1], "Both", "3,2"], {"numbers": [3, 1], "clue": "Both"}]
)
def test_a_clue_over_several_slots_is_on_the_first(load_ipuz, clue):
    assert load_ipuz(clues={"Across": [clue]}).clues == {"3-across": "Both"}


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<a href="x">A</a> <code>farm</code><p>yard</p>', "A farm\nyard"),
        ("<ul>\n<li>One</li> <li>Two</li></ul>", "One\nTwo"),
        ("A<BR />B<br><br>C<!-- note -->", "A\nB\n\nC"),
        ("10<sup>-2</sup>, H<sub>2</sub>O, 1<sup>st</sup>", "10⁻², H₂O, 1st"),
        ('10<sup><i>2</i></sup> 10<SUP class="a">&minus;2</SUP> 2<sup>x</sup>', "10² 10⁻² 2ˣ"),
        ("4<sup>1/2</sup> log<sub>1.5</sub>2 a<sup>&amp;lt;</sup>", "4^(1/2) log_(1.5)2 a&lt;"),
        ("<sigh> <a pause> 1 < 2 > 0 AT&T &lt;b&gt;", "<sigh> <a pause> 1 < 2 > 0 AT&T <b>"),
    ],
)
def test_html_is_read_as_text(load_ipuz, html, text):
    grid = load_ipuz(title=html, clues={"Down": [[1, html]]})
    assert (grid.title, grid.clues["1-down"]) == (text, text)


def test_a_blank_clue_hides_no_other_of_its_slot(load_ipuz, tmp_path):
    grid = load_ipuz(clues={"Across": [[1, "First"], [1, "Second"], [1, ""]]})
    assert grid.clues == {"1-across": "Second"}
    for clues in ({}, {"1-across": "Other"}):
        grid.replace(clues=clues).save(tmp_path / "b.ipuz")
        assert Grid.load(tmp_path / "b.ipuz").clues == clues


def test_numbers_that_the_solution_repeats_are_no_answers(load_ipuz, tmp_path):
    grid = load_ipuz(solution=[[1, 2, "#"], [3, {"value": "A"}, 0]])
    assert grid.rows == ("..#", ".a.")
    edited = grid.replace(rows=["#.#", "7a."])
    edited.save(tmp_path / "b.ipuz")
    assert Grid.load(tmp_path / "b.ipuz") == edited
    assert load_ipuz(solution=[[1, 5, "#"], [3, 10, 0]]).rows == ("15#", "3[10].")


def test_a_file_from_windows_or_dos(tmp_path):
    text = (DATA / "small_forms.ipuz").read_text().replace("\n", "\r\n")
    (tmp_path / "a.ipuz").write_bytes(f"\ufeff{text}\x1a".encode())
    assert Grid.load(tmp_path / "a.ipuz", encoding="utf-8") == Grid.load(DATA / "small_forms.ipuz")
