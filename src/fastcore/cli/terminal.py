"""A full-screen view that reads keys, and gives the terminal back as it was."""

import os
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_ENTER = "\x1b[?1049h\x1b[?25l"  # The alternate screen, without a cursor.
_LEAVE = "\x1b[0m\x1b[?25h\x1b[?1049l"
_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"


def is_interactive() -> bool:
    """Whether `full_screen` can run: it needs a POSIX terminal for both keys and output."""
    return os.name == "posix" and sys.stdin.isatty() and sys.stdout.isatty()


def show(frame: str) -> None:
    """Draw `frame` over the last one."""
    _write(_HOME + frame.replace("\n", _CLEAR_LINE + "\n") + _CLEAR_BELOW)


def read_keys(timeout: float | None) -> bytes:
    """The keys pressed so far, after waiting up to `timeout` seconds for one."""
    if not select.select([sys.stdin], [], [], timeout)[0]:
        return b""
    keys = os.read(sys.stdin.fileno(), 64)
    if not keys:  # The terminal has gone.
        sys.exit(128 + signal.SIGHUP)
    return keys


@contextmanager
def full_screen() -> Iterator[None]:
    """Take over the terminal. Keys arrive unechoed as they are pressed, Ctrl-Q included."""
    import termios

    keyboard = sys.stdin.fileno()
    before, mode = termios.tcgetattr(keyboard), termios.tcgetattr(keyboard)
    mode[0] &= ~termios.IXON  # Flow control would swallow Ctrl-Q.
    mode[3] &= ~(termios.ECHO | termios.ICANON)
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

    with ExitStack() as undo:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            undo.callback(signal.signal, number, signal.signal(number, _exit))
        undo.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, suspend))
        undo.callback(leave)
        enter()
        yield


def _exit(number: int, frame: FrameType | None) -> None:
    sys.exit(128 + number)


def _write(text: str) -> None:
    # Unbuffered, since a signal handler may write while another write is under way.
    data = text.encode(sys.stdout.encoding, "replace")
    while data:
        data = data[os.write(sys.stdout.fileno(), data) :]
