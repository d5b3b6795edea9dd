"""A full-screen view that reads keys, and gives the terminal back as it was."""

import errno
import math
import os
import re
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

from rich.cells import cell_len

from fastcore.cli import signals
from fastcore.cli.console import is_terminal

if sys.platform == "win32":
    from fastcore.cli.console import windows

_LONGEST_WAIT = 0.1
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # The alternate screen, with no cursor or line wrap.
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
_STYLE = re.compile(r"\x1b\[[0-9;:]*m")

_on_screen = ""  # Kept to draw again after Ctrl-Z, as the caller may be waiting for a key.


def is_interactive() -> bool:
    """Whether `full_screen` can run: it needs a terminal for both keys and output."""
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        return False
    if sys.platform == "win32":
        return windows.obeys_escape_codes(sys.stdout)
    return os.environ.get("TERM") != "dumb"


def show(frame: str) -> None:
    """Draw `frame` over the last one, cut to the window. It may hold colour codes."""
    global _on_screen
    with _ending_on_hang_up():
        columns, rows = os.get_terminal_size(sys.stdout.fileno())
        # The cursor stays on the last character of a full line, so clearing would erase that.
        lines = [
            line if 0 < columns <= cell_len(_STYLE.sub("", line)) else line + _CLEAR_LINE
            for line in frame.split("\n")
        ]
        _on_screen = _HOME + "\n".join([*lines, _CLEAR_BELOW][: rows or None])
        _write(_on_screen)


def wait_for(streams: list[Any], timeout: float | None = None) -> list[Any]:
    """The streams that can be read, after waiting up to `timeout` seconds for one."""
    # A signal that comes just before `select` does not wake it, so no one wait is long.
    left = math.inf if timeout is None else timeout
    while not (ready := _readable(streams, min(left, _LONGEST_WAIT))):
        left -= _LONGEST_WAIT
        if left <= 0:
            break
    return ready


def read_keys(timeout: float | None) -> bytes:
    """The keys pressed so far, after waiting up to `timeout` seconds for one."""
    if not wait_for([sys.stdin], timeout):
        return b""
    if sys.platform == "win32":
        return windows.read_keys()
    with _ending_on_hang_up():
        keys = os.read(sys.stdin.fileno(), 64)
    if not keys:
        sys.exit(128 + signal.SIGHUP)
    return keys


@signals.guarded
def full_screen() -> Iterator[None]:
    """Take over the terminal. Keys arrive unechoed as they are pressed, Ctrl-Q included."""
    if sys.platform == "win32":
        with windows.single_keys():
            try:
                _write(_ENTER)
                yield
            finally:
                _write(_LEAVE)
        return

    import termios

    keyboard = sys.stdin.fileno()
    before, mode = termios.tcgetattr(keyboard), termios.tcgetattr(keyboard)
    mode[0] &= ~termios.IXON  # Flow control would swallow Ctrl-Q.
    mode[3] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN)
    mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0

    def enter() -> None:
        termios.tcsetattr(keyboard, termios.TCSANOW, mode)
        _write(_ENTER)

    def leave() -> None:
        try:
            termios.tcsetattr(keyboard, termios.TCSANOW, before)
            _write(_LEAVE)
        except (OSError, termios.error):
            pass  # After a hang-up there is no terminal to restore.

    def suspend(number: int, frame: FrameType | None) -> None:
        leave()
        signal.raise_signal(signal.SIGSTOP)
        enter()
        _write(_on_screen)

    with ExitStack() as undo:
        undo.callback(signal.signal, signal.SIGQUIT, signal.signal(signal.SIGQUIT, _exit))
        undo.callback(leave)  # Ctrl-Z's handler goes before this runs, or it would enter again.
        undo.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, suspend))
        enter()
        yield


def _readable(streams: list[Any], timeout: float) -> list[Any]:
    if sys.platform == "win32":
        return windows.readable(streams, timeout)
    return select.select(streams, [], [], timeout)[0]


@contextmanager
def _ending_on_hang_up() -> Iterator[None]:
    """A terminal that has gone fails with EIO, which may come before its SIGHUP."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.EIO or sys.platform == "win32":
            raise
        sys.exit(128 + signal.SIGHUP)


def _exit(number: int, frame: FrameType | None) -> None:
    sys.exit(128 + number)


def _write(text: str) -> None:
    if sys.platform == "win32":  # The console would read a descriptor's bytes by its code page.
        print(text, end="", flush=True)
        return
    # Unbuffered, since a signal handler may write while another write is under way.
    data = text.encode(sys.stdout.encoding, "replace")
    while data:
        data = data[os.write(sys.stdout.fileno(), data) :]
