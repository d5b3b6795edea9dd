import json
from pathlib import Path

import pytest

from fastcore.words import Dictionary, Grid
from pyref.words.design import design_faults

THEME = ["papertiger", "cashcow", "lonewolves"]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["B at", "a, go!", "d en"],
        ["b", "at,", "a", "go,", "d", "en"],
        ["bat", "ago", "den"],
        ["b at\r\na, go!\r\n\r\nd en"],
    ],
)
def test_the_theme_may_be_typed_in_several_ways(cli, arguments):
    size = ["--size", 3] if arguments else ["--max-blocks", 45]
    theme = ["bat", "ago", "den"] if arguments else THEME
    status, out, _ = cli("design", *arguments, *size, "--json")
    entries = json.loads(out)["entries"].values()
    assert (status, [entry for entry in entries if entry in theme]) == (0, theme)


@pytest.mark.parametrize("entries", [[""], []])
def test_a_grid_with_no_theme_is_printed_and_saved(cli, tmp_path, entries):
    status, out, _ = cli("design", *entries, "--size", "7x5", "-o", tmp_path / "new.txt")
    grid = Grid.load(tmp_path / "new.txt")
    assert (status, out.strip(), grid.width, grid.height) == (0, str(grid), 7, 5)


def test_a_timeout_saves_no_puzzle(cli, tmp_path):
    saved = tmp_path / "new.txt"
    status, _, err = cli("design", "", "--max-words", 30, "--timeout", 0.02, "-o", saved)
    assert (status, saved.exists()) == (1, False)
    assert err.startswith("timeout: no")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--size", "big"], "as in 15x15"), (["birthday"], "no partner"), (["--size", "40"], "32")],
)
def test_mistakes(cli, arguments, message):
    status, _, err = cli("design", *arguments)
    assert status == 2
    assert message in err


@pytest.mark.parametrize("name", ["themes.txt", "themes", "my themes.list", "missing.txt"])
def test_a_file_s_name_is_not_taken_for_an_entry(cli, name):
    if name != "missing.txt":
        Path(name).write_text("moat\nkeep\n")
    status, out, err = cli("design", name)
    assert (status, out) == (2, "")
    assert f"{name} names a file" in err


def test_a_comma_makes_an_entry_of_a_file_s_name(cli):
    Path("ago").touch()
    assert cli("design", "ago,", "--size", 3)[1].split()[1] == "ago"


def test_a_start_is_finished_within_its_limits(cli):
    start = ["." * 9] * 3 + ["TEAKETTLE"] + ["." * 9] * 5
    Path("start.txt").write_text("\n".join(start))
    limits = ["--symmetry", "mirror", "--max-blocks", 14, "--long-entries", 1]
    status, out, _ = cli("design", "tea kettle,", "--start", "start.txt", *limits)
    rules = {"symmetry": "mirror", "max_blocks": 14, "long_entries": 1}
    start = [row.lower() for row in start]
    assert status == 0
    assert design_faults(out.split(), [], Dictionary.english(), 78, start=start, **rules) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["-o", "start.txt"], "start"), (["--size", 5], "--size is 5×5"), (["cat"], "no answer")],
)
def test_mistakes_with_a_start(cli, arguments, message):
    Path("start.txt").write_text("...\nago\n...\n")
    status, _, err = cli("design", "--start", "start.txt", *arguments)
    assert (status, Path("start.txt").read_text()) == (2, "...\nago\n...\n")
    assert message in err
