import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fastcore.words import Grid, Slot
from pyref.words.filler import positions
from tests.words.filling.cases import AMERICAN

ROWS = ("cat", ".#.", "..n")
CLUED = Grid(
    ROWS,
    title="Pets & <b>co</b>",
    author="Zoë",
    copyright="© 2026",
    notes="Two\nlines",
    clues={"1A": "1 < 2", "3-across": "Triumph", "2 down": "Métal"},
    circles={(0, 0), (2, 1)},
)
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
    stored = Path(__file__).parent.parent / "data/grid.pickle"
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
    CLUED.save(path)
    assert path.read_bytes() == b"cat\n.#.\n..n\n"
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert Grid.load(str(path)) == Grid(ROWS)
    path.write_bytes("..\n.é".encode("cp1252"))
    with pytest.raises(ValueError, match=r"grid\.txt: line 2 .* `encoding`"):
        Grid.load(path)
    assert Grid.load(path, encoding="cp1252").rows == ("..", ".é")
    with pytest.raises(ValueError, match="names no grid format"):
        CLUED.save(tmp_path / "grid.pdf")


@pytest.mark.parametrize("module", ["ipuz", "puz"])
@pytest.mark.parametrize("grid", [CLUED, AMERICAN, CLUED.replace(title="猫"), Grid(["éß0"])])
def test_puzzle_files_read_back(module, grid, tmp_path):
    pytest.importorskip(module)
    grid.save(tmp_path / f"grid.{module.upper()}")
    assert Grid.load(tmp_path / f"grid.{module.upper()}") == grid


def test_puzpy_sees_the_same_clues(tmp_path):
    puz = pytest.importorskip("puz")
    CLUED.save(tmp_path / "a.puz")
    puzzle = puz.read(tmp_path / "a.puz")
    assert puzzle.solution == "CAT-.---N"
    assert [(c["num"], c["clue"]) for c in puzzle.clue_numbering().down] == [(1, ""), (2, "Métal")]


def test_what_puz_cannot_hold_or_give_is_refused(tmp_path):
    puz = pytest.importorskip("puz")
    path = tmp_path / "a.puz"
    Grid(["ab", "cd"]).save(path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="cannot hold this grid's '猫'"):
        Grid(["猫."]).save(path)
    assert path.read_bytes() == before

    rebus, locked = puz.load(before), puz.load(before)
    rebus.rebus().add_rebus_squares(1, "BEE")
    locked.lock_solution(1234)
    for content, message in [
        (rebus.tobytes(), "row 1, column 2 holds 'BEE'"),
        (locked.tobytes(), "scrambled"),
        (before[:-9], r"a\.puz: not a valid"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            Grid.load(path)


@pytest.fixture
def load_ipuz(tmp_path):
    pytest.importorskip("ipuz")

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
        ({"puzzle": [[{"style": {"barred": "R"}}, 2, 0], [0, 0, 0]]}, "bars"),
        ({"solution": [["A", "BEE", "#"], [0, 0, 0]]}, "row 1, column 2 holds 'BEE'"),
        ({"version": 2}, "not a valid ipuz file"),
    ],
)
def test_bad_ipuz(load_ipuz, fields, message):
    with pytest.raises(ValueError, match=f"a.ipuz: .*{message}"):
        load_ipuz(**fields)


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
