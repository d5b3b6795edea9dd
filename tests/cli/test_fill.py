import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fastcore.cli.fill import demo
from fastcore.words import Dictionary, Grid
from tests.cli.pseudo_terminal import PseudoTerminal
from tests.words.filler.cases import entries

RING = ("ring.txt", "-d", "words.txt")


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "ring.txt").write_text("CA?\n?#?\n???\n")
    (tmp_path / "words.txt").write_text("Cat;60\ncow;40\ntín;50\nw'in;50\ncab;70\n", "utf-8")


@pytest.mark.parametrize(
    ("arguments", "width", "height"), [((), 15, 15), (("-x", 4, "-y", 3), 4, 3), (("-y", 4), 4, 4)]
)
def test_built_in_grids(cli, arguments, width, height):
    status, out, err = cli("fill", *arguments)
    rows = out.split()
    assert (status, len(rows[0]), len(rows)) == (0, width, height)
    assert set(entries(rows)) - {"wordsmith"} <= set(Dictionary.english())
    assert "backtracks" in err


def test_a_grid_file_is_filled_and_saved(cli):
    status, out, err = cli("fill", *RING, "-o", "done.txt", "-o", "done.png", "--improve", 5)
    assert (status, out) == (0, "cat\no#i\nwin\n")
    assert "mean score 50.0" in err
    assert Grid.load("done.txt") == Grid.parse(out)
    assert Path("done.png").read_bytes().startswith(b"\x89PNG")


def test_trace(cli):
    _, out, err = cli("fill", *RING, "--trace")
    assert out == "cat\no#i\nwin\n"
    assert {"+ 1-across cat", "+ 3-across win", "+ 2-down tin"} < set(err.splitlines())


def test_counting_listing_and_candidates(cli):
    assert cli("fill", *RING, "--count") == (0, "1\n", "")
    assert cli("fill", *RING, "--candidates", "1A") == (0, "cat\n", "")
    status, out, _ = cli("fill", "-x", 3, "-n", 4)
    assert (status, len(set(out.strip().split("\n\n")))) == (0, 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*RING, "--min-score", 65), "impossible: 4 slots need 3-letter"),
        ((*RING, "--fold", "case", "-n", 2), "impossible"),
        (("-x", 9, "--timeout", 0.01), "timeout: no fill"),
        (("-x", 9, "--timeout", 0.01, "--count"), "timeout: the fills"),
    ],
)
def test_no_fill_is_status_1(cli, arguments, message):
    status, out, err = cli("fill", *arguments)
    assert (status, out) == (1, "")
    assert err.startswith(message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("missing.txt",), "No such file"),
        (("words.txt",), "words.txt: row 1, column 4"),
        (("ring.txt", "-x", 3), "not both"),
        (("-x", 1000), "at most 100"),
        (("--count", "-o", "a.txt"), "do not go together"),
        (("--live",), "needs a terminal"),
        (("--candidates", "99A"), "no slot"),
        (("--only", "1A,99A"), "no slot '99A'"),
        (("--exclude", "words.txt"), "use --exclude-from"),
        (("--prefer", "words.txt"), "use --prefer-from"),
        (("--verify",), "--verify needs --candidates"),
        (("--count", "--prefer", "cat"), "do not go together"),
        (("--previous", "ring.txt"), "previous is 3 by 3, and the grid is 15 by 15"),
    ],
)
def test_mistakes(cli, arguments, message):
    status, out, err = cli("fill", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_demo(tmp_path):
    assert all(row.seconds > 0 for row in demo(tmp_path))
    assert (tmp_path / "crossword.png").exists()


@pytest.mark.native
def test_the_live_view_ends_with_the_fill_or_at_a_key(tmp_path):
    with PseudoTerminal("fill", *RING, "--live", cwd=tmp_path) as terminal:
        terminal.expect("4 placed")
        terminal.expect("cat\r\no#i\r\nwin")
        assert terminal.wait() == 0
        assert terminal.is_restored()
    with PseudoTerminal("fill", "-x", 9, "--live") as terminal:
        terminal.expect("placed")
        terminal.press(" ")
        terminal.expect("paused")
        terminal.press("q")
        assert terminal.wait() == 1
        assert terminal.is_restored()


def test_asking_for_any_number_of_fills(cli, tmp_path):
    (tmp_path / "list.txt").write_text("at\nno\nan\nto\n")
    status, out, _ = cli("fill", "-x", 2, "-d", tmp_path / "list.txt", "-n", 10**20)
    assert (status, sorted(out.split())) == (0, ["an", "at", "no", "to"])


def answer(cli, *arguments):
    status, out, err = cli("fill", *arguments, "--json")
    assert (out.count("\n"), err) == (1, "")
    return status, json.loads(out)


def test_the_rules_have_options(cli):
    Path("pair.txt").write_text("...#....\n")
    Path("tests.txt").write_text("car\ncars\nscar\n")
    Path("banned.txt").write_bytes(b"\xef\xbb\xbfS-CAR\r\n")
    Path("none.txt").write_text("")
    for options, count in [
        ((), 1),
        (("--allow-related",), 2),
        (("--allow-related", "--max-shared", 2), 0),
        (("--allow-related", "--exclude", "dog, CARS", "--exclude-from", "none.txt"), 1),
        (("--exclude", "dog\r\nscar"), 0),
        (("--exclude-from", "banned.txt"), 0),
    ]:
        assert cli("fill", "pair.txt", "-d", "tests.txt", "--count", *options)[1] == f"{count}\n"


def test_prefer_only_and_previous(cli):
    assert cli("fill", "-x", 4, "--prefer", "jazz", "-o", "done.txt")[0] == 0
    first = Grid.load("done.txt")
    assert "jazz" in entries(first.rows)
    refill = ("-x", 4, "--previous", "done.txt", "-o", "done.txt")
    assert cli("fill", *refill)[2].endswith("changed 0\n")
    status, report = answer(cli, *refill, "--exclude", "jazz")
    assert (status, report["grid"]) == (0, list(Grid.load("done.txt").rows))
    assert "jazz" not in report["entries"].values()
    assert report["changed"] == [s for s, w in report["entries"].items() if w != first.entry(s)]
    assert cli("fill", *RING, "--only", "1A, 1D")[1] == "cat\no#.\nw..\n"


def test_a_refill_does_not_replace_a_puzzle_with_clues(cli):
    Grid(["cat", "o#i", "win"], clues={"1A": "Pet"}).save("done.ipuz")
    status, _, err = cli("fill", *RING, "--previous", "done.ipuz", "-o", "done.ipuz")
    assert (status, Grid.load("done.ipuz").clues["1-across"]) == (2, "Pet")
    assert "is also the previous fill" in err


def test_a_corner_does_not_replace_the_whole_previous_fill(cli):
    Path("done.txt").write_text("cat\no#i\nwin\n")
    status, _, err = cli("fill", *RING, "--previous", "done.txt", "--only", "1A", "-o", "done.txt")
    assert (status, Grid.load("done.txt").rows) == (2, ("cat", "o#i", "win"))
    assert "would lose its entries outside --only" in err


def test_a_failure_is_drawn_and_replaces_no_puzzle(cli):
    Path("stuck.txt").write_text("cat#x..\n")
    Path("done.txt").write_text("kept")
    stuck = ("stuck.txt", "-o", "done.txt", "-o", "done.png")
    status, out, err = cli("fill", *stuck, "-d", "words.txt")
    assert (status, out, Path("done.txt").read_text()) == (1, "", "kept")
    assert err.splitlines()[1:] == ["cat#x??", "trouble, marked with ?: 2-across"]
    marked = Grid(["cat#x.."]).draw(highlight=["2A"])
    assert np.array_equal(Image.open("done.png").convert("RGB"), marked)
    status, report = answer(cli, *stuck, "-d", "words.txt")
    assert (status, report["status"], report["grid"]) == (1, "impossible", None)
    assert (report["partial"], report["trouble"]) == (["cat#x.."], ["2-across"])
    assert report["wrote"] == ["done.png"]


def test_json_in_every_mode(cli):
    rows = ["cat", "o#i", "win"]
    status, report = answer(cli, *RING)
    assert (status, report["grid"], report["score"], report["trouble"]) == (0, rows, 50, None)
    assert answer(cli, *RING, "--count") == (0, {"status": "counted", "count": 1})
    assert answer(cli, *RING, "-n", 5) == (0, {"status": "filled", "fills": [rows]})
    assert answer(cli, *RING, "-n", 5, "--exclude", "cow")[1]["status"] == "impossible"
    assert answer(cli, "-x", 9, "--count", "--timeout", 0)[1]["status"] == "timeout"
    report = answer(cli, *RING, "--candidates", "1A", "--verify")[1]
    assert (report["candidates"], report["fills"]) == (["cat"], {"cat": rows})


def test_undecided_candidates_are_named(cli):
    listing = ("fill", "-x", 8, "--candidates", "1A", "--limit", 2)
    first, second = cli(*listing)[1].split()
    undecided = f"timeout: 2 undecided: {first}, {second}\n"
    assert cli(*listing, "--verify", "--timeout", 0) == (1, "", undecided)


def test_advice_names_the_command_s_option(cli):
    Path("pair.txt").write_text("...#....\n")
    Path("cars.txt").write_text("car\ncars\n")
    assert "are allowed (--allow-related)" in cli("fill", "pair.txt", "-d", "cars.txt")[2]


def test_each_warning_is_shown_once_and_only_for_what_is_saved(cli):
    Grid(["c..", ".#.", "..."], title="Farm", clues={"1A": "Mouser"}).save("farm.ipuz")
    Path("old.txt").write_text("cat\no#i\nwin\n")
    refill = ("fill", "farm.ipuz", "-d", "words.txt", "--previous", "old.txt", "-o", "a.txt")
    status, _, err = cli(*refill, "-o", "b.txt.gz", "--prefer", "cow", "--improve", 1)
    assert (status, err.count("warning")) == (0, 1)
    assert "title" in err
    Path("words.txt").write_text("cow\ncat\ntin\nwin\n")
    Path("old.txt").write_text("cab\no#i\nwin\n")
    assert cli(*refill)[2].count("Mouser") == 1
    assert "warning" not in cli(*refill, "--exclude", "cat")[2]


@pytest.mark.parametrize("command", [("fill", *RING), ("design", "--size", 3)])
def test_gzipped_outputs(cli, command):
    status, out, _ = cli(*command, "-o", "x.ipuz.gz", "-o", "x.txt.gz")
    for name in ("x.ipuz.gz", "x.txt.gz"):
        assert Path(name).read_bytes().startswith(b"\x1f\x8b")
        assert (status, str(Grid.load(name)).lower()) == (0, out.strip())


def test_a_word_is_replaced_in_the_puzzle_s_own_file(cli):
    Path("words.txt").write_text("cat\ncow\ntin\ntan\nwin\n")
    Grid(["cat", "o#i", "win"]).with_clues({"cat": "Pet", "tin": "Sn"}).save("done.ipuz")
    arguments = "fill", "done.ipuz", "-d", "words.txt", "--theme", "cat", "--replace", "TIN"
    status, _, err = cli(*arguments, "-o", "done.ipuz")
    assert status == 0
    assert "changed 1: 2-down tan" in err
    assert "'Sn'" in err
    assert Grid.load("done.ipuz") == Grid(["cat", "o#a", "win"], clues={"1A": "Pet"})
    assert "do not go together" in cli(*arguments, "--count")[2]
