"""What holds for both `.ipuz` and `.puz`."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Grid
from tests.words.filler.cases import AMERICAN
from tests.words.puzzle_files.puzzles import CLUED, DATA


def need(suffix):
    if suffix == ".puz":
        pytest.importorskip("puz")


@pytest.mark.parametrize("suffix", [".ipuz", ".puz"])
@pytest.mark.parametrize(
    "grid", [CLUED, AMERICAN, CLUED.replace(title="猫"), Grid(["éß0"]), Grid(["#"], title="\x92")]
)
def test_a_new_file_reads_back(suffix, grid, tmp_path):
    need(suffix)
    grid.save(tmp_path / f"grid{suffix.upper()}")
    assert Grid.load(tmp_path / f"grid{suffix.upper()}") == grid


@pytest.mark.parametrize("suffix", [".ipuz", ".puz"])
def test_a_file_from_release_0_1_0_opens(suffix):
    need(suffix)
    assert Grid.load(DATA / f"release_0_1_0{suffix}") == CLUED


def test_a_pickle_from_release_0_1_0_opens_and_can_be_changed(tmp_path):
    grid = pickle.loads((DATA / "release_0_1_0.pickle").read_bytes())
    grid.with_entry("1D", "cow").save(tmp_path / "a.ipuz")
    assert grid == CLUED
    assert Grid.load(tmp_path / "a.ipuz") == CLUED.with_entry("1D", "cow")


def test_a_stored_pickle_keeps_its_file(tmp_path):
    """It holds `moved`, so that it pins the form of the shift too."""
    grid = Grid.load(DATA / "fields.ipuz")
    moved = grid.replace(rows=["###", *grid.rows], circles={(1, 0)})
    stored = pickle.loads((DATA / "fields.pickle").read_bytes())
    assert (stored, hash(stored)) == (moved, hash(moved))
    assert stored.__getstate__().keys() == moved.__getstate__().keys()
    stored.replace(rows=grid.rows, circles=()).save(tmp_path / "a.ipuz")
    saved = json.loads((tmp_path / "a.ipuz").read_text())
    assert saved == json.loads((DATA / "fields.ipuz").read_text())


def test_the_file_is_no_part_of_a_grid_s_value():
    grid = Grid.load(DATA / "fields.ipuz")
    assert {grid} == {Grid(grid.rows, title=grid.title, clues=grid.clues, shaded=grid.shaded)}
    assert b"filling" not in pickle.dumps(grid)


@st.composite
def edits(draw, grid, suffix):
    cells = [list(row) for row in grid.cells]
    cells = draw(st.sampled_from([cells, cells[1:] or cells, [["."] * grid.width, *cells]]))
    cells = draw(st.sampled_from([cells, [["#", *row] for row in cells]]))
    places = st.tuples(st.integers(0, len(cells) - 1), st.integers(0, len(cells[0]) - 1))
    for y, x in draw(st.lists(places, max_size=3)):
        cells[y][x] = draw(st.sampled_from([*"#.az0", "ab", "café", "a猫"]))
    marks = {"circles": draw(st.sets(places, max_size=2)), "shaded": (), "bars": ()}
    if suffix == ".ipuz":
        bars = st.tuples(places, st.sampled_from(["left", "right", "top", "bottom"]))
        marks["bars"] = [(*place, side) for place, side in draw(st.sets(bars, max_size=3))]
        marks["shaded"] = draw(st.sets(places, max_size=2))
    texts = st.sampled_from(["", "<b>’", "猫", *grid.clues.values()])
    clues = {slot: draw(texts) for slot in Grid(cells, **marks).slots}
    return grid.replace(rows=cells, clues=clues, **marks)


@pytest.mark.parametrize("source", sorted(DATA.glob("*puz")), ids=lambda path: path.name)
@pytest.mark.filterwarnings("ignore:the saved .* has no")
@settings(max_examples=12)
@given(data=st.data())
def test_any_edit_reads_back_in_either_format(source, tmp_path_factory, data):
    need(".puz")
    for suffix in (".ipuz", ".puz"):
        grid, path = Grid.load(source), tmp_path_factory.getbasetemp() / f"edited{suffix}"
        for _ in range(2):
            grid = data.draw(edits(grid, suffix))
            grid.save(path)
            assert Grid.load(path) == grid
            if data.draw(st.booleans()):
                grid = Grid.load(path)
