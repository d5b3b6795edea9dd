from pathlib import Path

import pytest

from fastcore.cli.fill import demo
from fastcore.words import Dictionary, Grid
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
    from tests.cli.pseudo_terminal import PseudoTerminal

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
