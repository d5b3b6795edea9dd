import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from fastcore import board
from fastcore.cli import xo
from fastcore.cli.xo import measuring, pictures, sender
from pyref import board as ref
from tests.board.positions import parse
from tests.cli.pseudo_terminal import PseudoTerminal

pytestmark = pytest.mark.native

CTRL_C, CTRL_P, CTRL_Q = "\x03", "\x10", "\x11"
ENDLESS_MOVE = ["--rows", 19, "--cols", 19, "-k", 5, "--iterations", 1, "--timeout", "inf"]
ENDLESS_MEASUREMENT = """
from fastcore.cli import main
from fastcore.cli.xo import measuring
measuring.READS = 10**12
main.main()
"""


def processes():
    """(parent, state) by process id."""
    if not shutil.which("ps", path=os.defpath):
        pytest.skip("needs ps, which a container may lack")
    plain = {"PATH": os.defpath}  # A preloaded sanitizer hangs ps.
    listing = subprocess.check_output(["ps", "-Ao", "pid,ppid,stat"], env=plain, timeout=200)
    rows = map(str.split, listing.decode().splitlines()[1:])
    return {int(pid): (int(parent), state) for pid, parent, state in rows}


def child_of(terminal):
    (child,) = (pid for pid, (parent, _) in processes().items() if parent == terminal.process.pid)
    return child


def test_without_a_terminal_one_game_is_printed(cli):
    status, out, err = cli("xo", "--seed", 3)
    heading, *frames, verdict = out.split("\n\n")
    assert (status, err, heading) == (0, "", "Game 1, 3 in a row: O is MCTS, X is solver")
    expected = list(sender.positions(board.Game(), 0, iterations=1000, seed=3, timeout=60))
    assert [f"\n\n{frame}\n" for frame in frames] == list(map(board.to_text, expected))
    assert verdict == "O (MCTS) wins.\n"


@pytest.mark.parametrize("number", range(8))
def test_games_are_legal_and_the_solver_never_loses_a_drawn_one(number):
    game = board.Game(3, 3)
    first, *rest = sender.positions(game, number, iterations=5, seed=0, timeout=600)
    position = ref.unpack(bytes(3), (3, 3))
    assert not first.any()
    for cells in rest:
        assert not ref.winner(position, 3)
        (move,) = np.argwhere(cells != position)
        position = ref.play(position, move)
        np.testing.assert_array_equal(cells, position)
    assert ref.winner(position, 3) in (ref.DRAW, 3 - sender.mcts_plays(number))


def test_the_score_follows_the_changing_sides():
    match = xo.Match(board.Game(3, 3))
    for text in ["OOO/XX./...", "OOO/XX./...", "OXO/OXX/XOO", "OO./XXX/O..", "OO./XXX/O.."]:
        match.add(board.pack(np.zeros((3, 3))))
        match.add(board.pack(parse(text)))
    screen = match.screen(paused=False)
    assert screen.startswith("Game 5, 3 in a row: O is MCTS, X is solver\n\nO|O| \n-----\n")
    assert "X (solver) wins.\nMCTS 2, solver 2, draws 1\n" in screen


def test_a_stream_that_ends_inside_a_frame_is_reported(cli, monkeypatch):
    @contextmanager
    def cut_short(role, **options):
        yield SimpleNamespace(frames=BytesIO(bytes(6)))

    monkeypatch.setattr(sender, "running", cut_short)
    status, _, err = cli("xo")
    assert status == 2
    assert err == "fastcore: the stream ended inside board 1, after 2 of its 4 bytes\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rows", 20], "rows must be at most 19"),
        (["-k", 5], "at most 4"),
        (["--iterations", 0], "--iterations must be at least 1"),
        (["--delay", "nan"], "--delay must be"),
        (["-o", "plot.png"], "add --measure"),
        (["--seconds", 1], "add --play, or limit the solver with --timeout"),
        (["--play", "--timeout", 1], "--timeout does nothing with --play"),
        (["--play", "--iterations", 1], "--iterations does nothing with --play"),
        (["--measure", "--seconds", 1], "--seconds does nothing with --measure"),
        (["--measure", "-k", 3], "-k does nothing with --measure"),
        (["--rows", 9, "--cols", 9, "-k", 5, "--timeout", 0.01], "a longer --timeout"),
    ],
)
def test_mistakes_get_one_line(cli, arguments, message):
    status, _, err = cli("xo", *arguments)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


def test_pausing_stills_the_display_while_the_games_go_on():
    with PseudoTerminal("xo", "--delay", 0.002) as terminal:
        terminal.expect(" wins.")
        terminal.press(CTRL_P)
        before = terminal.expect("Paused. Ctrl-P resumes, Ctrl-Q quits.\x1b[K\r\n\x1b[J")
        assert not terminal.read(0.3)
        terminal.press(CTRL_P)
        resumed = terminal.expect("Ctrl-P pauses")
        assert resumed.count("\x1b[H") == 1
        number = int(re.findall(r"Game (\d+)", before)[-1])
        terminal.wait_until(
            lambda: int(re.findall(r"Game (\d+)", terminal.output)[-1]) > number, "play on"
        )
        terminal.press(CTRL_P + CTRL_Q)
        assert terminal.wait() == 0


@pytest.mark.parametrize(
    ("leave", "status"),
    [
        (lambda terminal, child: terminal.press(CTRL_Q), 0),
        (lambda terminal, child: terminal.press(CTRL_C), 130),
        (lambda terminal, child: terminal.process.terminate(), 143),
        (lambda terminal, child: terminal.process.send_signal(signal.SIGHUP), 129),
        (lambda terminal, child: os.kill(child, signal.SIGKILL), 2),
    ],
    ids=["Ctrl-Q", "Ctrl-C", "terminated", "hung up", "child killed"],
)
def test_the_terminal_is_restored_and_a_busy_child_is_gone(leave, status):
    with PseudoTerminal("xo", *ENDLESS_MOVE, "--delay", 0) as terminal:
        terminal.expect("Ctrl-Q quits")  # So the tall board fits on the screen.
        terminal.expect("O|")
        child = child_of(terminal)
        leave(terminal, child)
        assert terminal.wait() == status
        assert terminal.is_restored()
        assert child not in processes()
        assert ("child process ended with status -9" in terminal.output) == (status == 2)


@pytest.mark.parametrize("leave", [PseudoTerminal.hang_up, lambda t: t.process.kill()])
def test_the_child_goes_with_the_window_or_a_killed_parent(leave):
    with PseudoTerminal("xo", *ENDLESS_MOVE, "--delay", 0) as terminal:
        terminal.expect("O|")
        child = child_of(terminal)
        leave(terminal)
        terminal.wait()
        for _ in range(10_000):
            if processes().get(child, (0, "Z"))[1].startswith("Z"):
                return
        os.kill(child, signal.SIGKILL)
        pytest.fail("the child is still running")


def test_measure(cli, tmp_path):
    status, out, err = cli("xo", "--measure")
    assert (status, err) == (0, "")
    assert re.search(r"Reads +blocking +blocking +non-blocking +non-blocking", out)
    assert re.search(r"Bytes a frame +66 +4 +66 +4", out)
    assert "16.5 times fewer bytes" in out
    rows = re.findall(r"([a-z ]+), µs +([\d. ]+)", out.lower())
    figures = {name: np.array(values.split(), float) for name, values in rows}
    order = ["minimum", "lower quartile", "median", "upper quartile", "maximum"]
    assert set(figures) == {*order, "mean", "deviation"}
    assert (np.diff([np.zeros(4), *(figures[name] for name in order)], axis=0) >= 0).all()
    assert re.search(r"In bulk, million/s( +[\d,.]+){4}", out)
    with Image.open(tmp_path / "xo-pipe.png") as picture:
        assert picture.size == pictures.PLOT_SIZE


def test_the_plot_has_a_colour_for_each_form():
    """Not of real times: after a few slow reads, the other form's box is too narrow to see."""
    results = [
        measuring.Series(form, "blocking", 4, np.arange(1.0, 20), 1) for form in ("text", "packed")
    ]
    picture = Image.fromarray(pictures.plot(results))
    colors = {color for _, color in picture.getcolors(1 << 20)}
    assert {(0xDD, 0x6B, 0x20), (0x2B, 0x6C, 0xB0)} <= colors


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_a_measurement_and_leaves_nothing(name, tmp_path):
    arguments = ["-c", ENDLESS_MEASUREMENT, "xo", "--measure"]
    with PseudoTerminal(*arguments, module=None, cwd=tmp_path) as terminal:
        pid = terminal.process.pid
        terminal.wait_until(lambda: pid in dict(processes().values()), "start its child")
        child = child_of(terminal)
        terminal.process.send_signal(signal.Signals[name])
        assert terminal.wait() == 128 + signal.Signals[name]
        assert "Traceback" not in terminal.output
        assert child not in processes()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("moment", ["started", "about to be killed"])
def test_a_signal_as_the_child_starts_or_ends_leaves_no_child(moment, cli, monkeypatch):
    children = []

    class Signalling(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            children.append(self)
            if moment == "started":
                signal.raise_signal(signal.SIGTERM)

        def kill(self):
            signal.raise_signal(signal.SIGTERM)
            super().kill()

    monkeypatch.setattr(subprocess, "Popen", Signalling)
    monkeypatch.setattr(xo, "_print_game", lambda match, child: None)
    assert cli("xo", *ENDLESS_MOVE)[0] == 128 + signal.SIGTERM
    (child,) = children
    assert child.returncode == (-signal.SIGKILL if os.name == "posix" else 1)


def test_the_statistics_are_of_the_middle_nine_tenths():
    times = measuring.trim([*range(950, 0, -1), *[1e9] * 50])
    assert measuring.Series("text", "blocking", 66, times, 1).summary() == {
        "mean": 500.5,
        "median": 500.5,
        "deviation": pytest.approx((900 * 901 / 12) ** 0.5),
        "minimum": 51,
        "lower quartile": 275.75,
        "upper quartile": 725.25,
        "maximum": 950,
    }


def test_demo(tmp_path):
    rows = xo.demo(tmp_path)
    assert [row.kernel for row in rows] == ["board.pack", "Game.winner", "Game.solve", "Game.mcts"]
    with Image.open(tmp_path / "xo.png") as picture:
        assert picture.size == (1112, 296)


@pytest.mark.parametrize("shape", [(1, 1), (4, 4), (19, 19)], ids=str)
def test_both_forms_fill_a_bulk_transfer_with_whole_frames(shape):
    for frames in sender.sample_frames(shape).values():
        size = len(sender.in_bulk(frames))
        assert size % len(frames[0]) == 0
        assert size == pytest.approx(4e6, rel=0.04)
