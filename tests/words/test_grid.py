import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fastcore.words import Grid, Slot
from pyref.words.filler import positions
from tests.words.filler.cases import AMERICAN
from tests.words.puzzle_files.puzzles import CLUED, ROWS

any_rows = st.integers(1, 10).flatmap(
    lambda width: st.lists(
        st.text(st.sampled_from("aaaaaaé7..#"), min_size=width, max_size=width),
        min_size=1,
        max_size=10,
    )
)


def test_slots_are_numbered_as_in_print():
    assert Grid(ROWS).slots == (
        Slot(1, "across", 0, 0, 3),
        Slot(3, "across", 2, 0, 3),
        Slot(1, "down", 0, 0, 3),
        Slot(2, "down", 0, 2, 3),
    )


@given(any_rows)
def test_slots_agree_with_the_reference(rows):
    board = {(y, x): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != "#"}
    assert [tuple(slot.cells) for slot in sorted(Grid(rows).slots)] == positions(board)


@pytest.mark.parametrize(
    "text",
    [
        "cat\n?#_\n-.n",
        "\ufeffcat\r\n.#.\r\n..n\r\n\r\n",
        "\n   cat \n\t.#.\n\n..n",
        "cat\r\n.#.\r\n..n\r\n\x1a",
        "c a t\n. # .\n. . n",
        "c\ta\tt\n.\t■\t.\n.\t.\tn",
    ],
)
def test_text_as_people_type_it(text):
    assert Grid.parse(text).rows == ROWS


def test_a_combining_accent_shares_its_letter_s_cell():
    assert Grid.parse("e\u0301t.").rows == ("ét.",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("...\n..\n...", "row 2, column 3: this row has 2 cells, and the first has 3"),
        ("\n...\n....", "line 3, row 2, column 4"),
        ("...\n.*.", r"row 2, column 2: '\*' is not a letter"),
        ("...\n.\x1b.", r"row 2, column 2: '\\x1b'"),
        ("ab c\n....", "row 1, column 3: ' '"),
        (" \n", "no cells"),
        ("." * 101, "101 by 1, and the limit is 100"),
        (".\n" * 101, "1 by 101, and the limit is 100"),
        ("--.\n---", r"row 1, column 3: '\.' may mean a block"),
        (".SPA.\nSHAPE\nPANEL\nAPELY\n.ELY.", r"row 1, column 1: '\.' may mean a block"),
    ],
)
def test_bad_text_names_the_place(text, message):
    with pytest.raises(ValueError, match=message):
        Grid.parse(text)


@given(any_rows)
def test_text_reads_back(rows):
    for grid in (Grid(rows), Grid([row.replace("#", "a") for row in rows])):
        assert Grid.parse(str(grid)) == grid


def test_a_stored_pickle_still_opens():
    stored = Path(__file__).parent / "data/grid.pickle"
    assert pickle.loads(stored.read_bytes()) == CLUED


def test_a_grid_is_immutable_hashable_and_pickles():
    assert {pickle.loads(pickle.dumps(CLUED))} == {CLUED}
    assert b"filling" not in pickle.dumps((CLUED, CLUED.slots))
    with pytest.raises(AttributeError):
        CLUED.rows = ()
    with pytest.raises(TypeError):
        CLUED.clues["1-down"] = "Bovine"


def test_entries():
    assert CLUED.with_entry("1d", "cow").entry(CLUED.slots[1]) == "w.n"
    with pytest.raises(ValueError, match="1-down takes 3 letters"):
        CLUED.with_entry("1d", "cows")
    for unknown in ("2A", "top", AMERICAN.slots[0]):
        with pytest.raises(ValueError, match="no slot"):
            CLUED.entry(unknown)
    with pytest.raises(TypeError, match=r"Grid\.parse"):
        Grid("cat")


def test_text_files(tmp_path):
    path = tmp_path / "grid.txt"
    Grid(ROWS).save(path)
    assert path.read_bytes() == b"cat\n.#.\n..n\n"
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert Grid.load(str(path)) == Grid(ROWS)
    path.write_bytes("..\n.é".encode("cp1252"))
    with pytest.raises(ValueError, match=r"grid\.txt: line 2 .* `encoding`"):
        Grid.load(path)
    assert Grid.load(path, encoding="cp1252").rows == ("..", ".é")
    with pytest.raises(ValueError, match="names no grid format"):
        CLUED.save(tmp_path / "grid.jpz")


def test_the_picture_has_blocks_numbers_and_letters(tmp_path):
    Grid(ROWS).save(tmp_path / "grid.png")
    with Image.open(tmp_path / "grid.png") as picture:
        solved = np.asarray(picture)

    def inked(pixels):
        cells = pixels[2:146, 2:146, 0].reshape(3, 48, 3, 48)[:, 1:, :, 1:]
        return (cells < 200).any(axis=(1, 3)).astype(int).tolist()

    assert inked(solved) == [[1, 1, 1], [0, 1, 0], [1, 0, 1]]
    assert inked(Grid(ROWS).draw(letters=False)) == [[1, 0, 1], [0, 1, 0], [1, 0, 0]]


def test_a_letter_that_no_font_has_is_not_drawn_as_a_box():
    with pytest.raises(ValueError, match="found no font"):
        Grid(["\U00012000."]).draw()
    with pytest.raises(ValueError, match="not a font file"):
        Grid(ROWS).draw(font="missing.ttf")


@pytest.mark.parametrize("circles", [None, (0, 1), [(0, 1, 2)]])
def test_circles_must_be_pairs(circles):
    with pytest.raises(TypeError, match=r"\(row, col\) pair"):
        Grid(["ab"], circles=circles)


def test_rows_from_numpy_become_plain_strings():
    assert repr(Grid(np.array(["a.", ".."]))) == "Grid(('a.', '..'))"


SQUARE = Grid(["cat", "are", "tea"], clues={"4A": "Exist"}, circles={(1, 1)})


@pytest.mark.parametrize(
    ("rows", "name", "circle"),
    [
        (["#at", "are", "tea"], "3-across", (1, 1)),
        (["cot", "are", "tea"], "4-across", (1, 1)),
        (["dog", "cat", "are", "tea"], "5-across", (2, 1)),
        (["#cat#", "#are#", "#tea#", "#####"], "4-across", (1, 2)),
        (["are", "tea"], "1-across", (0, 1)),
    ],
)
def test_clues_and_circles_follow_their_cells(rows, name, circle):
    assert SQUARE.replace(rows=iter(rows)) == Grid(rows, clues={name: "Exist"}, circles={circle})


@pytest.mark.parametrize(
    "rows",
    [["cat", "#re", "tea"], ["cats", "area", "teas"], ["cat"], ["cat", "dog", "are", "tea"]],
)
def test_a_clue_that_loses_its_slot_is_named(rows):
    with pytest.raises(ValueError, match=r"no slot for the clue of 4-across \('Exist'\)"):
        SQUARE.replace(rows=rows)
    assert SQUARE.replace(rows=rows, clues={"1A": "Pet"}, circles=()).clues == {"1-across": "Pet"}


@pytest.mark.parametrize("grid", [SQUARE, Grid(SQUARE.rows)])
def test_new_rows_are_checked_and_give_new_slots(grid):
    assert len(grid.slots) == 6
    assert len(grid.replace(rows=["c#t", "are", "t#a"]).slots) == 3
    assert grid.replace(rows=["c[he]t", "are", "tea"]).entry("1A") == "chet"
    with pytest.raises(ValueError, match="row 3, column 2"):
        grid.replace(rows=["cat", "are", ["t", "", "a"]])


def test_clues_go_by_answer():
    grid = Grid(["año#ano#h[ear]t#c.t"], clues={"4A": "Pet", "3A": "Old"})
    clued = grid.with_clues({"AÑO": "Year", " he-art!": "Core"})
    assert dict(clued.clues) == {"1-across": "Year", "3-across": "Core", "4-across": "Pet"}
    assert "1-across" not in clued.with_clues({"año": ""}).clues
    with pytest.raises(ValueError, match="no answer 'cat', 'ct'"):
        grid.with_clues({"cat": "Pet", "ct": "Scan"})
    with pytest.raises(ValueError, match="two clues"):
        grid.with_clues({"ano": "One", "ANO": "Two"})
    with pytest.raises(TypeError, match="a clue must be a str"):
        grid.with_clues({"ano": 1})
