"""A letter and its combining marks share a cell."""

import unicodedata

import pytest
from hypothesis import given, settings

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from pyref.words.filler import LinearScan, Solver
from tests.words.filler.cases import small_problems

HINDI = Grid(["किताब", ".#.", "..."])


@settings(max_examples=50)
@given(small_problems())
def test_letters_with_marks_behave_like_any_others(problem):
    rows, words = problem
    to_hindi = str.maketrans({"a": "कि", "b": "क", "c": "किं"})
    expected = sorted(
        tuple(row.translate(to_hindi) for row in filled)
        for filled in Solver(LinearScan(words)).solve(rows)
    )
    grid = Grid([row.translate(to_hindi) for row in rows])
    hindi = Dictionary({word.translate(to_hindi): score for word, score in words.items()})
    assert sorted(found.rows for found in fills(grid, hindi)) == expected
    assert count_fills(grid, hindi) == len(expected)
    for slot in grid.slots:
        plain = candidates(Grid(rows), Dictionary(words), slot)
        listed = [word.translate(to_hindi) for word in plain]
        assert candidates(grid, hindi, slot) == sorted(listed, key=lambda w: (-hindi.score(w), w))


@pytest.mark.parametrize("fold", [None, "case", "letters"])
def test_hindi_and_thai(fold):
    hindi = Dictionary(["किताब", "किसान", "बगुला", "नमूना", "नवेला"], fold=fold)
    assert fill(HINDI, hindi).grid.rows == ("किताब", "सा#गु", "नवेला")
    thai = Dictionary(["น้ำ", "ปู", "ที่นี่", "แมว"], fold=fold)
    assert candidates(Grid.empty(2, 1), thai, "1A") == ["ที่นี่", "น้ำ"]


@pytest.mark.parametrize("listed", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_an_accent_is_one_letter_in_either_form(listed, typed):
    word = unicodedata.normalize(listed, "été")
    grid = Grid([unicodedata.normalize(typed, "É..")])
    assert fill(grid, Dictionary([word])).grid.rows == (word,)


def test_a_mark_needs_a_letter():
    assert count_fills(Grid.empty(2, 1), Dictionary(["िक", "िकक", "क'ि", "'कि", "कि'"])) == 0
    for row, column in [("िक", 1), ("कि.ि", 3), ("#ि", 2)]:
        with pytest.raises(ValueError, match=f"row 1, column {column}: .* is not a letter"):
            Grid([row])
    with pytest.raises(ValueError, match="takes 3 letters"):
        HINDI.with_entry("2D", "िकक")


def test_the_grid_counts_cells():
    assert (HINDI.width, HINDI.cells[0], HINDI.entry("1D")) == (3, ("कि", "ता", "ब"), "कि..")
    assert HINDI.with_entry("1D", "किसान").rows == ("किताब", "सा#.", "न..")
    assert Grid.parse("कि ता ब\n. # .\n. . .") == HINDI
    with pytest.raises(ValueError, match="row 2, column 4: this row has 4 cells"):
        Grid.parse("किताब\n....")


@pytest.mark.parametrize("suffix", ["txt", "ipuz"])
def test_files_keep_the_marks(suffix, tmp_path):
    HINDI.save(tmp_path / f"grid.{suffix}")
    assert Grid.load(tmp_path / f"grid.{suffix}") == HINDI
