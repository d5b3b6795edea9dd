"""Whenever a signal comes, it stops the command, and leaves no scratch folder or terminal mode."""

import gc
import io
import os
import signal
import sys
import tempfile
import weakref
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path

import click
import pytest

from fastcore.cli import main, signals, terminal
from fastcore.cli.console import progress_bar
from fastcore.cli.outputs import rehearsal
from fastcore.cli.streams import InputPath
from tests.support import interrupted

pytestmark = pytest.mark.usefixtures("unclosed_files")


def after_each_instant(call, step=1):
    """Yields after each run of `call`, which gets Ctrl-C a little later each time."""
    for instant in count(step=step):
        with signals.caught():
            stopped = interrupted(instant, call, signal.SIGINT)
        yield instant
        if not stopped:
            return


def use(make):
    with make():
        pass


def rehearse():
    use(partial(rehearsal, Path.touch, Path("a.rle")))


def read_standard_input():
    with closing(click.Context(main.fastcore)) as context:
        InputPath().convert("-", None, context)


@pytest.mark.parametrize("call", [rehearse, read_standard_input])
def test_no_scratch_folder_is_left(call, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    for instant in after_each_instant(call, step=3):
        if any(tmp_path.iterdir()):
            gc.collect()  # As Python does when it ends.
        assert list(tmp_path.iterdir()) == [], instant


@pytest.fixture
def screen(monkeypatch):
    """Gives a function that makes the standard streams a terminal, and one that checks it."""
    termios = pytest.importorskip("termios")
    monkeypatch.setenv("TERM", "xterm")
    with ExitStack() as undo:
        master, slave = os.openpty()
        undo.callback(os.close, master)
        stream, before = undo.enter_context(os.fdopen(slave, "w")), termios.tcgetattr(slave)

        def attach():
            for name in ("stdin", "stdout", "stderr"):
                monkeypatch.setattr(sys, name, stream)

        def check():
            print(end="END", file=stream, flush=True)
            shown = b""
            while not shown.endswith(b"END"):
                shown += os.read(master, 1 << 16)
            assert termios.tcgetattr(slave)[:3] == before[:3]
            assert termios.tcgetattr(slave)[3] & ~termios.PENDIN == before[3]
            assert shown.rfind(b"\x1b[?25h") >= shown.rfind(b"\x1b[?25l"), "the cursor is hidden"
            return shown

        yield attach, check
        monkeypatch.undo()


@pytest.mark.parametrize(
    ("make", "step"),
    [(terminal.full_screen, 1), (partial(progress_bar, "Work"), 499)],
    ids=["full screen", "progress bar"],
)
def test_the_terminal_is_restored(screen, make, step):
    attach, check = screen
    attach()
    use(make)
    assert b"\x1b[?25l" in check()
    for _ in after_each_instant(partial(use, make), step):
        check()


def test_ctrl_z_while_the_full_screen_is_left_does_not_bring_it_back(screen, monkeypatch):
    attach, check = screen
    attach()
    write, send, waiting = terminal._write, signal.raise_signal, [signal.SIGTSTP]

    def write_and_suspend(text):
        write(text)
        if text == terminal._LEAVE and waiting:
            send(waiting.pop())

    monkeypatch.setattr(terminal, "_write", write_and_suspend)
    monkeypatch.setattr(signal, "raise_signal", lambda number: None)  # It would stop the tests.
    before = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    try:
        use(terminal.full_screen)
    finally:
        signal.signal(signal.SIGTSTP, before)
    assert not waiting
    check()


def test_a_signal_in_a_finaliser_still_stops_the_command():
    done = []

    def command():
        weakref.finalize(set(), signal.raise_signal, signal.SIGINT)
        done.append("work")

    with signals.caught(), pytest.raises(KeyboardInterrupt):
        command()
    assert (done, sys.getprofile()) == ([], None)


def test_a_module_that_is_starting_cannot_drop_a_signal(tmp_path, monkeypatch):
    """Cython's start-up code has a bare `except`, and NumPy's raises ImportError."""
    (tmp_path / "careless_inner.py").write_text(
        "import signal\ntry: signal.raise_signal(signal.SIGINT)\nexcept: pass"
    )
    (tmp_path / "careless_outer.py").write_text("try: import careless_inner\nexcept: pass")
    monkeypatch.syspath_prepend(tmp_path)
    with signals.caught(), pytest.raises(KeyboardInterrupt):
        __import__("careless_outer")
    del sys.modules["careless_inner"], sys.modules["careless_outer"]
    assert sys.getprofile() is None
