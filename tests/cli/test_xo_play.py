import io
import signal

import pytest

from fastcore import board
from fastcore.cli.xo.playing import GAMES, Table
from tests.cli.pseudo_terminal import PseudoTerminal

EVERY_CELL = [f"{col}{row}" for row in "123" for col in "abc"]


@pytest.fixture
def play(cli, monkeypatch):
    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        status, out, err = cli("xo", "--seconds", 0.02, "--play", *arguments)
        assert (status, err) == (0, "")
        return out

    return run


def test_the_computer_punishes_careless_noughts_and_crosses(play):
    out = play(EVERY_CELL, "--seconds", 60)
    assert out.startswith("You are O, and 3 in a row win. Type a cell, such as b2, undo or quit.\n")
    assert "The computer plays b2.\n\n    a  b  c\n 1  O  .  .\n 2  . [X] .\n 3  .  .  .\n" in out
    assert "c1 is taken." in out
    assert out.endswith("\n\nThe computer wins.\n")


@pytest.mark.parametrize(
    ("lines", "arguments", "verdict"),
    [
        (["a1"], ["-k", 1], "You win."),
        ([], ["-k", 1, "--second"], "The computer wins."),
        (["1", "1"], ["--gravity", "--cols", 1], "A draw."),
    ],
)
def test_verdicts(play, lines, arguments, verdict):
    assert play(lines, *arguments).endswith(f"\n\n{verdict}\n")


def test_connect_four(play):
    out = play(["4", "8", *"1111111"], "connect4")
    assert "    1  2  3  4  5  6  7\n" in out
    assert "'8' is not a column from 1 to 7." in out
    assert "The computer plays " in out


def test_gomoku_with_the_computer_first(play):
    out = play(["quit", "a1"], "gomoku", "--second")
    assert out.startswith("You are X, and 5 in a row win.")
    assert (out.count("[O]"), out.count("The computer plays"), out.count("\n15 ")) == (1, 1, 1)


def test_undo_takes_back_a_move_of_each(play):
    _, empty, refusal, played, _, undone, _ = play(["undo", "a1", "U"]).split("\n\n")
    assert "You have no move to undo." in refusal
    assert empty == undone != played


@pytest.mark.parametrize("text", ["c12", "c 12", "12c", "12, c"])
def test_ways_to_name_a_cell(text):
    assert Table(GAMES["gomoku"]).move_named(text) == (11, 2)


@pytest.mark.parametrize("text", ["c", "12", "c0", "c16", "p1", "1c2", "c-1", "c²", "\x1b[2J"])
def test_what_names_no_cell(text):
    with pytest.raises(ValueError, match="is not a cell from a1 to o15") as caught:
        Table(GAMES["gomoku"]).move_named(text)
    assert str(caught.value).isprintable()


def test_a_stone_falls_until_its_column_is_full():
    table = Table(board.Game(2, 12, 3, gravity=True))
    for row in (1, 0):
        table.add(table.move_named("12"))
        assert table.moves[-1] == (row, 11)
    with pytest.raises(ValueError, match="Column 12 is full"):
        table.move_named("12")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--second"], "add --play"),
        (["--play", "--measure"], "choose one"),
        (["--play", "chess"], "gomoku"),
        (["--play", "--seconds", -1], "--seconds must be 0 seconds or more"),
    ],
)
def test_bad_options(cli, arguments, message):
    status, out, err = cli("xo", *arguments)
    assert status
    assert not out
    assert message in err


@pytest.mark.native
def test_on_a_terminal():
    with PseudoTerminal("xo", "--play") as terminal:
        terminal.expect("Your move: ")
        terminal.press("A1\n")
        terminal.expect("The computer plays b2.")
        terminal.expect("Your move: ")
        terminal.press("\x04")
        assert terminal.wait() == 0


@pytest.mark.native
@pytest.mark.parametrize(
    ("leave", "name"),
    [
        (lambda terminal: terminal.press("\x03"), "SIGINT"),
        (lambda terminal: terminal.process.terminate(), "SIGTERM"),
        (PseudoTerminal.hang_up, "SIGHUP"),
    ],
    ids=["Ctrl-C", "terminated", "window closed"],
)
def test_a_signal_stops_the_computer_while_it_thinks(leave, name):
    with PseudoTerminal("xo", "--play", "gomoku", "--second", "--seconds", 600) as terminal:
        terminal.expect("undo or quit.\r\n")
        leave(terminal)
        assert terminal.wait() == 128 + signal.Signals[name]
        assert "Traceback" not in terminal.output
