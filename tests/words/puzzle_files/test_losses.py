"""A save keeps each field or names it, and an edit never keeps an outdated clue in silence.

Any warning that a test does not expect fails it.
"""

import gzip
import json

import pytest

from fastcore.words import Dictionary, Grid, fill
from tests.words.puzzle_files.puzzles import CLUED, DATA, FARM, ZONE, farm_ipuz

CLUES = {"1A": "Mouser", "3A": "Come first", "1D": "Milk giver", "2D": "Can metal"}
SOLVED = Grid(["cat", "o#i", "win"], clues=CLUES)


def warned(call, *arguments, **options):
    """The call's result, and its only warning, which must point at the caller."""
    with pytest.warns(UserWarning) as caught:  # noqa: PT030
        result = call(*arguments, **options)
    assert [each.filename for each in caught] == [__file__]
    return result, str(caught[0].message)


def test_with_entry_drops_the_clue_of_each_entry_that_loses_a_letter():
    grid, message = warned(SOLVED.with_entry, "1A", "bat")
    assert set(grid.clues) == {"3-across", "2-down"}
    assert message.endswith("answer: 1-across ('Mouser'), 1-down ('Milk giver')")
    assert set(warned(SOLVED.with_entry, "1A", "c.t")[0].clues) == {"3-across", "1-down", "2-down"}
    assert SOLVED.with_entry("1A", "CAT").clues == SOLVED.clues


def test_replace_keeps_such_clues_and_quotes_them():
    grid, message = warned(SOLVED.replace, rows=["cut", "o#i", "win"])
    assert grid.clues == SOLVED.clues
    assert message.endswith("answer: 1-across ('Mouser')")
    assert SOLVED.replace(rows=grid.rows, clues=CLUES) == grid


def test_filling_empty_cells_keeps_every_clue():
    started = Grid(["c..", ".#.", "..."], clues=CLUES).with_entry("1A", "cat")
    assert fill(started, FARM).grid == SOLVED
    accented = Grid(["é."], clues={"1A": "And"})
    assert fill(accented, Dictionary(["et"], fold="letters")).grid.clues == accented.clues
    assert "And" in warned(accented.replace(language="fr").with_entry, "1A", "a.")[1]


def test_a_linked_clue_depends_on_all_its_slots(tmp_path):
    linked = {"number": 1, "clue": "Both", "continued": [{"direction": "Across", "number": 3}]}
    grid = farm_ipuz(tmp_path, clues={"Across": [linked]})
    changed, message = warned(grid.with_entry, "3A", "won")
    assert (changed.clues, "1-across ('Both')" in message) == ({}, True)
    assert "'Both'" in warned(grid.replace, bars=[(2, 0, "right")])[1]


@pytest.mark.parametrize(("heading", "clue"), [("Zones", ZONE), ("Diagonal", [1, ZONE["clue"]])])
def test_a_clue_outside_the_slots_is_kept(heading, clue, tmp_path):
    clues = {"Across": [[1, "Mouser"]], heading: [clue]}
    grid, path = farm_ipuz(tmp_path, clues=clues), tmp_path / "b.ipuz"
    assert grid.clues == {"1-across": "Mouser"}
    grid.with_entry("3A", "won").save(path)
    assert json.loads(path.read_text())["clues"] == clues
    grid.replace(rows=["###", *grid.rows]).save(path)
    moved = json.loads(path.read_text())["clues"][heading][0]
    assert (moved["clue"], moved["cells"][0]) == (ZONE["clue"], [1, 2])
    assert ZONE["clue"] in warned(grid.with_entry, "1D", "bow")[1]
    assert f"clues under '{heading}'" in warned(grid.save, tmp_path / "b.txt")[1]


def test_text_names_each_field_that_it_leaves_out(tmp_path):
    assert warned(CLUED.replace(shaded=[(0, 1)]).save, tmp_path / "a.txt")[1] == (
        "text has no shading, title, author, copyright, notes, clues or circles;"
        " save as .ipuz to lose nothing"
    )
    assert Grid.load(tmp_path / "a.txt") == Grid(CLUED.rows)


@pytest.mark.parametrize("suffix", [".txt", ".puz"])
@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"editor": "Ed", "date": ""}, "editor"),
        ({"intro": "Go"}, "intro"),
        ({"my:\x1b": 0}, r"'my:\x1b'"),
        ({"saved": [["C", 0, 0], [0, "#", 0], [0, 0, 0]]}, "solver's letters"),
        ({"clues": {"Across": [[1, "", "1,2"]]}}, "enumerations"),
        ({"clues": {"Across": [["1,3", ""]]}}, "links between clues"),
        ({"clues": {"Across": [{"number": 1, "hints": ["Pet"]}]}}, "hints of a clue"),
        ({"clues": {"Across": [[1, "<i></i>"]]}}, "HTML formatting"),
        ({"puzzle": [[1, 0, 2], [0, None, 0], [3, 0, 0]]}, "omitted cells"),
        ({"puzzle": [[1, "A", 2], [0, "#", 0], [3, 0, 0]]}, "custom labels of cells"),
        (
            {"puzzle": [[1, {"value": "A"}, 2], [0, "#", 0], [3, 0, 0]]},
            "letters given to the solver",
        ),
        ({"puzzle": [[1, {"style": {"mark": 1}}, 2], [0, "#", 0], [3, 0, 0]]}, "mark of a cell"),
    ],
)
def test_an_ipuz_s_other_fields_are_named(suffix, fields, name, tmp_path):
    pytest.importorskip("puz")
    grid = farm_ipuz(tmp_path, **fields)
    assert f" has no {name}; save as .ipuz" in warned(grid.save, tmp_path / f"b{suffix}")[1]
    for silent in ("b.ipuz", "b.svg"):
        grid.save(tmp_path / silent)


def test_a_solver_s_progress_is_named(tmp_path):
    pytest.importorskip("puz")
    assert warned(Grid.load(DATA / "progress.puz").save, tmp_path / "a.ipuz")[1] == (
        "the saved .ipuz has no solver's letters, timer or marks of wrong or revealed letters;"
        " save as .puz to lose nothing"
    )


@pytest.mark.parametrize("ending", ["", ".gz"])
def test_our_own_files_convert_in_silence(ending, tmp_path):
    pytest.importorskip("puz")
    plain = Grid(["[ca]t", "o."])
    for grid, suffixes in [(CLUED, ".ipuz .puz .ipuz"), (plain, ".puz .txt .ipuz .grid")]:
        loaded = grid
        for suffix in suffixes.split():
            loaded.save(path := tmp_path / f"a{suffix}{ending}")
            loaded = Grid.load(path)
            assert loaded == grid
            assert not ending or gzip.decompress(path.read_bytes())


def test_a_puz_cell_may_have_two_answers(tmp_path):
    puz = pytest.importorskip("puz")
    Grid(["be", "at"]).save(path := tmp_path / "a.puz")
    puzzle = puz.read(path)
    puzzle.rebus().add_rebus_squares(0, "M/B")
    puzzle.save(path)
    grid = Grid.load(path)
    assert grid.rows == ("be", "at")
    grid.with_entry("3A", "a[rt]").save(path)
    assert puz.read(path).rebus().get_rebus_solution(0) == "M/B"
    assert "second answers" in warned(grid.save, tmp_path / "a.ipuz")[1]


def test_an_ipuz_cell_with_a_choice_is_its_first_answer(tmp_path):
    pytest.importorskip("puz")
    solution = [["C", ["U", "A"], "T"], ["O", "#", "I"], ["W", "I", "N"]]
    grid = farm_ipuz(tmp_path, solution=solution)
    assert grid.entry("1A") == "cut"
    grid.with_entry("3A", "won").save(tmp_path / "kept.ipuz")
    assert json.loads((tmp_path / "kept.ipuz").read_text())["solution"][0] == solution[0]
    assert "second answers of cells" in warned(grid.save, tmp_path / "a.puz")[1]


def test_a_puz_does_not_say_that_its_capital_i_has_no_dot(tmp_path):
    pytest.importorskip("puz")
    grid = Grid(["k\N{LATIN SMALL LETTER DOTLESS I}r"], language="tr")
    assert "has no language" in warned(grid.save, tmp_path / "a.puz")[1]
