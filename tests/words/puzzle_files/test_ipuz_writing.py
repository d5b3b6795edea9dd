"""A grid's changes are written over its file, and nothing else is."""

import json
import pickle

import pytest

from fastcore.words import Grid, fill
from tests.words.puzzle_files.puzzles import DATA, FARM


def sample(name):
    return json.loads((DATA / f"{name}.ipuz").read_text().removeprefix("ipuz(").rstrip("\n);"))


@pytest.fixture
def edited(tmp_path):
    """Loads a file's fields, changes the grid, and gives the fields that are saved."""

    def edit(fields, change=lambda grid: grid, **changes):
        path = tmp_path / "a.ipuz"
        path.write_text(json.dumps(fields))
        grid = pickle.loads(pickle.dumps(change(Grid.load(path)).replace(**changes)))
        grid.save(path)
        assert Grid.load(path) == grid
        return json.loads(path.read_text())

    return edit


@pytest.mark.parametrize("name", sorted(path.stem for path in DATA.glob("*.ipuz")))
def test_every_field_is_kept(name, edited):
    assert edited(sample(name)) == sample(name)
    assert edited(sample(name), author="<Me>") == sample(name) | {"author": "&lt;Me&gt;"}


@pytest.mark.parametrize("solution", [None, [["C", "A", 0], [0, "#", 0], [0, 0, 0]]])
def test_a_fill_changes_only_the_solution(solution, edited):
    fields = sample("fields") | {"solution": solution}
    assert edited(fields) == fields
    filled = edited(fields, lambda grid: fill(grid.with_entry("1A", "ca."), FARM).grid)
    assert filled == sample("fields")


def test_a_new_clue_keeps_the_old_one_s_other_fields(edited):
    expected = sample("fields")
    expected["clues"]["Across"][0]["clue"] = "Tom &amp; co"
    expected["clues"]["Down"][1]["clue"] = ""
    clues = {"1A": "Tom & co", "3A": "Score 10² for WIN", "1D": "for COW"}
    assert edited(sample("fields"), clues=clues) == expected


def test_a_clue_is_added_in_order_and_like_its_neighbours(edited):
    fields = edited(
        sample("linked"), lambda g: g.replace(clues={**g.clues, "1A": "Pet", "1D": "Taxi"})
    )
    assert fields["clues"]["Down"] == [[1, "Taxi"], [2, "Unit of land", "3"]]
    assert fields["clues"]["Across:Level"] == [
        {"number": 1, "clue": "Pet", "cells": [[1, 1], [2, 1], [3, 1]], "enumeration": "3"},
        *sample("linked")["clues"]["Across:Level"],
    ]


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_a_given_letter_follows_the_solution(edited):
    for entry, cell in [("bat", {"cell": 1, "value": "B"}), (".at", {"cell": 1})]:
        fields = edited(sample("fields"), rows=[entry, "o#i", "win"])
        assert (fields["puzzle"][0][0], fields["saved"]) == (cell, sample("fields")["saved"])


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_a_new_letter_drops_the_answer_and_checksum_that_had_the_old(edited):
    expected = sample("linked")
    expected["solution"][0][2]["value"] = "P"
    linked = expected["clues"]["Across:Level"][1]
    linked["enumeration"] = "6"
    del linked["answer"], expected["checksum"]
    assert edited(sample("linked"), rows=["cap", "are", "ben"]) == expected


def test_a_new_block_renumbers_all_that_holds_a_number(edited):
    fields = edited(sample("linked"), rows=["#at", "are", "ben"])
    assert fields["puzzle"] == [
        ["#", 1, 2],
        [3, {"cell": "A", "style": "ring"}, ":"],
        [4, ":", ":"],
    ]
    assert fields["solution"][0] == ["#", {"value": "A", "cell": 1}, {"value": "T", "cell": 2}]
    are, ben = sample("linked")["clues"]["Across:Level"]
    link = {"direction": "Down", "number": "2"}
    assert fields["clues"]["Across:Level"][1:] == [
        are | {"number": 3, "references": [{"direction": "Across", "number": "4"}]},
        ben | {"number": "4", "label": "4/2", "continued": [link], "see": 3},
    ]
    assert fields["clues"]["Down"] == [[1, "Unit of land", "3"], [3, ""]]


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_a_link_to_a_slot_that_is_gone_is_dropped(edited):
    ben = edited(sample("linked"), rows=["ca#", "are", "ben"])["clues"]["Across:Level"][-1]
    assert (ben["continued"], ben["enumeration"]) == ([], "3")
    assert not {"label", "answer"} & set(ben)


def test_what_lies_on_cells_moves_with_them(edited):
    fields = edited(sample("fields"), rows=["####", "#cat", "#o#i", "#win"])
    for name in ("puzzle", "solution", "saved"):
        assert fields[name] == [["#"] * 4, *(["#", *row] for row in sample("fields")[name])]
    assert fields["dimensions"] == {"width": 4, "height": 4}

    fields = edited(sample("linked"), rows=["are", "ben"], clues={"1A": "Exist"})
    assert fields["zones"] == [{"rect": [1, 1, 3, 1]}]
    assert fields["clues"]["Across:Level"][0]["cells"] == [[1, 1], [2, 1], [3, 1]]


def test_a_circle_comes_and_goes_without_the_rest_of_a_style(edited):
    fields = edited(sample("linked"), circles={(0, 0)})
    assert fields["puzzle"][0][0] == {"cell": 1, "style": {"shapebg": "circle"}}
    assert fields["puzzle"][1][1] == {"cell": "A", "style": {"color": "FFEEDD"}}
    assert fields["styles"] == sample("linked")["styles"]


def test_a_diagramless_puzzle_gives_no_block_away(edited):
    fields = edited(sample("diagramless"), rows=["#at", "ore", "he#"], clues={"3A": "for ORE"})
    assert fields["puzzle"] == sample("diagramless")["puzzle"]


def test_a_codeword_keeps_its_numbers(edited):
    fields = sample("diagramless") | {"kind": ["http://ipuz.org/crossword#1"], "clues": {}}
    fields["puzzle"] = [["#", 9, 8], [7, 6, 5], [4, 5, 3]]
    assert edited(fields, rows=["#at", "ore", "he#"])["puzzle"] == [
        ["#", 9, 8],
        [7, 6, 5],
        [4, 5, "#"],
    ]


@pytest.mark.filterwarnings("ignore:.*changed answer")
def test_a_letter_that_the_file_keeps_for_blocks_is_refused(edited):
    fields = json.loads(json.dumps(sample("fields")).replace('"#"', '"X"')) | {"block": "X"}
    with pytest.raises(ValueError, match="keeps 'X' for blocks"):
        edited(fields, rows=["cax", "o#i", "win"])


def values_in(node):
    """Each container and key in a tree of JSON."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from values_in(node[key])


@pytest.mark.parametrize("wrong", [None, True, 1.5, 7, "x", [], [[]], {"number": {}}])
def test_a_field_of_any_type_is_kept_or_refused(wrong, tmp_path):
    fields, path, loaded = sample("linked"), tmp_path / "a.ipuz", 0
    for node, key in values_in(fields):
        right, node[key] = node[key], wrong
        path.write_text(text := json.dumps(fields))
        node[key] = right
        try:
            grid = Grid.load(path)
        except ValueError:
            continue
        loaded += 1
        grid.save(path)
        assert json.loads(path.read_text()) == json.loads(text)
        grid = grid.replace(rows=["a#b", *grid.rows], clues={})
        grid.save(path)
        assert Grid.load(path) == grid
    assert loaded > 20
