import os
import signal

import pytest

from tests.cli.pseudo_terminal import PseudoTerminal

pytestmark = pytest.mark.native

ECHO_KEYS = """
import sys
from fastcore.cli import signals, terminal

try:
    with signals.caught(), terminal.full_screen():
        terminal.show("\\x1b[1m12345678\\x1b[0m\\nready\\nthird\\nfourth")
        while (keys := terminal.read_keys(None)) != b"q":
            assert keys != b"!"
            terminal.show(f"got {keys.hex()}")
except KeyboardInterrupt:
    sys.exit(signals.exit_status())
"""


@pytest.fixture
def terminal():
    with PseudoTerminal("-c", ECHO_KEYS, module=None, columns=8, rows=3) as terminal:
        terminal.expect("ready")
        assert not terminal.is_restored()
        yield terminal


def test_a_frame_keeps_its_last_column_and_does_not_scroll(terminal):
    terminal.press("q")
    terminal.wait()
    assert "12345678\x1b[0m\r\nready\x1b[K\r\nthird\x1b[K\x1b[0m" in terminal.output


def test_keys_arrive_at_once_and_unechoed(terminal):
    for key in "z\x10\x11\x13":
        terminal.press(key)
        assert key not in terminal.expect(f"got {ord(key):02x}")


@pytest.mark.parametrize(("key", "status"), [("q", 0), ("!", 1), ("\x03", 130), ("\x1c", 131)])
def test_restored_after_a_key(terminal, key, status):
    terminal.press(key)
    assert terminal.wait() == status
    assert terminal.is_restored()


def test_restored_after_being_terminated(terminal):
    terminal.process.terminate()
    assert terminal.wait() == 128 + signal.SIGTERM
    assert terminal.is_restored()


def test_ends_when_the_window_closes(terminal):
    terminal.hang_up()
    # The signal itself ends it, if that comes only after the handlers are put back.
    assert terminal.wait() in (128 + signal.SIGHUP, -signal.SIGHUP)


def test_restored_while_suspended_and_redrawn_after(terminal):
    terminal.press("\x1a")
    terminal.expect("\x1b[?1049l")
    os.waitpid(terminal.process.pid, os.WUNTRACED)
    assert terminal.is_restored()
    terminal.process.send_signal(signal.SIGCONT)
    terminal.expect("ready")
    terminal.press("\x11")
    terminal.expect("got 11")
